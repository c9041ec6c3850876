"""Puts the values of some rows beside their pages."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import as_numpy, number_array
from wikigraph.errors import InputError, quoted
from wikigraph.index.keys.found_pages import NO_PAGE
from wikigraph.native.arrays import Int32s


class PlacedValues(NamedTuple):
    """Each value, and the row of its page in the page table. A value whose page is NO_PAGE is ignored."""

    pages: Int32s
    values: pa.Array

    def first_repeated_page(self) -> int | None:
        """The page of the first value that shares its page with another; None if no two do."""
        pages = self.pages[self.pages != NO_PAGE]
        repeated = pages[np.bincount(pages)[pages] > 1]
        return int(repeated[0]) if len(repeated) else None

    def summed(self, name: str) -> "PlacedValues":
        """One sum for each page that has any number. `name` is the column's, for a message."""
        counts_in = (self.pages != NO_PAGE) & as_numpy(self.values.is_valid(), np.bool_)
        pages = self.pages[counts_in]
        is_integer = pa.types.is_integer(self.values.type)
        numbers = as_numpy(self.values.filter(number_array(counts_in)), np.int64 if is_integer else np.float64)
        sums = np.bincount(pages, numbers).astype(np.float64, copy=False)
        if is_integer:
            if np.abs(sums).max(initial=0) >= 2.0**63:
                raise InputError(f"the sums of the column {quoted(name)} are too large for 64-bit integers.")
            sums = np.zeros(len(sums), np.int64)  # Floats would round the large ones.
            np.add.at(sums, pages, numbers)
        distinct = np.flatnonzero(np.bincount(pages))
        sums = sums[distinct]
        return PlacedValues(distinct.astype(np.int32), number_array(sums, ~np.isnan(sums)))

    def by_page(self, page_count: int) -> pa.Array:
        """A column with a value or a null for each page. No page may have two values."""
        rows = np.flatnonzero(self.pages != NO_PAGE)
        row_of_page = np.full(page_count, -1)
        row_of_page[self.pages[rows]] = rows
        return self.values.take(number_array(row_of_page, row_of_page >= 0))
