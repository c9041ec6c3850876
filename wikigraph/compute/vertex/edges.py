"""A graph's links as lists of neighbours, with the list of each hub cut into pieces.

Where a program has data on its links, the data stays in the driver, and each link needs its *number*: its place in
that array. The graph's code already takes a link's weight wherever the link goes, so the numbers travel as weights.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from minispark import RDD
from wikigraph.columns.arrays import offsets_of
from wikigraph.compute.vertex.program import AllLinks
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import sort_into_lists
from wikigraph.graph.edge_kernels import gather_lists
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.graph.weights import routed
from wikigraph.native.arrays import Floats, Ids, Ints

# A page with more links is a hub, and its list is cut at multiples of this. So the cuts, and with them every rounding,
# depend on the graph alone.
HUB_EDGES = 1 << 16


@dataclass(frozen=True, slots=True)
class NeighbourLists:
    """One `piece` of the lists of some consecutive pages. Piece 0 is all of a list, unless the page is a hub.

    Page `first_page + k` has `counts[k]` of the `neighbours`, from `starts[k]` on. `link_numbers` has an entry for
    each of the `neighbours`, or is None if the links have no data.
    """

    first_page: int
    piece: int
    starts: Ints
    counts: Ints
    neighbours: Ids
    link_numbers: Floats | None

    def follow(self, pages: Ints) -> "FollowedLinks":
        """The links that the ascending `pages` have in these lists."""
        low, high = np.searchsorted(pages, [self.first_page, self.first_page + len(self.starts)])
        rows = pages[low:high] - self.first_page
        rows = rows[self.counts[rows] > 0]
        offsets = offsets_of(self.counts[rows])
        neighbours = np.empty(offsets[-1], np.uint32)
        gather_lists(self.neighbours, self.starts[rows], offsets, neighbours)
        return FollowedLinks(self, rows + self.first_page, offsets[:-1], neighbours)


@dataclass(frozen=True, slots=True)
class FollowedLinks:
    """Links taken out of `lists`. Each of the `pages` has some, and its run of `neighbours` begins at its `starts`."""

    lists: NeighbourLists
    pages: Ints
    starts: Ints
    neighbours: Ids

    def page_of_each(self) -> Ints:
        """For each link, the page whose list it is from."""
        return np.repeat(self.pages, np.diff(self.starts, append=len(self.neighbours)))

    def numbers(self) -> Ints:
        """For each link, its place in the links' data."""
        lists = self.lists
        assert lists.link_numbers is not None
        rows = self.pages - lists.first_page
        # A run is contiguous in the lists too, so one shift leads from all its places here to its places there.
        shifts = lists.starts[rows] - self.starts
        numbers = lists.link_numbers[np.repeat(shifts, lists.counts[rows]) + np.arange(len(self.neighbours))]
        return numbers.astype(np.int64)


def all_links(graph: Graph) -> AllLinks:
    """Bring all links to the driver, in the order of their numbers."""
    blocks = graph.backlinks.values().collect()
    in_degrees = np.concatenate([np.diff(block.offsets) for block in blocks])
    sources = np.concatenate([block.sources for block in blocks])
    targets = np.repeat(np.arange(len(in_degrees), dtype=np.uint32), in_degrees)
    if graph.strengths is None:
        return AllLinks(sources, targets, None)
    return AllLinks(sources, targets, np.concatenate([block.weights for block in blocks]))


def without_weights(graph: Graph) -> Graph:
    return replace(graph, backlinks=graph.backlinks.mapValues(partial(replace, weights=None)), strengths=None)


def with_link_numbers(graph: Graph) -> Graph:
    """The same graph with each link's number as its weight. Its `strengths` only mark it as weighted."""
    first_numbers = offsets_of(graph.backlinks.values().map(lambda links: len(links.sources)).collect())
    backlinks = graph.backlinks.map(partial(_number_links, first_numbers), preservesPartitioning=True)
    return replace(graph, backlinks=backlinks, strengths=graph.links)


