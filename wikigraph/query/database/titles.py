"""Between the rows of a table and their titles, for millions of rows at a time."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import concatenated
from wikigraph.columns.arrow import as_numpy, number_array, text_array
from wikigraph.native.arrays import Ids, Ints
from wikigraph.store.tables import MappedTable


class TitleColumn:
    """The titles of a mapped table, which stay in their file."""

    def __init__(self, table: MappedTable) -> None:
        self._table = table

    def __len__(self) -> int:
        return len(self._table)

    def of_range(self, rows: range) -> pa.Array:
        """The titles of some neighbouring rows of one batch, without a copy."""
        (titles,) = self._table.take(rows, ["title"])["title"].chunks
        return titles

    def take(self, rows: Ids | Ints) -> pa.Array:
        """The titles of any rows, in their order."""
        if not len(rows):
            return text_array([])
        gaps_before = rows // self._table.batch_rows
        return self._with_gaps.take(number_array(rows + gaps_before)).view(pa.large_string())

    def take_or_null(self, rows: pa.Array) -> pa.Array:
        """As `take`, for 32-bit rows of which some may be null."""
        is_valid = as_numpy(rows.is_valid(), np.bool_)
        titles = self.take(as_numpy(rows, np.int32)[is_valid])
        return titles.take(number_array(is_valid.cumsum() - 1, is_valid))

    def find(self, titles: Collection[str]) -> Ints:
        """The ascending rows that have exactly one of these titles."""
        import pyarrow.compute as pc  # It takes a while to import.

        wanted = text_array(list(titles))
        is_found = (pc.is_in(batch, wanted) for batch in self._table.whole("title").chunks)
        return np.flatnonzero(concatenated((as_numpy(flags, np.bool_) for flags in is_found), np.bool_))

    @cached_property
    def _with_gaps(self) -> pa.Array:
        """All titles as one array over the file, in which the bytes between two batches count as one more item.

        To take rows from several batches, Arrow first copies all titles into one array. This copies only their offsets.
        """
        batches = self._table.whole("title").chunks
        start = batches[0].buffers()[2].address
        offsets = np.empty(len(self) + len(batches), np.int64)
        filled = 0
        for batch in batches:
            _validity, own_offsets, data = batch.buffers()
            count = len(batch) + 1
            offsets[filled : filled + count] = np.frombuffer(own_offsets, np.int64, count) + (data.address - start)
            filled += count
        all_bytes = pa.foreign_buffer(start, int(offsets[-1]), base=batches)
        return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, [None, pa.py_buffer(offsets), all_bytes])
