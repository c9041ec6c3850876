"""A job's rows, not yet computed. Questions to an index import this module, so it loads no kernel."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Protocol, Self, TypeAlias, TypeVar

if TYPE_CHECKING:
    import pyarrow as pa

    from minispark import RDD
    from wikigraph.columns.blocks import Block
    from wikigraph.columns.strings import Strings

# Each column's name, and its Arrow type or the name of that type.
ColumnTypes: TypeAlias = "Mapping[str, pa.DataType | str]"


class Sliceable(Protocol):
    """Some rows in the shape in which they are written: lines of text, or an Arrow table."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: slice, /) -> Self: ...


SliceableT = TypeVar("SliceableT", bound=Sliceable)


class Form(Enum):
    """What kind of thing an output is."""

    STREAM = auto()  # Standard output, a device or a pipe. It cannot be replaced, only written to.
    TEXT = auto()  # One file of text, which may be compressed.
    PARQUET = auto()  # One Parquet file.
    WORKBOOK = auto()  # One .xlsx file.
    PARTS = auto()  # A directory of text files named part-00000 and so on, with _SUCCESS.
    DIRECTORY = auto()  # A directory whose files the job names itself, as an index is.


@dataclass
class Result:
    """Blocks of rows, which are computed when they are taken as text or as tables.

    Attributes:
        limit: the most rows to give.
        rows: how many rows have been given. Once the result is written, that is how many it has.
    """

    columns: ColumnTypes
    blocks: "RDD | Iterable[Block]"
    limit: int | None = None
    rows: int = 0

    def texts(self) -> "Iterator[Strings]":
        """The rows as tab-separated lines."""
        return self._within_limit(methodcaller("to_text"))

    def tables(self) -> "Iterator[pa.Table]":
        return self._within_limit(partial(to_table, schema_of(self.columns)))

    def table(self) -> "pa.Table":
        """All the rows, in memory."""
        import pyarrow as pa

        return pa.concat_tables([schema_of(self.columns).empty_table(), *self.tables()])

    def _within_limit(self, convert: "Callable[[Block], SliceableT]") -> Iterator[SliceableT]:
        """The converted blocks, counted in `rows`. No block is asked for once the limit is reached."""
        blocks = self._converted(convert)
        self.rows = 0
        while self.limit is None or self.rows < self.limit:
            block = next(blocks, None)
            if block is None:
                return
            if self.limit is not None:
                block = block[: self.limit - self.rows]
            self.rows += len(block)
            yield block

    def _converted(self, convert: "Callable[[Block], SliceableT]") -> Iterator[SliceableT]:
        """Blocks are cut into pieces of a size that is fit to print. Those of an RDD are converted by its tasks."""
        if isinstance(self.blocks, Iterable):
            return (convert(piece) for block in self.blocks for piece in block.pieces())
        return self.blocks.flatMap(methodcaller("pieces")).map(convert).toLocalIterator(prefetchPartitions=True)


def schema_of(columns: ColumnTypes) -> "pa.Schema":
    import pyarrow as pa

    return pa.schema(columns.items())


def to_table(schema: "pa.Schema", block: "Block") -> "pa.Table":
    import pyarrow as pa

    columns = [column.cast(field.type) for column, field in zip(block.to_arrow(), schema, strict=True)]
    return pa.Table.from_arrays(columns, schema=schema)
