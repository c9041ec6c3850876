"""The table of categories, with the lists of their members and their subcategories, and the categories of each page.

A wiki has far more memberships than categories. So only the names are sorted as text, and the driver numbers them.
A membership is then a pair of numbers, and is put in a list as a link is.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from minispark import RDD, Broadcast
from wikigraph.columns.arrays import concatenated, offsets_of
from wikigraph.columns.arrow import number_array
from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.keys import KeyLayout
from wikigraph.columns.sort import sorted_order
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Backlinks
from wikigraph.graph.moving import OwnedItems, lists_by_owner
from wikigraph.graph.partitions import choose_partition_count
from wikigraph.index.page_table import ListEntries
from wikigraph.index.sorting import folded, in_order, split_at_zero
from wikigraph.native.arrays import Bytes, Ids, Int32s, Ints
from wikigraph.store import layout
from wikigraph.store.writing import StoreWriter
from wikigraph.titles.folding import Folding
from wikigraph.wiki.blocks import MEMBER, OWN_PAGE, SUBCATEGORY, Memberships

# About what a membership takes while its list is sorted.
_BYTES_A_MEMBERSHIP = 20


class _CategoriesAndPages(NamedTuple):
    """Page `pages[i]` belongs to the category in row `categories[i]` of the table of categories."""

    categories: Ids
    pages: Ids


class _NumberedMemberships(NamedTuple):
    """Memberships, each with its category's row in the table of categories."""

    categories: Ids
    kinds: Bytes
    numbers: Ids

    def of_kind(self, kind: int) -> _CategoriesAndPages:
        chosen = self.kinds == kind
        return _CategoriesAndPages(self.categories[chosen], self.numbers[chosen])


@dataclass(frozen=True)
class Categories:
    """A wiki's categories, numbered. They have two orders: the table of categories goes by their folded names, and the
    page table lists each page's categories by the bytes of their names.

    - `names`: in the order of the table of categories.
    - `by_bytes`: the rows of that table, in the order of the names' bytes.
    - `memberships`: a cached RDD of _NumberedMemberships.
    - `page_lists`: cached Backlinks, with the places in `by_bytes` of the categories of each row of the page table.
    - `page_rows`: the row in the page table of each of the graph's ids.
    """

    engine: Engine
    names: Strings
    by_bytes: Ints
    memberships: RDD
    page_lists: RDD
    page_rows: Broadcast[Ids]

    def write(self, writer: StoreWriter) -> None:
        """The table of categories, and its two lists."""
        own_pages = self.engine.context.broadcast(self._own_pages())
        members = self.memberships.map(partial(_members, self.page_rows))
        subcategories = self.memberships.map(partial(_subcategories, own_pages))
        member_counts = self._write_lists(writer, "members", members)
        subcategory_counts = self._write_lists(writer, "subcategories", subcategories)
        self.memberships.unpersist()

        def batch(start: int) -> list[pa.Array]:
            rows = slice(start, start + writer.batch_rows)
            names = self.names[rows].to_arrow()
            return [names, number_array(member_counts[rows]), number_array(subcategory_counts[rows])]

        writer.table(layout.CATEGORIES, map(batch, range(0, len(self.names), writer.batch_rows)))

    def of_pages(self) -> Iterator[ListEntries]:
        """The page table's column of categories, by the pages' rows and then by name."""
        first_row = 0
        for lists in self.page_lists.values().toLocalIterator(prefetchPartitions=True):
            counts = _lengths(lists)
            rows = np.repeat(np.arange(first_row, first_row + len(counts)), counts)
            yield ListEntries(rows, self.names.spans().select(self.by_bytes[lists.sources]))
            first_row += len(counts)

    def bytes_by_page(self, overhead: int) -> Ints:
        """For each row of the page table, the length of its categories' names, each with some `overhead`."""
        sizes = self.engine.context.broadcast(np.diff(self.names.offsets)[self.by_bytes] + overhead)
        return np.concatenate(self.page_lists.values().map(partial(_sum_each_list, sizes)).collect())

    def _own_pages(self) -> _CategoriesAndPages:
        """Each category that has a page of its own, in the order of the numbers that identify those pages."""
        found = self.memberships.map(partial(_NumberedMemberships.of_kind, kind=OWN_PAGE)).collect()
        categories = concatenated((block.categories for block in found), np.uint32)
        pages = concatenated((block.pages for block in found), np.uint32)
        order = np.argsort(pages)
        return _CategoriesAndPages(categories[order], pages[order])

    def _write_lists(self, writer: StoreWriter, name: str, owned_items: RDD) -> Int32s:
        """Returns the length of each category's list."""
        lists = lists_by_owner(self.engine, owned_items, len(self.names), self.page_lists.getNumPartitions())
        counts = np.concatenate(lists.values().map(_lengths).collect()).astype(np.int32)
        writer.starts(name, counts)
        writer.lists(name, lists.values().map(attrgetter("sources")).toLocalIterator(prefetchPartitions=True))
        lists.unpersist()
        return counts


