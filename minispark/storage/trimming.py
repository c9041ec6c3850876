"""Gives freed memory back to the system, once the process is past its bound.

The C library of most Linux systems, glibc, keeps what was freed for the thread that had it. Blocks are made by one
thread and replaced by another's, so a long job can hold half as much again as it uses. Only glibc is trimmed.
"""

import ctypes
import sys
import time

import psutil

_SECONDS_BETWEEN_CHECKS = 0.1
# Memory that was given back is slow to get again. So a process that really needs more than its bound must first
# grow by this much before it is trimmed once more.
_LEAST_GROWTH = 128 << 20


class Trimmer:
    """`bound` is in bytes. `check` may be called as often as is convenient."""

    def __init__(self, bound: int) -> None:
        self._bound = bound
        self._needed = 0  # The least that the process has held since it was last trimmed.
        self._next_check = 0.0
        self._has_glibc = sys.platform == "linux" and hasattr(ctypes.CDLL(None), "malloc_trim")

    def check(self) -> None:
        if not self._has_glibc or time.monotonic() < self._next_check:
            return
        held = _held_bytes()
        self._needed = min(self._needed, held)
        if held > max(self._bound, self._needed + _LEAST_GROWTH):
            ctypes.CDLL(None).malloc_trim(0)
            self._needed = _held_bytes()
        self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS


def _held_bytes() -> int:
    """Without the pages of mapped files, which the system can drop by itself."""
    memory = psutil.Process().memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))
