"""What the classes that read streams of bytes have in common."""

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
