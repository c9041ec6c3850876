"""Cuts dumps into splits, and opens the XML from a split's start on."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from wikigraph.io.bzip2.reader import BlockRange, Bzip2Reader, ends_with_stream
from wikigraph.io.text import AsUtf8
from wikigraph.read.xml.header import Dump

_TAIL_BYTES = 1 << 16
_SPLITS_PER_WORKER = 8


@dataclass(frozen=True)
class Split:
    """Owns the pages that start in a range of the stored file, and reads on to finish its last.

    The range is in bytes, or in bits for bzip2; an `end` of None is the end of the file. The first page is
    found by looking for `<page>`, unless `skip` gives its offset in the XML from the range's start.
    """

    dump: Dump
    start: int = 0
    end: int | None = None
    skip: int | None = None


def plan_splits(dump: Dump, workers: int, block_bytes: int) -> list[Split]:
    size = dump.source.size
    if not dump.splittable or not size:
        return [Split(dump, skip=dump.body_start)]
    unit, shortest, longest = 1, block_bytes // 4, block_bytes
    if dump.source.compression:
        unit, shortest, longest = 8, block_bytes // 16, block_bytes // 2
    # As long as balance allows: each split holds the GIL a while, and decodes a bzip2 block that is not its own.
    step = max(shortest, min(longest, size // (_SPLITS_PER_WORKER * workers)))
    count = -(-size // max(1, step))
    count += -count % workers if count > workers else 0
    bounds = sorted({unit * (k * size // count) for k in range(count + 1)})
    return [Split(dump, a, b, None if a else dump.body_start) for a, b in pairwise(bounds)]


def visibly_ends_early(dump: Dump) -> bool:
    """Whether a file's last bytes alone show that it is cut short."""
    source = dump.source
    if source.pipe or source.compression not in ("", ".bz2"):
        return False
    tail = source.tail(_TAIL_BYTES)
    if source.compression:
        return not ends_with_stream(tail) and bool(tail.strip(b"\0"))
    text = tail.replace(b"\0", b"").rstrip()  # Without its zero bytes, UTF-16 reads as ASCII.
    if dump.bare:
        return bool(text) and not text.endswith(b">")
    return b"mediawiki" not in text[text.rfind(b"page>") + 1 :] and not text.endswith(b"-->") and bool(text)


class SplitStream:
    """The XML from a split's start to the end of its file, as UTF-8."""

    def __init__(self, split: Split) -> None:
        self._split, source = split, split.dump.source
        self._raw = source.open_raw()
        self._bzip2: Bzip2Reader | None = None
        if source.compression == ".bz2":
            self._bzip2 = Bzip2Reader(source.name, self._raw, split.start, split.end, exact=split.skip is not None)
        elif split.start:
            self._raw.seek(split.start)
        self._content = self._bzip2 or source.decoded(self._raw)
        self._xml: Any = self._content
        if split.dump.encoding != "utf-8":
            self._xml = AsUtf8(self._xml, split.dump.encoding)

    def readinto(self, buffer: Any) -> int:
        return self._xml.readinto(buffer)

    @property
    def owned(self) -> int | None:
        """The length of the XML in the split's range; None until the reading has passed its end."""
        split = self._split
        if split.end is None:
            return None
        return self._bzip2.owned if self._bzip2 else split.end - split.start

    @property
    def blocks(self) -> BlockRange | None:
        return self._bzip2.blocks if self._bzip2 else None

    @property
    def stored_position(self) -> int:
        """How far into the stored file the split's range has been read."""
        end = self._split.end
        return self._raw.tell() if end is None else min(self._raw.tell(), end // 8 if self._bzip2 else end)

    def close(self) -> None:
        self._content.close()
        self._raw.close()
