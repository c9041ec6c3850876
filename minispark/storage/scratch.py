"""The directory that holds a context's spilled data."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from minispark.fs.places import PREFIX, remove_abandoned, scratch_place
from minispark.owners import owned_name


class ScratchError(OSError):
    """Data past the memory budget could not be written to the scratch directory."""


class Scratch:
    """A directory that is named at once but made on first use, so a run that fits in memory touches no disk.

    The directory is hidden, as it may lie among a job's results. The constructor removes the scratch directories that
    killed processes left in `parent`.
    """

    def __init__(self, parent: str | os.PathLike[str] | None) -> None:
        self._parent = Path(parent or scratch_place()).absolute()
        self.directory = self._parent / f".{owned_name(PREFIX)}"
        self._removed = False
        remove_abandoned(self._parent)

    def new_path(self) -> str:
        return str(self.directory / os.urandom(8).hex())

    def made(self) -> str:
        """The directory's path. The directory is made first if it does not exist."""
        if self._removed:
            raise RuntimeError("this SparkContext has been stopped")
        self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        return str(self.directory)

    @contextmanager
    def appending(self, path: str) -> Iterator[BinaryIO]:
        try:
            self.made()
            with open(path, "ab") as file:
                yield file
        except OSError as error:
            raise ScratchError(error.errno, error.strerror, str(self._parent)) from error

    def remove(self) -> None:
        self._removed = True
        shutil.rmtree(self.directory, ignore_errors=True)


def remove_file(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
