"""Tells how a file is compressed, and unpacks it. A compression is named by its usual suffix, such as `.gz`."""

import io
import re
from typing import BinaryIO, cast

from minispark.fs import codec
from wikigraph.io.inflate import GZIP_MAGIC, GzipReader
from wikigraph.io.streams import WritableBuffer

MAGIC_BYTES = 16
_MAGICS = {
    ".gz": GZIP_MAGIC,
    # After the level comes the mark of a block or that of the end, unless the file is cut there.
    ".bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90|.{0,5}\Z)",
    ".xz": rb"\xfd7zXZ\x00",
    ".7z": rb"7z\xbc\xaf\x27\x1c",
    # A frame of data, or a frame to skip.
    ".zst": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
# A pattern for any of the suffixes.
PACKED_SUFFIX = f"(?:{'|'.join(map(re.escape, _MAGICS))})"


def compression_of(start: bytes) -> str:
    """The compression that a file's first MAGIC_BYTES show, or an empty string."""
    for suffix, magic in _MAGICS.items():
        if re.match(magic, start, re.DOTALL):
            return suffix
    return ""


def unpacked(name: str, raw: BinaryIO, compression: str) -> BinaryIO:
    """The content of a stream in any compression but 7z, which needs a file.

    If the stream ends early, all data before the cut is given, and the next read raises EOFError.
    """
    if compression == ".gz":
        return cast(BinaryIO, GzipReader(raw))
    if compression == ".bz2":
        from wikigraph.io.bzip2.reader import Bzip2Reader  # Its kernels take a while to import.

        return cast(BinaryIO, Bzip2Reader(name, raw))
    library = codec(compression)
    assert library, compression
    if compression == ".xz":
        return cast(BinaryIO, _StepwiseReader(library.open(raw), library.LZMAError))
    # wikiteam3 packs with --long=31, and by default zstd refuses so large a window.
    options = {library.DecompressionParameter.window_log_max: 31}
    return cast(BinaryIO, _StepwiseReader(library.open(raw, options=options), library.ZstdError))


class _StepwiseReader(io.RawIOBase):
    """Takes one step of a library's decompressor at a time, so that all before a cut arrives ahead of the EOFError.

    `damage` is the class of the library's errors. They become an OSError, so that no caller has to import the library.
    """

    def __init__(self, file: io.BufferedIOBase, damage: type[Exception]) -> None:
        self._file = file
        self._damage = damage

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WritableBuffer) -> int:
        try:
            return self._file.readinto1(buffer)
        except self._damage as error:
            raise OSError(str(error)) from error
