"""Files that a program hands to its tasks."""

import os
import sys
from importlib import invalidate_caches


class SparkFiles:
    """Finds what `SparkContext.addFile` and `addPyFile` were given. All tasks run here, so no file is copied."""

    _paths: dict[str, str] = {}  # noqa: RUF012 (they belong to the process, as in PySpark)

    @classmethod
    def get(cls, filename: str) -> str:
        if filename not in cls._paths:
            raise FileNotFoundError(f"no file named {filename!r} has been given to addFile")
        return cls._paths[filename]


def add_file(path: str, *, importable: bool) -> None:
    os.stat(path := os.path.abspath(path))
    SparkFiles._paths[os.path.basename(path)] = path
    if importable:
        adopt(({}, [os.path.dirname(path) if path.endswith(".py") else path]))


def added() -> tuple[dict[str, str], list[str]]:
    """What a worker process must `adopt` before it unpickles a task."""
    return SparkFiles._paths, sys.path


def adopt(files: tuple[dict[str, str], list[str]]) -> None:
    SparkFiles._paths.update(files[0])
    if new := [path for path in files[1] if path not in sys.path]:
        sys.path += new
        invalidate_caches()
