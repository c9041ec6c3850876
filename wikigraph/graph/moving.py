"""Shuffles that move what belongs to pages: to the partitions of their ids, and to other ids."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.columns.arrays import concatenated
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import count_by_page, sort_into_lists
from wikigraph.graph.edge_kernels import renumber_links
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.graph.partitions import Partitions, filled_runs
from wikigraph.graph.weights import RoutedEdges, routed
from wikigraph.native.arrays import Ids, Words


class _PageStrings(NamedTuple):
    ids: Ids
    strings: Strings


def place_by_page(blocks: RDD, partitions: Partitions) -> RDD:
    """From `(ids, Strings)` blocks that have no page twice, a `(partition, Strings)` pair in each partition.

    A page that no block has gets an empty string.
    """
    received = blocks.flatMap(partial(_send_strings, partitions)).partitionBy(len(partitions))
    return received.mapPartitionsWithIndex(partial(_in_order_of_ids, partitions), preservesPartitioning=True)


def _send_strings(partitions: Partitions, block: tuple[Ids, Strings]) -> Iterator[tuple[int, _PageStrings]]:
    ids, strings = block
    order = np.argsort(ids)
    ids = ids[order]
    strings = strings.take(order)
    runs = filled_runs(np.searchsorted(ids, partitions.starts))
    return ((partition, _PageStrings(ids[run], strings[run])) for partition, run in runs)


def _in_order_of_ids(
    partitions: Partitions, partition: int, received: Iterable[tuple[int, _PageStrings]]
) -> Iterator[tuple[int, Strings]]:
    pieces = [piece for _, piece in received]
    ids = concatenated((piece.ids for piece in pieces), np.uint32)
    strings = Strings.concatenate([*(piece.strings for piece in pieces), Strings.of([b""])])
    string_of_page = np.full(partitions.pages_in(partition), len(ids))  # The empty string is the last.
    string_of_page[ids - partitions.span(partition).start] = np.arange(len(ids))
    yield partition, strings.take(string_of_page)


class OwnedItems(NamedTuple):
    """`items[i]` belongs in the list of `owners[i]`, as a page belongs in the list of a category's members."""

    owners: Ids
    items: Ids


def lists_by_owner(engine: Engine, blocks: RDD, owners: int, count: int) -> RDD:
    """The distinct items of each of so many `owners`, from `blocks` of OwnedItems, which are read twice.

    An item is sorted as a link to its owner. So the lists come as cached Backlinks, in `count` partitions that have
    about as many items each.
    """
    sizes = count_by_page(blocks.map(attrgetter("owners")), Partitions.dealt(owners, count)).values().collect()
    partitions = Partitions.balanced(np.concatenate(sizes), count)
    edges = blocks.flatMap(partial(_send_items, partitions))
    return engine.cache(sort_into_lists(edges, partitions, engine.partition_bytes, keep_repeats=False))


def _send_items(partitions: Partitions, block: OwnedItems) -> Iterator[tuple[int, Words]]:
    return partitions.route_links(np.column_stack([block.items, block.owners]).ravel())


def renumbered_lists(graph: Graph, new_ids: Broadcast[Ids], partitions: Partitions, *, reverse: bool) -> RDD:
    """The Backlinks of the graph, or of its `reverse`, where page v is `new_ids[v]`, in the new ids' `partitions`."""
    edges = renumbered_edges(graph, new_ids, partitions, reverse=reverse)
    room = math.inf  # An index has no repeats that could be merged early.
    return sort_into_lists(edges, partitions, room, keep_repeats=True, weighted=graph.is_weighted)


def renumbered_edges(graph: Graph, new_ids: Broadcast[Ids], partitions: Partitions, *, reverse: bool) -> RDD:
    """The same links as in `renumbered_lists`, routed but not yet sorted."""
    pieces = graph.backlinks.flatMapValues(Backlinks.pieces)
    return pieces.flatMap(partial(_send_renumbered, graph.partitions, new_ids, partitions, reverse=reverse))


def _send_renumbered(
    old: Partitions, new_ids: Broadcast[Ids], new: Partitions, keyed: tuple[int, Backlinks], *, reverse: bool
) -> Iterator[RoutedEdges]:
    partition, links = keyed
    pairs = np.empty(2 * len(links.sources), np.uint32)
    renumber_links(links.offsets, links.sources, old.span(partition).start, new_ids.value, reverse, pairs)
    return routed(new, pairs, links.weights)
