"""A sliding window on a split's XML."""

import re
import sys

from wikigraph.native import PADDING
from wikigraph.native.arrays import new_bytes
from wikigraph.read.xml.splits import XmlStream

# Each read runs some Python, which needs the GIL, so reads are long. Much longer ones would not stay in the
# processor's cache until they are scanned.
READ_BYTES = 1 << 22
# Past the end of its range a split needs only the rest of one page, so there it reads in short steps.
_READ_PAST_RANGE = 1 << 15


class Window:
    """The part of a split's XML that is in memory.

    `data[at:end]` has been read and not yet used. A reader uses bytes by moving `at` forward.
    `at`, `end` and `limit` are indexes in `data`, and change with each `fill`. A *position* does not: it counts bytes
    from the start of the split's XML. `offset` is the position of `data[0]`.
    """

    def __init__(self, stream: XmlStream) -> None:
        self.data = new_bytes(2 * READ_BYTES)
        self.offset = 0
        self.at = 0
        self.end = 0
        # Whether the stream broke off, as a compressed file does that is not whole.
        self.was_cut = False
        self._stream = stream
        self._stream_has_ended = False

    @property
    def position(self) -> int:
        """The position of the first unused byte."""
        return self.offset + self.at

    @property
    def limit(self) -> int:
        """The index at which the split's range ends. While that is unknown, an index beyond all that has been read."""
        owned = self._stream.owned
        return self.end + 1 if owned is None else owned - self.offset

    def fill(self, most_growth: int = sys.maxsize) -> bool:
        """Forget the used bytes and read on. Returns False if there was nothing more to read.

        A reader scans the unused bytes again after each fill. To keep its total time linear in a long page, a fill
        adds a share of their number if that is more than a usual read. `most_growth` caps the number that counts.
        """
        unused = self.end - self.at
        growth = min(unused, most_growth)
        room = max(self._usual_read(), growth)
        self._move_unused_to_front(room)
        while not self._stream_has_ended:
            # The end of a bzip2 range becomes known during the reading, and no block past it should be decoded in vain.
            wanted = min(room, max(self._usual_read(), growth))
            if 2 * (self.end - unused) >= wanted:
                break
            self._read_up_to(unused + room)
        return self.end > unused

    def search(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        """The first match in the unused bytes."""
        return pattern.search(self.data.data, self.at, self.end)

    def take(self, end: int) -> bytes:
        """Use the bytes up to the index `end`, and return a copy of them."""
        taken = self.data[self.at : end].tobytes()
        self.at = end
        return taken

    def skip_all_but(self, count: int) -> None:
        """Use all but the last `count` bytes, which may be the start of a tag that the next fill completes."""
        self.at = max(self.at, self.end - count)

    def drop(self, start: int, end: int) -> None:
        """Remove `data[start:end]` by moving what precedes it, so that later bytes keep their positions."""
        if start < end:
            self.data[self.at + end - start : end] = self.data[self.at : start]
            self.at += end - start

    def _usual_read(self) -> int:
        if self._stream.owned is None:
            return READ_BYTES
        left_in_range = max(0, self.limit - self.end)
        return min(READ_BYTES, left_in_range + _READ_PAST_RANGE)

    def _move_unused_to_front(self, room: int) -> None:
        """Leave at least `room` bytes free behind the unused ones, in a larger array if need be."""
        unused = self.data[self.at : self.end]
        if len(unused) + room + PADDING > len(self.data):
            self.data = new_bytes(2 * (len(unused) + room))
        self.data[: len(unused)] = unused
        self.offset += self.at
        self.at = 0
        self.end = len(unused)

    def _read_up_to(self, end: int) -> None:
        try:
            count = self._stream.readinto(self.data.data[self.end : end])
        except EOFError:
            count = 0
            self.was_cut = True
        self.end += count
        self._stream_has_ended = count == 0
