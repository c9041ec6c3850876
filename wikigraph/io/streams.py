"""What the classes that read streams of bytes have in common."""

import io
from typing import TYPE_CHECKING, Protocol, TypeAlias

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# What `readinto` fills: a bytearray, a memoryview or an array.
WritableBuffer: TypeAlias = "WriteableBuffer"


class ByteSource(Protocol):
    """Anything that is read as a binary file is."""

    def read(self, size: int, /) -> bytes | None: ...


def read_up_to(file: ByteSource, size: int) -> bytes:
    """The next `size` bytes, or all that are left. One read of a pipe or of a decompressor may give fewer."""
    pieces = []
    while size and (piece := file.read(size)):
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


class LimitedReader(io.RawIOBase):
    """The next `size` bytes of a file."""

    def __init__(self, file: ByteSource, size: int) -> None:
        self._file = file
        self._left = size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WritableBuffer) -> int:
        view = memoryview(buffer)
        piece = self._file.read(min(len(view), self._left)) or b""
        view[: len(piece)] = piece
        self._left -= len(piece)
        return len(piece)
