"""Follows one file through appends and rewrites."""

import os
import time
import zlib
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

from minispark.streaming.batch import Chunk, StreamError

QUIET_SECONDS = 2.0
MAX_LINE_BYTES = 64 << 20
# Up to this size a changed file is simply read again, so a first chunk always shows as much of its top.
SMALL_BYTES = 1 << 16
_CHUNK_BYTES = 4 << 20
_TAIL_BYTES = 1 << 10


class Stamp(NamedTuple):
    """A program can restore a file's size and date, but not the time of its last change."""

    inode: int
    size: int
    modified: int
    changed: int

    @staticmethod
    def of(status: os.stat_result) -> "Stamp":
        return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class FollowedFile:
    """Knows how much of a file has been handed out, and the checksum of that.

    A large file that grows and still has the same last bytes there is taken to be appended to. Its checksum
    is compared once it is quiet, so that a rewrite which only looked like an append is put right.
    """

    def __init__(self, path: str, is_text: Callable[[bytes], bool]) -> None:
        self.path, self.stamp = path, Stamp(-1, 0, 0, 0)
        self._is_text = is_text
        self._quiet_at = 0.0
        self._reset()

    @property
    def due(self) -> float | None:
        """The time at which to look again even if nothing changes."""
        return self._quiet_at if self._unverified or self._holds_back else None

    def needs_reading(self, stamp: Stamp) -> bool:
        return stamp != self.stamp or (self.due is not None and time.monotonic() >= self.due)

    def read(self, stamp: Stamp, at_once: bool) -> Iterator[Chunk | str]:
        """What is new, after the file's path if what came before no longer holds."""
        before, self.stamp = self.stamp, stamp
        if stamp != before:
            self._quiet_at = time.monotonic() + QUIET_SECONDS
        is_quiet = at_once or time.monotonic() >= self._quiet_at
        with open(self.path, "rb") as file:
            if not self._still_holds(file, before, is_quiet):
                yield self.path
                self._reset()
            file.seek(self._offset)
            if not self._offset and not self._is_text(file.read(SMALL_BYTES)):
                yield Chunk(self.path, None)
                return
            yield from self._chunks(file, is_quiet)

    def _reset(self) -> None:
        self._offset = self._lines = self._checksum = 0
        self._tail = b""
        self._unverified = self._holds_back = False

    def _still_holds(self, file: BinaryIO, before: Stamp, is_quiet: bool) -> bool:
        if self.stamp != before:
            if self._offset < SMALL_BYTES or not self._tail.endswith(b"\n"):
                return False
            file.seek(self._offset - len(self._tail))
            if file.read(len(self._tail)) != self._tail:
                return False
            self._unverified = True
            is_quiet |= self.stamp.inode != before.inode or self.stamp.size <= before.size
        if not (self._unverified and is_quiet):
            return True
        self._unverified, checksum = False, 0
        file.seek(0)
        for start in range(0, self._offset, _CHUNK_BYTES):
            checksum = zlib.crc32(file.read(min(_CHUNK_BYTES, self._offset - start)), checksum)
        return checksum == self._checksum

    def _chunks(self, file: BinaryIO, is_quiet: bool) -> Iterator[Chunk]:
        self._holds_back = False
        file.seek(self._offset)
        while data := file.read(max(0, min(_CHUNK_BYTES, self.stamp.size - self._offset))):
            if not data.endswith(b"\n"):
                rest = file.readline(MAX_LINE_BYTES)
                if len(rest) == MAX_LINE_BYTES:
                    raise StreamError(f"{self.path} has a line of more than {MAX_LINE_BYTES >> 20} MB")
                data += rest
            if not data.endswith(b"\n") and not is_quiet:
                data, self._holds_back = data[: data.rfind(b"\n") + 1], True
            if data:
                yield Chunk(self.path, data, self._offset, self._lines)
                self._offset += len(data)
                self._lines += data.count(b"\n")
                self._checksum = zlib.crc32(data, self._checksum)
                self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
            if not data.endswith(b"\n") or self._holds_back:
                return
