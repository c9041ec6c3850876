"""A block is some rows, held as columns. Readers make blocks; only writers turn them into text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from wikigraph.columns.arrow import number_array
from wikigraph.columns.strings import Spans, Strings

if TYPE_CHECKING:
    import pyarrow as pa

MOST_PRINTED_BYTES = 64 << 20
# The column of links that has their weights.
WEIGHT = "weight"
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

    def pieces(self, most_bytes: int | None = None) -> "Iterator[Block]":
        """Itself, or runs of its rows if their text is longer. As spans share bytes, that can be vast.

        By default they are fit to print, and their columns fit Arrow's 32-bit offsets.
        """
        most_bytes = most_bytes or MOST_PRINTED_BYTES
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
    """`more` has any further columns, by name. `passed_over` counts the rows of its input that were not wanted."""

    source: Spans
    target: Spans
    more: dict[str, Column] = field(default_factory=dict)
    passed_over: int = 0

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
    width: int = 2

    @staticmethod
    def concatenate(blocks: Sequence[Block], width: int = 2) -> "PrintedLinks":
        return PrintedLinks(Strings.concatenate([block.to_text() for block in blocks]), width)

    def columns(self) -> Sequence[Column]:
        return self.lines.fields(self.width)

    @property
    def size(self) -> int:
        return self.lines.size

    def pieces(self, most_bytes: int | None = None) -> Iterator[Block]:
        yield self

    def to_text(self) -> Strings:
        return self.lines


def _as_arrow(column: Column) -> "pa.Array":
    return column.packed().to_arrow() if isinstance(column, Spans) else number_array(column)


def _as_strings(column: Column) -> Spans:
    return column if isinstance(column, Spans) else Strings.from_arrow(_as_arrow(column).cast("large_string")).spans()
