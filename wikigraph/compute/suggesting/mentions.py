"""Finds the mentions in a block of articles, and counts in how many pages each text stands."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikigraph.columns.arrays import distinct_numbers
from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.compute.suggesting.lexicon import Lexicon, text_numbers
from wikigraph.compute.suggesting.list_kernels import are_listed, offsets_of_owners, places_in_lists
from wikigraph.compute.suggesting.mention_kernels import (
    FORMS,
    MENTION,
    MOST_AT_A_TOKEN,
    Findings,
    OwnKeys,
    Search,
    find_mentions,
)
from wikigraph.compute.suggesting.token_kernels import IS_CAPITALISED, TOKEN
from wikigraph.native.arrays import NO_ROW, Allocator, Array, Flags, Int32s, Ints, Records

_USUAL_BYTES_A_MENTION = 4
_HALF = 32


class FoundMentions(NamedTuple):
    mentions: Records
    # For each article.
    token_counts: Int32s


def mentions_in(articles: Articles, search: Search) -> FoundMentions:
    prose = articles.prose.unpacked()
    own = OwnKeys(articles.anchors.offsets, articles.anchors.keys)
    tokens = np.empty(np.diff(prose.offsets).max(initial=0) + 1, TOKEN)
    room = prose.size // _USUAL_BYTES_A_MENTION + MOST_AT_A_TOKEN
    while True:
        found = Findings(tokens, np.empty(room, MENTION), np.empty(len(prose), np.int32))
        count = find_mentions(prose.spans(), own, search, found)
        if count >= 0:
            return FoundMentions(found.mentions[:count], found.token_counts)
        room *= 2


def paired(high: Array, low: Array) -> Ints:
    """Two numbers below 2^31 as one, which sorts by the first and then by the second."""
    return high.astype(np.int64) << _HALF | low


def unpaired(pairs: Ints) -> tuple[Ints, Ints]:
    return pairs >> _HALF, pairs & (1 << _HALF) - 1


class ExistingLinks:
    """What some articles link to, by the index or by their own text, which may be newer."""

    def __init__(self, articles: Articles, links_out: AdjacencyLists) -> None:
        owners, places = places_in_lists(links_out.offsets, articles.pages)
        in_index = paired(owners, links_out.neighbours[places])
        in_text = paired(articles.anchors.articles(), articles.anchors.targets)
        self.articles, self.targets = unpaired(distinct_numbers(np.concatenate([in_index, in_text])))
        self._offsets = offsets_of_owners(self.articles, len(articles.pages))

    def lead_to(self, articles: Array, targets: Array) -> Flags:
        return are_listed(self._offsets, self.targets, articles, targets)


def entries_of(lexicon: Lexicon, keys: Ints) -> Ints:
    """The entry of each text that has no ending. It is negative for a text that the lexicon lacks."""
    numbers = text_numbers(lexicon, keys)
    return np.where(numbers == NO_ROW, NO_ROW, FORMS * numbers + (keys & IS_CAPITALISED))


class Increments(NamedTuple):
    """How much to add at each of some distinct places of an array."""

    places: Ints
    amounts: Int32s

    @staticmethod
    def counting(places: Ints) -> "Increments":
        distinct_places, amounts = np.unique(places, return_counts=True)
        return Increments(distinct_places, amounts.astype(np.int32))


@dataclass(frozen=True)
class MentionCounts:
    """A page *has* a text if that is in its prose, or is the text of one of its links."""

    # At each entry: the pages that have the text in that form.
    pages: Int32s
    # At `FORMS * sense + form`: those of them that link to the sense's page, with whatever text.
    linking: Int32s

    @staticmethod
    def zeros(lexicon: Lexicon, allocate: Allocator) -> "MentionCounts":
        pages = allocate(FORMS * len(lexicon.keys), np.int32)
        return MentionCounts(pages, allocate(FORMS * len(lexicon.targets), np.int32))

    def add(self, pages: Increments, linking: Increments) -> None:
        self.pages[pages.places] += pages.amounts
        self.linking[linking.places] += linking.amounts


def count_mentions(articles: Articles, search: Search, links_out: AdjacencyLists) -> tuple[Increments, Increments]:
    """What these articles add to the two arrays of MentionCounts."""
    lexicon = search.lexicon
    mentions = mentions_in(articles, search).mentions
    anchor_entries = entries_of(lexicon, articles.anchors.keys)
    in_links = paired(articles.anchors.articles(), anchor_entries)[anchor_entries >= 0]
    in_prose = paired(mentions["article"], mentions["entry"])
    owners, entries = unpaired(distinct_numbers(np.concatenate([in_links, in_prose])))

    uses, senses = places_in_lists(lexicon.sense_offsets, entries // FORMS)
    is_linked = ExistingLinks(articles, links_out).lead_to(owners[uses], lexicon.targets[senses])
    linking = FORMS * senses[is_linked] + entries[uses[is_linked]] % FORMS
    return Increments.counting(entries), Increments.counting(linking)
