"""A growing run of strings that kernels and Python both append to."""

from typing import NamedTuple

import numpy as np

from wikigraph.columns.strings import Strings
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, Ints, new_bytes


class Buffer(NamedTuple):
    """A StringBuffer as kernels get it. They return the new count of strings."""

    data: Bytes
    offsets: Ints


class StringBuffer:
    """Give a kernel `arrays` and `count`, and update `count` after it; when it runs out of room, call `grow`."""

    def __init__(self, size: int = 5 << 20) -> None:
        self.data = new_bytes(size)
        self.offsets = np.empty(size // 16, np.int64)
        self.offsets[0] = self.count = 0

    @property
    def arrays(self) -> Buffer:
        return Buffer(self.data, self.offsets)

    @property
    def size(self) -> int:
        return int(self.offsets[self.count])

    def grow(self) -> None:
        data, offsets = new_bytes(2 * len(self.data)), np.empty(2 * len(self.offsets), np.int64)
        data[: self.size] = self.data[: self.size]
        offsets[: self.count + 1] = self.offsets[: self.count + 1]
        self.data, self.offsets = data, offsets

    def extend(self, strings: list[bytes]) -> None:
        joined, start, last = b"".join(strings), self.size, self.count + len(strings)
        while start + len(joined) + PADDING > len(self.data) or last >= len(self.offsets):
            self.grow()
        self.data.data[start : start + len(joined)] = joined
        self.offsets[self.count + 1 : last + 1] = start + np.cumsum(list(map(len, strings)), dtype=np.int64)
        self.count = last

    def take(self) -> Strings:
        """A copy of the strings; the buffer is then empty."""
        taken = Strings(self.data[: self.size + PADDING].copy(), self.offsets[: self.count + 1].copy())
        self.count = 0
        return taken
