"""Shuffles that move what belongs to pages: to the partitions of their ids, and to other ids."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import count_by_page, sort_into_lists
from wikigraph.graph.edge_kernels import renumber_links
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.graph.weights import routed
from wikigraph.native.arrays import Ids


def place_by_page(blocks: RDD, partitions: Partitions) -> RDD:
    """From `(ids, Strings)` blocks that have each page once, a `(partition, Strings)` pair a partition."""
    received = blocks.flatMap(partial(_send, partitions)).partitionBy(len(partitions))
    return received.mapPartitionsWithIndex(_in_order_of_ids, preservesPartitioning=True)


def _send(partitions: Partitions, block: tuple[Ids, Strings]) -> Iterator[tuple[int, tuple[Ids, Strings]]]:
    order = np.argsort(block[0])
    ids, strings = block[0][order], block[1].take(order)
    bounds = pairwise(np.searchsorted(ids, partitions.starts).tolist())
    return ((partition, (ids[a:b], strings[a:b])) for partition, (a, b) in enumerate(bounds) if a < b)


def _in_order_of_ids(partition: int, received: Iterable[Any]) -> Iterator[tuple[int, Strings]]:
    pieces = [piece for _, piece in received]
    ids = np.concatenate([np.empty(0, np.uint32), *(ids for ids, _ in pieces)])
    yield partition, Strings.concatenate([strings for _, strings in pieces]).take(np.argsort(ids))


def lists_by_owner(engine: Engine, pairs: RDD, owners: int, count: int) -> RDD:
    """From blocks of `(owners' ids, items' ids)`, which are read twice, the distinct items of each of so many `owners`.

    They come as cached Backlinks, in `count` partitions that have about as many items each.
    """
    sizes = count_by_page(pairs.map(itemgetter(0)), Partitions.dealt(owners, count)).values().collect()
    partitions = Partitions.balanced(np.concatenate(sizes), count)
    edges = pairs.flatMap(partial(_send_items, partitions))
    return engine.cache(sort_into_lists(edges, partitions, engine.partition_bytes, keep_repeats=False))


def _send_items(partitions: Partitions, block: tuple[Ids, Ids]) -> Iterator[tuple[int, Any]]:
    owners, items = block
    return routed(partitions, np.column_stack([items, owners]).ravel(), None)


def renumbered_lists(engine: Engine, graph: Graph, numbers: Any, partitions: Partitions, *, reverse: bool) -> RDD:
    """The Backlinks of the graph, or of its `reverse`, by the broadcast `numbers` and their own `partitions`."""
    edges = renumbered_edges(graph, numbers, partitions, reverse=reverse)
    room = math.inf  # An index has no repeats that could go early.
    return sort_into_lists(edges, partitions, room, keep_repeats=True, weighted=bool(graph.strengths))


def renumbered_edges(graph: Graph, numbers: Any, partitions: Partitions, *, reverse: bool) -> RDD:
    pieces = graph.backlinks.flatMapValues(Backlinks.pieces)
    return pieces.flatMap(partial(_send_renumbered, graph.partitions, numbers, partitions, reverse))


def _send_renumbered(
    old: Partitions, numbers: Any, new: Partitions, reverse: bool, keyed: tuple[int, Backlinks]
) -> Iterator[tuple[int, Any]]:
    partition, links = keyed
    ids = np.empty(2 * len(links.sources), np.uint32)
    renumber_links(links.offsets, links.sources, old.span(partition).start, numbers.value, reverse, ids)
    return routed(new, ids, links.weights)
