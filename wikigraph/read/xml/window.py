"""A sliding window on a split's XML."""

import re

from wikigraph.native import PADDING
from wikigraph.native.arrays import new_bytes
from wikigraph.read.xml.splits import SplitStream

# Each read costs some Python, and so the GIL; much more would not stay in the cache for the scans.
READ_BYTES = 1 << 22
_READ_PAST_RANGE = 1 << 15


class Window:
    """`data[at:end]` is read and not yet used. `data[0]` lies `offset` bytes into the split's XML."""

    def __init__(self, stream: SplitStream) -> None:
        self.data = new_bytes(2 * READ_BYTES)
        self.offset = self.at = self.end = 0
        self.was_cut = False
        self._stream, self._ended = stream, False

    @property
    def position(self) -> int:
        return self.offset + self.at

    @property
    def limit(self) -> int:
        """The index in `data` at which the split's range ends, or one beyond all that is read."""
        owned = self._stream.owned
        return self.end + 1 if owned is None else owned - self.offset

    def fill(self, at_most: int = 1 << 62) -> bool:
        """Read on, if there is more. What is unused doubles at least, so scanning it anew stays linear."""
        unused = self.end - self.at
        at_least = min(unused, at_most)
        wanted = max(self._wanted(), at_least)
        data = self.data if unused + wanted + PADDING <= len(self.data) else new_bytes(2 * (unused + wanted))
        data[:unused] = self.data[self.at : self.end]
        self.data, self.offset, self.at, self.end = data, self.position, 0, unused
        # A bzip2 range's end becomes known while it is read, and no block past it should be decoded in vain.
        while not self._ended and 2 * (self.end - unused) < min(wanted, max(self._wanted(), at_least)):
            try:
                count = self._stream.readinto(data.data[self.end : unused + wanted])
            except EOFError:
                count, self.was_cut = 0, True
            self.end += count
            self._ended = not count
        return self.end > unused

    def _wanted(self) -> int:
        if self._stream.owned is None:
            return READ_BYTES
        return min(READ_BYTES, max(0, self.limit - self.end) + _READ_PAST_RANGE)

    def search(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        return pattern.search(self.data.data, self.at, self.end)

    def take(self, end: int) -> bytes:
        start, self.at = self.at, end
        return self.data[start:end].tobytes()

    def drop(self, start: int, end: int) -> None:
        """Remove `data[start:end]` by moving what precedes it, so that later bytes keep their positions."""
        if start < end:
            self.data[self.at + end - start : end] = self.data[self.at : start]
            self.at += end - start
