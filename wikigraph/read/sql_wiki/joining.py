"""Joins the rows of `pagelinks` as they are read, by two lookups each, and sorts them into lists."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.graph.builder import sort_into_lists
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Words
from wikigraph.read.sql.statements import SqlRows
from wikigraph.read.sql.tables import Ending
from wikigraph.read.sql.tokenizer import NUMBER
from wikigraph.read.sql_wiki.blocks import IdPairs
from wikigraph.read.sql_wiki.id_map import IdMap
from wikigraph.read.sql_wiki.table_set import TableSet
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.ends import new_drop_counts, tally_of
from wikigraph.wiki.link_kernels import Joined, join_links
from wikigraph.wiki.tally import LINKS, RED_LINKS, Tally


class JoinedLinks(NamedTuple):
    """Cached lists of `links` and of `red_links`, as a ResolvedWiki has them, and what became of all rows."""

    links: RDD
    red_links: RDD
    tally: Tally


class _Routed(NamedTuple):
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

    def route_rows(self, blocks: Iterator[SqlRows]) -> Iterator[_Routed]:
        return self.route(IdPairs(rows["pl_from"], rows["pl_target_id"]) for rows in blocks)

    def route(self, blocks: Iterable[IdPairs]) -> Iterator[_Routed]:
        for joined in join(blocks, self.sources.value, self.targets.value, self.links_in_a_block):
            tally = tally_of(joined.drop_counts)
            tally[LINKS] = len(joined.links) // 2
            tally[RED_LINKS] = len(joined.red_links) // 2
            links = list(self.partitions.route_links(joined.links))
            red_links = list(self.missing_partitions.route_links(joined.red_links))
            yield _Routed(links, red_links, tally)


def join_page_links(tables: TableSet, joiner: Joiner, id_pairs: RDD | None) -> JoinedLinks:
    """`id_pairs` has the rows of pagelinks if those have been read already, as the older schema must be."""
    engine = tables.engine
    if id_pairs is None:
        records = tables.read("pagelinks", {"pl_from": NUMBER, "pl_target_id": NUMBER}, joiner.route_rows)
    else:
        records = id_pairs.mapPartitions(joiner.route)
    tally = _count(tables, engine.cache(records))

    routed = records.filter(lambda record: isinstance(record, _Routed))
    edges = routed.flatMap(attrgetter("links"))
    red_edges = routed.flatMap(attrgetter("red_links"))
    room = engine.partition_bytes
    links = engine.cache(sort_into_lists(edges, joiner.partitions, room, keep_repeats=False))
    red_links = engine.cache(sort_into_lists(red_edges, joiner.missing_partitions, room, keep_repeats=False))
    # The edges take twice the room of their lists, so they should go before any other table is read.
    links.count()
    red_links.count()
    records.unpersist()
    return JoinedLinks(links, red_links, tally)


def _count(tables: TableSet, records: RDD) -> Tally:
    summaries = records.map(lambda record: record.tally if isinstance(record, _Routed) else record).collect()
    tables.note_endings(each for each in summaries if isinstance(each, Ending))
    tally = sum((each for each in summaries if not isinstance(each, Ending)), Tally())
    tables.refuse_mostly_dangling("pagelinks", tally[Drop.WITHOUT_A_ROW], tally.total())
    return tally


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
