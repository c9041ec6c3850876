"""Categories: the list of them, and the pages that they hold."""

import logging

import numpy as np
import pyarrow as pa

from wikigraph.native.arrays import Array, Ints
from wikigraph.options import CategoryOptions, each_of
from wikigraph.query.alternatives import alternatives_in
from wikigraph.query.row_sets import as_array, in_any, in_both, rows_that_list
from wikigraph.query.title_scan import matching
from wikigraph.store.store import NO_CATEGORIES, Store
from wikigraph.store.tables import RowNumbers

log = logging.getLogger(__name__)

# The metadata tells a printer of wikitext that `name` is the name of a category.
SCHEMA = pa.schema(
    [
        pa.field("name", pa.large_string(), metadata={"wikigraph": "category"}),
        pa.field("pages", pa.int32()),
        pa.field("subcategories", pa.int32()),
    ]
)


def chosen_categories(store: Store, options: CategoryOptions) -> RowNumbers:
    """The rows of the categories that pass all the options, ascending."""
    rows: RowNumbers = range(len(store.categories))
    for value in each_of(options.parent):
        children, _ends = store.subcategories.gather(_named(store, value))
        rows = in_both(rows, _with_subcategories(store, children, options.depth))
    for value in each_of(options.child):
        parents = [rows_that_list(store.subcategories, child) for child in _named(store, value).tolist()]
        rows = in_both(rows, in_any(parents))
    if options.parent or options.child:
        warn_if_no_subcategories(store)
    warn_if_no_categories(store)
    return matching(store, store.categories, rows, each_of(options.match))


def warn_if_no_categories(store: Store) -> None:
    if not len(store.categories):
        log.warning(NO_CATEGORIES)


def warn_if_no_subcategories(store: Store) -> None:
    """Otherwise the pages of one category would pass for those of its whole tree."""
    if not store.subcategories.total:
        log.warning(
            "this index has no subcategories, so nothing below a category is found. Only the pages of the namespace "
            "Category say which those are, and its dump may lack them"
        )


def largest_first(store: Store, rows: RowNumbers) -> Array:
    """The rows by their counts of pages. The table is in the order of the names, and ties keep that order."""
    rows = as_array(rows)
    return rows[np.argsort(-store.members.counts[rows], kind="stable")]


def category_table(store: Store, rows: RowNumbers) -> pa.Table:
    table = store.categories.take(rows, ["title", "members", "subcategories"])
    return pa.Table.from_arrays(table.columns, schema=SCHEMA)


def pages_in(store: Store, value: str, depth: int) -> Ints:
    """The pages in the categories that a filter's value names, or in their subcategories down to so many levels."""
    categories = _with_subcategories(store, _named(store, value), depth)
    if depth:
        warn_if_no_subcategories(store)
    return np.flatnonzero(store.members.union(categories))


def _named(store: Store, value: str) -> Ints:
    return np.unique([store.find_category(name) for name in alternatives_in(value)])


def _with_subcategories(store: Store, categories: Array, depth: int) -> Ints:
    """Some categories, and those up to `depth` levels below them. Categories can form circles, so each is met once."""
    is_reached = np.zeros(len(store.categories), np.bool_)
    is_reached[categories] = True
    level = np.flatnonzero(is_reached)
    for _ in range(int(depth)):
        level = np.flatnonzero(store.subcategories.union(level) & ~is_reached)
        if not len(level):
            break
        is_reached[level] = True
    return np.flatnonzero(is_reached)
