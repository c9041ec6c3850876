"""Compressed files, told by their names."""

import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
CODECS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD}


def codec(suffix: str) -> ModuleType | None:
    """The module whose `open` reads and writes files with this suffix, if they are compressed."""
    return importlib.import_module(CODECS[suffix]) if suffix in CODECS else None


def open_file(path: str) -> BinaryIO:
    module = codec(Path(path).suffix)
    return module.open(path, "rb") if module else open(path, "rb")
