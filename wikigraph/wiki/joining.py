"""From links that come as pairs of ids, in any order, to the lists of a resolved wiki. A link takes two lookups."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import sort_into_lists
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Ints, Words
from wikigraph.wiki.ends import new_drop_counts, tally_of
from wikigraph.wiki.id_map import IdMap
from wikigraph.wiki.link_kernels import Joined, join_links
from wikigraph.wiki.tally import LINKS, RED_LINKS, Tally


class IdPairs(NamedTuple):
    """A block of links: the id of each link's page, and the id of its target."""

    sources: Ints
    targets: Ints


class LinkLists(NamedTuple):
    """The `links` and the `red_links` of a ResolvedWiki."""

    links: RDD
    red_links: RDD


class RoutedLinks(NamedTuple):
    """A block of links and of red links, as the edges for each partition."""

    links: list[tuple[int, Words]]
    red_links: list[tuple[int, Words]]
    tally: Tally


@dataclass(frozen=True)
class Joiner:
    """What a task needs to turn pairs of ids into edges. Both maps give codes, as in LinkEnds."""

    sources: Broadcast[IdMap]
    targets: Broadcast[IdMap]
    partitions: Partitions
    missing_partitions: Partitions
    links_in_a_block: int

    def route(self, blocks: Iterable[IdPairs]) -> Iterator[RoutedLinks]:
        for joined in join(blocks, self.sources.value, self.targets.value, self.links_in_a_block):
            tally = tally_of(joined.drop_counts)
            tally[LINKS] = len(joined.links) // 2
            tally[RED_LINKS] = len(joined.red_links) // 2
            links = list(self.partitions.route_links(joined.links))
            red_links = list(self.missing_partitions.route_links(joined.red_links))
            yield RoutedLinks(links, red_links, tally)

    def sort(self, engine: Engine, routed: RDD) -> LinkLists:
        """From blocks of RoutedLinks, which are read twice."""
        edges = routed.flatMap(attrgetter("links"))
        red_edges = routed.flatMap(attrgetter("red_links"))
        room = engine.partition_bytes
        return LinkLists(
            links=sort_into_lists(edges, self.partitions, room, keep_repeats=False),
            red_links=sort_into_lists(red_edges, self.missing_partitions, room, keep_repeats=False),
        )


def join(blocks: Iterable[IdPairs], sources: IdMap, targets: IdMap, room: int) -> Iterator[Joined]:
    """Blocks of about `room` links. Each is good only until the next is asked for, since they share their arrays."""
    out = Joined(np.empty(0, np.uint32), np.empty(0, np.uint32), new_drop_counts())
    filled = (0, 0)
    for pairs in blocks:
        entries = 2 * len(pairs.sources)
        if max(filled) + entries > len(out.links):
            yield _filled_part(out, filled)
            out = _emptied(out, max(2 * room, entries))
            filled = (0, 0)
        source_places = sources.places(pairs.sources)
        target_places = targets.places(pairs.targets)
        filled = join_links(source_places, target_places, sources.values, targets.values, out, filled)
    yield _filled_part(out, filled)


def _filled_part(out: Joined, filled: tuple[int, int]) -> Joined:
    link_entries, red_link_entries = filled
    return Joined(out.links[:link_entries], out.red_links[:red_link_entries], out.drop_counts)


def _emptied(out: Joined, entries: int) -> Joined:
    """Arrays with room for so many entries: the same ones again, if they are large enough."""
    if entries <= len(out.links):
        return Joined(out.links, out.red_links, new_drop_counts())
    return Joined(np.empty(entries, np.uint32), np.empty(entries, np.uint32), new_drop_counts())
