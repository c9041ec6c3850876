"""The memberships of categories, from the links such as `[[Category:Planets]]` in each page."""

from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns.strings import Spans
from wikigraph.engine.protocols import Engine
from wikigraph.native.arrays import Bytes, Ids
from wikigraph.read.wikitext.mediawiki.kernels.links import PAGE_NAMESPACE
from wikigraph.read.xml_wiki.lookup import TitleLookup
from wikigraph.read.xml_wiki.numbering import NumberedDump, NumberedPages
from wikigraph.read.xml_wiki.resolving import page_ids
from wikigraph.wiki.blocks import MEMBER, OWN_PAGE, SUBCATEGORY, Memberships, Role
from wikigraph.wiki.conventions import CATEGORY


class _Filed(NamedTuple):
    """A block's memberships, whose categories are known only by the numbers of their titles."""

    # The distinct titles, each in the spelling that its page has.
    categories: Ids
    # For each membership: the place of its category among those, and its kind and number as in Memberships.
    places: Ids
    kinds: Bytes
    numbers: Ids


def read_memberships(engine: Engine, dump: NumberedDump, lookup: TitleLookup, namespace_name: str) -> RDD:
    """Cached blocks of Memberships. A category's page is identified by the number of its title."""
    filed = engine.cache(dump.blocks.map(partial(_file_pages, lookup)))
    found = dump.dictionary.titles_of(filed.mapValues(attrgetter("categories")), filed, dump.block_count)
    memberships = engine.cache(found.values().map(partial(_with_names, namespace_name)))
    memberships.count()
    filed.unpersist()
    return memberships


def _file_pages(lookup: TitleLookup, keyed: tuple[int, NumberedPages]) -> tuple[int, _Filed]:
    number, block = keyed
    is_category = (block.facts[:, PAGE_NAMESPACE] == CATEGORY) & (lookup.roles_in(number) != Role.REDIRECT)
    own_pages = block.titles[is_category]

    categories = lookup.respellings.value.applied_to(block.targets[block.memberships])
    pages = block.pages_of_memberships()
    members = page_ids(lookup, number, block).take(pages)
    is_member = members.reach_a_page()
    is_subcategory = is_category[pages]
    subcategories = block.titles[pages[is_subcategory]]

    titles = np.concatenate([own_pages, categories[is_member], categories[is_subcategory]])
    numbers = [own_pages, members.pages(is_member), subcategories]
    kinds = np.repeat(np.array([OWN_PAGE, MEMBER, SUBCATEGORY], np.uint8), [len(each) for each in numbers])
    distinct, places = np.unique(titles, return_inverse=True)
    return number, _Filed(distinct, places.astype(np.uint32), kinds, np.concatenate(numbers))


def _with_names(namespace_name: str, found: tuple[_Filed, Spans]) -> Memberships:
    filed, marked_titles = found
    titles = marked_titles.without_first_byte()
    prefix_length = len(f"{namespace_name}:".encode())
    names = Spans(titles.data, np.minimum(titles.starts + prefix_length, titles.ends), titles.ends)
    return Memberships.of(names.select(filed.places), filed.kinds, filed.numbers)
