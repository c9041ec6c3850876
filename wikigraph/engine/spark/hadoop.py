"""The FileSystem for URLs: the Hadoop layer of the running Spark driver. Only the driver may use it."""

import errno
import io
from collections.abc import Callable
from typing import Any, BinaryIO, cast

from pyspark import SparkContext
from pyspark.sql import DataFrameReader

from minispark import RDD
from minispark.fs import FileStatus, FileSystem
from wikigraph.engine.spark import reading

_BYTES_A_CALL = 1 << 20


class HadoopFileSystem(FileSystem):
    """The FileSystem for URLs, which is a DistributedFileSystem too."""

    def status(self, path: str) -> FileStatus | None:
        files, at = hadoop(path)
        if not files.exists(at):
            return None
        found = files.getFileStatus(at)
        size = found.getLen() if found.isFile() else None
        return FileStatus(self.resolve(path), size, found.isDirectory(), found.getModificationTime())

    def resolve(self, path: str) -> str:
        files, at = hadoop(path)
        return files.makeQualified(at).toString()

    def glob(self, pattern: str) -> list[str]:
        files, at = hadoop(pattern)
        return [found.getPath().toString() for found in files.globStatus(at) or ()]

    def entries(self, directory: str) -> dict[str, bool]:
        files, at = hadoop(directory)
        return {found.getPath().getName(): found.isFile() for found in files.listStatus(at)}

    def open(self, path: str) -> BinaryIO:
        files, at = hadoop(path)
        return cast(BinaryIO, _JavaReader(files.open(at)))

    def create(self, path: str) -> BinaryIO:
        files, at = hadoop(path)
        return cast(BinaryIO, _JavaWriter(files.create(at)))

    def make_directory(self, path: str) -> None:
        files, at = hadoop(path)
        files.mkdirs(at)

    def replace(self, source: str, target: str) -> None:
        """Hadoop's plain rename does not overwrite, so the target is absent for a moment."""
        if self.is_directory(target):  # It would go with all that is in it.
            raise IsADirectoryError(errno.EISDIR, "it is a directory", target)
        self.remove(target)
        files, at = hadoop(source)
        _, new_place = hadoop(target)
        if not files.rename(at, new_place):
            raise OSError(errno.EIO, f"{source} could not be renamed", target)

    def sync(self, path: str) -> None:
        """A file that is closed is on several machines already."""

    def remove(self, path: str) -> None:
        files, at = hadoop(path)
        files.delete(at)

    def text_pieces(self, path: str, delimiter: str, piece_bytes: int) -> RDD:
        return reading.text_pieces(self._reader(path), path, delimiter, piece_bytes)

    def parquet_batches(self, path: str, choose: Callable[[list[str]], list[str]]) -> RDD:
        return reading.parquet_batches(self._reader(path), path, choose)

    def _reader(self, path: str) -> DataFrameReader:
        files, at = hadoop(path)
        return reading.by_blocks(SparkContext._active_spark_context, files.getFileStatus(at).getBlockSize())


def hadoop(url: str) -> tuple[Any, Any]:
    """Hadoop's own FileSystem and Path for a URL. Both are proxies of Java objects."""
    context = SparkContext._active_spark_context
    path = context._jvm.org.apache.hadoop.fs.Path(f"{url}/")  # Without the slash, a bare host has no path.
    return path.getFileSystem(context._jsc.hadoopConfiguration()), path


class _JavaStream(io.RawIOBase):
    """A stream of Hadoop as a Python file. Each call on it goes to the JVM."""

    def __init__(self, java_stream: Any) -> None:
        self._stream = java_stream

    def close(self) -> None:
        if not self.closed:
            self._stream.close()
        super().close()


class _JavaReader(_JavaStream):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.readNBytes(min(len(buffer), _BYTES_A_CALL))
        memoryview(buffer)[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        self._stream.seek(offset)
        return offset


class _JavaWriter(_JavaStream):
    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        view = memoryview(data).cast("B")
        for start in range(0, len(view), _BYTES_A_CALL):
            self._stream.write(view[start : start + _BYTES_A_CALL].tobytes())
        return len(view)
