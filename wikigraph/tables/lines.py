"""A block of whole lines of a table, and its fields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from wikigraph.columns.strings import Spans
from wikigraph.native.arrays import Bytes, Ints, padded
from wikigraph.native.utf8 import find_bad_utf8
from wikigraph.tables.dialect import Dialect
from wikigraph.tables.line_kernels import count_lines, split_rows

_BAD_LINES_NAMED = 10
_SHOWN_CHARACTERS = 80


@dataclass
class Lines:
    """`data[:size]` ends with a newline. `lines_before` is a function since counting them can mean reading."""

    name: str
    data: Bytes
    size: int
    lines_before: Callable[[], int]
    dialect: Dialect = Dialect()  # noqa: RUF009 (it is frozen)
    unit: str = "line"

    def __post_init__(self) -> None:
        self._tabbed, self._tabbed_size = self.data, self.size
        if self.dialect != Dialect():
            text = self.dialect.as_tabs(self.data[: self.size].tobytes())
            self._tabbed, self._tabbed_size = padded(text), len(text)

    def split(self) -> tuple[Spans, Ints, int]:
        """The good rows' fields, two spans a row; where the first few bad lines start; and how many are bad."""
        starts, ends = np.empty((2, 2 * count_lines(self._tabbed, self._tabbed_size)), np.int64)
        bad_lines = np.empty(_BAD_LINES_NAMED, np.int64)
        rows, bad = split_rows(self._tabbed, self._tabbed_size, starts, ends, bad_lines)
        return Spans(self._tabbed, starts[: 2 * rows], ends[: 2 * rows]), bad_lines[:bad], bad

    def bad_utf8(self) -> Iterator[int]:
        """A place in each line that is not UTF-8."""
        start = 0
        while (found := find_bad_utf8(self._tabbed[start:], self._tabbed_size - start)) >= 0:
            yield start + found
            start += found
            while self._tabbed[start] != ord("\n"):
                start += 1

    def describe(self, position: int) -> str:
        """The file, number and text of the line at a position that `split` or `bad_utf8` gave."""
        index = count_lines(self._tabbed, position)
        ends = np.flatnonzero(self.data[: self.size] == ord("\n"))
        start = ends[index - 1] + 1 if index else 0
        text = self.data[start : ends[index]][: 4 * _SHOWN_CHARACTERS].tobytes().decode("utf-8", "replace").rstrip("\r")
        shown = text[:_SHOWN_CHARACTERS] + "..." * (len(text) > _SHOWN_CHARACTERS)
        return f"{self.name}, {self.unit} {self.lines_before() + index + 1}: {shown!r}"
