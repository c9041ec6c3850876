"""Cuts dumps into splits, and opens the XML from a split's start on."""

import io
import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Protocol, cast

from wikigraph.io.bzip2.reader import BlockRange, Bzip2Reader, ends_with_stream
from wikigraph.io.text import AsUtf8
from wikigraph.read.xml.header import Dump

_TAIL_BYTES = 1 << 16
_SPLITS_PER_WORKER = 8
_BITS_PER_BYTE = 8


class _Lengths(NamedTuple):
    """Bounds on the stored bytes of a split, as multiples of the engine's `split_bytes`."""

    shortest: float
    longest: float
    longest_in_waves: float


_LENGTHS_OF_XML = _Lengths(1 / 4, 1, 4)
_LENGTHS_OF_BZIP2 = _Lengths(1 / 16, 1 / 2, 1)


@dataclass(frozen=True)
class Split:
    """A range of a stored file. It owns the pages that start in the range, and reads on to finish the last of them.

    The range is in bytes, or in bits for bzip2, whose blocks start at any bit. An `end` of None is the end of the file.
    Where the place of the first page is known, `skip` is the number of bytes of XML before it. Otherwise the split
    guesses that place, by looking for `<page>`.
    """

    dump: Dump
    start: int = 0
    end: int | None = None
    skip: int | None = None


def plan_splits(dumps: list[Dump], workers: int, split_bytes: int, *, in_waves: bool) -> list[Split]:
    """As few splits as keep the workers evenly busy.

    Each split has a cost: it holds the GIL for a while, and decodes one bzip2 block that belongs to the next split.
    Splits that are read `in_waves` may be longer, since each also costs a task in every later step.
    """
    balanced = sum(dump.source.size or 0 for dump in dumps) // (_SPLITS_PER_WORKER * workers)
    splits = []
    for dump in dumps:
        lengths = _LENGTHS_OF_BZIP2 if dump.source.compression else _LENGTHS_OF_XML
        longest = lengths.longest_in_waves if in_waves else lengths.longest
        length = max(1, lengths.shortest * split_bytes, min(longest * split_bytes, balanced))
        count = math.ceil((dump.source.size or 0) / length)
        if len(dumps) == 1 and count > workers:
            count = workers * math.ceil(count / workers)
        splits += _cut(dump, count)
    return splits


def _cut(dump: Dump, count: int) -> list[Split]:
    """Ranges of equal length that cover the file, or one split for a file that can be read only from its start."""
    size = dump.source.size
    if not dump.splittable or not size:
        return [Split(dump, skip=dump.body_start)]
    unit = _BITS_PER_BYTE if dump.source.compression else 1
    bounds = sorted({unit * (k * size // count) for k in range(count + 1)})
    return [Split(dump, start, end, skip=dump.body_start if start == 0 else None) for start, end in pairwise(bounds)]


def visibly_ends_early(dump: Dump) -> bool:
    """Whether a file's last bytes alone show that it is cut short."""
    source = dump.source
    if source.pipe or source.compression not in ("", ".bz2"):
        return False
    tail = source.tail(_TAIL_BYTES)
    if source.compression:
        is_all_zeros = not tail.strip(b"\0")
        return not is_all_zeros and not ends_with_stream(tail)
    text = tail.replace(b"\0", b"").rstrip()  # Without its zero bytes, UTF-16 reads as ASCII.
    if not text:
        return False
    if dump.bare:
        return not text.endswith(b">")
    _, _, after_last_page = text.rpartition(b"page>")
    return b"mediawiki" not in after_last_page and not text.endswith(b"-->")


class XmlStream(Protocol):
    """The XML that a task reads, as UTF-8, from the start of its split to the end of the file."""

    def readinto(self, buffer: memoryview) -> int: ...

    @property
    def owned(self) -> int | None:
        """The length of the XML in the split's range.

        It is None if the split owns the rest of the file, and for bzip2 until the reading has passed the range's end.
        """

    @property
    def blocks(self) -> BlockRange | None:
        """The bzip2 blocks that have been read from the split's range, or None if the file is not bzip2."""

    @property
    def stored_position(self) -> int:
        """How far into the stored file the split's range has been read, in bytes."""


class SplitStream:
    """The XmlStream of a file that a task opens itself."""

    def __init__(self, split: Split) -> None:
        source = split.dump.source
        self._split = split
        self._raw = source.open_raw()
        self._bzip2: Bzip2Reader | None = None
        if source.compression == ".bz2":
            self._bzip2 = Bzip2Reader(source.name, self._raw, split.start, split.end, exact=split.skip is not None)
        elif split.start:
            self._raw.seek(split.start)
        self._unpacked = cast(io.RawIOBase, self._bzip2 or source.decoded(self._raw))
        self._xml = as_utf8(self._unpacked, split.dump.encoding)

    def readinto(self, buffer: memoryview) -> int:
        return self._xml.readinto(buffer) or 0

    @property
    def owned(self) -> int | None:
        split = self._split
        if split.end is None:
            return None
        return self._bzip2.owned if self._bzip2 else split.end - split.start

    @property
    def blocks(self) -> BlockRange | None:
        return self._bzip2.blocks if self._bzip2 else None

    @property
    def stored_position(self) -> int:
        end = self._split.end
        if end is None:
            return self._raw.tell()
        end_byte = end // _BITS_PER_BYTE if self._bzip2 else end
        return min(self._raw.tell(), end_byte)

    def close(self) -> None:
        self._unpacked.close()
        self._raw.close()


def as_utf8(file: io.RawIOBase, encoding: str) -> io.RawIOBase:
    return file if encoding == "utf-8" else AsUtf8(file, encoding)
