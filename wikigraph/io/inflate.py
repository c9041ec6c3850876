"""The fastest decompressor of gzip that this platform has."""

import zlib
from typing import Protocol

_GZIP_HEADER_AND_WINDOW = 16 + zlib.MAX_WBITS


class Inflater(Protocol):
    """What the decompression objects of zlib and of ISA-L have in common."""

    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    @property
    def unconsumed_tail(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


def gzip_inflater() -> Inflater:
    """For one member of a gzip file. ISA-L is three times as fast as zlib, but has no wheel for Windows on Arm."""
    try:
        from isal import isal_zlib
    except ModuleNotFoundError:
        return zlib.decompressobj(_GZIP_HEADER_AND_WINDOW)
    return isal_zlib.decompressobj(_GZIP_HEADER_AND_WINDOW)
