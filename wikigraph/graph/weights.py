"""What the builder's passes do for links that have weights. Every sum has an order that the graph alone fixes."""

from collections.abc import Iterable, Iterator
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.errors import InputError
from wikigraph.graph.edge_kernels import add_by_page
from wikigraph.graph.graph import Backlinks, Sums
from wikigraph.graph.partitions import Partitions
from wikigraph.graph.sorting import ROOM_PER_KEPT_BYTE, lists_of_sorted, order_of
from wikigraph.graph.weight_kernels import condense_frequent
from wikigraph.native.arrays import Floats, Ids, Words

# A rank is divided by its page's sum of weights, and the quotient must fit in a double.
_LEAST_SUM = 1e-290
_GREATEST_SUM = 1e290
_BYTES_AN_EDGE = 16
# A link that comes more often is frequent: its rows take over a megabyte. The last bit of a sum depends on this number,
# and so does the digest of a graph in a checkpoint.
_FEW_REPEATS = 1 << 16


class WeightedEdges(NamedTuple):
    edges: Words
    weights: Floats


# A partition, and some edges whose targets it has.
RoutedEdges = tuple[int, Words | WeightedEdges]


def routed(partitions: Partitions, pairs: Ids, weights: Floats | None) -> Iterator[RoutedEdges]:
    """As `Partitions.route_links`, for links that may have weights."""
    routed_edges = partitions.route_links(pairs)
    if weights is None:
        return routed_edges
    routed_weights = dict(partitions.route_weights(weights, pairs, stride=2))
    return ((partition, WeightedEdges(edges, routed_weights[partition])) for partition, edges in routed_edges)


def sort_weighted(
    partitions: Partitions, room: float, sums: Sums, partition: int, received: Iterable[tuple[int, WeightedEdges]]
) -> Iterator[tuple[int, Backlinks]]:
    """Pass 3 for one partition. A link that comes several times gets the sum of its rows' weights.

    With `Sums.EXACT`, a frequent link's weights add up exactly. So once `room` bytes are held, they can be condensed
    early, and the sum is the same.
    """
    span = partitions.span(partition)
    pieces = [WeightedEdges(np.empty(0, np.uint64), np.empty(0))]
    held_bytes = 0
    for _, piece in received:
        pieces.append(piece)
        held_bytes += _BYTES_AN_EDGE * len(piece.edges)
        if held_bytes > room and sums is Sums.EXACT:
            pieces = [_condensed(_take_sorted(pieces, span), is_final=False)]
            held_bytes = _BYTES_AN_EDGE * len(pieces[0].edges)
            room = max(room, ROOM_PER_KEPT_BYTE * held_bytes)
    rows = _take_sorted(pieces, span)
    if sums is Sums.EXACT:
        rows = _condensed(rows, is_final=True)
    rows = _with_repeats_added(rows)
    lists = lists_of_sorted(rows.edges, span)
    yield partition, Backlinks(lists.offsets, lists.sources, rows.weights)


def _take_sorted(pieces: list[WeightedEdges], span: slice) -> WeightedEdges:
    """The rows of all pieces, sorted by edge. The list is emptied, to free the pieces."""
    edges = np.concatenate([piece.edges for piece in pieces])
    weights = np.concatenate([piece.weights for piece in pieces])
    pieces.clear()
    order = order_of(edges, span)
    edges = edges.take(order)
    weights = weights.take(order)
    return WeightedEdges(edges, weights)


def _condensed(rows: WeightedEdges, *, is_final: bool) -> WeightedEdges:
    """The sorted rows, with fewer for each frequent link. Their arrays are written over."""
    edges, weights = rows
    has_frequent_link = (edges[_FEW_REPEATS:] == edges[:-_FEW_REPEATS]).any()
    if not has_frequent_link:
        return rows
    count = condense_frequent(edges, weights, _FEW_REPEATS, is_final)
    return WeightedEdges(edges[:count].copy(), weights[:count].copy())


def _with_repeats_added(rows: WeightedEdges) -> WeightedEdges:
    """The sorted rows, with one for each link. A link's weights are added from the least to the greatest."""
    edges, weights = rows
    equals_next = edges[1:] == edges[:-1]
    if not equals_next.any():
        return rows
    tied = np.flatnonzero(np.append(equals_next, np.False_) | np.append(np.False_, equals_next))
    weights[tied] = weights[tied[np.lexsort((weights[tied], edges[tied]))]]
    firsts = np.flatnonzero(np.append(np.True_, ~equals_next))
    with np.errstate(over="ignore"):  # An infinite sum is refused in pass 4.
        return WeightedEdges(edges[firsts], np.add.reduceat(weights, firsts))


class LinkTotals(NamedTuple):
    """For each page of a partition, how many links it has, and the sum of their weights."""

    links: Ids
    strengths: Floats


class _WeightedSources(NamedTuple):
    """The sources of some links to the partition `sender`, and the links' weights."""

    sender: int
    sources: Ids
    weights: Floats


def sum_by_page(backlinks: RDD, partitions: Partitions) -> RDD:
    """Pass 4: a `(partition, LinkTotals)` pair in each partition."""
    received = backlinks.flatMap(partial(_send_sources, partitions)).partitionBy(len(partitions))
    return received.mapPartitionsWithIndex(partial(_add_up, partitions), preservesPartitioning=True)


def _send_sources(partitions: Partitions, keyed: tuple[int, Backlinks]) -> Iterator[tuple[int, _WeightedSources]]:
    sender, links = keyed
    assert links.weights is not None
    routed_weights = dict(partitions.route_weights(links.weights, links.sources, stride=1))
    for partition, sources in partitions.route_pages(links.sources):
        yield partition, _WeightedSources(sender, sources, routed_weights[partition])


def _add_up(
    partitions: Partitions, partition: int, received: Iterable[tuple[int, _WeightedSources]]
) -> Iterator[tuple[int, LinkTotals]]:
    """Pieces are added in the order of their senders, so a page's weights are added in the order of their targets."""
    first_page = partitions.span(partition).start
    links = np.zeros(partitions.pages_in(partition), np.uint32)
    strengths = np.zeros(len(links))
    for piece in sorted((piece for _, piece in received), key=attrgetter("sender")):
        add_by_page(piece.sources, piece.weights, first_page, links, strengths)
    is_too_small = (strengths > 0) & (strengths < _LEAST_SUM)
    if is_too_small.any() or (strengths > _GREATEST_SUM).any():
        raise InputError(
            f"a page's weights must add up to 0, or to from {_LEAST_SUM:g} to {_GREATEST_SUM:g}. Scale them."
        )
    yield partition, LinkTotals(links, strengths)
