"""One wiki's rows in a stream of page views, in blocks."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wikigraph.columns.strings import Strings
from wikigraph.errors import InputError
from wikigraph.native import PADDING
from wikigraph.native.arrays import Ints, new_bytes
from wikigraph.read.page_views.row_kernels import SHORTEST_ROW, FoundRows, find_rows

BLOCK_BYTES = 1 << 20
_SHOWN_BYTES = 80


@dataclass(frozen=True)
class ViewBlock:
    """What some lines hold. Each of the wiki's `titles` has so many `views` in so many `rows`, and may come again.

    A title is as the file spells it, but with spaces for underscores. It need not be UTF-8.
    """

    titles: Strings
    views: Ints
    rows: Ints
    rows_of_other_wikis: int
    junk_lines: int
    first_junk: bytes


class RowScanner:
    """Working memory for one thread. `name` is the file's, for messages, and `codes` are those of the wanted wiki."""

    def __init__(self, name: str, codes: list[str]) -> None:
        # What is left of the stream after its last line end.
        self.rest = b""
        self._name = name
        self._codes = Strings.of(code.encode() for code in codes).spans()
        self._data = new_bytes(BLOCK_BYTES)
        offsets, views, rows = np.empty((3, BLOCK_BYTES // SHORTEST_ROW + 1), np.int64)
        self._found = FoundRows(new_bytes(BLOCK_BYTES), offsets, views, rows)

    def take_line(self, text: io.BufferedIOBase) -> bytes:
        """The next line with its end, which is then not scanned."""
        line = text.readline(BLOCK_BYTES)
        self._check_length(line)
        return line

    def blocks(self, text: io.BufferedIOBase) -> Iterator[ViewBlock]:
        """The rows of all whole lines. Afterwards, `rest` has the bytes that follow those lines."""
        data = self._data
        while count := text.readinto(data.data[len(self.rest) : BLOCK_BYTES]):
            size = len(self.rest) + count
            data.data[: len(self.rest)] = self.rest
            end, title_count, other_rows, junk_lines, junk_start = find_rows(data, size, self._codes, self._found)
            self.rest = data[end:size].tobytes()
            self._check_length(self.rest)
            first_junk, _, _ = data[junk_start:end][:_SHOWN_BYTES].tobytes().partition(b"\n")
            yield self._block(title_count, other_rows, junk_lines, first_junk if junk_lines else b"")

    def _block(self, count: int, other_rows: int, junk_lines: int, first_junk: bytes) -> ViewBlock:
        text, offsets, views, rows = self._found
        titles = Strings(text[: offsets[count] + PADDING].copy(), offsets[: count + 1].copy())
        return ViewBlock(titles, views[:count].copy(), rows[:count].copy(), other_rows, junk_lines, first_junk)

    def _check_length(self, line: bytes) -> None:
        if len(line) == BLOCK_BYTES:
            raise InputError(f"{self._name} has a line of a megabyte or more, so it is damaged or has no page views.")
