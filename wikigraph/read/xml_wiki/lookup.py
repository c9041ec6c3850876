"""Works out what becomes of each page of the dumps, and where a link to each title ends.

The driver does this, in arrays that go by the titles' numbers.
"""

import logging
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from minispark import Broadcast
from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.engine.protocols import Engine
from wikigraph.graph.partitions import Partitions, choose_partition_count
from wikigraph.native.arrays import Bytes, Flags, Ids, Ints
from wikigraph.read.wikitext.mediawiki.block import NOWHERE
from wikigraph.read.wikitext.mediawiki.kernels.links import UNWANTED
from wikigraph.read.wikitext.mediawiki.scanner import Settings
from wikigraph.read.xml_wiki.numbering import NumberedDump, NumberedPages
from wikigraph.read.xml_wiki.other_sites import on_other_sites
from wikigraph.read.xml_wiki.variant_targets import Respellings, find_respellings
from wikigraph.wiki.blocks import Role
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.ends import LinkEnds
from wikigraph.wiki.redirects import Redirects, concern_the_graph, resolve_titles
from wikigraph.wiki.resolved import number_pages_of_graph, say_other_namespaces
from wikigraph.wiki.titles import WikiTitles

log = logging.getLogger(__name__)

# About what a link takes as text, by which a graph's partitions are counted.
_BYTES_A_LINK = 20


@dataclass(frozen=True)
class TitleLookup:
    """What a task needs to know of the whole wiki."""

    partitions: Partitions
    # By a title's number: where a link to it ends.
    ends: Broadcast[LinkEnds]
    # By a page's id in the graph: its title's number.
    page_titles: Broadcast[Ids]
    respellings: Broadcast[Respellings]
    # For each page of the dumps in turn: its Role, and whether it is a redirect that concerns the graph.
    roles: Broadcast[Bytes]
    kept_redirects: Broadcast[Flags]
    # The count of pages before each block.
    block_starts: Ints

    def roles_in(self, block: int) -> Bytes:
        return self.roles.value[self._pages_of(block)]

    def kept_redirects_in(self, block: int) -> Flags:
        return self.kept_redirects.value[self._pages_of(block)]

    def _pages_of(self, block: int) -> slice:
        return slice(self.block_starts[block], self.block_starts[block + 1])


class _PageList(NamedTuple):
    """The pages of a block, or of all blocks. The arrays are those of NumberedPages."""

    titles: Ids
    redirects: Ids
    are_wanted: Flags
    link_count: int


def make_lookup(engine: Engine, dump: NumberedDump, titles: WikiTitles, settings: Settings) -> TitleLookup:
    pages, block_starts = _list_pages(dump)
    exists, is_first = _find_first_pages(pages, dump.dictionary.bound)
    is_followed = is_first & (pages.redirects != ABSENT) & settings.resolves
    redirect_titles = pages.titles[is_followed]
    is_redirect = np.zeros_like(exists)
    is_redirect[redirect_titles] = True

    roles = np.full(len(pages.titles), Role.OTHER, np.uint8)
    roles[is_first & pages.are_wanted] = Role.IN_GRAPH
    roles[is_redirect[pages.titles]] = Role.REDIRECT
    say_other_namespaces(int(np.count_nonzero(is_first & (roles == Role.OTHER))))
    partitions, ids = number_pages_of_graph(roles, choose_partition_count([_BYTES_A_LINK * pages.link_count], engine))
    page_titles = np.empty(partitions.pages, np.uint32)
    page_titles[ids] = pages.titles[roles == Role.IN_GRAPH]

    redirects = Redirects(redirect_titles, pages.redirects[is_followed])
    ends = _ends_of_titles(titles, page_titles, redirects, exists, settings)
    respellings = find_respellings(engine, dump.dictionary, exists, settings.wiki)
    ends.lead_like(respellings.missing, respellings.existing)
    kept_redirects = np.zeros_like(is_followed)
    kept_redirects[is_followed] = concern_the_graph(redirects, pages.are_wanted[is_followed], ends)

    share = engine.context.broadcast
    return TitleLookup(
        partitions=partitions,
        ends=share(ends),
        page_titles=share(page_titles),
        respellings=share(respellings),
        roles=share(roles),
        kept_redirects=share(kept_redirects),
        block_starts=block_starts,
    )


def _list_pages(dump: NumberedDump) -> tuple[_PageList, Ints]:
    """All pages, and the count of pages before each block."""
    blocks: list[_PageList] = dump.blocks.values().map(_page_list).collect()
    pages = _PageList(
        titles=np.concatenate([block.titles for block in blocks]),
        redirects=np.concatenate([block.redirects for block in blocks]),
        are_wanted=np.concatenate([block.are_wanted for block in blocks]),
        link_count=sum(block.link_count for block in blocks),
    )
    return pages, offsets_of([len(block.titles) for block in blocks])


def _page_list(block: NumberedPages) -> _PageList:
    return _PageList(block.titles, block.redirects, block.are_wanted(), len(block.targets))


def _find_first_pages(pages: _PageList, title_count: int) -> tuple[Flags, Flags]:
    """Whether each title has a page, and whether each page is the first with its title."""
    places = np.arange(len(pages.titles), dtype=np.int32)
    first_places = np.full(title_count, -1, np.int32)
    first_places[pages.titles[::-1]] = places[::-1]  # Backwards, since of two assignments the last counts.
    is_first = first_places[pages.titles] == places
    if repeats := len(places) - np.count_nonzero(is_first):
        counted = "1 page has" if repeats == 1 else f"{repeats:,} pages have"
        log.warning("%s the title of an earlier one, and the links of both count", counted)
    return first_places >= 0, is_first


def _ends_of_titles(
    titles: WikiTitles, page_titles: Ids, redirects: Redirects, exists: Flags, settings: Settings
) -> LinkEnds:
    marks = titles.dictionary.first_bytes()
    is_elsewhere = on_other_sites(titles.dictionary, exists, settings)
    unusable = [(marks == UNWANTED, Drop.OTHER_NAMESPACE), (is_elsewhere | (marks == NOWHERE[0]), Drop.BROKEN_REDIRECT)]
    keeps_red_links = not settings.drops_red_links
    ends = resolve_titles(titles.missing_order, page_titles, redirects, unusable, keeps_red_links=keeps_red_links)

    # A redirect to another site is broken, but a link that goes there by itself has a reason of its own.
    ends.drop(is_elsewhere, Drop.OTHER_SITE)
    # A redirect to a missing page is broken too.
    leads_to_no_page = ends.take(redirects.titles).are_dropped_for(Drop.RED_LINK)
    ends.drop(redirects.titles[leads_to_no_page], Drop.BROKEN_REDIRECT)
    return ends
