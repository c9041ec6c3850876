"""From edges to lists of backlinks. A key is a uint32: its target's place in its bucket, above its source."""

from typing import NamedTuple

from wikigraph.native.arrays import Ids, Ints, Words
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import signed, unsigned

_LOW = 0xFFFFFFFF


class Buckets(NamedTuple):
    """Runs of targets, from `first_page` on. Each run has as many targets as fit in a key beside a source."""

    first_page: int
    source_bits: int


@helper
def _close_gaps(offsets: Ints) -> None:
    """A page without backlinks ends where the one before does."""
    for page in range(1, len(offsets)):
        offsets[page] = max(offsets[page], offsets[page - 1])


@kernel
def compress_edges(edges: Words, first_page: int, keep_repeats: bool, offsets: Ints, sources: Ids) -> int:
    """Turn sorted edges into lists of backlinks, and return their total length.

    Invariant: `sources[offsets[v]:offsets[v + 1]]` are the pages that link to `first_page + v`, ascending.
    `offsets` must come filled with zeros.
    """
    count = 0
    for i in range(len(edges)):
        edge = edges[i]
        sources[unsigned(count)] = signed(edge) & _LOW
        count += keep_repeats or i == 0 or edge != edges[i - 1]
        offsets[unsigned(signed(edge >> unsigned(32)) - first_page + 1)] = count
    _close_gaps(offsets)
    return count


@kernel
def count_buckets(edges: Words, buckets: Buckets, sizes: Ints) -> None:
    first_page, source_bits = buckets
    for i in range(len(edges)):
        sizes[unsigned(signed(edges[i] >> unsigned(32)) - first_page >> 32 - source_bits)] += 1


@kernel
def fill_buckets(edges: Words, buckets: Buckets, cursors: Ints, keys: Ids) -> None:
    """Append each edge's key at the cursor of its bucket."""
    first_page, source_bits = buckets
    for i in range(len(edges)):
        page = signed(edges[i] >> unsigned(32)) - first_page
        bucket = unsigned(page >> 32 - source_bits)
        keys[unsigned(cursors[bucket])] = page << source_bits | signed(edges[i]) & _LOW
        cursors[bucket] += 1


@kernel
def compress_keys(keys: Ids, bounds: Ints, source_bits: int, keep_repeats: bool, offsets: Ints) -> int:
    """As `compress_edges`, for the sorted buckets between the `bounds`. The sources take the place of the keys."""
    count = 0
    for bucket in range(len(bounds) - 1):
        before = -1
        for i in range(bounds[bucket], bounds[bucket + 1]):
            key = signed(keys[unsigned(i)])
            keys[unsigned(count)] = key & (1 << source_bits) - 1
            count += keep_repeats or key != before
            offsets[unsigned((bucket << 32 - source_bits | key >> source_bits) + 1)] = count
            before = key
    _close_gaps(offsets)
    return count
