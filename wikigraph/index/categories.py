"""The table of categories, with the lists of their members and their subcategories, and the categories of each page.

A wiki has far more memberships than categories. So only the names are sorted as text, and the driver numbers them.
A membership is then a pair of numbers, and is put in a list as a link is.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns import keys
from wikigraph.columns.arrow import number_array, offsets_of
from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.sort import sorted_order
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Backlinks
from wikigraph.graph.moving import OwnedItems, lists_by_owner
from wikigraph.graph.partitions import choose_partition_count
from wikigraph.index.contents import MEMBER, OWN_PAGE, SUBCATEGORY, Memberships
from wikigraph.index.sorting import folded, in_order, without_folded
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.store import layout
from wikigraph.store.writing import StoreWriter
from wikigraph.titles.folding import Folding

# About what a membership takes while its list is sorted.
_BYTES_A_MEMBERSHIP = 20


class _Numbered(NamedTuple):
    """Memberships, each with its category's row in the table of categories."""

    categories: Ids
    kinds: Bytes
    numbers: Ids

    def of_kind(self, kind: int) -> tuple[Ids, Ids]:
        chosen = self.kinds == kind
        return self.categories[chosen], self.numbers[chosen]


@dataclass(frozen=True)
class Categories:
    """The `names` are in the order of the table of categories, which is that of their folded forms.

    A page's own categories are in the order of their bytes instead. `by_bytes` has the names' rows in that order, and
    `page_lists` has for each page the places of its categories in `by_bytes`. The broadcast `page_rows` has the row
    in the page table of each of the graph's ids.
    """

    engine: Engine
    names: Strings
    by_bytes: Ints
    memberships: RDD
    page_lists: RDD
    page_rows: Any

    @staticmethod
    def of(engine: Engine, memberships: RDD, page_rows: Any, fold: Folding) -> "Categories":
        names = _names_in_order(engine, memberships, fold)
        numbered = engine.cache(memberships.map(partial(_number, engine.context.broadcast(names))))
        count = sum(numbered.map(attrgetter("kinds")).map(len).collect())
        partitions = choose_partition_count([_BYTES_A_MEMBERSHIP * count], engine)

        by_bytes = sorted_order(names.view(), names.size)
        places = np.empty(names.size, np.uint32)
        places[by_bytes] = np.arange(names.size, dtype=np.uint32)
        pairs = numbered.map(partial(_pages_and_categories, page_rows, engine.context.broadcast(places)))
        page_lists = lists_by_owner(engine, pairs, len(page_rows.value), partitions)
        return Categories(engine, names.view(), by_bytes, numbered, page_lists, page_rows)

    def write(self, writer: StoreWriter) -> None:
        """The table of categories, and its two lists."""
        own_pages = self.engine.context.broadcast(self._own_pages())
        members = self._write_lists(writer, "members", self.memberships.map(partial(_members, self.page_rows)))
        children = self._write_lists(writer, "subcategories", self.memberships.map(partial(_children, own_pages)))
        self.memberships.unpersist()
        batches = (slice(start, start + writer.batch_rows) for start in range(0, len(members), writer.batch_rows))
        writer.table(
            layout.CATEGORIES,
            (
                [self.names[rows].to_arrow(), number_array(members[rows]), number_array(children[rows])]
                for rows in batches
            ),
        )

    def of_pages(self) -> Iterator[tuple[Ints, Spans]]:
        """Blocks of memberships, as pages' rows and categories' names, in the order of both."""
        first_row = 0
        for lists in self.page_lists.values().toLocalIterator(prefetchPartitions=True):
            counts = np.diff(lists.offsets)
            rows = np.repeat(np.arange(first_row, first_row + len(counts)), counts)
            yield rows, self.names.spans().select(self.by_bytes[lists.sources])
            first_row += len(counts)

    def bytes_by_page(self, overhead: int) -> Ints:
        """For each row of the page table, the length of its categories' names, each with some `overhead`."""
        sizes = self.engine.context.broadcast(np.diff(self.names.offsets)[self.by_bytes] + overhead)
        return np.concatenate(self.page_lists.values().map(partial(_sum_each_list, sizes)).collect())

    def _own_pages(self) -> tuple[Ids, Ids]:
        """The numbers that identify categories' pages, ascending, and the category of each."""
        found = self.memberships.map(partial(_Numbered.of_kind, kind=OWN_PAGE)).collect()
        categories, pages = (np.concatenate([np.empty(0, np.uint32), *map(itemgetter(k), found)]) for k in (0, 1))
        order = np.argsort(pages)
        return pages[order], categories[order]

    def _write_lists(self, writer: StoreWriter, name: str, pairs: RDD) -> Any:
        """Returns the length of each category's list."""
        lists = lists_by_owner(self.engine, pairs, len(self.names), self.page_lists.getNumPartitions())
        counts = np.concatenate(lists.values().map(attrgetter("offsets")).map(np.diff).collect()).astype(np.int32)
        writer.starts(name, counts)
        writer.lists(name, lists.values().map(attrgetter("sources")).toLocalIterator(prefetchPartitions=True))
        lists.unpersist()
        return counts


def write_no_categories(writer: StoreWriter) -> None:
    for name in ("members", "subcategories"):
        writer.starts(name, [])
        writer.lists(name, [])
    writer.table(layout.CATEGORIES, [])


def _names_in_order(engine: Engine, memberships: RDD, fold: Folding) -> Dictionary:
    names = Dictionary()
    for block in in_order(engine, memberships, partial(_name_keys, fold)):
        names.numbers_of(without_folded(block.spans()))
    return names


def _name_keys(fold: Folding, block: Memberships) -> Strings:
    return keys.joined(folded(fold, block.names), np.zeros(len(block.names), np.uint8), block.names.spans())


def _number(names: Any, block: Memberships) -> _Numbered:
    categories = names.value.numbers_of(block.names.spans(), add=False)
    return _Numbered(categories[block.places], block.kinds, block.numbers)


def _pages_and_categories(rows: Any, places: Any, block: _Numbered) -> tuple[Ids, Ids]:
    categories, pages = block.of_kind(MEMBER)
    return OwnedItems(rows.value[pages], places.value[categories])


def _members(rows: Any, block: _Numbered) -> tuple[Ids, Ids]:
    categories, pages = block.of_kind(MEMBER)
    return OwnedItems(categories, rows.value[pages])


def _children(own_pages: Any, block: _Numbered) -> tuple[Ids, Ids]:
    parents, child_pages = block.of_kind(SUBCATEGORY)
    pages, categories = own_pages.value
    return OwnedItems(parents, categories[np.searchsorted(pages, child_pages)])


def _sum_each_list(values: Any, lists: Backlinks) -> Ints:
    return np.diff(offsets_of(values.value[lists.sources])[lists.offsets])
