"""Cutting files into byte ranges."""

import os
from pathlib import Path
from typing import NamedTuple

from minispark.fs.codecs import CODECS

_MAX_SPLIT_BYTES = 32 << 20


class FileSplit(NamedTuple):
    """Owns the records that start at a byte in [start, end). `end` is None in a file that cannot be cut."""

    path: str
    start: int = 0
    end: int | None = None


def split_files(files: list[str], at_least: int, multiple_of: int = 1) -> list[FileSplit]:
    """Byte ranges of equal size, enough of them to make `at_least`. No split spans two files."""
    sizes = [os.path.getsize(file) for file in files]
    step = min(_MAX_SPLIT_BYTES, _divide_rounding_up(sum(sizes), max(1, at_least)))
    step = max(1, _divide_rounding_up(step, multiple_of)) * multiple_of
    splits = []
    for file, size in zip(files, sizes, strict=True):
        if not size or Path(file).suffix in CODECS:  # The size of a pipe is 0 too.
            splits.append(FileSplit(file))
        else:
            splits += [FileSplit(file, start, min(size, start + step)) for start in range(0, size, step)]
    return splits


def _divide_rounding_up(dividend: int, divisor: int) -> int:
    return (dividend + divisor - 1) // divisor
