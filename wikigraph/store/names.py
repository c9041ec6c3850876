"""Finds pages, redirects and categories by their folded titles, which are in order."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import takewhile

import numpy as np

from wikigraph.columns.arrow import string_buffers
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.store.tables import MappedTable
from wikigraph.titles.folding import Folding, rows_containing
from wikigraph.titles.spelling import loose

_LAST_CHARACTER = "\U0010ffff"
_SCANNED_AT_ONCE = 1 << 15


class Names:
    """A table's rows in the order of their folded titles. A *place* is a position in that order.

    Place k has the row `order[k]`. Without an `order`, the table itself is in that order.
    """

    def __init__(self, table: MappedTable, fold: Folding, order: Ids | None = None) -> None:
        self._table = table
        self.fold = fold
        self._order = order
        # The folded titles of runs of the first rows, as `Folding.all` gives them.
        self._kept_runs: dict[range, tuple[Bytes, Ints, Ints]] = {}
        self._row: Callable[[int], int] = int if order is None else order.data.__getitem__

    def equal(self, text: str) -> list[int]:
        """The rows whose titles are loosely spelled as `text`."""
        key = self.fold(text)
        places = takewhile(lambda place: self._key(place) == key, range(self._place(key), len(self._table)))
        return [row for row in map(self._row, places) if loose(self._table.title(row)) == loose(text)]

    def starting(self, text: str) -> Ints | Ids:
        """The rows whose folded titles start so. Some may be other words, which `spelling.loose` tells."""
        key = self.fold(text)
        return self._rows(self._place(key), self._place(key + _LAST_CHARACTER))

    def around(self, text: str, count: int) -> Ints | Ids:
        """The rows of so many titles on each side of the place where the text would stand."""
        place = self._place(self.fold(text))
        return self._rows(max(0, place - count), min(place + count, len(self._table)))

    def containing(self, text: str, rows: int) -> Iterator[Ints]:
        """Runs of the rows, among the first so many, whose folded titles hold `text` folded. This one is a scan.

        As with `starting`, some may be other words. The scan keeps the folded titles for the next one.
        """
        key = self.fold(text)
        table = self._table
        stop = min(rows, len(table))
        start = 0
        while start < stop:
            batch, at = divmod(start, table.batch_rows)
            titles = table.column(batch, "title").slice(at, min(_SCANNED_AT_ONCE, stop - start))
            run = range(start, start + len(titles))
            if run not in self._kept_runs:
                self._kept_runs[run] = self.fold.all(*string_buffers(titles))
            yield start + rows_containing(self._kept_runs[run], key)
            start = run.stop

    def _key(self, place: int) -> str:
        return self._table.title(self._row(place)).translate(self.fold)

    def _place(self, key: str) -> int:
        return bisect_left(range(len(self._table)), key, key=self._key)

    def _rows(self, start: int, stop: int) -> Ints | Ids:
        return np.arange(start, stop) if self._order is None else self._order[start:stop]
