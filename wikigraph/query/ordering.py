"""Puts rows of the page table in order, and cuts them."""

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import concatenated
from wikigraph.columns.arrow import as_numpy, number_array
from wikigraph.native.arrays import Array, Ints
from wikigraph.query.page_columns import column_names, comparable
from wikigraph.query.row_sets import as_array, at_places
from wikigraph.store.scanning import ROWS_IN_A_RUN, scan_column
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
    upwards = sorts_upwards(store, sort) != reverse
    if stop is not None and stop < ROWS_IN_A_RUN < len(rows):
        rows = _contenders(store, rows, sort, stop, upwards=upwards)
    keys = comparable(sort, store.pages.take(rows, [sort])[sort])
    return at_places(rows, _sorted_places(keys, stop, upwards=upwards))


def _contenders(store: Store, rows: RowNumbers, sort: str, stop: int, *, upwards: bool) -> Ints:
    """Some of the rows, among which are the first `stop` of all. Several threads pick them, run by run.

    The first run sets a *bar*, which `stop` of its rows reach. A later row must beat that, since ties keep their order.
    """
    import pyarrow.compute as pc

    first_run = rows[:ROWS_IN_A_RUN]
    first_keys = comparable(sort, store.pages.take(first_run, [sort])[sort])
    leaders = _sorted_places(first_keys, stop, upwards=upwards)
    bar = first_keys[leaders[-1]]
    has_bar = not pc.is_null(bar, nan_is_null=True).as_py()
    beats = pc.less if upwards else pc.greater

    def best_of(run: RowNumbers, cells: pa.Array) -> Array:
        keys = comparable(sort, cells)
        places = as_numpy(pc.indices_nonzero(beats(keys, bar)), np.int64) if has_bar else np.arange(len(keys))
        if len(places) > stop:
            best = _sorted_places(keys.take(number_array(places)), stop, upwards=upwards)
            places = places[np.sort(best)]
        return at_places(run, places)

    later = scan_column(best_of, store.pages, sort, rows[ROWS_IN_A_RUN:])
    return concatenated([at_places(first_run, np.sort(leaders)), *later], np.int64)


def _sorted_places(keys: pa.Array | pa.ChunkedArray, stop: int | None, *, upwards: bool) -> Ints:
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
