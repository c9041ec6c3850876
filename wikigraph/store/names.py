"""Finds pages, redirects and categories by their folded titles, which are in order."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

import numpy as np

from wikigraph.columns.arrow import string_buffers
from wikigraph.native.arrays import Ids, Ints
from wikigraph.store.tables import MappedTable
from wikigraph.titles.folding import Folding, rows_containing
from wikigraph.titles.spelling import loose

_LAST_CHARACTER = "\U0010ffff"
_SCANNED_AT_ONCE = 1 << 15


class Names:
    """A table's rows by folded title. Place k has the row `order[k]`; without an `order`, row k."""

    def __init__(self, table: MappedTable, fold: Folding, order: Ids | None = None) -> None:
        self._table, self._fold, self._order = table, fold, order
        self._top: dict[range, Any] = {}
        self._row: Callable[[int], int] = int if order is None else order.data.__getitem__

    def equal(self, text: str) -> list[int]:
        """The rows whose titles are loosely spelled as `text`."""
        key = self._fold(text)
        places = takewhile(lambda place: self._key(place) == key, range(self._place(key), len(self._table)))
        return [row for row in map(self._row, places) if loose(self._table.title(row)) == loose(text)]

    def starting(self, text: str) -> Ints | Ids:
        """The rows whose folded titles start so. Some may be other words, which `spelling.loose` tells."""
        key = self._fold(text)
        return self._rows(self._place(key), self._place(key + _LAST_CHARACTER))

    def around(self, text: str, count: int) -> Ints | Ids:
        place = self._place(self._fold(text))
        return self._rows(max(0, place - count), min(place + count, len(self._table)))

    def containing(self, text: str, rows: int | None = None) -> Iterator[Ints]:
        """Runs of the rows, among the first so many, whose folded titles hold `text` folded. This one is a scan.

        As with `starting`, some may be other words. A scan of only the first rows keeps their folded titles for
        the next.
        """
        key, table = self._fold(text), self._table
        start, stop = 0, len(table) if rows is None else min(rows, len(table))
        while start < stop:
            batch, at = divmod(start, table.batch_rows)
            titles = table.column(batch, "title").slice(at, min(_SCANNED_AT_ONCE, stop - start))
            folded = self._top.get(run := range(start, start + len(titles))) or self._fold.all(*string_buffers(titles))
            if rows is not None:
                self._top[run] = folded
            yield start + rows_containing(folded, key)
            start += len(titles)

    def _key(self, place: int) -> str:
        return self._table.title(self._row(place)).translate(self._fold)

    def _place(self, key: str) -> int:
        return bisect_left(range(len(self._table)), key, key=self._key)

    def _rows(self, start: int, stop: int) -> Ints | Ids:
        return np.arange(start, stop) if self._order is None else self._order[start:stop]
