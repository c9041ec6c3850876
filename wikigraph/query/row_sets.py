"""Sets of a table's rows, as ascending numbers: how they are combined, and how a column's values are tested."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from minispark import usable_cores
from wikigraph.columns.arrays import concatenated
from wikigraph.columns.arrow import number_array
from wikigraph.native.arrays import Array, Flags, Ints
from wikigraph.store.lists import Lists
from wikigraph.store.tables import MappedTable

# Numbers of rows. A range stands for the whole table or for its start, and saves making an array.
RowNumbers = range | Array
# Says of each of some values whether it passes.
ValueTest = Callable[[pa.Array], Flags]

# So many titles, and the arrays that are made of them, fit in the processor's cache.
_TESTED_AT_ONCE = 1 << 15
# More threads than this only wait for the GIL.
_MOST_THREADS = 4


def as_array(rows: RowNumbers) -> Array:
    return np.arange(rows.start, rows.stop, rows.step) if isinstance(rows, range) else rows


def in_any(sets: Sequence[Array]) -> Array:
    """The rows that are in at least one of the sets."""
    if len(sets) == 1:
        return sets[0]
    rows = concatenated(sets, np.int64)
    return np.flatnonzero(_flags_of(rows, rows.max(initial=0) + 1))


def in_both(rows: RowNumbers, others: Array) -> Array:
    if isinstance(rows, range):
        return others[: np.searchsorted(others, rows.stop)]
    return rows[_are_among(rows, others)]


def without(rows: RowNumbers, others: Array) -> Array:
    if isinstance(rows, range):
        return np.flatnonzero(~_flags_of(in_both(rows, others), rows.stop))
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


class _Run(NamedTuple):
    """Some rows that lie near each other in one batch of a table."""

    batch: int
    rows: RowNumbers


def passing(table: MappedTable, column: str, rows: RowNumbers, test: ValueTest, enough: int | None = None) -> Ints:
    """The rows whose values in a column pass the test. If the first few are `enough`, later ones may be left out."""

    def passing_in(run: _Run) -> Array:
        return as_array(run.rows)[test(_values_of(table, column, run))]

    found: list[Array] = []
    count = 0
    threads = ThreadPoolExecutor(min(_MOST_THREADS, usable_cores()))
    try:
        for passed in threads.map(passing_in, _runs_of(table, rows)):
            found.append(passed)
            count += len(passed)
            if enough is not None and count >= enough:
                break
    finally:
        threads.shutdown(cancel_futures=True)
    return concatenated(found, np.int64)


def _runs_of(table: MappedTable, rows: RowNumbers) -> Iterator[_Run]:
    batch_starts = np.arange(0, len(table) + table.batch_rows, table.batch_rows)
    if isinstance(rows, range):
        bounds = np.minimum(batch_starts, len(rows)).tolist()
    else:
        bounds = np.searchsorted(rows, batch_starts).tolist()
    for batch in range(len(bounds) - 1):
        in_batch = rows[bounds[batch] : bounds[batch + 1]]
        for start in range(0, len(in_batch), _TESTED_AT_ONCE):
            yield _Run(batch, in_batch[start : start + _TESTED_AT_ONCE])


def _values_of(table: MappedTable, column: str, run: _Run) -> pa.Array:
    values = table.column(run.batch, column)
    first_row = run.batch * table.batch_rows
    if isinstance(run.rows, range):
        return values.slice(run.rows.start - first_row, len(run.rows))
    return values.take(number_array(run.rows - first_row))
