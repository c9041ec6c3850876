"""What is asked of a file system, and this machine's."""

import glob
import os
import shutil
import stat
from contextlib import suppress
from typing import BinaryIO, NamedTuple, Protocol


class FileStatus(NamedTuple):
    """Two names of one file have the same `identity`. Only a regular file has a `size`."""

    identity: object
    size: int | None
    is_directory: bool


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

    def remove(self, path: str) -> None:
        """Remove a file, or a directory with all in it, if it is there."""

    def is_directory(self, path: str) -> bool:
        return bool((status := self.status(path)) and status.is_directory)


class LocalFileSystem(FileSystem):
    def status(self, path: str) -> FileStatus | None:
        try:
            found = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        size = found.st_size if stat.S_ISREG(found.st_mode) else None
        return FileStatus((found.st_dev, found.st_ino), size, stat.S_ISDIR(found.st_mode))

    def resolve(self, path: str) -> str:
        return os.path.realpath(path)

    def glob(self, pattern: str) -> list[str]:
        return glob.glob(pattern)

    def entries(self, directory: str) -> dict[str, bool]:
        return {entry.name: entry.is_file() for entry in os.scandir(directory)}

    def open(self, path: str) -> BinaryIO:
        return open(path, "rb", buffering=0)

    def create(self, path: str) -> BinaryIO:
        return open(path, "wb")

    def make_directory(self, path: str) -> None:
        os.makedirs(path, exist_ok=True)

    def replace(self, source: str, target: str) -> None:
        with suppress(FileNotFoundError):
            shutil.copymode(target, source)
        os.replace(source, target)

    def remove(self, path: str) -> None:
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path, ignore_errors=True)
        else:
            with suppress(FileNotFoundError):
                os.unlink(path)
