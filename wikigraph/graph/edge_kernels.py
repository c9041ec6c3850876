"""Sends pairs of page ids to their partitions. An edge is a uint64: its target above its source."""

from typing import NamedTuple

from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.native.arrays import Floats, Ids, Ints, Words
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import prefetch, signed, unsigned

_AHEAD = 32


class Ranges(NamedTuple):
    """Partition b has the ids from `bounds[b]`. `hints[page >> shift]` is a page's partition, or a little less."""

    bounds: Ints
    hints: Ids
    shift: int


@helper
def _partition_of(page: int, ranges: Ranges) -> int:
    """The partition b with `bounds[b] <= page < bounds[b + 1]`."""
    bounds, hints, shift = ranges
    partition = signed(hints[unsigned(page >> shift)])
    while page >= bounds[unsigned(partition + 1)]:
        partition += 1
    return partition


@kernel
def count_by_partition(pages: Ids, first: int, step: int, ranges: Ranges, counts: Ints) -> None:
    """Count `pages[first::step]` by partition."""
    for i in range(first, len(pages), step):
        counts[unsigned(_partition_of(signed(pages[unsigned(i)]), ranges))] += 1


@kernel
def route_edges(ids: Ids, ranges: Ranges, cursors: Ints, edges: Words) -> None:
    """Append each row's edge at the cursor of its target's partition.

    `ids` holds source, target, source and so on; an ABSENT source repeats the one before.
    """
    source = 0
    for i in range(0, len(ids), 2):
        given, target = signed(ids[unsigned(i)]), signed(ids[unsigned(i + 1)])
        source = source if given == ABSENT else given
        partition = unsigned(_partition_of(target, ranges))
        edges[unsigned(cursors[partition])] = target << 32 | source
        cursors[partition] += 1


@kernel
def route_pages(pages: Ids, ranges: Ranges, cursors: Ints, out: Ids) -> None:
    """Append each page at the cursor of its partition."""
    for i in range(len(pages)):
        partition = unsigned(_partition_of(signed(pages[i]), ranges))
        out[unsigned(cursors[partition])] = pages[i]
        cursors[partition] += 1


@kernel
def count_pages(pages: Ids, first_page: int, counts: Ids) -> None:
    for i in range(len(pages)):
        counts[unsigned(signed(pages[i]) - first_page)] += 1


@kernel
def gather_lists(pages: Ids, starts: Ints, offsets: Ints, out: Ids) -> None:
    """Fill `out[offsets[k]:offsets[k + 1]]` with as many of `pages` from `starts[k]` on."""
    for k in range(len(starts)):
        shift = starts[k] - offsets[k]
        for at in range(offsets[k], offsets[k + 1]):
            out[unsigned(at)] = pages[unsigned(at + shift)]


@kernel
def renumber_links(offsets: Ints, sources: Ids, first_page: int, numbers: Ids, reverse: bool, ids: Ids) -> None:
    """Write each backlink as two `ids` by their new `numbers`: its source and its target, or the `reverse`."""
    last = len(sources) - 1
    for page in range(len(offsets) - 1):
        target = numbers[unsigned(first_page + page)]
        for k in range(offsets[page], offsets[page + 1]):
            prefetch(numbers, sources[unsigned(min(k + _AHEAD, last))])
            ids[unsigned(2 * k + reverse)] = numbers[sources[unsigned(k)]]
            ids[unsigned(2 * k + 1 - reverse)] = target


@kernel
def route_weights(stride: int, weights: Floats, ids: Ids, ranges: Ranges, cursors: Ints, out: Floats) -> None:
    """Append each weight at the cursor of the partition of the last of its `stride` ids."""
    for i in range(len(weights)):
        partition = unsigned(_partition_of(signed(ids[unsigned(stride * i + stride - 1)]), ranges))
        out[unsigned(cursors[partition])] = weights[i]
        cursors[partition] += 1


@kernel
def add_by_page(pages: Ids, weights: Floats, first_page: int, counts: Ids, sums: Floats) -> None:
    """Count each page, and add up its weights in the order given."""
    for i in range(len(pages)):
        page = unsigned(signed(pages[i]) - first_page)
        counts[page] += 1
        sums[page] += weights[i]
