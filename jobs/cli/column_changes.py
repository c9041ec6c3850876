"""The summary of `attach` and `measure`."""

from typing import TYPE_CHECKING

from wikigraph.errors import counted, quoted

if TYPE_CHECKING:
    import pyarrow as pa


def describe_changes(changes: "pa.Table") -> list[str]:
    """A line for each row that `Index.attach` or `Index.measure` gave."""
    lines = []
    for row in changes.to_pylist():
        line = f"{row['change']} the column {quoted(row['column'])}"
        if row["change"] != "removed":
            line += f" ({row['type']}), with a value for {counted(row['pages'], 'page')}"
        lines.append(line)
    return lines
