"""A table for people: aligned columns, rounded numbers, and no character that a terminal would obey."""

import pyarrow as pa
import wcwidth

from wikigraph.columns.arrow import is_text
from wikigraph.write.terminal import printable

# A longer cell is not cut, but pushes the rest of its row to the right.
_WIDEST_COLUMN = 60
_GAP = "  "
# Nobody counts in these numbers, so they have no commas.
_IDS = ("page_id",)

Cell = str | list[str] | bool | int | float | None


def aligned(table: pa.Table) -> str:
    """Text stands on the left of its column, and all else on the right."""
    columns = [_aligned_column(name, table[name]) for name in table.column_names]
    rows = zip(*columns, strict=True)
    return "\n".join(_GAP.join(cells).rstrip() for cells in rows)


def _aligned_column(name: str, column: pa.ChunkedArray) -> list[str]:
    """The heading and the cells. Widths are in a terminal's cells, of which 日 takes two and an accent none."""
    cells = [_on_one_line(name), *map(_as_text, column.to_pylist())]
    if name in _IDS:
        cells = [cell.replace(",", "") for cell in cells]
    width = min(_WIDEST_COLUMN, max(map(wcwidth.width, cells)))
    justify = wcwidth.ljust if is_text(column.type) or pa.types.is_large_list(column.type) else wcwidth.rjust
    return [justify(cell, width) for cell in cells]


def _as_text(value: Cell) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _on_one_line(value)
    if isinstance(value, list):
        return _on_one_line("; ".join(value))
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return f"{value:,}"
    if value == 0 or abs(value) >= 0.01:
        return f"{value:,.3f}"
    return f"{value:.2e}"


def _on_one_line(text: str) -> str:
    return printable(text).replace("\t", r"\t").replace("\n", r"\n")
