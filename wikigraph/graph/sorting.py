"""Sorts one partition's edges into Backlinks.

An edge has 64 bits. But within a bucket, a short run of targets, 32 tell it from all others, and such keys sort more
than twice as fast. That pays where buckets are large enough for a call each.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikigraph.columns.arrow import offsets_of
from wikigraph.graph.graph import Backlinks
from wikigraph.graph.sorting_kernels import Buckets, compress_edges, compress_keys, count_buckets, fill_buckets
from wikigraph.native.arrays import Ints, Words

# The least of the edges in all, and in the mean bucket, for which buckets are used.
LEAST_EDGES, LEAST_A_BUCKET = 100_000, 1000
_REPEATS_WORTH_COUNTING = 4


class _Counted(NamedTuple):
    edges: Words
    counts: Ints


def backlinks_of(edges: Iterable[Words], span: slice, room: float, *, keep_repeats: bool) -> Backlinks:
    """The edges lead to the ids of the `span`. Past `room` bytes, repeats go early, or are only counted."""
    pieces, size, all_bits = [np.empty(0, np.uint64)], 0, 0
    counted: list[_Counted] = []
    for piece in edges:
        pieces.append(piece)
        size += piece.nbytes
        all_bits |= int(np.bitwise_or.reduce(piece))
        if size > room:  # A row may come millions of times, and need not be held so often.
            held = _sorted(pieces)
            is_first = np.append(np.True_, held[1:] != held[:-1])
            if not keep_repeats:
                held = held[is_first]
            elif np.count_nonzero(is_first) * _REPEATS_WORTH_COUNTING <= len(held):
                counted.append(_Counted(held[is_first], np.diff(np.flatnonzero(is_first), append=len(held))))
                held = np.empty(0, np.uint64)
            pieces.append(held)
            size = held.nbytes
            room = max(room, 4 * size)
            del held
    if counted:
        return _repeated(counted + [_Counted(piece, np.ones(len(piece), np.int64)) for piece in pieces], span)
    count, pages, source_bits = size // 8, span.stop - span.start, (all_bits & 0xFFFFFFFF).bit_length()
    offsets, links = np.zeros(pages + 1, np.int64), np.empty(count, np.uint32)
    bucket_count = (pages >> 32 - source_bits) + 1
    if count < max(LEAST_EDGES, LEAST_A_BUCKET * bucket_count):
        return Backlinks(offsets, links[: compress_edges(_sorted(pieces), span.start, keep_repeats, offsets, links)])

    buckets, sizes = Buckets(span.start, source_bits), np.zeros(bucket_count, np.int64)
    for piece in pieces:
        count_buckets(piece, buckets, sizes)
    bounds = offsets_of(sizes)
    cursors = bounds[:-1].copy()
    while pieces:
        fill_buckets(pieces.pop(), buckets, cursors, links)
    for start, end in pairwise(bounds.tolist()):
        links[start:end].sort()
    return Backlinks(offsets, links[: compress_keys(links, bounds, source_bits, keep_repeats, offsets)])


def order_of(edges: Words, span: slice) -> Ints:
    """As `argsort`, which takes several times as long as sorting keys that have their places in their low bits."""
    place_bits = len(edges).bit_length()
    source_bits = (int(np.bitwise_or.reduce(edges)) & 0xFFFFFFFF).bit_length()
    order = None
    # Keys that are too long for that are sorted by their low bits first. A hub's edges are many, so all is in place.
    for low in range(0, source_bits + max(1, span.stop - span.start).bit_length(), 64 - place_bits):
        packed = edges >> 32
        packed -= span.start
        packed <<= source_bits
        packed |= edges.astype(np.uint32)
        if order is not None:
            packed = packed.take(order)
            packed >>= low
        packed <<= place_bits
        packed |= np.arange(len(edges), dtype=np.uint64)
        packed.sort()
        packed &= (1 << place_bits) - 1
        moved = packed.view(np.int64)
        order = moved if order is None else order.take(moved)
    return np.asarray(order)


def _repeated(counted: list[_Counted], span: slice) -> Backlinks:
    """Backlinks that have each edge as often as it was counted."""
    edges, counts = map(np.concatenate, zip(*counted, strict=True))
    order = np.argsort(edges)
    offsets, sources = np.zeros(span.stop - span.start + 1, np.int64), np.empty(len(edges), np.uint32)
    keep_repeats = True  # An edge may have been counted in several goes.
    compress_edges(edges[order], span.start, keep_repeats, offsets, sources)
    return Backlinks(offsets_of(counts[order])[offsets], np.repeat(sources, counts[order]))


def _sorted(pieces: list[Words]) -> Words:
    """Takes the pieces out of their list."""
    edges = np.concatenate(pieces)
    pieces.clear()
    edges.sort()
    return edges
