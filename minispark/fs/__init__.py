"""Files on any file system: finding inputs, unpacking them, and committing outputs."""

from minispark.fs.codecs import codec
from minispark.fs.commit import Commit
from minispark.fs.finding import (
    SUCCESS,
    PathLike,
    Paths,
    find_files,
    is_data_file,
    is_part,
    readable_directory,
    without_file_scheme,
)
from minispark.fs.system import FileStatus, FileSystem, LocalFileSystem
from minispark.fs.windows import is_closed_pipe

__all__ = [
    "SUCCESS",
    "Commit",
    "FileStatus",
    "FileSystem",
    "LocalFileSystem",
    "PathLike",
    "Paths",
    "codec",
    "find_files",
    "is_closed_pipe",
    "is_data_file",
    "is_part",
    "readable_directory",
    "without_file_scheme",
]