def write_no_categories(writer: StoreWriter) -> None:
    for name in ("members", "subcategories"):
        writer.starts(name, [])
        writer.lists(name, [])
    writer.table(layout.CATEGORIES, [])


def number_categories(engine: Engine, memberships: RDD, page_rows: Broadcast[Ids], fold: Folding) -> Categories:
    """Sort and number the names in an RDD of Memberships, and list each page's categories."""
    dictionary = _number_in_folded_order(engine, memberships, fold)
    names = dictionary.view()
    numbered = engine.cache(memberships.map(partial(_look_up_names, engine.context.broadcast(dictionary))))
    membership_count = sum(numbered.map(attrgetter("kinds")).map(len).collect())
    partition_count = choose_partition_count([_BYTES_A_MEMBERSHIP * membership_count], engine)

    by_bytes = sorted_order(names, len(names))
    places_by_bytes = np.empty(len(names), np.uint32)
    places_by_bytes[by_bytes] = np.arange(len(names), dtype=np.uint32)
    owned_items = numbered.map(partial(_categories_of_pages, page_rows, engine.context.broadcast(places_by_bytes)))
    page_lists = lists_by_owner(engine, owned_items, len(page_rows.value), partition_count)
    return Categories(engine, names, by_bytes, numbered, page_lists, page_rows)


def _number_in_folded_order(engine: Engine, memberships: RDD, fold: Folding) -> Dictionary:
    """Names are added in the order of the table of categories, so a name's number is its row."""
    names = Dictionary()
    for sorted_keys in in_order(engine, memberships, partial(_name_keys, fold)):
        _folded_names, true_names = split_at_zero(sorted_keys.spans())
        names.numbers_of(true_names)
    return names


def _name_keys(fold: Folding, block: Memberships) -> Strings:
    return KeyLayout().pack(folded(fold, block.names), block.names.spans())


def _look_up_names(names: Broadcast[Dictionary], block: Memberships) -> _NumberedMemberships:
    row_of_name = names.value.numbers_of(block.names.spans(), add=False)
    return _NumberedMemberships(row_of_name[block.places], block.kinds, block.numbers)


def _categories_of_pages(
    page_rows: Broadcast[Ids], places_by_bytes: Broadcast[Ids], block: _NumberedMemberships
) -> OwnedItems:
    categories, pages = block.of_kind(MEMBER)
    return OwnedItems(owners=page_rows.value[pages], items=places_by_bytes.value[categories])


def _members(page_rows: Broadcast[Ids], block: _NumberedMemberships) -> OwnedItems:
    categories, pages = block.of_kind(MEMBER)
    return OwnedItems(owners=categories, items=page_rows.value[pages])


def _subcategories(own_pages: Broadcast[_CategoriesAndPages], block: _NumberedMemberships) -> OwnedItems:
    """A category's page that is a member of another category makes its own category a subcategory."""
    parents, member_pages = block.of_kind(SUBCATEGORY)
    categories, pages = own_pages.value
    return OwnedItems(owners=parents, items=categories[np.searchsorted(pages, member_pages)])


def _lengths(lists: Backlinks) -> Ints:
    return np.diff(lists.offsets)


def _sum_each_list(values: Broadcast[Ints], lists: Backlinks) -> Ints:
    running_sums = offsets_of(values.value[lists.sources])
    return np.diff(running_sums[lists.offsets])
