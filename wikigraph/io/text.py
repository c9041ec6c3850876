"""Text in other encodings, as UTF-8."""

import codecs
import io
import json
from typing import Any


def encoding_of(head: bytes) -> str:
    """UTF-8, or the UTF-16 or UTF-32 that the first bytes show."""
    return json.detect_encoding(head).removesuffix("-sig")


def new_decoder(encoding: str, errors: str = "strict") -> io.IncrementalNewlineDecoder:
    """A decoder that also turns every kind of line end into LF."""
    return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), translate=True)


class AsUtf8(io.RawIOBase):
    """Reading raises UnicodeError at bytes that are not in `encoding`."""

    def __init__(self, file: Any, encoding: str) -> None:
        self._file = file
        self._decoder = new_decoder(encoding)
        self._pending = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (count := self._pending.readinto(buffer)):
            if not (data := self._file.read(1 << 20)):
                if self._decoder.getstate()[0]:
                    raise EOFError
                break
            self._pending = io.BytesIO(self._decoder.decode(data).encode())
        return count
