"""What becomes of freed memory: it is used again while the process is within its bound, and given back past that.

Both are asked of glibc, the C library of most Linux systems. Any other keeps to its own ways.
"""

import ctypes
import sys
import time

import psutil

_SECONDS_BETWEEN_CHECKS = 0.1
# Memory that was given back is slow to get again. So a process that really needs more than its bound must first
# grow by this much before it is trimmed once more.
_LEAST_GROWTH = 128 << 20
# The numbers by which glibc's `mallopt` knows its settings.
_M_TRIM_THRESHOLD = -1
_M_MMAP_MAX = -4
_M_ARENA_MAX = -8
_NEVER = -1


def reuse_freed_memory() -> None:
    """Let all arrays of all threads share one heap. This lasts for the whole process, so it is for a program to call.

    By itself, glibc takes each large array fresh from the system, which must first fill it with zeros. It also keeps
    what a thread has freed for that thread alone, though blocks are made by one thread and replaced by another's.
    """
    if _has_glibc():
        set_option = ctypes.CDLL(None).mallopt
        set_option(_M_ARENA_MAX, 1)
        set_option(_M_MMAP_MAX, 0)
        set_option(_M_TRIM_THRESHOLD, _NEVER)  # That is left to the Trimmer.


class Trimmer:
    """Gives freed memory back once the process holds more than `bound` bytes.

    A long job could else hold half as much again as it uses. `check` may be called as often as is convenient.
    """

    def __init__(self, bound: int) -> None:
        self._bound = bound
        self._needed = 0  # The least that the process has held since it was last trimmed.
        self._next_check = 0.0
        self._has_glibc = _has_glibc()

    def check(self) -> None:
        if not self._has_glibc or time.monotonic() < self._next_check:
            return
        held = _held_bytes()
        self._needed = min(self._needed, held)
        if held > max(self._bound, self._needed + _LEAST_GROWTH):
            ctypes.CDLL(None).malloc_trim(0)
            self._needed = _held_bytes()
        self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS


def _has_glibc() -> bool:
    return sys.platform == "linux" and hasattr(ctypes.CDLL(None), "malloc_trim")


def _held_bytes() -> int:
    """Without the pages of mapped files, which the system can drop by itself."""
    memory = psutil.Process().memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))
