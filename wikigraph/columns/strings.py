"""Many byte strings in a few arrays: Strings lie end to end, and Spans lie anywhere.

The bytes are *padded*: they are followed by spare bytes, so that kernels can load whole vectors.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.arrow import string_array, string_buffers
from wikigraph.native import PADDING
from wikigraph.native.arrays import Array, Bytes, Flags, Ids, Ints, new_bytes, padded
from wikigraph.native.jit import kernel
from wikigraph.native.simd import unsigned
from wikigraph.native.spans import NEWLINE, TAB, copy_span, find_byte, hash_span

if TYPE_CHECKING:
    import pyarrow as pa

# Picks strings: a slice, a mask, or their numbers.
Picker = slice | Array | Sequence[int]


class Spans(NamedTuple):
    """String i is `data[starts[i]:ends[i]]`. Strings may overlap, and `data` is padded."""

    data: Bytes
    starts: Ints
    ends: Ints

    @staticmethod
    def concatenate(parts: Sequence["Spans"]) -> "Spans":
        """The parts' data is joined as it is, so strings that share bytes still do."""
        bases = offsets_of([len(part.data) for part in parts])[:-1]
        starts = np.concatenate([part.starts + base for part, base in zip(parts, bases, strict=True)])
        ends = np.concatenate([part.ends + base for part, base in zip(parts, bases, strict=True)])
        return Spans(np.concatenate([part.data for part in parts]), starts, ends)

    def select(self, which: Picker) -> "Spans":
        """Some of the strings, in the same data."""
        return Spans(self.data, np.ascontiguousarray(self.starts[which]), np.ascontiguousarray(self.ends[which]))

    def first_bytes(self) -> Bytes:
        """The first byte of each; 0 for an empty one."""
        return self.data.take(self.starts) * (self.ends > self.starts)

    def equal_to(self, text: bytes) -> Flags:
        candidates = np.flatnonzero(self.ends - self.starts == len(text))
        for offset, byte in enumerate(text):
            candidates = candidates[self.data[self.starts[candidates] + offset] == byte]
        is_equal = np.zeros(len(self.starts), np.bool_)
        is_equal[candidates] = True
        return is_equal

    def without_first_byte(self) -> "Spans":
        return Spans(self.data, self.starts + 1, self.ends)

    def hashes(self) -> Ids:
        hashes = np.empty(len(self.starts), np.uint32)
        hash_spans(self, hashes)
        return hashes

    def packed(self) -> "Strings":
        """A copy of the strings, end to end."""
        offsets = offsets_of(self.ends - self.starts)
        data = new_bytes(offsets[-1])
        gather_spans(self, data)
        return Strings(data, offsets)


@dataclass(frozen=True, slots=True)
class Strings:
    """String i is `data[offsets[i]:offsets[i + 1]]`. The first offset is 0, and `data` is padded."""

    data: Bytes
    offsets: Ints

    @staticmethod
    def of(strings: Iterable[bytes]) -> "Strings":
        strings = list(strings)
        return Strings(padded(b"".join(strings)), offsets_of(list(map(len, strings))))

    @staticmethod
    def from_arrow(array: "pa.Array") -> "Strings":
        import pyarrow as pa

        data, offsets = string_buffers(array.cast(pa.large_binary()))
        return Strings(padded(data), offsets)

    @staticmethod
    def concatenate(blocks: Sequence["Strings"]) -> "Strings":
        if len(blocks) == 1:
            return blocks[0]
        data = np.concatenate([*(block.data[: block.size] for block in blocks), new_bytes(0)])
        bases = offsets_of([block.size for block in blocks])
        ends = [block.offsets[1:] + base for block, base in zip(blocks, bases[:-1], strict=True)]
        return Strings(data, np.concatenate([np.zeros(1, np.int64), *ends]))

    @staticmethod
    def lines(left: Spans, right: Spans, *more: Spans) -> "Strings":
        """A line for each row of the columns, with tabs between its fields."""
        count = len(left.starts)
        assert len(right.starts) == count
        size = (left.ends - left.starts).sum() + (right.ends - right.starts).sum() + 2 * count
        lines = Strings(new_bytes(size), np.empty(count + 1, np.int64))
        join_fields(left, right, lines.data, lines.offsets)
        if not more:
            return lines
        without_line_feeds = Spans(lines.data, lines.offsets[:-1], lines.offsets[1:] - 1)
        return Strings.lines(without_line_feeds, *more)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, run: slice) -> "Strings":
        """A run of the strings, which shares their bytes."""
        start, stop, _ = run.indices(len(self))
        first, last = self.offsets[start], self.offsets[stop]
        offsets = self.offsets[start : stop + 1]
        return Strings(self.data[first : last + PADDING], offsets - first if first else offsets)

    @property
    def size(self) -> int:
        """The bytes of all the strings, without the padding."""
        return int(self.offsets[-1])

    def joined(self) -> memoryview:
        """All the strings, end to end."""
        return self.data.data[: self.size]

    def text(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def texts(self) -> list[str]:
        data = self.joined()
        return [str(data[start:end], "utf-8") for start, end in pairwise(self.offsets.tolist())]

    def spans(self) -> Spans:
        return Spans(self.data, self.offsets[:-1], self.offsets[1:])

    def take(self, which: Picker) -> "Strings":
        """A copy of some of the strings."""
        return self.spans().select(which).packed()

    def fields(self, count: int = 2) -> tuple[Spans, ...]:
        """The fields of each line, which has tabs between them and a line feed at its end."""
        fields = []
        starts = self.offsets[:-1]
        ends = self.offsets[1:] - 1
        for _ in range(count - 1):
            tabs = np.empty(len(self), np.int64)
            find_tabs(self.data, starts, ends, tabs)
            fields.append(Spans(self.data, starts, tabs))
            starts = tabs + 1
        return *fields, Spans(self.data, starts, ends)

    def to_arrow(self) -> "pa.Array":
        return string_array(self.data, self.offsets)


@kernel
def hash_spans(spans: Spans, hashes: Ids) -> None:
    data, starts, ends = spans
    for i in range(len(starts)):
        hashes[i] = hash_span(data, starts[i], ends[i] - starts[i])


@kernel
def gather_spans(spans: Spans, out: Bytes) -> None:
    """Copy the spans to `out`, one after another."""
    data, starts, ends = spans
    at = 0
    for i in range(len(starts)):
        at = copy_span(data, starts[i], ends[i] - starts[i], out, at)


@kernel
def join_fields(left: Spans, right: Spans, out: Bytes, offsets: Ints) -> None:
    """Write `left<TAB>right<LF>` for each pair of spans, and where each line starts and the last one ends."""
    at = offsets[0] = 0
    for i in range(len(left.starts)):
        at = copy_span(left.data, left.starts[i], left.ends[i] - left.starts[i], out, at)
        out[unsigned(at)] = TAB
        at = copy_span(right.data, right.starts[i], right.ends[i] - right.starts[i], out, at + 1)
        out[unsigned(at)] = NEWLINE
        at += 1
        offsets[i + 1] = at


@kernel
def find_tabs(data: Bytes, starts: Ints, ends: Ints, tabs: Ints) -> None:
    """The place of each span's first tab."""
    for i in range(len(tabs)):
        tabs[i] = find_byte(data, starts[i], ends[i], TAB)
