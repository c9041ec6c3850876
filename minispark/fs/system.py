"""What is asked of a file system, and this machine's."""

import glob
import os
import re
import shutil
import stat
from contextlib import suppress
from typing import BinaryIO, NamedTuple, Protocol

from minispark.fs.windows import replace, sync


class FileStatus(NamedTuple):
    """What a file system tells about a path.

    Two names of one file have the same `identity`. Only a regular file has a `size`, and writing to it changes its
    `version`.
    """

    identity: object
    size: int | None
    is_directory: bool
    version: object


class FileSystem(Protocol):
    def status(self, path: str) -> FileStatus | None:
        """None if nothing is there."""

    def resolve(self, path: str) -> str:
        """The absolute path, with links followed."""

    def glob(self, pattern: str) -> list[str]: ...

    def entries(self, directory: str) -> dict[str, bool]:
        """Each name in a directory, and whether it is a file's."""

    def open(self, path: str) -> BinaryIO: ...

    def create(self, path: str) -> BinaryIO: ...

    def make_directory(self, path: str) -> None:
        """Make it and its parents, unless they are there."""

    def replace(self, source: str, target: str) -> None: ...

    def sync(self, path: str) -> None:
        """Wait until a file, or the list of a directory, would outlast a loss of power."""

    def remove(self, path: str) -> None:
        """Remove a file, or a directory with all in it, if it is there."""

    def is_directory(self, path: str) -> bool:
        status = self.status(path)
        return status is not None and status.is_directory


class LocalFileSystem(FileSystem):
    def status(self, path: str) -> FileStatus | None:
        try:
            found = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        version = found.st_mtime_ns, found.st_ctime_ns
        size = found.st_size if stat.S_ISREG(found.st_mode) else None
        return FileStatus((found.st_dev, found.st_ino), size, stat.S_ISDIR(found.st_mode), version)

    def resolve(self, path: str) -> str:
        return os.path.realpath(path)

    def glob(self, pattern: str) -> list[str]:
        return list({path for each in _without_braces(pattern) for path in glob.glob(each)})

    def entries(self, directory: str) -> dict[str, bool]:
        return {entry.name: _may_be_file(entry) for entry in os.scandir(directory)}

    def open(self, path: str) -> BinaryIO:
        return open(path, "rb", buffering=0)

    def create(self, path: str) -> BinaryIO:
        return open(path, "wb")

    def make_directory(self, path: str) -> None:
        os.makedirs(path, exist_ok=True)

    def replace(self, source: str, target: str) -> None:
        with suppress(FileNotFoundError):
            shutil.copymode(target, source)
        replace(source, target)

    def sync(self, path: str) -> None:
        sync(path)

    def remove(self, path: str) -> None:
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path, ignore_errors=True)
        else:
            with suppress(FileNotFoundError):
                os.unlink(path)


def _may_be_file(entry: os.DirEntry[str]) -> bool:
    """A broken link counts as a file, so that its reader gets an error instead of silently missing some input."""
    return not os.path.isdir(entry.path) if entry.is_symlink() else entry.is_file()


def _without_braces(pattern: str) -> list[str]:
    """The patterns that one with Hadoop's `{a,b}` stands for."""
    if not (match := re.search(r"\{([^{}]*)\}", pattern)):
        return [pattern]
    before, after = pattern[: match.start()], pattern[match.end() :]
    return [each for choice in match[1].split(",") for each in _without_braces(before + choice + after)]
