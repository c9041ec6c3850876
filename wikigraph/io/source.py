"""An input file or pipe, and the decoded bytes in it."""

import io
import os
import re
import stat
import sys
from dataclasses import dataclass
from typing import Any, BinaryIO

from minispark.formats.files import PathLike, codec
from wikigraph.errors import InputError
from wikigraph.io.paths import is_url, local_name, reading

_CODECS = {
    ".gz": rb"\x1f\x8b",
    ".bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90|.{0,5}\Z)",
    ".xz": rb"\xfd7zXZ\x00",
    ".zst": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
_ARCHIVES = {
    rb"7z\xbc\xaf\x27\x1c": "a .7z archive. Pipe its content in instead: 7z x -so FILE | wikigraph JOB -",
    rb"PK\x03\x04": "a zip archive or a spreadsheet. Unpack it, or save it as tab-separated text.",
    rb".{257}ustar(  )?\x00": "a tar archive. Unpack it first.",
}


@dataclass(frozen=True)
class Source:
    """`compression` is a suffix such as `.gz`, told from the content. A pipe has no `size`."""

    name: str
    path: str
    size: int | None
    compression: str = ""
    pipe: "_Pipe | None" = None

    @classmethod
    def at(cls, path: PathLike) -> "Source":
        name = local_name(path)
        if is_url(name):
            from wikigraph.engine.spark.hadoop import HadoopSource

            return HadoopSource.at_url(name)
        size = pipe = None
        with reading(name):
            if name == "-":
                name, pipe = "standard input", _Pipe(sys.stdin.buffer)
            elif stat.S_ISREG((status := os.stat(name)).st_mode):
                size = status.st_size
            else:
                pipe = _Pipe(open(name, "rb"))  # noqa: SIM115 (read to its end by a task)
            with cls(name, name, size, "", pipe).open_raw(peek=True) as file:
                start = read_up_to(file, 16)
        return cls(name, os.path.abspath(name), size, compression_of(start), pipe)

    def open_raw(self, peek: bool = False) -> BinaryIO:
        """The bytes as stored. A pipe can be opened again only after openings that `peek`."""
        return self.pipe.open(self.name, peek) if self.pipe else open(self.path, "rb", buffering=0)

    def decoded(self, raw: BinaryIO) -> BinaryIO:
        """The content of `raw`. Reading it raises EOFError if compressed data ends early."""
        if self.compression == ".bz2":
            from wikigraph.io.bzip2.reader import Bzip2Reader

            return Bzip2Reader(self.name, raw)  # type: ignore[return-value]
        module = codec(self.compression)
        return _Unbuffered(module.open(raw)) if module else raw  # type: ignore[return-value]

    def head(self, size: int) -> bytes:
        """The first `size` bytes of the content, or all that there is. Refuses archives."""
        head = bytearray()
        with reading(self.name), self.open_raw(peek=True) as raw:
            content = self.decoded(raw)
            try:
                while len(head) < size and (more := content.read(size - len(head))):
                    head += more
            except EOFError:
                pass  # The real reading finds that too, and knows what to say.
        for magic, description in _ARCHIVES.items():
            if re.match(magic, head, re.DOTALL):
                raise InputError(f"{self.name} is {description}")
        return bytes(head)

    def tail(self, size: int) -> bytes:
        """The last stored bytes of a file."""
        assert self.size is not None
        with reading(self.name), self.open_raw() as file:
            file.seek(max(0, self.size - size))
            return read_up_to(file, size)


def compression_of(start: bytes) -> str:
    return next((suffix for suffix, magic in _CODECS.items() if re.match(magic, start, re.DOTALL)), "")


def read_up_to(file: BinaryIO, size: int) -> bytes:
    pieces = []
    while size and (piece := file.read(size)):
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


class _Unbuffered(io.RawIOBase):
    """Takes one step of a decompressor at a time, so that all before a cut arrives ahead of the EOFError."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._file.readinto1(buffer)


class _Pipe:
    """A stream that remembers what was peeked at, and gives it again."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream, self.peeked, self._spent = stream, bytearray(), False

    def open(self, name: str, peek: bool) -> BinaryIO:
        if self._spent:
            raise InputError(f"{name} cannot be read a second time. Save it to a file first.")
        self._spent = not peek
        return _PipeReader(self, peek)  # type: ignore[return-value]


class _PipeReader(io.RawIOBase):
    def __init__(self, pipe: _Pipe, remember: bool) -> None:
        self._pipe, self._remember, self._position = pipe, remember, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        pipe = self._pipe
        data = pipe.peeked[self._position : self._position + len(buffer)]
        if not data:
            # Not through the stream's buffer: its lock, held by a blocked worker, would hang Python's exit.
            data = bytearray(os.read(pipe.stream.fileno(), len(buffer)))
            if self._remember:
                pipe.peeked += data
        memoryview(buffer)[: len(data)] = data
        self._position += len(data)
        return len(data)
