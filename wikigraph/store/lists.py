"""A list of numbers for each row of a table, such as each page's links."""

import numpy as np

from wikigraph.columns.arrow import offsets_of
from wikigraph.native.arrays import Ids, Ints
from wikigraph.store.layout import STRIDE
from wikigraph.store.tables import Numbers

_WINDOW = np.arange(STRIDE)
# What a call costs, in counts that could have been added up instead.
_CALL = 4000
_LONG_LIST = 64


class Lists:
    """The `items` are below `limit`. A list starts at its stride's start, plus the `counts` before it in the stride.

    That saves a quarter of the disk that a sparse graph takes beside its links. Once the adding has cost as much as
    all offsets would, those are made and kept.
    """

    def __init__(self, items: Ids, starts: Ints, counts: Numbers, limit: int) -> None:
        self.items, self.counts, self._starts, self._limit = items, counts, starts, limit
        self._offsets: Ints | None = None
        self._spent = 0

    def offsets(self) -> Ints:
        """Ascending from 0 to the count of items."""
        if self._offsets is None:
            offsets = offsets_of(counts := self.counts.all())
            if counts.min(initial=0) < 0 or offsets[-1] != len(self.items):
                raise ValueError("the lists do not have the lengths that their table gives")
            self._offsets = offsets
        return self._offsets

    def of(self, row: int) -> Ids:
        return self.gather(np.array([row]))[0]

    def span(self, row: int) -> slice:
        """Where a row's list lies among the items."""
        return slice(*(int(each[0]) for each in self._bounds(np.array([row]))))

    def gather(self, rows: Ints | Ids) -> tuple[Ids, Ints]:
        """The lists of some distinct rows end to end, and where each one ends."""
        starts, stops = self._bounds(rows.astype(np.int64, copy=False))
        counts = stops - starts
        ends = counts.cumsum()
        total = int(ends[-1]) if len(rows) else 0
        if not 0 <= total <= len(self.items):
            raise ValueError("a list has an impossible length")
        if len(rows) == 1:
            items = self.items[starts[0] : stops[0]]
        elif total > _LONG_LIST * len(rows):
            items = np.concatenate([self.items[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True)])
        else:
            items = self.items[np.repeat(stops - ends, counts) + np.arange(total)]
        if len(items) != total:
            raise ValueError("a list lies outside its file")
        return self.checked(items), ends

    def checked(self, items: Ids) -> Ids:
        if len(items) and items.max() >= self._limit:
            raise ValueError("a list names a row that does not exist")
        return items

    def _bounds(self, rows: Ints) -> tuple[Ints, Ints]:
        if self._offsets is None:
            self._spent += _CALL + STRIDE * len(rows)
            if self._spent < len(self.counts):
                strides, places = np.divmod(rows, STRIDE)
                window = np.minimum(STRIDE * strides[:, None] + _WINDOW, rows[:, None])
                starts = self._starts[strides] + (self.counts[window] * (places[:, None] > _WINDOW)).sum(axis=1)
                if (counts := self.counts[rows]).min(initial=0) < 0:
                    raise ValueError("a list has an impossible length")
                return starts, starts + counts
        offsets = self.offsets()
        return offsets[rows], offsets[1:][rows]
