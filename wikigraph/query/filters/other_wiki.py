"""The pages whose subjects another wiki lacks. Wikidata gives a subject one item for all languages."""

import logging

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import concatenated
from wikigraph.columns.arrow import as_numpy
from wikigraph.errors import AS_A_NOTE
from wikigraph.native.arrays import Array, Flags, Ints
from wikigraph.query.page_columns import comparable, require_values
from wikigraph.query.row_sets import as_array
from wikigraph.store.scanning import scan_column
from wikigraph.store.store import Store
from wikigraph.store.tables import RowNumbers

log = logging.getLogger(__name__)

# Wikidata numbers its items from 1.
_NO_ITEM = 0


def missing_in(store: Store, rows: RowNumbers, path: str) -> Array:
    """The rows that have an item which no page of the index at `path` has."""
    other = Store(path)
    with other.reading():
        other_has_item = _flags_of_items(other)
    if other.manifest["partial"]:
        log.warning("the dump of %s was partial, so that wiki may well have some of these pages", other.name)

    def missing_among(run: RowNumbers, items: pa.Array) -> tuple[Array, int]:
        """The rows that pass, and the count of the rows that have no item."""
        numbers = _item_numbers(items)
        is_in_other = other_has_item.take(numbers, mode="clip")  # A number past the end gets the last flag.
        is_missing = (numbers != _NO_ITEM) & ~is_in_other
        return as_array(run)[is_missing], items.null_count

    require_values(store, "wikidata")
    found = list(scan_column(missing_among, store.pages, "wikidata", rows))
    without_item = sum(count for _missing, count in found)
    if without_item:
        message = "pages that have no Wikidata item, and so cannot be sought in %s: %s"
        log.warning(message, other.name, f"{without_item:,}", extra=AS_A_NOTE)
    return concatenated((missing for missing, _count in found), np.int64)


def _flags_of_items(store: Store) -> Flags:
    """For each number, whether a page has that item. The last flag is false, and stands for all higher numbers."""
    require_values(store, "wikidata")
    runs = list(scan_column(lambda _rows, items: _item_numbers(items), store.pages, "wikidata"))
    highest = max((numbers.max() for numbers in runs), default=0)
    has_item = np.zeros(highest + 2, np.bool_)
    for numbers in runs:
        has_item[numbers] = True
    return has_item


def _item_numbers(items: pa.Array) -> Ints:
    """The number of each item, or _NO_ITEM."""
    numbers = as_numpy(comparable("wikidata", items), np.int64)
    numbers[as_numpy(items.is_null(), np.bool_)] = _NO_ITEM
    return numbers
