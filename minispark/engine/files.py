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
    path = os.path.abspath(path)
    os.stat(path)  # Raises if the file is missing.
    SparkFiles._paths[os.path.basename(path)] = path
    if importable:
        import_path = os.path.dirname(path) if path.endswith(".py") else path
        adopt(file_paths={}, import_paths=[import_path])


def added() -> tuple[dict[str, str], list[str]]:
    """The arguments with which a worker process must call `adopt` before it unpickles a task."""
    return SparkFiles._paths, sys.path


def adopt(file_paths: dict[str, str], import_paths: list[str]) -> None:
    """Let this process find files by their names, and import modules from more places."""
    SparkFiles._paths.update(file_paths)
    if new := [path for path in import_paths if path not in sys.path]:
        sys.path += new
        invalidate_caches()
