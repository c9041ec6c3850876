"""Files on any file system: finding inputs, unpacking them, and committing outputs.

- `system`: the `FileSystem` protocol, and its implementation for this machine.
- `finding`: the files that a path, a directory or a glob names.
- `codecs`: compressed files.
- `commit`: makes outputs appear whole or not at all.
- `incoming`: the step of a commit that replaces several files of a directory at once.
- `places`: chooses where scratch files go.
- `windows`: what differs on Windows.
"""

from minispark.fs.codecs import codec
from minispark.fs.commit import Commit
from minispark.fs.finding import (
    SUCCESS,
    PathLike,
    Paths,
    find_files,
    is_any_tools_part,
    is_data_file,
    is_part,
    without_file_scheme,
)
from minispark.fs.incoming import INCOMING, open_committed
from minispark.fs.places import scratch_place
from minispark.fs.system import FileStatus, FileSystem, LocalFileSystem
from minispark.fs.windows import is_closed_pipe

__all__ = [
    "INCOMING",
    "SUCCESS",
    "Commit",
    "FileStatus",
    "FileSystem",
    "LocalFileSystem",
    "PathLike",
    "Paths",
    "codec",
    "find_files",
    "is_any_tools_part",
    "is_closed_pipe",
    "is_data_file",
    "is_part",
    "open_committed",
    "scratch_place",
    "without_file_scheme",
]
