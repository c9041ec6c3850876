"""Sums over the links to a partition's pages, so no two tasks write one place. Empty weights stand for none."""

from typing import NamedTuple

from wikigraph.native.arrays import Floats, Ids, Ints
from wikigraph.native.jit import kernel
from wikigraph.native.simd import prefetch, signed, unsigned

_AHEAD = 32
_VALUES_AHEAD, _VALUES_A_LINE = 512, 8


class Segments(NamedTuple):
    """`links[starts[s]:starts[s + 1]]` are those from the ids `s << bits` and on, up to the next segment's. Each has
    its target's place in the partition above its source's low `bits`."""

    bits: int
    starts: Ints
    links: Ids
    weights: Floats


@kernel
def pull_sums(offsets: Ints, sources: Ids, weights: Floats, values: Floats, sums: Floats) -> None:
    """`sums[v]` is the sum of `values` over v's backlinks, added in their order so that it never varies."""
    last = len(sources) - 1
    for page in range(len(sums)):
        total = 0.0
        for k in range(offsets[page], offsets[page + 1]):
            prefetch(values, sources[unsigned(min(k + _AHEAD, last))])
            value = values[sources[unsigned(k)]]
            total += value * weights[unsigned(k)] if len(weights) else value
        sums[page] = total


@kernel
def fill_segments(offsets: Ints, sources: Ids, weights: Floats, out: Segments) -> None:
    """A counting sort of backlinks by segment. Invariant: the links to any one page keep their order.

    `out.starts` must come as zeros, and be two longer than there are segments.
    """
    bits, starts, links, moved = out
    for k in range(len(sources)):
        starts[unsigned((signed(sources[k]) >> bits) + 2)] += 1
    for segment in range(1, len(starts)):
        starts[segment] += starts[segment - 1]
    for page in range(len(offsets) - 1):
        for k in range(offsets[page], offsets[page + 1]):
            source = signed(sources[unsigned(k)])
            at = unsigned(starts[unsigned((source >> bits) + 1)])
            starts[unsigned((source >> bits) + 1)] += 1
            links[at] = page << bits | source & (1 << bits) - 1
            if len(weights):
                moved[at] = weights[unsigned(k)]


@kernel
def push_sums(segments: Segments, values: Floats, sums: Floats) -> None:
    """Add each link's value to its target's sum. From zeros, that gives the very bits of `pull_sums`."""
    bits, starts, links, weights = segments
    last = len(links) - 1
    for segment in range(len(starts) - 2):
        for page in range(segment << bits, segment + 1 << bits, _VALUES_A_LINE):
            prefetch(values, page + _VALUES_AHEAD)
        for k in range(starts[segment], starts[segment + 1]):
            prefetch(sums, links[unsigned(min(k + _AHEAD, last))] >> bits)
            link = signed(links[unsigned(k)])
            value = values[unsigned(segment << bits | link & (1 << bits) - 1)]
            sums[unsigned(link >> bits)] += value * weights[unsigned(k)] if len(weights) else value
