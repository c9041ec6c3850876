"""The pages whose subjects another wiki lacks. Wikidata gives a subject one item for all languages."""

import logging

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import concatenated
from wikigraph.columns.arrow import as_numpy
from wikigraph.errors import AS_A_NOTE
from wikigraph.native.arrays import Array, Ids
from wikigraph.query.page_columns import comparable, require_values
from wikigraph.query.row_sets import as_array
from wikigraph.store.store import Store
from wikigraph.store.tables import RowNumbers

log = logging.getLogger(__name__)

# Wikidata numbers its items from 1.
_NO_ITEM = 0


def missing_in(store: Store, rows: RowNumbers, path: str) -> Array:
    """The rows that have an item which no page of the index at `path` has."""
    other = Store(path)
    with other.reading():
        their_items = _items(other)
    if other.manifest["partial"]:
        log.warning("the dump of %s was partial, so that wiki may well have some of these pages", other.name)
    rows = as_array(rows)
    our_items = _items(store)[rows]
    without_item = np.count_nonzero(our_items == _NO_ITEM)
    if without_item:
        message = "pages that have no Wikidata item, and so cannot be sought in %s: %s"
        log.warning(message, other.name, f"{without_item:,}", extra=AS_A_NOTE)
    # A table has a flag for each number up to the highest item, and is many times quicker than a sort.
    is_there = np.isin(our_items, their_items, kind="table")
    return rows[(our_items != _NO_ITEM) & ~is_there]


def _items(store: Store) -> Ids:
    """The number of each page's item, or _NO_ITEM."""
    require_values(store, "wikidata")
    return concatenated(map(_item_numbers, store.pages.whole("wikidata").chunks), np.uint32)


def _item_numbers(items: pa.Array) -> Ids:
    numbers = as_numpy(comparable("wikidata", items), np.int64).astype(np.uint32)
    numbers[as_numpy(items.is_null(), np.bool_)] = _NO_ITEM
    return numbers
