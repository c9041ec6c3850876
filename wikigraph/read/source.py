"""An input file or pipe, and the decoded bytes in it."""

import io
import os
import re
import sys
from dataclasses import dataclass, replace
from typing import Any, BinaryIO, cast

from minispark.fs import FileSystem, codec
from wikigraph.engine.protocols import DistributedFileSystem, Engine
from wikigraph.errors import InputError
from wikigraph.io.paths import reading
from wikigraph.io.seven_zip import SevenZipReader

_CODECS = {
    ".gz": rb"\x1f\x8b",
    ".bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90|.{0,5}\Z)",
    ".xz": rb"\xfd7zXZ\x00",
    ".7z": rb"7z\xbc\xaf\x27\x1c",
    ".zst": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
_ZEROS = 32
_ARCHIVES = {
    rb"PK\x03\x04": "a zip archive or a spreadsheet. Unpack it, or save it as tab-separated text.",
    rb".{257}ustar(  )?\x00": "a tar archive. Unpack it first.",
}


@dataclass(frozen=True)
class Source:
    """`compression` is a suffix such as `.gz`, told from the content. A pipe has no `size`."""

    name: str
    files: FileSystem
    path: str
    size: int | None
    compression: str = ""
    pipe: "_Pipe | None" = None

    @classmethod
    def input_of(cls, engine: Engine, name: str) -> "Source":
        """A source that must stay as it is for as long as the job runs."""
        with reading(name):
            engine.add_input(name)
        source: Source = engine.pipes.get(name) or cls.at(name, engine.file_system(name))
        if source.pipe:
            engine.pipes[name] = source
        return source

    @classmethod
    def at(cls, name: str, files: FileSystem) -> "Source":
        with reading(name):
            if name == "-":
                source = cls("standard input", files, name, None, pipe=_Pipe(sys.stdin.buffer))
            elif (status := files.status(name)) and status.size is not None:
                source = cls(name, files, files.resolve(name), status.size)
            else:
                source = cls(name, files, name, None, pipe=_Pipe(files.open(name)))
            with source.open_raw(peek=True) as file:
                source = replace(source, compression=compression_of(read_up_to(file, 16)))
        suffix = os.path.splitext(name)[1]
        if source.distributed and source.compression != (suffix if suffix in (".gz", ".bz2", ".zst") else ""):
            raise InputError(
                f"{name}: Spark unpacks gzip, bzip2 and zstd, and goes by the name's ending. Rename or repack it."
            )
        return source

    @property
    def distributed(self) -> DistributedFileSystem | None:
        """Its file system, if only that can read it in the tasks. The driver can still look at its head and tail."""
        return self.files if isinstance(self.files, DistributedFileSystem) else None

    def open_raw(self, *, peek: bool = False) -> BinaryIO:
        """The bytes as stored. A pipe can be opened again only after openings that `peek`."""
        return self.pipe.open(self.name, peek) if self.pipe else self.files.open(self.path)

    def decoded(self, raw: BinaryIO) -> BinaryIO:
        """The content of `raw`. Reading it raises EOFError if compressed data ends early."""
        if self.compression == ".bz2":
            from wikigraph.io.bzip2.reader import Bzip2Reader  # Its kernels take a while to import.

            return Bzip2Reader(self.name, raw)  # type: ignore[return-value]
        if self.compression == ".7z":
            if self.pipe:
                raise InputError(f"{self.name} is a .7z archive, which cannot be read from a pipe. Name its file.")
            return cast(BinaryIO, SevenZipReader(self.name, self.path))
        if not (module := codec(self.compression)):
            return raw
        # wikiteam3 packs with --long=31, and by default zstd refuses so large a window.
        options = {"options": {module.DecompressionParameter.window_log_max: 31}} if self.compression == ".zst" else {}
        return cast(BinaryIO, _Unbuffered(module.open(raw, **options)))

    def head(self, size: int) -> bytes:
        """The first `size` bytes of the content, or all that there is. Refuses archives."""
        head = bytearray()
        with reading(self.name), self.open_raw(peek=True) as raw, self.decoded(raw) as content:
            try:
                while len(head) < size and (more := content.read(size - len(head))):
                    head += more
            except EOFError:
                pass  # The real reading finds that too, and knows what to say.
        for magic, description in _ARCHIVES.items():
            if re.match(magic, head, re.DOTALL):
                raise InputError(f"{self.name} is {description}")
        return bytes(head)

    def ends_in_zeros(self) -> bool:
        """Download managers make a file at its full size, and fill it in."""
        return bool(self.size) and self.tail(_ZEROS) == bytes(_ZEROS)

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
