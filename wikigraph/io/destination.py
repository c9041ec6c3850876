"""What an output path means."""

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from minispark.fs import FileSystem, LocalFileSystem, PathLike, is_part, without_file_scheme
from wikigraph.engine.protocols import Engine
from wikigraph.engine.result import Form
from wikigraph.errors import OutputError, UsageError
from wikigraph.io.paths import reading


@dataclass(frozen=True)
class Destination:
    name: str
    form: Form
    files: FileSystem

    @classmethod
    def at(cls, engine: Engine, path: PathLike, form: Form | None = None) -> "Destination":
        """Its form is told from the name, unless one is given."""
        if not (name := without_file_scheme(path)):
            raise UsageError("the output path is empty")
        if name == "-" or _is_device_or_pipe(name):
            return cls(name, Form.STREAM, LocalFileSystem())
        files = engine.file_system(name)
        with reading(name):
            is_directory = files.is_directory(name)
        if form:
            return cls(name, form, files)
        if is_directory or name.endswith(("/", os.sep)) or not Path(name).suffix:
            if os.path.isfile(name.rstrip("/" + os.sep)):
                raise OutputError(f"{name} is a file, but its name asks for a directory. End the name in .tsv.")
            return cls(name, Form.PARTS, files)
        if re.search(r"\.(tsv|csv|txt)(\.gz|\.bz2|\.zst)?\Z", name, re.IGNORECASE):
            return cls(name, Form.TEXT, files)
        if name.lower().endswith(".parquet"):
            return cls(name, Form.PARQUET, files)
        raise UsageError(
            f"cannot tell what to write to {name}: end it in .tsv, .csv or .txt (and .gz, .bz2 or .zst), "
            "in .parquet, or in / for a directory of parts"
        )

    def refuse_inputs(self, engine: Engine, inputs: Iterable[str]) -> None:
        """Raise if writing here would replace one of the inputs."""
        if self.form is Form.STREAM or not (own := self.files.status(self.name)):
            return
        for name in inputs:
            replaced = [name, os.path.dirname(name) or "."] if is_part(os.path.basename(name)) else [name]
            if any(_identity(engine, each) == own.identity for each in replaced):
                raise UsageError(f"the output {self.name} is also an input; give another output")


def _identity(engine: Engine, name: str) -> object:
    with suppress(OSError):  # An input that cannot be reached is reported when it is read.
        if name == "-":
            return os.fstat(0).st_dev, os.fstat(0).st_ino
        return (status := engine.file_system(name).status(name)) and status.identity
    return None


def _is_device_or_pipe(name: str) -> bool:
    if name in ("/dev/stdout", "/dev/stderr", os.devnull) or name.startswith("/dev/fd/"):
        return True
    try:
        mode = os.stat(name).st_mode
    except OSError:
        return False
    return not stat.S_ISREG(mode) and not stat.S_ISDIR(mode)
