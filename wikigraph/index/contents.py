"""What an index is built from: a plain graph, or all that a resolved wiki has."""

from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns import keys
from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import count_by_page, graph_of_lists
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.graph.moving import place_by_page
from wikigraph.native.arrays import Ids, Records
from wikigraph.wiki.blocks import FACTS, PageBlock, RedirectBlock
from wikigraph.wiki.resolved import ResolvedWiki
from wikigraph.wiki.titles import Speller


class Titled(NamedTuple):
    """A number for each title."""

    titles: Strings
    numbers: Ids


@dataclass
class Contents:
    """A plain graph has only itself, and what the manifest says `about` it. A wiki has the rest too."""

    graph: Graph
    about: dict[str, Any] = field(default_factory=dict)
    # A `(partition, array of FACTS)` pair for each of the graph's partitions.
    facts: RDD | None = None
    # Titled blocks of redirects, with the ids of their pages.
    redirects: RDD | None = None
    # Titled blocks of missing pages, with the counts of the pages that link to them.
    wanted: RDD | None = None
    # Blocks of Memberships.
    memberships: RDD | None = None


class _Placed(NamedTuple):
    """A partition's pages, in the order of their ids."""

    titles: Strings
    facts: Records


class _RedLinks(NamedTuple):
    """Missing titles with their counts of links, and the source of each of those links."""

    wanted: Titled
    sources: Ids


def contents_of_wiki(engine: Engine, wiki: ResolvedWiki) -> Contents:
    """Takes what an index needs of the wiki, and releases the rest."""
    rows = place_by_page(wiki.pages.map(_as_rows), wiki.partitions)
    placed = engine.cache(rows.mapValues(_split_rows))
    graph = graph_of_lists(engine, wiki.partitions, placed.mapValues(attrgetter("titles")), wiki.links)

    with_titles = wiki.red_links.join(wiki.titles.dictionary.shards).values()
    red_links = engine.cache(with_titles.map(partial(_count_red_links, wiki.titles.spell)))
    redirects = engine.cache(wiki.redirects.map(_working_redirects))
    red_links.union(redirects).count()  # They must be computed before what they come from is released.
    wiki.release()

    red_link_counts = count_by_page(red_links.map(attrgetter("sources")), wiki.partitions)
    return Contents(
        graph,
        facts=placed.join(red_link_counts).mapValues(_facts_with_red_links),
        redirects=redirects,
        wanted=red_links.map(attrgetter("wanted")),
        memberships=wiki.memberships,
    )


def _as_rows(pages: PageBlock) -> tuple[Ids, Strings]:
    """Each page's title and facts as one string, so that they travel together."""
    return pages.ids, keys.joined(pages.titles, pages.facts)


def _split_rows(rows: Strings) -> _Placed:
    titles, facts = keys.tail(rows.spans(), FACTS)
    return _Placed(titles.packed(), facts)


def _count_red_links(spell: Speller, joined: tuple[Backlinks, Dictionary]) -> _RedLinks:
    lists, shard = joined
    counts = np.diff(lists.offsets).astype(np.uint32)
    linked = np.flatnonzero(counts)
    titles = spell(shard.spans().select(linked))
    return _RedLinks(Titled(titles.packed(), counts[linked]), lists.sources)


def _working_redirects(redirects: RedirectBlock) -> Titled:
    works = redirects.ends.reach_a_page()
    return Titled(redirects.titles.select(works).packed(), redirects.ends.pages(works))


def _facts_with_red_links(joined: tuple[_Placed, Ids]) -> Records:
    pages, red_link_counts = joined
    facts = pages.facts.copy()
    facts["red_links"] = red_link_counts
    return facts
