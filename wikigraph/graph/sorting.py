"""Sorts one partition's edges into Backlinks.

An edge has 64 bits: its target above its source. But within a *bucket*, a short run of targets, 32 bits tell an edge
from all others, and keys of 32 bits sort more than twice as fast. That pays where buckets are large enough to be worth
a call to NumPy each.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikigraph.columns.arrays import offsets_of, starts_of_runs
from wikigraph.graph.graph import Backlinks
from wikigraph.graph.sorting_kernels import Buckets, compress_edges, compress_keys, count_buckets, fill_buckets
from wikigraph.native.arrays import Ints, Words

# Buckets are used from so many edges in all, and so many in the mean bucket.
LEAST_EDGES = 100_000
LEAST_A_BUCKET = 1000
# When repeats have been merged early, the room grows to this multiple of what is left. That keeps the time linear.
ROOM_PER_KEPT_BYTE = 4
# Repeats that must be kept are replaced by counts only if the mean edge comes so many times.
_REPEATS_WORTH_COUNTING = 4
_BYTES_AN_EDGE = 8
_SOURCE_MASK = 0xFFFFFFFF


class _Counted(NamedTuple):
    """Edges, and how often each one came."""

    edges: Words
    counts: Ints


class _HeldEdges:
    """The edges that a partition has received. A row may come millions of times, and need not be held so often: past
    `room` bytes, repeats are dropped, or counted if they must be kept."""

    def __init__(self, room: float, *, keep_repeats: bool) -> None:
        self.pieces: list[Words] = [np.empty(0, np.uint64)]
        self.counted: list[_Counted] = []
        # The number of edges in the pieces, and the bits that the greatest source takes.
        self.count = 0
        self.source_bits = 0
        self._room = room
        self._keep_repeats = keep_repeats

    def add(self, edges: Words) -> None:
        self.pieces.append(edges)
        self.count += len(edges)
        self.source_bits = max(self.source_bits, _source_bits(edges))
        if _BYTES_AN_EDGE * self.count > self._room:
            self._merge_repeats()

    def _merge_repeats(self) -> None:
        edges = _take_sorted(self.pieces)
        is_first = starts_of_runs(edges)
        if not self._keep_repeats:
            edges = edges[is_first]
        elif np.count_nonzero(is_first) * _REPEATS_WORTH_COUNTING <= len(edges):
            counts = np.diff(np.flatnonzero(is_first), append=len(edges))
            self.counted.append(_Counted(edges[is_first], counts))
            edges = np.empty(0, np.uint64)
        self.pieces.append(edges)
        self.count = len(edges)
        self._room = max(self._room, ROOM_PER_KEPT_BYTE * edges.nbytes)


def backlinks_of(edges: Iterable[Words], span: slice, room: float, *, keep_repeats: bool) -> Backlinks:
    """The edges lead to the ids of the `span`. Past `room` bytes, repeats are merged early."""
    held = _HeldEdges(room, keep_repeats=keep_repeats)
    for piece in edges:
        held.add(piece)
    if held.counted:
        counted_once = [_Counted(piece, np.ones(len(piece), np.int64)) for piece in held.pieces]
        return _lists_of_counted(held.counted + counted_once, span)
    if held.count < max(LEAST_EDGES, LEAST_A_BUCKET * _buckets_needed(span, held.source_bits)):
        return lists_of_sorted(_take_sorted(held.pieces), span, keep_repeats=keep_repeats)
    return _lists_by_buckets(held, span, keep_repeats=keep_repeats)


def lists_of_sorted(edges: Words, span: slice, *, keep_repeats: bool = True) -> Backlinks:
    offsets = _empty_lists(span)
    sources = np.empty(len(edges), np.uint32)
    count = compress_edges(edges, span.start, keep_repeats, offsets, sources)
    return Backlinks(offsets, sources[:count])


def _lists_by_buckets(held: _HeldEdges, span: slice, *, keep_repeats: bool) -> Backlinks:
    """Each piece is freed once its keys are in their buckets, and the sources then take the place of the keys."""
    buckets = Buckets(span.start, held.source_bits)
    sizes = np.zeros(_buckets_needed(span, held.source_bits), np.int64)
    for piece in held.pieces:
        count_buckets(piece, buckets, sizes)
    bounds = offsets_of(sizes)

    keys = np.empty(held.count, np.uint32)
    cursors = bounds[:-1].copy()
    while held.pieces:
        fill_buckets(held.pieces.pop(), buckets, cursors, keys)
    for start, end in pairwise(bounds.tolist()):
        keys[start:end].sort()

    offsets = _empty_lists(span)
    count = compress_keys(keys, bounds, held.source_bits, keep_repeats, offsets)
    return Backlinks(offsets, keys[:count])


def _lists_of_counted(counted: list[_Counted], span: slice) -> Backlinks:
    """Backlinks that have each edge as often as it was counted. An edge may have been counted in several goes."""
    edges = np.concatenate([each.edges for each in counted])
    counts = np.concatenate([each.counts for each in counted])
    order = np.argsort(edges)
    lists = lists_of_sorted(edges[order], span)
    counts = counts[order]
    return Backlinks(offsets_of(counts)[lists.offsets], np.repeat(lists.sources, counts))


def order_of(edges: Words, span: slice) -> Ints:
    """The same as a stable `argsort`, in a fraction of its time.

    Each edge is squeezed into the bits that it needs, its place is put below those, and the words are sorted. Where the
    two do not fit in 64 bits, the edges are sorted by their low bits first and then by the rest, as in a radix sort.
    A partition with a hub has very many edges, so the steps work in place.
    """
    place_bits = len(edges).bit_length()
    source_bits = _source_bits(edges)
    target_bits = max(1, span.stop - span.start).bit_length()
    order = None
    for bits_done in range(0, target_bits + source_bits, 64 - place_bits):
        words = edges >> 32
        words -= span.start
        words <<= source_bits
        words |= edges.astype(np.uint32)
        if order is not None:
            words = words.take(order)
            words >>= bits_done
        words <<= place_bits
        words |= np.arange(len(edges), dtype=np.uint64)
        words.sort()
        words &= (1 << place_bits) - 1
        places = words.view(np.int64)
        order = places if order is None else order.take(places)
    return np.asarray(order)


def _source_bits(edges: Words) -> int:
    """How many bits the greatest source takes."""
    all_sources = int(np.bitwise_or.reduce(edges)) & _SOURCE_MASK
    return all_sources.bit_length()


def _buckets_needed(span: slice, source_bits: int) -> int:
    target_bits = 32 - source_bits
    return ((span.stop - span.start) >> target_bits) + 1


def _empty_lists(span: slice) -> Ints:
    """The offsets of Backlinks in which no page of the span has a link yet."""
    return np.zeros(span.stop - span.start + 1, np.int64)


def _take_sorted(pieces: list[Words]) -> Words:
    """The edges of all pieces, sorted. The list is emptied, to free the pieces."""
    edges = np.concatenate(pieces)
    pieces.clear()
    edges.sort()
    return edges
