"""Names for the arrays that kernels take."""

import numpy as np
from numpy.typing import NDArray

from wikigraph.native import PADDING

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int64]
Ids = NDArray[np.uint32]
Words = NDArray[np.uint64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def new_bytes(size: int) -> Bytes:
    """Room for `size` bytes and the padding."""
    return np.empty(size + PADDING, np.uint8)


def padded(data: bytes | memoryview | Bytes) -> Bytes:
    """A writable, padded copy."""
    result = new_bytes(len(data))
    result[: len(data)] = np.frombuffer(data, np.uint8)
    return result
