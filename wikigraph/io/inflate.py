"""Reads gzip with the fastest decompressor that this platform has.

ISA-L is three times as fast as zlib, but has no wheel for Windows on Arm. Its file class, `isal.igzip`, is not used:
when a file ends early, it drops all that the last read had unpacked, and `allow_truncated` promises that data.
"""

import gzip
import io
import zlib
from types import ModuleType
from typing import BinaryIO

from wikigraph.io.streams import WritableBuffer

GZIP_MAGIC = b"\x1f\x8b"

_GZIP_HEADER_AND_WINDOW = 16 + zlib.MAX_WBITS
# One step usually unpacks all of these, and so leaves no rest that would be copied under the GIL.
_PACKED_BYTES = 1 << 18
_MOST_UNPACKED_BYTES = 2 << 20
# ISA-L misreads a header with optional fields if it comes in two pieces. This is room for the longest in use.
_HEADER_BYTES = 1 << 17


class GzipReader(io.RawIOBase):
    """The content of a gzip file, which is one or more *members*, each perhaps followed by zeros.

    If the file ends early, all data before the cut is given, and the next read raises EOFError. Damage raises OSError.
    The GIL is released while a piece is unpacked.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._library = _fastest_zlib()
        self._member = self._library.decompressobj(_GZIP_HEADER_AND_WINDOW)
        self._is_in_member = False
        self._packed = b""

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return self.readall()
        while size and (self._is_in_member or self._start_member()):
            if piece := self._unpack(min(size, _MOST_UNPACKED_BYTES)):
                return piece
        return b""

    def readinto(self, buffer: WritableBuffer) -> int:
        view = memoryview(buffer).cast("B")
        piece = self.read(len(view))
        view[: len(piece)] = piece
        return len(piece)

    def _start_member(self) -> bool:
        """Go to the next member, and read so far that its header is whole. False if there is no other."""
        self._packed = self._packed.lstrip(b"\0")
        while len(self._packed) < _HEADER_BYTES and (more := self._file.read(_PACKED_BYTES)):
            self._packed = (self._packed + more).lstrip(b"\0")
        if not self._packed:
            return False
        start = self._packed[: len(GZIP_MAGIC)]
        if not GZIP_MAGIC.startswith(start):
            raise gzip.BadGzipFile(f"Not a gzipped file ({start!r})")
        self._member = self._library.decompressobj(_GZIP_HEADER_AND_WINDOW)
        self._is_in_member = True
        return True

    def _unpack(self, most: int) -> bytes:
        """Take one step in the member. A step may give no bytes."""
        self._packed = self._packed or self._file.read(_PACKED_BYTES)
        has_file_ended = not self._packed
        try:
            piece: bytes = self._member.decompress(self._packed, most)
        except self._library.error as error:
            raise gzip.BadGzipFile(str(error)) from error
        if self._member.eof:
            self._is_in_member = False
            self._packed = self._member.unused_data
        elif has_file_ended and not piece:
            raise EOFError("the gzip data ends early")
        else:
            self._packed = self._member.unconsumed_tail
        return piece


def _fastest_zlib() -> ModuleType:
    try:
        from isal import isal_zlib
    except ModuleNotFoundError:
        return zlib
    return isal_zlib
