"""A table for people: aligned columns, rounded numbers, and no character that a terminal would obey."""

from decimal import Decimal

import pyarrow as pa
import wcwidth

from wikigraph.columns.arrow import is_text
from wikigraph.write.column_kinds import is_list_of_text, is_number
from wikigraph.write.terminal import printable

# A longer cell is not cut, but pushes the rest of its row to the right.
_WIDEST_COLUMN = 60
_GAP = "  "
# Nobody counts in these numbers, so they have no commas.
_IDS = ("page_id",)

Cell = str | list[str | None] | bool | int | float | Decimal | None


def aligned(table: pa.Table) -> str:
    """Numbers and truth values stand on the right of their column, and all else on the left."""
    columns = [_aligned_column(name, column) for name, column in zip(table.column_names, table.columns, strict=True)]
    rows = zip(*columns, strict=True)
    return "\n".join(_GAP.join(cells).rstrip() for cells in rows)


def _aligned_column(name: str, column: pa.ChunkedArray) -> list[str]:
    """The heading and the cells. Widths are in a terminal's cells, of which 日 takes two and an accent none."""
    cells = [_on_one_line(name), *map(_as_text, _cells(column))]
    if name in _IDS and is_number(column.type):
        cells = [cell.replace(",", "") for cell in cells]
    width = min(_WIDEST_COLUMN, max(map(wcwidth.width, cells)))
    justify = wcwidth.rjust if _stands_on_the_right(column.type) else wcwidth.ljust
    return [justify(cell, width) for cell in cells]


def _stands_on_the_right(kind: pa.DataType) -> bool:
    return is_number(kind) or pa.types.is_boolean(kind)


def _cells(column: pa.ChunkedArray) -> list[Cell]:
    if _stands_on_the_right(column.type) or is_text(column.type) or is_list_of_text(column.type):
        return list(column.to_pylist())
    from wikigraph.write.printers.texts import as_text  # Arrow's functions take a while to import.

    return [text for chunk in column.chunks for text in as_text(chunk).to_pylist()]


def _as_text(value: Cell) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _on_one_line(value)
    if isinstance(value, list):
        return _on_one_line("; ".join(item or "" for item in value))
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, Decimal):
        return f"{value:,f}"
    if value == 0 or abs(value) >= 0.01:
        return f"{value:,.3f}"
    return f"{value:.2e}"


def _on_one_line(text: str) -> str:
    return printable(text).replace("\t", r"\t").replace("\n", r"\n")
