"""A job's rows, not yet computed, in the two shapes that outputs need."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from minispark import RDD
from wikigraph.columns.blocks import Block, in_pieces
from wikigraph.columns.strings import Strings

if TYPE_CHECKING:
    import pyarrow as pa


class Form(Enum):
    STREAM = auto()
    TEXT = auto()
    PARQUET = auto()
    PARTS = auto()


@dataclass
class Result:
    """`columns` has the names and Arrow types of the `blocks`' columns. `rows` counts those handed out so far."""

    columns: dict[str, str]
    blocks: RDD | Iterable[Block]
    limit: int | None = None
    rows: int = 0

    def schema(self) -> "pa.Schema":
        import pyarrow as pa

        return pa.schema(self.columns.items())

    def texts(self) -> Iterator[Strings]:
        return self._converted(methodcaller("to_text"))

    def tables(self) -> "Iterator[pa.Table]":
        return self._converted(partial(to_table, self.schema()))

    def table(self) -> "pa.Table":
        import pyarrow as pa

        return pa.concat_tables([self.schema().empty_table(), *self.tables()])

    def _converted(self, convert: Callable[[Any], Any]) -> Iterator[Any]:
        if isinstance(self.blocks, Iterable):
            blocks: Iterator[Any] = (convert(piece) for block in self.blocks for piece in in_pieces(block))
        else:
            blocks = self.blocks.flatMap(in_pieces).map(convert).toLocalIterator(prefetchPartitions=True)
        self.rows = 0
        while self.rows != self.limit and (block := next(blocks, None)) is not None:
            if self.limit is not None:
                block = block[: self.limit - self.rows]
            self.rows += len(block)
            yield block


def to_table(schema: "pa.Schema", block: Block) -> "pa.Table":
    import pyarrow as pa

    columns = [column.cast(field.type) for column, field in zip(block.to_arrow(), schema, strict=True)]
    return pa.Table.from_arrays(columns, schema=schema)
