"""Looks up a block's pages and links, which gives that block's share of the resolved wiki."""

from dataclasses import dataclass

import numpy as np

from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.native.arrays import Bytes, Flags, Ids, Ints
from wikigraph.read.plan import ReadingPlan
from wikigraph.read.wikitext.mediawiki.kernels.links import PAGE_BYTES, PAGE_ID, PAGE_NAMESPACE
from wikigraph.read.xml_wiki.lookup import TitleLookup
from wikigraph.read.xml_wiki.numbering import NumberedPages
from wikigraph.wiki.blocks import FACTS, PageBlock, RedirectBlock, Role, TextLinks
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.ends import LinkEnds, new_drop_counts, tally_of
from wikigraph.wiki.link_kernels import Kept, keep_links
from wikigraph.wiki.tally import LINKS, RED_LINKS, Tally


@dataclass(frozen=True, slots=True)
class ResolvedBlock:
    links: TextLinks
    tally: Tally
    # For each page: its Role, and its row of the scanner's facts.
    roles: Bytes
    facts: Ints
    redirects: RedirectBlock

    def pages(self) -> PageBlock:
        chosen = np.flatnonzero(self.roles == Role.IN_GRAPH)
        facts = np.zeros(len(chosen), FACTS)
        facts["page_id"] = self.facts[chosen, PAGE_ID]
        facts["namespace"] = self.facts[chosen, PAGE_NAMESPACE]
        facts["bytes"] = self.facts[chosen, PAGE_BYTES]
        return PageBlock(self.links.pages.pages(chosen), self.links.titles.select(chosen), facts)

    def link_pairs(self) -> Ids:
        """A source's id, its target's id, the next source's id, and so on."""
        is_page = self.links.ends.reach_a_page()
        return self._pairs(is_page, self.links.ends.pages(is_page))

    def red_link_pairs(self) -> Ids:
        """A source's id, its missing title, the next source's id, and so on."""
        is_missing = self.links.ends.reach_a_missing_title()
        return self._pairs(is_missing, self.links.ends.missing_titles(is_missing))

    def _pairs(self, is_chosen_end: Flags, numbers: Ids) -> Ids:
        """The links to the chosen ends, each of which has one of the `numbers`."""
        links = self.links
        number_of_end = np.full(len(links.ends), ABSENT, np.uint32)
        number_of_end[is_chosen_end] = numbers
        targets = number_of_end.take(links.targets)
        chosen = np.flatnonzero(targets != ABSENT)
        sources = links.pages.take(links.sources.take(chosen))
        pairs = np.column_stack([sources.pages(slice(None)), targets.take(chosen)])
        # Nearly always, every source is in the graph, and the copy can be spared.
        has_source = sources.reach_a_page()
        return pairs.ravel() if has_source.all() else pairs[has_source].ravel()


def resolve_block(
    lookup: TitleLookup, plan: ReadingPlan, keyed: tuple[int, NumberedPages]
) -> tuple[int, ResolvedBlock]:
    number, block = keyed
    pages = page_ids(lookup, number, block)
    if plan.keeps_pages_without_id:
        pages.leave_without_id(pages.are_dropped_for(Drop.FROM_A_REDIRECT))
    links, tally = _choose_links(block, pages, lookup.ends.value)
    redirects = _redirects(block, lookup.kept_redirects_in(number), lookup.ends.value)
    return number, ResolvedBlock(links, tally, lookup.roles_in(number).copy(), block.facts, redirects)


def _redirects(block: NumberedPages, chosen: Flags, ends_of_titles: LinkEnds) -> RedirectBlock:
    ends = ends_of_titles.take(block.titles[chosen])
    return RedirectBlock(block.names().select(chosen), block.redirect_names(chosen), ends)


def page_ids(lookup: TitleLookup, number: int, block: NumberedPages) -> LinkEnds:
    """The id of each page in the graph, or the reason why it has none. Pages that share a title share an id."""
    pages = lookup.ends.value.take(block.titles)
    # A redirect has no links. But where two dumps are joined, a later page with its title may have some.
    pages.drop(lookup.roles_in(number) == Role.REDIRECT, Drop.FROM_A_REDIRECT)
    pages.drop(~block.are_wanted(), Drop.FROM_ELSEWHERE)
    return pages


def _choose_links(block: NumberedPages, pages: LinkEnds, ends_of_titles: LinkEnds) -> tuple[TextLinks, Tally]:
    """The links that stay: once for each page and end, unless they have labels."""
    ends = ends_of_titles.take(block.targets)
    room = int(np.count_nonzero(ends.reach_a_page()) + np.count_nonzero(ends.reach_a_missing_title()))
    table = np.full(2 << room.bit_length(), -1, np.int32)
    kept = Kept(
        links=np.empty(room, np.uint32),
        sources=np.empty(room, np.uint32),
        targets=np.empty(room, np.uint32),
        ends=np.empty(room, np.int32),
        last_pages=np.empty(room, np.uint32),
        drop_counts=new_drop_counts(),
    )
    keeps_repeats = block.labels is not None
    count, distinct, red = keep_links(ends.codes, block.link_counts, pages.codes, table, keeps_repeats, kept)

    tally = tally_of(kept.drop_counts)
    tally[RED_LINKS] = red
    tally[LINKS] = len(ends) - int(kept.drop_counts.sum()) - red
    tally[Drop.OTHER_NAMESPACE] -= _count_mere_memberships(block, pages, ends)
    links = TextLinks(
        titles=block.names(),
        pages=pages,
        ends=LinkEnds(kept.ends[:distinct].copy()),
        sources=kept.sources[:count].copy(),
        targets=kept.targets[:count].copy(),
        labels=None if block.labels is None else block.labels.take(kept.links[:count]),
    )
    return links, tally


def _count_mere_memberships(block: NumberedPages, pages: LinkEnds, ends: LinkEnds) -> int:
    """How many of the links that were dropped for their namespace put a page in a category. Those are not lost."""
    was_counted = pages.take(block.pages_of_memberships()).reach_a_page()
    is_dropped = ends.take(block.memberships).are_dropped_for(Drop.OTHER_NAMESPACE)
    return int(np.count_nonzero(was_counted & is_dropped))
