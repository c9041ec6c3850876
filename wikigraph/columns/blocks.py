"""A block is some rows, held as columns. Readers make blocks; only writers turn them into text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from wikigraph.columns.strings import Spans, Strings

if TYPE_CHECKING:
    import pyarrow as pa

MOST_PRINTED_BYTES = 64 << 20
Column = Spans | np.ndarray[Any, Any]


class Block(ABC):
    @abstractmethod
    def columns(self) -> Sequence[Column]:
        """Of one length: strings, or an array of numbers."""

    def to_arrow(self) -> "list[pa.Array]":
        return list(map(_as_arrow, self.columns()))

    @property
    def size(self) -> int:
        """About the bytes of its text."""
        return sum(
            int((each.ends - each.starts + 1).sum()) if isinstance(each, Spans) else each.nbytes
            for each in self.columns()
        )

    def pieces(self, most_bytes: int) -> "Iterator[Block]":
        """Itself, or runs of its rows if their text is longer. As spans share bytes, that can be vast."""
        if self.size <= most_bytes:
            yield self
            return
        columns = self.columns()
        ends = np.cumsum(sum(each.ends - each.starts + 1 if isinstance(each, Spans) else 8 for each in columns))
        cuts = np.flatnonzero(np.diff(ends // (most_bytes // 4))) + 1
        for rows in map(slice, [0, *cuts], [*cuts, None]):
            yield Columns(tuple(each.select(rows) if isinstance(each, Spans) else each[rows] for each in columns))

    def to_text(self) -> Strings:
        """A tab-separated line for each row. Numbers get the shortest digits that read back the same."""
        return Strings.lines(*map(_as_strings, self.columns()))


@dataclass(frozen=True, slots=True)
class Columns(Block):
    """Any columns at all."""

    values: tuple[Column, ...]

    def columns(self) -> Sequence[Column]:
        return self.values


@dataclass(frozen=True, slots=True)
class Links(Block):
    """`more` has any further columns, by name."""

    source: Spans
    target: Spans
    more: dict[str, Column] = field(default_factory=dict)

    @staticmethod
    def concatenate(blocks: Sequence[Block]) -> "Links":
        """The links of blocks that have two columns."""
        sources, targets = zip(*(block.columns() for block in blocks), strict=True)
        return Links(Spans.concatenate(sources), Spans.concatenate(targets))

    def columns(self) -> Sequence[Column]:
        return self.source, self.target, *self.more.values()


@dataclass(frozen=True, slots=True)
class PrintedLinks(Block):
    """The fast path: links that are the lines of the output already.

    The scan by the simple rules prints each link where it finds it, which spares the job a pass over all titles.
    Such lines are also the keys by which links are sorted and told apart.
    """

    lines: Strings

    @staticmethod
    def concatenate(blocks: Sequence[Block]) -> "PrintedLinks":
        return PrintedLinks(Strings.concatenate([block.to_text() for block in blocks]))

    def columns(self) -> Sequence[Column]:
        return self.lines.fields()

    @property
    def size(self) -> int:
        return self.lines.size

    def pieces(self, most_bytes: int) -> Iterator[Block]:
        yield self

    def to_text(self) -> Strings:
        return self.lines


def in_pieces(block: Block) -> Iterator[Block]:
    """Blocks that are fit to print, and whose columns fit Arrow's 32-bit offsets."""
    return block.pieces(MOST_PRINTED_BYTES)


def as_numpy(array: "pa.Array", dtype: type) -> Any:
    """A copy of an array without nulls. Arrow's own conversion imports pandas, if that is installed."""
    array = array.cast("uint8") if dtype is np.bool_ else array
    return np.frombuffer(array.buffers()[1] or b"", dtype)[array.offset : array.offset + len(array)].copy()


def _as_arrow(column: Column) -> "pa.Array":
    import pyarrow as pa

    if isinstance(column, Spans):
        return column.packed().to_arrow()
    return pa.Array.from_buffers(pa.from_numpy_dtype(column.dtype), len(column), [None, pa.py_buffer(column)])


def _as_strings(column: Column) -> Spans:
    return column if isinstance(column, Spans) else Strings.from_arrow(_as_arrow(column).cast("large_string")).spans()
