"""What an output path means."""

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from minispark.formats.commit import is_part
from wikigraph.errors import OutputError, UsageError
from wikigraph.io.paths import is_directory, is_url, local_name


class Form(Enum):
    STREAM = auto()
    TEXT = auto()
    PARQUET = auto()
    PARTS = auto()


@dataclass(frozen=True)
class Destination:
    name: str
    form: Form

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> "Destination":
        name = local_name(path)
        if not name:
            raise UsageError("the output path is empty")
        if name == "-" or _is_device_or_pipe(name):
            return cls(name, Form.STREAM)
        if is_directory(name) or name.endswith(("/", os.sep)) or not Path(name).suffix:
            if os.path.isfile(name.rstrip("/" + os.sep)):
                raise OutputError(f"{name} is a file, but its name asks for a directory. End the name in .tsv.")
            return cls(name, Form.PARTS)
        if re.search(r"\.(tsv|csv|txt)(\.gz|\.bz2|\.zst)?\Z", name, re.IGNORECASE):
            return cls(name, Form.TEXT)
        if name.lower().endswith(".parquet"):
            return cls(name, Form.PARQUET)
        raise UsageError(
            f"cannot tell what to write to {name}: end it in .tsv, .csv or .txt (and .gz, .bz2 or .zst), "
            "in .parquet, or in / for a directory of parts"
        )

    @property
    def path(self) -> Path:
        return Path(self.name)

    def refuse_inputs(self, inputs: Iterable[str]) -> None:
        """Raise if writing here would replace one of the inputs."""
        if self.form is not Form.STREAM:
            for name in inputs:
                replaced = [name, os.path.dirname(name) or "."] if is_part(os.path.basename(name)) else [name]
                if any(map(self._is_same, replaced)):
                    raise UsageError(f"the output {self.name} is also an input; give another output")

    def _is_same(self, name: str) -> bool:
        if is_url(name) and is_url(self.name):
            from wikigraph.engine.spark.hadoop import HadoopPath

            return HadoopPath(name).qualified == HadoopPath(self.name).qualified
        with suppress(OSError):  # A missing input is reported when it is read.
            return os.path.samestat(self.path.stat(), os.fstat(0) if name == "-" else os.stat(name))
        return False


def _is_device_or_pipe(name: str) -> bool:
    if name in ("/dev/stdout", "/dev/stderr", os.devnull) or name.startswith("/dev/fd/"):
        return True
    try:
        mode = os.stat(name).st_mode
    except OSError:
        return False
    return not stat.S_ISREG(mode) and not stat.S_ISDIR(mode)
