"""Text in other encodings, as UTF-8."""

import codecs
import io
import json

from wikigraph.io.streams import ByteSource, WritableBuffer

_READ_BYTES = 1 << 20


def encoding_of(head: bytes) -> str:
    """UTF-8, or the UTF-16 or UTF-32 that the first bytes show."""
    return json.detect_encoding(head).removesuffix("-sig")


def new_decoder(encoding: str, errors: str = "strict") -> io.IncrementalNewlineDecoder:
    """A decoder that also turns every kind of line end into LF."""
    return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), translate=True)


class AsUtf8(io.RawIOBase):
    """The text of a file in `encoding`, as UTF-8.

    Reading raises UnicodeError at bytes that do not fit it, and EOFError if the file ends inside a character.
    """

    def __init__(self, file: ByteSource, encoding: str) -> None:
        self._file = file
        self._decoder = new_decoder(encoding)
        self._pending = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WritableBuffer) -> int:
        while not (count := self._pending.readinto(buffer)):
            if not (data := self._file.read(_READ_BYTES)):
                undecoded, _ = self._decoder.getstate()
                if undecoded:
                    raise EOFError
                break
            self._pending = io.BytesIO(self._decoder.decode(data).encode())
        return count
