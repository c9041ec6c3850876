"""A block is some rows, held as columns. Readers make blocks; only writers turn them into text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from wikigraph.columns.arrow import number_array
from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.arrays import Array, Ints

if TYPE_CHECKING:
    import pyarrow as pa

MOST_PRINTED_BYTES = 64 << 20
# The column of links that has their weights.
WEIGHT = "weight"
# What a number is taken to need when a block is cut into pieces.
_BYTES_A_NUMBER = 8
Column = Spans | Array


class Block(ABC):
    @abstractmethod
    def columns(self) -> Sequence[Column]:
        """The columns, which are equally long. Each has strings, or is an array of numbers."""

    def to_arrow(self) -> "list[pa.Array]":
        return list(map(_as_arrow, self.columns()))

    @property
    def size(self) -> int:
        """About the bytes of its text."""
        columns = self.columns()
        return sum(int(_field_bytes(each).sum()) if isinstance(each, Spans) else each.nbytes for each in columns)

    def pieces(self, most_bytes: int | None = None) -> "Iterator[Block]":
        """The block itself, or runs of its rows if its text has more than `most_bytes`.

        Spans can share bytes, so a small block can have a vast text. By default a piece is small enough to print, and
        its columns fit Arrow's 32-bit offsets.
        """
        most_bytes = most_bytes or MOST_PRINTED_BYTES
        if self.size <= most_bytes:
            yield self
            return
        columns = self.columns()
        row_ends = np.cumsum(
            sum(_field_bytes(each) if isinstance(each, Spans) else _BYTES_A_NUMBER for each in columns)
        )
        piece_bytes = most_bytes // 4
        cuts = np.flatnonzero(np.diff(row_ends // piece_bytes)) + 1
        for start, stop in pairwise([0, *cuts, None]):
            yield Columns(tuple(_select(column, slice(start, stop)) for column in columns))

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
    """`more` has any further columns, by name. `passed_over` counts the input's rows that `where=` left out."""

    source: Spans
    target: Spans
    more: dict[str, Column] = field(default_factory=dict)
    passed_over: int = 0

    @staticmethod
    def concatenate(blocks: Sequence[Block]) -> "Links":
        """The links of blocks that have two columns."""
        sources = []
        targets = []
        for block in blocks:
            source, target = block.columns()
            assert isinstance(source, Spans) and isinstance(target, Spans)
            sources.append(source)
            targets.append(target)
        return Links(Spans.concatenate(sources), Spans.concatenate(targets))

    def columns(self) -> Sequence[Column]:
        return self.source, self.target, *self.more.values()


@dataclass(frozen=True, slots=True)
class PrintedLinks(Block):
    """The fast path: links that are the lines of the output already.

    The scan by the simple rules prints each link where it finds it, which spares the job a pass over all titles.
    The lines are also the keys by which links are sorted and told apart.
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


def _field_bytes(column: Spans) -> Ints:
    """Each string's length, with the tab or line feed that follows it."""
    return column.ends - column.starts + 1


def _select(column: Column, rows: slice) -> Column:
    return column.select(rows) if isinstance(column, Spans) else column[rows]


def _as_arrow(column: Column) -> "pa.Array":
    return column.packed().to_arrow() if isinstance(column, Spans) else number_array(column)


def _as_strings(column: Column) -> Spans:
    if isinstance(column, Spans):
        return column
    return Strings.from_arrow(number_array(column).cast("large_string")).spans()
