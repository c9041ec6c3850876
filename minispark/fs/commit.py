"""The output committer: files and directories of parts appear whole or not at all."""

import os
import re
import socket
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Self

from minispark.fs.finding import SUCCESS, PathLike, is_part, join
from minispark.fs.system import FileSystem, LocalFileSystem

_STAGING = re.compile(r"\.staged-([0-9a-f]+)-(\d+)-[0-9a-f]+\b.*")


class Commit:
    """Gives out hidden paths to write to. If its `with` block ends without an error, they all get their names.

    >>> import os, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     with Commit() as commit, open(commit.file(f"{folder}/a.txt"), "w"):
    ...         print(os.path.exists(f"{folder}/a.txt"))
    ...     print(os.listdir(folder))
    False
    ['a.txt']
    """

    def __init__(self, files: FileSystem | None = None) -> None:
        self._files = files or LocalFileSystem()
        self._staging: dict[str, str] = {}
        self._created: list[str] = []
        self._renames: list[Callable[[], None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if not failure:
                self.publish()
        finally:
            for staging in self._staging.values():
                self._files.remove(staging)
            with suppress(OSError):
                for directory in sorted(self._created, key=len, reverse=True):
                    if not self._files.entries(directory):
                        self._files.remove(directory)

    def file(self, path: PathLike) -> str:
        """Where to write what becomes `path`: a file of that name in a hidden directory."""
        target = self._files.resolve(os.fspath(path))
        staged = join(self._staging_in(os.path.dirname(target)), os.path.basename(path))
        self._renames.append(partial(self._rename, staged, target))
        return staged

    def parts(self, directory: PathLike, suffix: str = "", *, finished: bool = True) -> str:
        """A directory to make, and to write parts to. Numbered anew, and with `suffix`, they replace the parts in
        `directory`, whose other files stay. `_SUCCESS` is absent meanwhile, and comes last if `finished`."""
        target = self._files.resolve(os.fspath(directory))
        staged = join(self._staging_in(target), "parts")
        self._renames.append(partial(self._swap_parts, staged, target, suffix, finished=finished))
        return staged

    def publish(self) -> None:
        """Give its name now to all that has been written so far."""
        while self._renames:
            self._renames.pop(0)()
        self._created.clear()

    def remove_parts(self, directory: PathLike, keep: Collection[str] = ()) -> None:
        """At once, take `_SUCCESS` and the parts out of a directory, which is made if it is not there."""
        self._files.make_directory(directory := os.fspath(directory))
        self._remove(directory, SUCCESS)
        for name in self._files.entries(directory):
            if is_part(name) and name not in keep:
                self._remove(directory, name)

    def _swap_parts(self, staged: str, directory: str, suffix: str, *, finished: bool) -> None:
        written = sorted(filter(is_part, self._files.entries(staged)), key=lambda name: (len(name), name))
        names = [f"part-{number:05}{suffix}" for number in range(len(written))]
        self._remove(directory, SUCCESS)
        for old, new in zip(written, names, strict=True):
            self._rename(join(staged, old), join(directory, new))
        self.remove_parts(directory, keep=set(names))
        self._files.remove(self._staging.pop(directory))
        if finished:
            self._files.create(join(directory, SUCCESS)).close()

    def _rename(self, staged: str, target: str) -> None:
        self._remove_checksum(*os.path.split(target))
        self._files.replace(staged, target)

    def _remove(self, directory: str, name: str) -> None:
        self._files.remove(join(directory, name))
        self._remove_checksum(directory, name)

    def _remove_checksum(self, directory: str, name: str) -> None:
        """Hadoop refuses to read a file beside a stale checksum."""
        with suppress(OSError):  # Such as a name that is too long to have one.
            self._files.remove(join(directory, f".{name}.crc"))

    def _staging_in(self, directory: str) -> str:
        if directory not in self._staging:
            missing = directory
            while not self._files.status(missing) and missing not in self._created:
                self._created.append(missing)
                missing = os.path.dirname(missing)
            self._files.make_directory(directory)
            host = f"{zlib.crc32(socket.gethostname().encode()):x}"
            self._remove_abandoned(directory, host)
            self._staging[directory] = join(directory, f".staged-{host}-{os.getpid()}-{os.urandom(4).hex()}")
            self._files.make_directory(self._staging[directory])
        return self._staging[directory]

    def _remove_abandoned(self, directory: str, host: str) -> None:
        """Remove what a killed process on this machine left staged."""
        for name in self._files.entries(directory):
            if (match := _STAGING.fullmatch(name)) and match[1] == host:
                import psutil

                if not psutil.pid_exists(int(match[2])):
                    self._files.remove(join(directory, name))