def _number_links(first_numbers: Ints, keyed: tuple[int, Backlinks]) -> tuple[int, Backlinks]:
    partition, links = keyed
    numbers = np.arange(first_numbers[partition], first_numbers[partition + 1], dtype=np.float64)
    return partition, replace(links, weights=numbers)


def in_lists(engine: Engine, graph: Graph) -> RDD:
    """The NeighbourLists of each page's in-links. But for the hubs' pieces, they share the graph's own arrays."""
    return _cut_hubs(engine, graph.partitions, graph.backlinks)


def out_lists(engine: Engine, graph: Graph, *, to_sinks: bool) -> RDD:
    """The NeighbourLists of each page's out-links, with or without the links to *sinks*: pages that link nowhere."""
    partitions = graph.partitions
    edges = graph.backlinks.join(graph.links).flatMap(partial(_send_to_sources, partitions, to_sinks))
    is_weighted = graph.strengths is not None
    links = sort_into_lists(edges, partitions, engine.partition_bytes, keep_repeats=True, weighted=is_weighted)
    return _cut_hubs(engine, partitions, engine.cache(links))


def _send_to_sources(
    partitions: Partitions, to_sinks: bool, joined: tuple[int, tuple[Backlinks, Ids]]
) -> Iterator[tuple[int, object]]:
    """Send each link, reversed, to the partition of its source."""
    partition, (links, out_degrees) = joined
    span = partitions.span(partition)
    pages = np.arange(span.start, span.stop, dtype=np.uint32)
    in_degrees = np.diff(links.offsets)
    reversed_links = np.column_stack([np.repeat(pages, in_degrees), links.sources])
    kept = slice(None) if to_sinks else np.repeat(out_degrees > 0, in_degrees)
    numbers = None if links.weights is None else links.weights[kept]
    return routed(partitions, reversed_links[kept].ravel(), numbers)


def _cut_hubs(engine: Engine, partitions: Partitions, links: RDD) -> RDD:
    """From Backlinks to NeighbourLists. A hub keeps its first piece, and the others are dealt round the partitions."""
    pieces = links.flatMap(partial(_deal_further_pieces, partitions))
    return engine.cache(links.cogroup(pieces, len(partitions)).flatMap(partial(_partition_lists, partitions)))


def _deal_further_pieces(partitions: Partitions, keyed: tuple[int, Backlinks]) -> Iterator[tuple[int, NeighbourLists]]:
    partition, links = keyed
    first_page = partitions.span(partition).start
    for hub in np.flatnonzero(np.diff(links.offsets) > HUB_EDGES).tolist():
        list_start, list_stop = links.offsets[hub : hub + 2].tolist()
        for piece, start in enumerate(range(list_start + HUB_EDGES, list_stop, HUB_EDGES), 1):
            stop = min(start + HUB_EDGES, list_stop)
            lists = NeighbourLists(
                first_page=first_page + hub,
                piece=piece,
                starts=np.zeros(1, np.int64),
                counts=np.array([stop - start]),
                neighbours=links.sources[start:stop],
                link_numbers=None if links.weights is None else links.weights[start:stop],
            )
            yield (partition + piece) % len(partitions), lists


def _partition_lists(
    partitions: Partitions, group: tuple[int, tuple[Iterable[Backlinks], Iterable[NeighbourLists]]]
) -> list[NeighbourLists]:
    """The first pieces of a partition's own pages, and then the pieces that were dealt to it."""
    partition, ((links,), dealt_pieces) = group
    first_pieces = NeighbourLists(
        first_page=partitions.span(partition).start,
        piece=0,
        starts=links.offsets[:-1],
        counts=np.minimum(np.diff(links.offsets), HUB_EDGES),
        neighbours=links.sources,
        link_numbers=links.weights,
    )
    return [first_pieces, *dealt_pieces]
