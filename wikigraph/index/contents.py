"""What an index is built from: a plain graph, or all that a resolved wiki has."""

from collections.abc import Iterator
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
from wikigraph.native.arrays import Ids, Ints, Records
from wikigraph.wiki.blocks import FACTS, PageBlock, RedirectBlock
from wikigraph.wiki.resolved import ResolvedWiki
from wikigraph.wiki.titles import Speller

# Making a row's sort key takes some 300 bytes, so a block has at most so many rows.
KEYS_AT_A_TIME = 1 << 17


class Titled(NamedTuple):
    """A number for each title."""

    titles: Strings
    numbers: Ids


class WorkingRedirects(NamedTuple):
    """Redirects that lead to pages, each with the title that it names and the id of the page at its chain's end."""

    titles: Strings
    targets: Strings
    pages: Ids


class BrokenRedirects(NamedTuple):
    """Redirects that lead to no page of the graph. A target is empty if the source does not tell it."""

    titles: Strings
    targets: Strings


class WantedPages(NamedTuple):
    """Missing titles, each with the pages that link to it. No list is empty."""

    titles: Strings
    links: Backlinks


@dataclass
class Contents:
    """A plain graph has only itself, and what the manifest says `about` it. A wiki has the rest too."""

    graph: Graph
    about: dict[str, Any] = field(default_factory=dict)
    # A `(partition, array of FACTS)` pair for each of the graph's partitions.
    facts: RDD | None = None
    # Blocks of WorkingRedirects, and of BrokenRedirects.
    redirects: RDD | None = None
    broken_redirects: RDD | None = None
    # Blocks of WantedPages.
    wanted: RDD | None = None
    # Blocks of Memberships.
    memberships: RDD | None = None
    # Whether the facts tell which pages are disambiguation pages.
    knows_disambiguation: bool = False


class _Placed(NamedTuple):
    """A partition's pages, in the order of their ids."""

    titles: Strings
    facts: Records


class _SplitRedirects(NamedTuple):
    working: WorkingRedirects
    broken: BrokenRedirects


def contents_of_wiki(engine: Engine, wiki: ResolvedWiki) -> Contents:
    """Takes what an index needs of the wiki, and releases the rest."""
    rows = place_by_page(wiki.pages.map(_as_rows), wiki.partitions)
    placed = engine.cache(rows.mapValues(_split_rows))
    graph = graph_of_lists(engine, wiki.partitions, placed.mapValues(attrgetter("titles")), wiki.links)

    with_titles = wiki.red_links.join(wiki.titles.dictionary.shards).values()
    wanted = engine.cache(with_titles.flatMap(partial(_wanted_pages, wiki.titles.spell)))
    redirects = engine.cache(wiki.redirects.flatMap(_split_redirects))
    wanted.union(redirects).count()  # They must be computed before what they come from is released.
    wiki.release()

    red_link_counts = count_by_page(wanted.map(attrgetter("links.sources")), wiki.partitions)
    return Contents(
        graph,
        facts=placed.join(red_link_counts).mapValues(_facts_with_red_links),
        redirects=redirects.map(attrgetter("working")),
        broken_redirects=redirects.map(attrgetter("broken")),
        wanted=wanted,
        memberships=wiki.memberships,
        knows_disambiguation=bool(wiki.disambiguation_by),
    )


def _as_rows(pages: PageBlock) -> tuple[Ids, Strings]:
    """Each page's title and facts as one string, so that they travel together."""
    return pages.ids, keys.joined(pages.titles, pages.facts)


def _split_rows(rows: Strings) -> _Placed:
    titles, facts = keys.tail(rows.spans(), FACTS)
    return _Placed(titles.packed(), facts)


def _wanted_pages(spell: Speller, joined: tuple[Backlinks, Dictionary]) -> Iterator[WantedPages]:
    lists, shard = joined
    for linked in _in_runs(np.flatnonzero(np.diff(lists.offsets))):
        titles = spell(shard.spans().select(linked))
        offsets = np.append(lists.offsets[linked], lists.offsets[linked[-1] + 1])
        sources = lists.sources[offsets[0] : offsets[-1]]
        yield WantedPages(titles.packed(), Backlinks(offsets - offsets[0], sources))


def _split_redirects(redirects: RedirectBlock) -> Iterator[_SplitRedirects]:
    titles, targets, ends = redirects
    works = ends.reach_a_page()
    for some in _in_runs(np.arange(len(ends))):
        working = some[works[some]]
        broken = some[~works[some]]
        yield _SplitRedirects(
            WorkingRedirects(titles.select(working).packed(), targets.select(working).packed(), ends.pages(working)),
            BrokenRedirects(titles.select(broken).packed(), targets.select(broken).packed()),
        )


def _in_runs(places: Ints) -> Iterator[Ints]:
    return (places[start : start + KEYS_AT_A_TIME] for start in range(0, len(places), KEYS_AT_A_TIME))


def _facts_with_red_links(joined: tuple[_Placed, Ids]) -> Records:
    pages, red_link_counts = joined
    facts = pages.facts.copy()
    facts["red_links"] = red_link_counts
    return facts
