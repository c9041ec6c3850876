"""A job's rows, not yet computed, in the two shapes that outputs need. Questions use it, so it loads no kernel."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa

    from minispark import RDD
    from wikigraph.columns.blocks import Block
    from wikigraph.columns.strings import Strings
    from wikigraph.write.printers.rows import Printer

_ROWS_AT_A_TIME = 1 << 16
_in_pieces = methodcaller("pieces")


class Form(Enum):
    STREAM = auto()
    TEXT = auto()
    PARQUET = auto()
    PARTS = auto()
    DIRECTORY = auto()


@dataclass
class Result:
    """`columns` has the names and Arrow types of the `blocks`' columns. `rows` counts those handed out so far.

    Without a `printer`, its text is tab-separated and has no header.
    """

    columns: dict[str, Any]
    blocks: "RDD | Iterable[Block]"
    limit: int | None = None
    rows: int = 0
    printer: "Printer | None" = None

    def schema(self) -> "pa.Schema":
        import pyarrow as pa

        return pa.schema(self.columns.items())

    def texts(self) -> "Iterator[Strings]":
        return self._converted(methodcaller("to_text"))

    def tables(self) -> "Iterator[pa.Table]":
        return self._converted(partial(to_table, self.schema()))

    def table(self) -> "pa.Table":
        import pyarrow as pa

        return pa.concat_tables([self.schema().empty_table(), *self.tables()])

    def _converted(self, convert: Callable[[Any], Any]) -> Iterator[Any]:
        if isinstance(self.blocks, Iterable):
            blocks: Iterator[Any] = (convert(piece) for block in self.blocks for piece in block.pieces())
        else:
            blocks = self.blocks.flatMap(_in_pieces).map(convert).toLocalIterator(prefetchPartitions=True)
        self.rows = 0
        while self.rows != self.limit and (block := next(blocks, None)) is not None:
            if self.limit is not None:
                block = block[: self.limit - self.rows]
            self.rows += len(block)
            yield block


class TableResult(Result):
    """The rows of an Arrow table. As text, they need a printer."""

    def __init__(self, table: "pa.Table") -> None:
        super().__init__({field.name: field.type for field in table.schema}, (), rows=len(table))
        self._table = table

    def tables(self) -> "Iterator[pa.Table]":
        return (self._table.slice(start, _ROWS_AT_A_TIME) for start in range(0, self.rows, _ROWS_AT_A_TIME))


class StreamedTables(Result):
    """The rows of Arrow tables that are made while they are read, and so can be read once."""

    def __init__(self, columns: dict[str, str], tables: "Iterator[pa.Table]") -> None:
        super().__init__(columns, ())
        self._tables = tables

    def tables(self) -> "Iterator[pa.Table]":
        for table in self._tables:
            self.rows += len(table)
            yield table


def to_table(schema: "pa.Schema", block: "Block") -> "pa.Table":
    import pyarrow as pa

    columns = [column.cast(field.type) for column, field in zip(block.to_arrow(), schema, strict=True)]
    return pa.Table.from_arrays(columns, schema=schema)
