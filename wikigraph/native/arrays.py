"""Names for the arrays that kernels take."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wikigraph.native import PADDING

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int64]
Ids = NDArray[np.uint32]
Words = NDArray[np.uint64]
Int32s = NDArray[np.int32]
Floats = NDArray[np.float64]
# A row of x and y for each of some points.
Points = NDArray[np.float32]
Float32s = NDArray[np.float32]
Flags = NDArray[np.bool_]
# An array of any type, and one whose items are records with named fields.
Array = NDArray[Any]
Records = NDArray[np.void]
# Makes an array of zeros with this length and type, in memory or in a scratch file.
Allocator = Callable[[int, DTypeLike], Array]

# In an array of the rows that were sought in a table, this stands for one that was not found.
NO_ROW = -1


def new_bytes(size: int) -> Bytes:
    """Room for `size` bytes and the padding."""
    return np.empty(size + PADDING, np.uint8)


def padded(data: bytes | memoryview | Bytes) -> Bytes:
    """A writable, padded copy."""
    result = new_bytes(len(data))
    result[: len(data)] = np.frombuffer(data, np.uint8)
    return result
