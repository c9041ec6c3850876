"""A growing run of strings that kernels and Python both append to."""

from typing import NamedTuple

import numpy as np

from wikigraph.columns.strings import Strings
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, Ints, new_bytes


class Buffer(NamedTuple):
    """A StringBuffer as kernels get it. A kernel that appends to it returns the new count of strings."""

    data: Bytes
    offsets: Ints


class StringBuffer:
    """Give a kernel `arrays` and `count`, and update `count` after it; when it runs out of room, call `grow`."""

    def __init__(self, size: int = 5 << 20) -> None:
        self.data = new_bytes(size)
        self.offsets = np.empty(size // 16, np.int64)
        self.offsets[0] = 0
        self.count = 0

    @property
    def arrays(self) -> Buffer:
        return Buffer(self.data, self.offsets)

    @property
    def size(self) -> int:
        return int(self.offsets[self.count])

    def grow(self) -> None:
        data = new_bytes(2 * len(self.data))
        offsets = np.empty(2 * len(self.offsets), np.int64)
        data[: self.size] = self.data[: self.size]
        offsets[: self.count + 1] = self.offsets[: self.count + 1]
        self.data = data
        self.offsets = offsets

    def extend(self, strings: list[bytes]) -> None:
        joined = b"".join(strings)
        start = self.size
        new_count = self.count + len(strings)
        while start + len(joined) + PADDING > len(self.data) or new_count >= len(self.offsets):
            self.grow()
        self.data.data[start : start + len(joined)] = joined
        ends = start + np.cumsum(list(map(len, strings)), dtype=np.int64)
        self.offsets[self.count + 1 : new_count + 1] = ends
        self.count = new_count

    def take(self) -> Strings:
        """A copy of the strings; the buffer is then empty."""
        taken = Strings(self.data[: self.size + PADDING].copy(), self.offsets[: self.count + 1].copy())
        self.count = 0
        return taken
