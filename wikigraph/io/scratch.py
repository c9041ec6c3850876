"""Arrays that do not fit in memory."""

import errno
import shutil
import tempfile
from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from minispark import ScratchError
from wikigraph.native.arrays import Array

# A smaller array is not worth a file.
_LEAST_BYTES_IN_A_FILE = 1 << 20


class Allowance:
    """Gives arrays in memory until they have `size` bytes together, and then in files of a `new_directory()`."""

    def __init__(self, size: int, new_directory: Callable[[], str]) -> None:
        self._left = size
        self._new_directory = new_directory

    def zeros(self, length: int, dtype: DTypeLike) -> Array:
        size = length * np.dtype(dtype).itemsize
        if size > self._left:
            return scratch_array(self._new_directory(), length, dtype)
        self._left -= size
        return np.zeros(length, dtype)


def scratch_array(directory: str, length: int, dtype: DTypeLike) -> Array:
    """An array in a mapped file, which the system can page out. The file is gone once the array is."""
    size = length * np.dtype(dtype).itemsize
    if size < _LEAST_BYTES_IN_A_FILE:
        return np.zeros(length, dtype)
    require_room(directory, size)
    with tempfile.TemporaryFile(dir=directory) as file:
        return np.asarray(np.memmap(file, dtype, "w+", shape=length))


def require_room(directory: str, size: int) -> None:
    """A write to a mapped file that finds the disk full would end the process without a message."""
    if shutil.disk_usage(directory).free < size:
        raise ScratchError(errno.ENOSPC, "No space left on device", directory)
