"""Sets of a table's rows, as ascending numbers: how they are combined, and how a column's values are tested.

A range stands for the whole table.
"""

from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import concatenated
from wikigraph.native.arrays import Array, Flags, Ints
from wikigraph.store.lists import Lists
from wikigraph.store.scanning import scan_column
from wikigraph.store.tables import MappedTable, RowNumbers

# Says of each of some values whether it passes.
ValueTest = Callable[[pa.Array], Flags]


def as_array(rows: RowNumbers) -> Array:
    return np.arange(rows.start, rows.stop, rows.step) if isinstance(rows, range) else rows


def at_places(rows: RowNumbers, places: Ints) -> Array:
    """As `as_array(rows)[places]`, but a range is not made into an array."""
    return rows.start + rows.step * places if isinstance(rows, range) else rows[places]


def in_any(sets: Sequence[Array]) -> Array:
    """The rows that are in at least one of the sets."""
    if len(sets) == 1:
        return sets[0]
    rows = concatenated(sets, np.int64)
    return np.flatnonzero(_flags_of(rows, rows.max(initial=0) + 1))


def in_both(rows: RowNumbers, others: Array) -> Array:
    if isinstance(rows, range):
        return others
    return rows[_are_among(rows, others)]


def without(rows: RowNumbers, others: Array) -> Array:
    if isinstance(rows, range):
        return np.flatnonzero(~_flags_of(others, len(rows)))
    return rows[~_are_among(rows, others)]


def _are_among(rows: Array, others: Array) -> Flags:
    last = max(rows.max(initial=0), others.max(initial=0))
    return _flags_of(others, int(last) + 1)[rows]


def _flags_of(rows: Array, count: int) -> Flags:
    flags = np.zeros(count, np.bool_)
    flags[rows] = True
    return flags


def rows_that_list(lists: Lists, item: int) -> Ints:
    """The rows whose lists have the item. This reads all the lists."""
    places = np.flatnonzero(lists.all() == item)
    return np.searchsorted(lists.offsets(), places, "right") - 1


def passing(table: MappedTable, column: str, rows: RowNumbers, test: ValueTest, enough: int | None = None) -> Ints:
    """The rows whose values in a column pass the test. If the first few are `enough`, later ones may be left out."""

    def passing_in(run: RowNumbers, values: pa.Array) -> Array:
        return at_places(run, np.flatnonzero(test(values)))

    found: list[Array] = []
    count = 0
    with closing(scan_column(passing_in, table, column, rows)) as runs:
        for passed in runs:
            found.append(passed)
            count += len(passed)
            if enough is not None and count >= enough:
                break
    return concatenated(found, np.int64)
