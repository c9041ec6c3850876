"""Many rows of a table, handed out a piece at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import take_by_batch
from wikigraph.native.arrays import Ids, Ints

_ROWS_IN_A_PIECE = 4096


@dataclass(frozen=True)
class LazyRows:
    """Some rows of a table, in some order. Only their numbers are held, so any number of these can share the table."""

    _table: pa.Table
    _rows: range | Ids

    @staticmethod
    def of(table: pa.Table, rows: range | Ids | Ints | None = None) -> "LazyRows":
        """The `rows` with these numbers, or by default all."""
        if rows is None:
            return LazyRows(table, range(len(table)))
        if isinstance(rows, range):
            return LazyRows(table, rows)
        return LazyRows(table, rows.astype(np.uint32))

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def schema(self) -> pa.Schema:
        return self._table.schema

    def pieces(self) -> Iterator[pa.Table]:
        """The rows in order, as tables of a few thousand rows."""
        for start in range(0, len(self._rows), _ROWS_IN_A_PIECE):
            rows = self._rows[start : start + _ROWS_IN_A_PIECE]
            if isinstance(rows, range):
                yield self._table.slice(rows.start, len(rows))
            else:
                yield take_by_batch(self._table, rows)
