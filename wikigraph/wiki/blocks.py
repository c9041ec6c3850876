"""The blocks that a resolved wiki is made of. A page's *id* is its number in the graph, from 0."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.arrays import Bytes, Ids, Records
from wikigraph.wiki.ends import LinkEnds

# What a wiki says of a page. `page_id` is MediaWiki's own, or -1. `wikidata` is the number after the Q, or 0.
# `red_links` is 0 until an index counts them. `disambiguation` is false if the source does not tell.
FACTS = np.dtype(
    [
        ("page_id", "i8"),
        ("namespace", "i4"),
        ("bytes", "u4"),
        ("wikidata", "u4"),
        ("red_links", "i4"),
        ("disambiguation", "?"),
    ]
)

# The kinds of membership: a category has a page of its own; has a member; or has a category's page as a member.
OWN_PAGE, MEMBER, SUBCATEGORY = range(3)


class Role(IntEnum):
    """What becomes of a page that a source lists."""

    IN_GRAPH = 0
    # A redirect that is followed.
    REDIRECT = 1
    # A page of a namespace that was not asked for, or one without a title of its own.
    OTHER = 2


class PageBlock(NamedTuple):
    """Some pages of the graph, with their FACTS."""

    ids: Ids
    titles: Spans
    facts: Records


class RedirectBlock(NamedTuple):
    """Some redirects, broken ones too.

    `targets` has the title that each one names, which may be on another site. It is empty if the source does not tell.
    `ends` has where its whole chain ends.
    """

    titles: Spans
    targets: Spans
    ends: LinkEnds


class Memberships(NamedTuple):
    """Each membership has the place of its category among the block's distinct `names`, a kind and a number.

    A MEMBER's number is its id in the graph. The other kinds have any number that identifies a category's page.
    """

    names: Strings
    places: Ids
    kinds: Bytes
    numbers: Ids

    @staticmethod
    def of(categories: Spans, kinds: Bytes, numbers: Ids) -> "Memberships":
        names = Dictionary()
        places = names.numbers_of(categories)
        return Memberships(names.strings(), places, kinds, numbers)


@dataclass(frozen=True, slots=True)
class TextLinks:
    """The links of some pages, in the order of their text.

    Link k leads from the page at place `sources[k]` to the end at place `targets[k]`. Ends are kept apart because many
    links share one, and each costs a question to the dictionary.
    """

    # For each page: its title, and its id in the graph if it has one.
    titles: Spans
    pages: LinkEnds
    # The distinct ends.
    ends: LinkEnds
    # For each link.
    sources: Ids
    targets: Ids
    labels: Strings | None
