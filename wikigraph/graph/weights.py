"""What the builder's passes do for links that have weights. Every sum has an order that the graph alone fixes."""

from collections.abc import Iterable, Iterator
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.errors import InputError
from wikigraph.graph.edge_kernels import add_by_page, route_edges, route_pages, route_weights
from wikigraph.graph.graph import Backlinks, Sums
from wikigraph.graph.partitions import Partitions
from wikigraph.graph.sorting import order_of
from wikigraph.graph.sorting_kernels import compress_edges
from wikigraph.graph.weight_kernels import condense_frequent
from wikigraph.native.arrays import Floats, Ids, Words

# A rank is divided by its page's sum of weights.
_LEAST_SUM, _GREATEST_SUM = 1e-290, 1e290
_BYTES_AN_EDGE = 16
# A link that comes more often is frequent: its rows take over a megabyte. The last bit of a sum depends on this number,
# and so does the digest of a graph in a checkpoint.
_FEW_REPEATS = 1 << 16
# Edges, and the weight of each.
Weighted = tuple[Words, Floats]


def routed(partitions: Partitions, ids: Ids, weights: Floats | None) -> Iterator[tuple[int, Any]]:
    """Pairs of ids as edges for their targets' partitions: as Words, or as those with their weights."""
    edges = partitions.route(route_edges, ids, 2, np.uint64)
    return edges if weights is None else _beside(edges, partitions, ids, 2, weights)


def _beside(pieces: Iterable[Any], partitions: Partitions, ids: Ids, stride: int, weights: Floats) -> Iterator[Any]:
    theirs = partitions.route(partial(route_weights, stride, weights), ids, stride, np.float64)
    return ((partition, (piece, each)) for (partition, piece), (_, each) in zip(pieces, theirs, strict=True))


def sort_weighted(
    partitions: Partitions, room: float, sums: Sums, partition: int, received: Iterable[tuple[int, Weighted]]
) -> Iterator[tuple[int, Backlinks]]:
    """The weights of a link that comes again add up from the least to the greatest. With `Sums.EXACT`, a frequent
    link's weights add up exactly, so they can be condensed early, past `room` bytes, and the sum is the same."""
    span = partitions.span(partition)
    pieces: list[Weighted] = [(np.empty(0, np.uint64), np.empty(0))]
    size = 0
    for _, piece in received:
        pieces.append(piece)
        size += _BYTES_AN_EDGE * len(piece[0])
        if size > room and sums is Sums.EXACT:
            pieces.append(_condensed(_sorted(pieces, span), is_final=False))
            size = _BYTES_AN_EDGE * len(pieces[0][0])
            room = max(room, 4 * size)
    edges, weights = _sorted(pieces, span)
    if sums is Sums.EXACT:
        edges, weights = _condensed((edges, weights), is_final=True)
    if (is_repeat := edges[1:] == edges[:-1]).any():
        tied = np.flatnonzero(np.append(is_repeat, np.False_) | np.append(np.False_, is_repeat))
        weights[tied] = weights[tied[np.lexsort((weights[tied], edges[tied]))]]
        firsts = np.flatnonzero(np.append(np.True_, ~is_repeat))
        with np.errstate(over="ignore"):
            edges, weights = edges[firsts], np.add.reduceat(weights, firsts)
    offsets, sources = np.zeros(span.stop - span.start + 1, np.int64), np.empty(len(edges), np.uint32)
    keep_repeats = True  # There are none left.
    compress_edges(edges, span.start, keep_repeats, offsets, sources)
    yield partition, Backlinks(offsets, sources, weights)


def _sorted(pieces: list[Weighted], span: slice) -> Weighted:
    """The rows of all pieces, sorted by edge. The list is emptied, to free the pieces."""
    edges, weights = map(np.concatenate, zip(*pieces, strict=True))
    pieces.clear()
    order = order_of(edges, span)
    edges = edges.take(order)
    weights = weights.take(order)
    return edges, weights


def _condensed(rows: Weighted, *, is_final: bool) -> Weighted:
    """The sorted rows, with fewer for each frequent link. Their arrays are written over."""
    edges, weights = rows
    if (edges[_FEW_REPEATS:] == edges[:-_FEW_REPEATS]).any():
        count = condense_frequent(edges, weights, _FEW_REPEATS, is_final)
        return edges[:count].copy(), weights[:count].copy()
    return edges, weights


def sum_by_page(backlinks: RDD, partitions: Partitions) -> RDD:
    """`(partition, (counts of links, sums of their weights))`, by source."""
    received = backlinks.flatMap(partial(_send, partitions)).partitionBy(len(partitions))
    return received.mapPartitionsWithIndex(partial(_add, partitions), preservesPartitioning=True)


def _send(partitions: Partitions, keyed: tuple[int, Backlinks]) -> Iterator[tuple[int, Any]]:
    sender, links = keyed
    assert links.weights is not None
    pieces = _beside(
        partitions.route(route_pages, links.sources, 1, np.uint32), partitions, links.sources, 1, links.weights
    )
    return ((partition, (sender, *piece)) for partition, piece in pieces)


def _add(partitions: Partitions, partition: int, received: Iterable[Any]) -> Iterator[tuple[int, tuple[Ids, Floats]]]:
    span = partitions.span(partition)
    counts, sums = np.zeros(span.stop - span.start, np.uint32), np.zeros(span.stop - span.start)
    for _, pages, weights in sorted((piece for _, piece in received), key=itemgetter(0)):
        add_by_page(pages, weights, span.start, counts, sums)
    if ((sums > _GREATEST_SUM) | ((sums > 0) & (sums < _LEAST_SUM))).any():
        raise InputError(
            f"a page's weights must add up to 0, or to from {_LEAST_SUM:g} to {_GREATEST_SUM:g}. Scale them."
        )
    yield partition, (counts, sums)
