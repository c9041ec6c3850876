"""Files at URLs, through the Hadoop layer of the running Spark driver. Only the driver may use this."""

import errno
import io
import os
import sys
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

from wikigraph.errors import InputError
from wikigraph.io.source import Source, compression_of, read_up_to


class HadoopPath:
    """Its methods are named after those of `pathlib.Path`."""

    def __init__(self, url: str) -> None:
        context = getattr(getattr(sys.modules.get("pyspark"), "SparkContext", None), "_active_spark_context", None)
        if context is None:
            raise InputError(
                f"{url} can be reached only through Apache Spark. Add --master, as in --master 'local[*]'."
            )
        self.url = url.rstrip("/") if url.count("/") > 3 else url
        self._path = context._jvm.org.apache.hadoop.fs.Path(url)
        self._files = self._path.getFileSystem(context._jsc.hadoopConfiguration())
        if url.startswith("file:"):
            self._files = self._files.getRawFileSystem()  # Which keeps no .crc files.

    def __truediv__(self, name: str) -> "HadoopPath":
        return HadoopPath(f"{self.url}/{name}")

    @property
    def parent(self) -> "HadoopPath":
        return HadoopPath(self._path.getParent().toString())

    @property
    def qualified(self) -> str:
        return self._files.makeQualified(self._path).toString()

    def exists(self) -> bool:
        return self._files.exists(self._path)

    def is_dir(self) -> bool:
        return self._files.isDirectory(self._path)

    def size(self) -> int:
        return self._files.getFileStatus(self._path).getLen()

    def block_size(self) -> int:
        return self._files.getFileStatus(self._path).getBlockSize()

    def file_names(self) -> list[str]:
        return [status.getPath().getName() for status in self._files.listStatus(self._path) if status.isFile()]

    def mkdir(self) -> None:
        self._files.mkdirs(self._path)

    def replace(self, target: "HadoopPath") -> None:
        """Rename. Hadoop's plain rename does not overwrite, so the target is absent for a moment."""
        target.unlink()
        if not self._files.rename(self._path, target._path):
            raise OSError(errno.EIO, f"{self.url} could not be renamed", target.url)

    def open(self, mode: str = "rb") -> Any:
        """To write, a Java stream in a `with` block, whose `write` takes bytes."""
        return _Reader(self._files.open(self._path)) if mode == "rb" else closing(self._files.create(self._path, True))

    def touch(self) -> None:
        self._files.create(self._path, True).close()

    def unlink(self, missing_ok: bool = True) -> None:
        """Remove a file, or a directory with all in it."""
        self._files.delete(self._path, True)


@dataclass(frozen=True)
class HadoopSource(Source):
    """The driver looks at its head and tail; Spark's tasks read the rest."""

    @staticmethod
    def at_url(url: str) -> "HadoopSource":
        path = HadoopPath(url)
        if not path.exists():
            raise InputError(f"{url} does not exist. Check the path.")
        with path.open() as file:
            source = HadoopSource(url, path.qualified, path.size())
            source = replace(source, compression=compression_of(read_up_to(file, 16)))
        suffix = os.path.splitext(url)[1]
        if source.compression != (suffix if suffix in (".gz", ".bz2", ".zst") else ""):
            raise InputError(
                f"{url}: Spark unpacks gzip, bzip2 and zstd, and goes by the name's ending. Rename or repack it."
            )
        return source

    def open_raw(self, peek: bool = False) -> BinaryIO:
        return HadoopPath(self.path).open()


class _Reader(io.RawIOBase):
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.readNBytes(min(len(buffer), 1 << 20))
        memoryview(buffer)[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        self._stream.seek(offset)
        return offset

    def close(self) -> None:
        if not self.closed:
            self._stream.close()
        super().close()
