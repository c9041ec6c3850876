"""A graph's links as lists of neighbours, with the list of each hub cut into pieces."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns.arrow import offsets_of
from wikigraph.compute.vertex.program import AllLinks
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import sort_into_lists
from wikigraph.graph.edge_kernels import gather_lists
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.graph.weights import routed
from wikigraph.native.arrays import Ids, Ints

# A longer list is cut at multiples of this. So the cut, and with it every rounding, depends on the graph alone.
HUB_EDGES = 1 << 16


@dataclass(frozen=True, slots=True)
class NeighbourLists:
    """Page `first + k` has the neighbours from `starts[k]` on, `counts[k]` of them, as piece `piece` of its list."""

    first: int
    piece: int
    starts: Ints
    counts: Ints
    neighbours: Ids
    # Each link's place in the links' data, as a float, if there is any.
    numbers: Any = None

    def link_numbers(self, owners: Ints) -> Ints:
        """Those of the links that `expand` gave."""
        own = owners - self.first
        offsets = offsets_of(self.counts[own])
        return np.asarray(
            self.numbers[np.repeat(self.starts[own] - offsets[:-1], self.counts[own]) + np.arange(offsets[-1])],
            np.int64,
        )

    def expand(self, pages: Ints) -> tuple[Ints, Ints, Ids]:
        """Those of the sorted `pages` that have neighbours here, where each one's start, and the neighbours."""
        low, high = np.searchsorted(pages, [self.first, self.first + len(self.starts)])
        own = pages[low:high] - self.first
        own = own[self.counts[own] > 0]
        offsets = offsets_of(self.counts[own])
        neighbours = np.empty(offsets[-1], np.uint32)
        gather_lists(self.neighbours, self.starts[own], offsets, neighbours)
        return own + self.first, offsets[:-1], neighbours


def all_links(graph: Graph) -> AllLinks:
    blocks = graph.backlinks.values().collect()
    counts = np.concatenate([np.diff(block.offsets) for block in blocks])
    weights = np.concatenate([block.weights for block in blocks]) if graph.strengths else None
    return AllLinks(
        np.concatenate([block.sources for block in blocks]),
        np.repeat(np.arange(len(counts), dtype=np.uint32), counts),
        weights,
    )


def with_weights(graph: Graph, *, numbered: bool) -> Graph:
    """With its links' numbers in place of their weights, or with none. Weights go wherever their links go."""
    if not numbered:
        return replace(graph, backlinks=graph.backlinks.mapValues(partial(replace, weights=None)), strengths=None)
    starts = offsets_of(graph.backlinks.values().map(lambda links: len(links.sources)).collect())
    backlinks = graph.backlinks.map(partial(_numbered, starts), preservesPartitioning=True)
    return replace(graph, backlinks=backlinks, strengths=graph.links)


def _numbered(starts: Ints, keyed: tuple[int, Backlinks]) -> tuple[int, Backlinks]:
    return keyed[0], replace(keyed[1], weights=np.arange(*starts[keyed[0] : keyed[0] + 2], dtype=np.float64))


def in_lists(engine: Engine, graph: Graph) -> RDD:
    """The NeighbourLists of each page's in-links. All but the hubs' are the blocks that PageRank uses, not copies."""
    return _cut(engine, graph.partitions, graph.backlinks)


def out_lists(engine: Engine, graph: Graph, *, to_sinks: bool) -> RDD:
    """The NeighbourLists of each page's out-links, with or without those to pages that link nowhere."""
    partitions = graph.partitions
    edges = graph.backlinks.join(graph.links).flatMap(partial(_send_reversed, partitions, to_sinks))
    return _cut(
        engine,
        partitions,
        engine.cache(
            sort_into_lists(
                edges, partitions, engine.partition_bytes, keep_repeats=True, weighted=bool(graph.strengths)
            )
        ),
    )


def _send_reversed(
    partitions: Partitions, to_sinks: bool, joined: tuple[int, tuple[Backlinks, Ids]]
) -> Iterator[tuple[int, Any]]:
    partition, (links, degrees) = joined
    span, counts = partitions.span(partition), np.diff(links.offsets)
    pairs = np.column_stack([np.repeat(np.arange(span.start, span.stop, dtype=np.uint32), counts), links.sources])
    kept = slice(None) if to_sinks else np.repeat(degrees > 0, counts)
    return routed(partitions, pairs[kept].ravel(), None if links.weights is None else links.weights[kept])


def _cut(engine: Engine, partitions: Partitions, links: RDD) -> RDD:
    pieces = links.flatMap(partial(_hub_pieces, partitions))
    return engine.cache(links.cogroup(pieces, len(partitions)).flatMap(partial(_partition_lists, partitions)))


def _hub_pieces(partitions: Partitions, keyed: tuple[int, Backlinks]) -> Iterator[tuple[int, NeighbourLists]]:
    """A hub keeps its first piece, and the others are dealt round the partitions."""
    partition, links = keyed
    for hub in np.flatnonzero(np.diff(links.offsets) > HUB_EDGES).tolist():
        neighbours = links.sources[links.offsets[hub] : links.offsets[hub + 1]]
        for piece, start in enumerate(range(HUB_EDGES, len(neighbours), HUB_EDGES), 1):
            part = neighbours[start : start + HUB_EDGES]
            numbers = None if links.weights is None else links.weights[links.offsets[hub] + start :][: len(part)]
            lists = NeighbourLists(
                partitions.span(partition).start + hub,
                piece,
                np.zeros(1, np.int64),
                np.array([len(part)]),
                part,
                numbers,
            )
            yield (partition + piece) % len(partitions), lists


def _partition_lists(
    partitions: Partitions, group: tuple[int, tuple[Any, Iterable[NeighbourLists]]]
) -> list[NeighbourLists]:
    partition, ((links,), pieces) = group
    counts = np.minimum(np.diff(links.offsets), HUB_EDGES)
    return [
        NeighbourLists(partitions.span(partition).start, 0, links.offsets[:-1], counts, links.sources, links.weights),
        *pieces,
    ]
