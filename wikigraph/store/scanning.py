"""Reads a column of a mapped table in runs of rows, on several threads."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from minispark import usable_cores
from wikigraph.columns.arrow import number_array
from wikigraph.store.tables import MappedTable, RowNumbers

T = TypeVar("T")
Piece = TypeVar("Piece")

# So many titles, and the arrays that are made of them, fit in the processor's cache.
ROWS_IN_A_RUN = 1 << 15
# More threads than this only wait for the GIL.
_MOST_THREADS = 4
# More than the arrays of one run take together.
_REUSED_BYTES = 8 << 20


class _RowRun(NamedTuple):
    """Some ascending rows of one batch."""

    batch: int
    rows: RowNumbers


def scan_column(
    function: Callable[[RowNumbers, pa.Array], T], table: MappedTable, column: str, rows: RowNumbers | None = None
) -> Generator[T, None, None]:
    """What the function gives for each run of some ascending rows, by default of all, and for their values.

    The results come in the order of the rows. Closing the generator ends the scan early.
    """

    def of_run(run: _RowRun) -> T:
        return function(run.rows, _values_of(table, column, run))

    return on_threads(of_run, _runs_of(table, range(len(table)) if rows is None else rows))


def on_threads(function: Callable[[Piece], T], pieces: Iterable[Piece]) -> Generator[T, None, None]:
    """As `map`, for a function that spends its time in NumPy or Arrow. Closing the generator drops the later pieces."""
    # glibc gives freed memory back to the system, unless a larger block has once been freed. So one is made and
    # dropped here. Otherwise each piece would get fresh pages for its arrays, which doubles the time of a scan.
    np.empty(_REUSED_BYTES, np.uint8)
    threads = ThreadPoolExecutor(min(_MOST_THREADS, usable_cores()))
    try:
        yield from threads.map(function, pieces)
    finally:
        threads.shutdown(cancel_futures=True)


def _runs_of(table: MappedTable, rows: RowNumbers) -> Iterator[_RowRun]:
    batch_starts = np.arange(table.batch_count + 1) * table.batch_rows
    if isinstance(rows, range):
        bounds = np.clip(batch_starts - rows.start, 0, len(rows))
    else:
        bounds = np.searchsorted(rows, batch_starts)
    for batch in range(table.batch_count):
        in_batch = rows[bounds[batch] : bounds[batch + 1]]
        for start in range(0, len(in_batch), ROWS_IN_A_RUN):
            yield _RowRun(batch, in_batch[start : start + ROWS_IN_A_RUN])


def _values_of(table: MappedTable, column: str, run: _RowRun) -> pa.Array:
    values = table.column(run.batch, column)
    first_row = run.batch * table.batch_rows
    if isinstance(run.rows, range):
        return values.slice(run.rows.start - first_row, len(run.rows))
    return values.take(number_array(run.rows - first_row))
