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
    """What tells that a file has changed, with times in nanoseconds.

    A program can restore a file's size and its `modified` time, but not `changed`, the time of its inode's last change.
    """

    inode: int
    size: int
    modified: int
    changed: int

    @staticmethod
    def of(status: os.stat_result) -> "Stamp":
        return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    @property
    def latest_time(self) -> int:
        return max(self.modified, self.changed)


class FollowedFile:
    """Knows how many bytes of a file have been handed out, and their checksum.

    A large file is taken to be appended to if it grows and the last bytes handed out are still in place. The checksum
    is compared once the file is quiet (unchanged for QUIET_SECONDS), so that a rewrite which only looked like an append
    is put right.
    """

    def __init__(self, path: str, is_text: Callable[[bytes], bool]) -> None:
        self.path = path
        self.stamp = Stamp(inode=-1, size=0, modified=0, changed=0)  # It differs from the stamp of any file.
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
        """Yield the file's new chunks. If the earlier chunks no longer hold, first yield the path, to withdraw them.

        With `at_once`, the file counts as quiet.
        """
        before = self.stamp
        self.stamp = stamp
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
        # These four describe what has been handed out.
        self._offset = 0
        self._lines = 0
        self._checksum = 0
        self._tail = b""
        self._unverified = False  # A change was taken for an append, and the checksum is still to be compared.
        self._holds_back = False  # A last line without its newline waits for the file to be quiet.

    def _still_holds(self, file: BinaryIO, before: Stamp, is_quiet: bool) -> bool:
        """Whether the file still starts with the bytes that have been handed out, as far as that is checked yet."""
        must_verify = is_quiet
        if self.stamp != before:
            if self._offset < SMALL_BYTES or not self._tail.endswith(b"\n"):
                return False
            file.seek(self._offset - len(self._tail))
            if file.read(len(self._tail)) != self._tail:
                return False
            self._unverified = True
            if self.stamp.inode != before.inode or self.stamp.size <= before.size:
                must_verify = True  # The file was replaced or did not grow, so this is no plain append.
        if not (self._unverified and must_verify):
            return True
        self._unverified = False
        checksum = 0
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
                data = data[: data.rfind(b"\n") + 1]
                self._holds_back = True
            if data:
                yield Chunk(self.path, data, self._offset, self._lines)
                self._offset += len(data)
                self._lines += data.count(b"\n")
                self._checksum = zlib.crc32(data, self._checksum)
                self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
            if not data.endswith(b"\n") or self._holds_back:
                return
