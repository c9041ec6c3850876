"""Finding input files, cutting them into byte ranges, and opening compressed ones."""

import errno
import glob
import importlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import BinaryIO, NamedTuple

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]

_MAX_SPLIT_BYTES = 32 << 20
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_CODECS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD}


class FileSplit(NamedTuple):
    """Owns the records that start at a byte in [start, end). `end` is None in a file that cannot be cut."""

    path: str
    start: int = 0
    end: int | None = None


def codec(suffix: str) -> ModuleType | None:
    """The module whose `open` reads and writes files with this suffix, if they are compressed."""
    return importlib.import_module(_CODECS[suffix]) if suffix in _CODECS else None


def open_file(path: str) -> BinaryIO:
    module = codec(Path(path).suffix)
    return module.open(path, "rb") if module else open(path, "rb")


def find_files(paths: Paths) -> list[str]:
    """The files that paths name: files, directories and globs, in a list or separated by commas.

    Inside a directory or a glob, names that start with `.` or `_` are left out, as in Hadoop.
    """
    if isinstance(paths, str | os.PathLike):
        name = os.fspath(paths)
        paths = [name] if os.path.exists(name) else name.split(",")
    files = []
    for path in paths:
        name = os.fspath(path).removeprefix("file://")
        matches = [name] if os.path.exists(name) else list(filter(_is_visible, sorted(glob.glob(name))))
        if not matches:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
        for match in matches:
            if os.path.isdir(match):
                files += sorted(str(p) for p in Path(match).iterdir() if p.is_file() and _is_visible(p.name))
            else:
                files.append(match)
    return [os.path.abspath(file) for file in files]


def split_files(files: list[str], at_least: int, multiple_of: int = 1) -> list[FileSplit]:
    """Byte ranges of equal size, enough of them to make `at_least`. No split spans two files."""
    sizes = [os.path.getsize(file) for file in files]
    step = min(_MAX_SPLIT_BYTES, -(-sum(sizes) // max(1, at_least)))
    step = max(1, -(-step // multiple_of)) * multiple_of
    splits = []
    for file, size in zip(files, sizes, strict=True):
        if not size or Path(file).suffix in _CODECS:  # Pipes have no size either.
            splits.append(FileSplit(file))
        else:
            splits += [FileSplit(file, start, min(size, start + step)) for start in range(0, size, step)]
    return splits


def is_data_file(name: str) -> bool:
    """Whether a file in a directory of results holds some of them, and is not hidden, half-written or a log."""
    return _is_visible(name) and not name.endswith((".tmp", ".crc", ".log", "._COPYING_"))


def _is_visible(path: str) -> bool:
    return not os.path.basename(path).startswith((".", "_"))
