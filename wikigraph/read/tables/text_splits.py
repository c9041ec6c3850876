"""Reads a text table by byte ranges."""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np

from wikigraph.errors import InputError, TruncatedInputError
from wikigraph.io.paths import reading
from wikigraph.io.text import AsUtf8
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, new_bytes, padded
from wikigraph.read.source import Source
from wikigraph.read.tables.layout import Layout
from wikigraph.read.tables.line_kernels import count_lines
from wikigraph.read.tables.lines import Lines, constant

MAX_LINE_BYTES = 64 << 20
_USUAL_LINE_BYTES = 1 << 12
TYPICAL_COMPRESSION = 4


@dataclass(frozen=True)
class TextSplit:
    """The lines that start in the bytes [start, end) of a file. Without an `end`, it is a whole file, read in order."""

    source: Source
    layout: Layout
    start: int = 0
    end: int | None = None

    @property
    def size(self) -> int | None:
        """About how many bytes of text it has."""
        if self.end is not None:
            return self.end - self.start
        return None if self.source.size is None else TYPICAL_COMPRESSION * self.source.size

    def read(self, block_bytes: int) -> Iterator[Lines]:
        name = self.source.name
        with reading(name), self.source.open_raw() as raw:
            try:
                yield from self._blocks(raw, block_bytes)
            except EOFError as error:
                raise TruncatedInputError(f"{name} ends early. Wait until it is written, or make it again.") from error

    def _blocks(self, raw: BinaryIO, block_bytes: int) -> Iterator[Lines]:
        layout = self.layout
        content: Any = self.source.decoded(raw)  # BufferedReader is typed to take only raw streams.
        if layout.encoding:
            content = AsUtf8(content, layout.encoding)
        file = io.BufferedReader(content)
        position = self._skip_to_first_line(file)
        if self.end is None:
            yield from self._all_blocks(file, block_bytes)
        elif position < self.end:
            data, size = self._read_block(file, self.end - position)
            if size:
                lines_before = cache(partial(self._count_lines_before, position))
                yield Lines(self.source.name, data, size, lines_before, layout.dialect, at_once=True)

    def _all_blocks(self, file: io.BufferedReader, block_bytes: int) -> Iterator[Lines]:
        lines_before = self.layout.top_lines
        while True:
            data, size = self._read_block(file, block_bytes)
            if not size:
                return
            yield Lines(self.source.name, data, size, constant(lines_before), self.layout.dialect, at_once=True)
            lines_before += count_lines(data, size)

    def _read_block(self, file: io.BufferedReader, wanted: int) -> tuple[Bytes, int]:
        """The next `wanted` bytes and the rest of their last row, padded; and their size, which is 0 at the end."""
        data = new_bytes(wanted + _USUAL_LINE_BYTES)
        size = file.readinto(data.data[:wanted])
        if not size:
            return data, 0
        rest = self._rest_of_row(file, data[:size])
        if size + len(rest) + PADDING > len(data):
            data = np.concatenate([data[:size], padded(rest)])
        else:
            data.data[size : size + len(rest)] = rest
        return data, size + len(rest)

    def _rest_of_row(self, file: io.BufferedReader, block: Bytes) -> bytes:
        """What a block lacks of its last row, with the newline."""
        rest = bytearray()
        if block[-1] != ord("\n"):
            rest += self._line(file) or b"\n"
        if self.layout.dialect.multiline:
            # An odd number of quotes leaves a field open. After a stray one, the limit ends the search.
            quotes = int((block == ord('"')).sum()) + rest.count(b'"')
            while quotes % 2 and len(rest) < MAX_LINE_BYTES and (line := self._line(file)):
                rest += line
                quotes += line.count(b'"')
        return bytes(rest)

    def _line(self, file: io.BufferedReader) -> bytes:
        """The next line, always with a newline. At the end of the file it is empty."""
        line = file.readline(MAX_LINE_BYTES)
        if len(line.removesuffix(b"\n")) == MAX_LINE_BYTES:
            raise line_too_long(self.source.name)
        return line.removesuffix(b"\n") + b"\n" if line else b""

    def _skip_to_first_line(self, file: io.BufferedReader) -> int:
        """Goes to the first line that starts in this split, and returns its offset in the file."""
        if self.start <= self.layout.top_bytes:
            return len(file.read(self.layout.top_bytes))
        assert self.end is not None
        before = self.start - 1  # If this byte is a newline, a line starts right at `start`.
        file.seek(before)
        return before + len(file.readline(self.end - before))

    def _count_lines_before(self, position: int) -> int:
        count = 0
        unread = position
        with reading(self.source.name), self.source.open_raw() as file:
            while data := file.read(min(unread, 1 << 20)):
                count += data.count(b"\n")
                unread -= len(data)
        return count


def line_too_long(name: str) -> InputError:
    return InputError(f"{name} has a line of more than {MAX_LINE_BYTES >> 20} MB, so it is no table of titles.")


def plan_text_splits(source: Source, layout: Layout, step: int) -> list[TextSplit]:
    """Splits of about `step` bytes, or a single one for a file that cannot be cut."""
    if source.size is None or source.compression or layout.encoding or layout.dialect.multiline:
        return [TextSplit(source, layout)]
    length = source.size - layout.top_bytes
    count = math.ceil(length / step)
    bounds = [layout.top_bytes + k * length // max(count, 1) for k in range(count + 1)]
    return [TextSplit(source, layout, start, end) for start, end in pairwise(bounds)]
