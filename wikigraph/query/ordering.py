"""Puts rows of the page table in order, and cuts them."""

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import as_numpy, number_array
from wikigraph.native.arrays import Ints
from wikigraph.query.page_columns import column_names, comparable
from wikigraph.query.row_sets import as_array
from wikigraph.store.store import Store
from wikigraph.store.tables import RowNumbers

# The page table's own columns that sort upwards. Ranks, counts and the lengths of lists sort downwards.
ASCENDING = "title", "page_id", "namespace", "place", "wikidata"
# The first rows are selected without sorting all, if they are less than one in so many.
_FEW_FIRST_ROWS = 8


def sorts_upwards(store: Store, column: str) -> bool:
    """Whether a sort by the column starts with its least value. Of the added columns, only those of text do."""
    return column in ASCENDING or pa.types.is_large_string(store.pages.schema.field(column).type)


def ordered(store: Store, rows: RowNumbers, sort: str, stop: int | None, *, reverse: bool) -> RowNumbers:
    """The first `stop` of some ascending rows by the column `sort`. Nulls come last, and ties keep their order."""
    (sort,) = column_names(store, [sort])
    if sort in ("rank", "place") or not len(rows) or stop == 0:
        return as_array(rows[::-1][:stop]) if reverse else rows[:stop]
    keys = comparable(sort, store.pages.take(rows, [sort])[sort])
    places = _sorted_places(keys, stop, upwards=sorts_upwards(store, sort) != reverse)
    return places if isinstance(rows, range) else rows[places]


def _sorted_places(keys: pa.ChunkedArray, stop: int | None, *, upwards: bool) -> Ints:
    import pyarrow.compute as pc  # It takes a fifth of a small question's time to import.

    table = pa.Table.from_arrays([keys, number_array(np.arange(len(keys)))], ["key", "place"])
    by_key = ("key", "ascending" if upwards else "descending")
    # Arrow's selection leaves out nulls, and is not stable.
    if stop is not None and _FEW_FIRST_ROWS * stop < len(keys) - keys.null_count:
        order = pc.select_k_unstable(table, stop, [by_key, ("place", "ascending")])
    else:
        order = pc.sort_indices(table, [by_key])[:stop]
    places: Ints = as_numpy(order, np.int64)
    return places
