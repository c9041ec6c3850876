"""The directory that holds a context's spilled data."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from minispark.owners import owned_name, owner_is_alive

_PREFIX = "minispark"


class ScratchError(OSError):
    """Data past the memory budget could not be written to the scratch directory."""


class Scratch:
    """Named at once but made on first use, so a run that fits in memory touches no disk.

    Making one removes those that killed processes left beside it.
    """

    def __init__(self, parent: str | os.PathLike[str] | None) -> None:
        self._parent = Path(parent or tempfile.gettempdir()).absolute()
        self.directory = self._parent / owned_name(_PREFIX)
        self._removed = False
        with suppress(OSError):
            for name in os.listdir(self._parent):
                if name.startswith(_PREFIX) and owner_is_alive(name, _PREFIX) is False:
                    shutil.rmtree(self._parent / name, ignore_errors=True)

    def new_path(self) -> str:
        return str(self.directory / os.urandom(8).hex())

    def made(self) -> str:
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
