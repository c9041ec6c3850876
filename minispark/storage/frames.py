"""Frames: lists of records in scratch files.

A frame is a pickle, and after it the bytes of the records' large arrays as they lie in memory. These bytes pass between
the array and the file without a copy, and without the GIL. A shuffle has a frame for each pair of tasks, so a frame
must cost little Python.
"""

import io
import pickle
import sys
from typing import Any, BinaryIO, NamedTuple

import cloudpickle

from minispark.errors import BlockLostError

# A smaller array is copied into the pickle, which is quicker than a call to the system.
_FEWEST_BYTES_APART = 1 << 12


class Frame(NamedTuple):
    """The pickle starts at `offset` in the file. The arrays follow it."""

    path: str
    offset: int
    pickle_bytes: int
    array_sizes: tuple[int, ...]

    def load(self) -> list[Any]:
        try:
            with open(self.path, "rb", buffering=0) as file:
                file.seek(self.offset)
                pickled = _filled(memoryview(bytearray(self.pickle_bytes)), file)
                arrays = [_filled(_new_array(size), file) for size in self.array_sizes]
            return pickle.loads(pickled, buffers=arrays)
        except (FileNotFoundError, EOFError, pickle.UnpicklingError) as error:
            raise BlockLostError(self.path) from error


def _new_array(size: int) -> memoryview:
    """A bytearray would first be filled with zeros, under the GIL."""
    import numpy as np  # A program of plain Python objects never waits for it.

    return np.empty(size, np.uint8).data


def _filled(buffer: memoryview, file: io.FileIO) -> memoryview:
    rest = buffer
    while rest:  # One call reads at most 2 GB.
        count = file.readinto(rest)
        if not count:
            raise EOFError
        rest = rest[count:]
    return buffer


class FrameWriter:
    """Appends frames to the open `file` at `path`. `size` is the length of the file."""

    def __init__(self, path: str, file: BinaryIO) -> None:
        self.size = file.tell()
        self._path = path
        self._file = file
        self._arrays: list[memoryview] = []
        self._pickler = _Pickler(self, protocol=5, buffer_callback=self._keeps_in_pickle)

    def add(self, records: list[Any]) -> Frame:
        offset = self.size
        self._pickler.dump(records)
        self._pickler.clear_memo()
        frame = Frame(self._path, offset, self.size - offset, tuple(map(len, self._arrays)))
        for array in self._arrays:
            self.write(array)
        self._arrays.clear()
        return frame

    def write(self, data: bytes | memoryview) -> None:
        self.size += self._file.write(data)

    def _keeps_in_pickle(self, buffer: pickle.PickleBuffer) -> bool:
        array = buffer.raw()
        if len(array) < _FEWEST_BYTES_APART:
            return True
        self._arrays.append(array)
        return False


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A row of numbers needs only the name of their type, which is far less than NumPy pickles for it."""
        if _is_row_of_numbers(value):
            return sys.modules["numpy"].frombuffer, (pickle.PickleBuffer(value), value.dtype.str)
        return super().reducer_override(value)


def _is_row_of_numbers(value: Any) -> bool:
    array_type = getattr(sys.modules.get("numpy"), "ndarray", None)  # Without NumPy there can be no array.
    return type(value) is array_type and value.ndim == 1 and value.flags.c_contiguous and value.dtype.kind in "biuf"
