"""An input file or pipe, and the decoded bytes in it."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import BinaryIO, cast

from minispark.fs import FileSystem
from wikigraph.engine.protocols import DistributedFileSystem, Engine
from wikigraph.errors import InputError
from wikigraph.io.compression import MAGIC_BYTES, compression_of, unpacked
from wikigraph.io.paths import reading
from wikigraph.io.pipes import PeekablePipe
from wikigraph.io.seven_zip import open_seven_zip
from wikigraph.io.streams import read_up_to
from wikigraph.read.kinds import FileKind

_ZEROS = 32
_UNPACKED_BY_SPARK = (".gz", ".bz2", ".zst")
# No reader takes these kinds.
_ADVICE = {
    FileKind.ZIP: "{name} is {kind}. Unpack it; or if it is a spreadsheet, save it as CSV.",
    FileKind.TAR: "{name} is {kind}. Unpack it first.",
}


@dataclass(frozen=True)
class Source:
    """A file or pipe to read. `name` is for messages, and `path` for `files`.

    `compression` is a suffix such as `.gz`, told from the content. A pipe has no `size`.
    """

    name: str
    files: FileSystem
    path: str
    size: int | None
    compression: str = ""
    pipe: PeekablePipe | None = None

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
        """The file or pipe of that name. `-` is standard input."""
        with reading(name):
            source = cls._located(name, files)
            with source.open_raw(peek=True) as file:
                compression = compression_of(read_up_to(file, MAGIC_BYTES))
        if source.distributed:
            _check_name_for_spark(name, compression)
        return replace(source, compression=compression)

    @classmethod
    def _located(cls, name: str, files: FileSystem) -> "Source":
        if name == "-":
            return cls("standard input", files, name, None, pipe=PeekablePipe("standard input", sys.stdin.buffer))
        status = files.status(name)
        if status and status.size is not None:
            return cls(name, files, files.resolve(name), status.size)
        return cls(name, files, name, None, pipe=PeekablePipe(name, files.open(name)))

    @property
    def distributed(self) -> DistributedFileSystem | None:
        """Its file system, if tasks can read it only through Spark. The driver can still look at its head and tail."""
        return self.files if isinstance(self.files, DistributedFileSystem) else None

    def open_raw(self, *, peek: bool = False) -> BinaryIO:
        """The bytes as stored. A pipe can be opened again only after openings that `peek`."""
        return self.pipe.open(peek=peek) if self.pipe else self.files.open(self.path)

    def decoded(self, raw: BinaryIO) -> BinaryIO:
        """The content of `raw`. Reading it raises EOFError if compressed data ends early."""
        if not self.compression:
            return raw
        if self.compression != ".7z":
            return unpacked(self.name, raw, self.compression)
        if self.pipe:
            raise InputError(f"{self.name} is a .7z archive, which cannot be read from a pipe. Name its file.")
        return cast(BinaryIO, open_seven_zip(self.name, self.path))

    def head(self, size: int) -> bytes:
        """The first `size` bytes of the content, or all that there is. Refuses archives."""
        content = bytearray()
        # If the file is cut, the real reading finds that too, and knows what to say.
        with reading(self.name), self.open_raw(peek=True) as raw, self.decoded(raw) as file, suppress(EOFError):
            while len(content) < size and (more := file.read(size - len(content))):
                content += more
        head = bytes(content)
        for kind, advice in _ADVICE.items():
            if kind.is_proven_by(head):
                raise kind.refusal(self.name, advice)
        return head

    def ends_in_zeros(self) -> bool:
        """Whether it looks unfinished: download managers make a file at its full size, and then fill it in."""
        return bool(self.size) and self.tail(_ZEROS) == bytes(_ZEROS)

    def tail(self, size: int) -> bytes:
        """The last stored bytes of a file."""
        assert self.size is not None
        with reading(self.name), self.open_raw() as file:
            file.seek(max(0, self.size - size))
            return read_up_to(file, size)


def _check_name_for_spark(name: str, compression: str) -> None:
    _, suffix = os.path.splitext(name)
    assumed = suffix if suffix in _UNPACKED_BY_SPARK else ""
    if compression != assumed:
        raise InputError(
            f"{name}: Spark unpacks gzip, bzip2 and zstd, and goes by the name's ending. Rename or repack it."
        )
