"""A pipe, whose first bytes can be looked at before it is read."""

import io
import os
from typing import BinaryIO, cast

from wikigraph.errors import InputError
from wikigraph.io.streams import WritableBuffer


class PeekablePipe:
    """A stream that remembers the bytes that were peeked at, and gives them again."""

    def __init__(self, name: str, stream: BinaryIO) -> None:
        self.stream = stream
        self.peeked = bytearray()
        self._name = name
        self._is_spent = False

    def open(self, *, peek: bool) -> BinaryIO:
        """A reader from the first byte on. After one that does not `peek`, there can be no other."""
        if self._is_spent:
            raise InputError(f"{self._name} cannot be read a second time. Save it to a file first.")
        self._is_spent = not peek
        return cast(BinaryIO, _PipeReader(self, remembers=peek))


class _PipeReader(io.RawIOBase):
    def __init__(self, pipe: PeekablePipe, *, remembers: bool) -> None:
        self._pipe = pipe
        self._remembers = remembers
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: WritableBuffer) -> int:
        view = memoryview(buffer)
        data: bytes | bytearray = self._pipe.peeked[self._position : self._position + len(view)]
        if not data:
            # Not through the stream's buffer: its lock, held by a blocked worker, would hang Python's exit.
            data = os.read(self._pipe.stream.fileno(), len(view))
            if self._remembers:
                self._pipe.peeked += data
        view[: len(data)] = data
        self._position += len(data)
        return len(data)
