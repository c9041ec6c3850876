"""Which files a path names."""

import errno
import os
import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from minispark.fs.system import FileSystem, LocalFileSystem
from minispark.fs.windows import without_slash_before_drive

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
# Given a directory and the sorted names of its files, says which to read, and in what order.
Choice = Callable[[str, list[str]], Iterable[str]]

SUCCESS = "_SUCCESS"
# While a directory's parts are being swapped, it holds a file whose name starts with this.
REPLACING = "_REPLACING"
_PART = re.compile(r"part-\d{5,}(-[0-9a-f-]{36})?([-.]c\d+)?(\.(tsv|csv|jsonl|txt|snappy|zstd|parquet|gz|bz2|zst|xz))*")
_ANY_PART = re.compile(r"part[-.]([a-z]-|[0-9a-f-]{36}-)?\d.*(?<!\.bak)(?<!\.orig)(?<!~)")


def find_files(paths: Iterable[PathLike], files: FileSystem | None = None, choose: Choice | None = None) -> list[str]:
    """The files that some files, directories and globs name. By default they are sought on this machine.

    As in Hadoop, names that start with `.` or `_` are left out of a glob or a directory. If `choose` is given, it
    picks the files of a directory instead.
    """
    files = files or LocalFileSystem()
    found = []
    for path in paths:
        name = without_file_scheme(path)
        matches = [name] if files.status(name) else sorted(filter(_is_visible, files.glob(name)))
        if not matches:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
        for match in matches:
            if files.is_directory(match):
                names = sorted(name for name, is_file in files.entries(match).items() if is_file)
                _refuse_if_half_replaced(match, names)
                chosen = choose(match, names) if choose else filter(_is_visible, names)
                found += [join(match, name) for name in chosen]
            else:
                found.append(match)
    return found


def without_file_scheme(path: PathLike) -> str:
    """The path that `file:/x` or `file:///x` means. Any other name stays as it is."""
    name = os.fspath(path)
    if not name.startswith("file:/"):
        return name
    name = without_slash_before_drive(re.sub(r"\Afile:(//(localhost(?=/))?)?", "", name))
    # In Hadoop's URIs a % is an ordinary character, and in Python's it starts an escape. Both are accepted.
    return name if os.path.exists(name) else unquote(name)


def join(directory: str, name: str) -> str:
    """As `os.path.join`, but a URL gets a forward slash on Windows too."""
    if "://" in directory and not directory.endswith("/"):
        return f"{directory}/{name}"
    return os.path.join(directory, name)


def is_part(name: str) -> bool:
    """Whether a file is named as this engine or Spark names the parts of a result."""
    return bool(_PART.fullmatch(name))


def is_any_tools_part(name: str) -> bool:
    """Whether a file is named as the parts of Spark, Hadoop, Beam, Flink, Dask or Arrow are."""
    return bool(_ANY_PART.fullmatch(name))


def is_data_file(name: str) -> bool:
    """Whether a file in a directory of results holds some of them, and is not hidden, half-written or a log."""
    return _is_visible(name) and not name.endswith((".tmp", ".crc", ".log", "._COPYING_"))


def _refuse_if_half_replaced(directory: str, names: list[str]) -> None:
    if any(name.startswith(REPLACING) for name in names):
        problem = "a job is replacing its parts, or was killed while it did, so they may be of two runs"
        raise OSError(errno.EBUSY, problem, directory)


def _is_visible(path: str) -> bool:
    return not os.path.basename(path).startswith((".", "_"))


def local_path(path: PathLike) -> str:
    """The path on this machine that `path` means. A URL of any other file system raises ValueError."""
    name = without_file_scheme(path)
    if scheme := re.match(r"([a-z][a-z0-9+.-]+):/", name):
        raise ValueError(f"minispark reads and writes only local files, and cannot reach {scheme[1]}: as in {name}")
    return name
