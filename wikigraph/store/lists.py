"""A list of numbers for each row of a table, such as each page's links."""

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.native.arrays import Flags, Ids, Ints
from wikigraph.store.layout import STRIDE
from wikigraph.store.scanning import on_threads
from wikigraph.store.tables import Numbers

_PLACES = np.arange(STRIDE)
# One search for some lists costs about as much as adding up so many counts.
_COST_OF_A_CALL = 4000
# Lists that are longer than this on average are copied one by one, and shorter ones by an array of places.
_LONG_LIST = 64
# `union` gives a thread the lists of at least so many rows at a time.
_ROWS_AT_A_TIME = 1 << 13


class Lists:
    """Each row's list is ascending, and its items are below `limit`. `counts` has the length of each list.

    How the lists are stored is private. They lie end to end, and `starts` says where the list of every STRIDE-th row
    starts. Any other list is found by adding up the counts before it in its stride. That saves a quarter of the disk
    that a sparse graph takes beside its links. Once the adding has cost as much as all offsets would, those are made
    and kept.
    """

    def __init__(self, items: Ids, starts: Ints, counts: Numbers, limit: int) -> None:
        self._items = items
        self.counts = counts
        self._starts = starts
        self._limit = limit
        self._offsets: Ints | None = None
        self._cost_so_far = 0

    @property
    def total(self) -> int:
        """The number of items in all lists."""
        return len(self._items)

    def all(self) -> Ids:
        """All lists end to end."""
        return self._checked(self._items)

    def offsets(self) -> Ints:
        """Where each row's list starts in `all()`, and last where the last one ends."""
        if self._offsets is None:
            counts = self.counts.all()
            offsets = offsets_of(counts)
            if counts.min(initial=0) < 0 or offsets[-1] != self.total:
                raise ValueError("the lists do not have the lengths that their table gives")
            self._offsets = offsets
        return self._offsets

    def as_arrays(self) -> tuple[Ints, Ids]:
        """`offsets()` and `all()`. Both check their numbers, so a kernel may follow them."""
        return self.offsets(), self.all()

    def of(self, row: int) -> Ids:
        items, _ends = self.gather(np.array([row]))
        return items

    def span(self, row: int) -> slice:
        """Where a row's list lies in `all()`, and so where its weights lie."""
        starts, stops = self._bounds(np.array([row]))
        return slice(int(starts[0]), int(stops[0]))

    def gather(self, rows: Ints | Ids) -> tuple[Ids, Ints]:
        """The lists of some distinct rows end to end, and where each one ends."""
        starts, stops = self._bounds(rows.astype(np.int64, copy=False))
        counts = stops - starts
        ends = counts.cumsum()
        total = int(ends[-1]) if len(rows) else 0
        if not 0 <= total <= self.total:
            raise ValueError("a list has an impossible length")
        if len(rows) == 1:
            items = self._items[starts[0] : stops[0]]
        elif total > _LONG_LIST * len(rows):
            bounds = zip(starts.tolist(), stops.tolist(), strict=True)
            items = np.concatenate([self._items[start:stop] for start, stop in bounds])
        else:
            items = self._items[np.repeat(stops - ends, counts) + np.arange(total)]
        if len(items) != total:
            raise ValueError("a list lies outside its file")
        return self._checked(items), ends

    def union(self, rows: Ints) -> Flags:
        """For each number below `limit`, whether it is in the list of any of some distinct rows."""
        is_listed = np.zeros(self._limit, np.bool_)

        def mark(some_rows: Ints) -> None:
            items, _ends = self.gather(some_rows)
            is_listed[items.astype(np.int64)] = True

        if len(rows) <= _ROWS_AT_A_TIME:
            mark(rows)
        else:
            self.offsets()  # Made here once, and not by each thread.
            pieces = np.array_split(rows, len(rows) // _ROWS_AT_A_TIME)
            list(on_threads(mark, pieces))  # Waits for every piece, and raises its error.
        return is_listed

    def _checked(self, items: Ids) -> Ids:
        if len(items) and items.max() >= self._limit:
            raise ValueError("a list names a row that does not exist")
        return items

    def _bounds(self, rows: Ints) -> tuple[Ints, Ints]:
        """Where each of the rows' lists starts, and where it stops."""
        if self._offsets is None:
            self._cost_so_far += _COST_OF_A_CALL + STRIDE * len(rows)
            if self._cost_so_far < len(self.counts):
                return self._bounds_by_adding(rows)
        offsets = self.offsets()
        return offsets[rows], offsets[1:][rows]

    def _bounds_by_adding(self, rows: Ints) -> tuple[Ints, Ints]:
        strides, places = np.divmod(rows, STRIDE)
        # A line for each row, with the rows of its stride. None goes past the row itself, as the table may end there.
        neighbours = np.minimum(STRIDE * strides[:, None] + _PLACES, rows[:, None])
        is_before = places[:, None] > _PLACES
        starts = self._starts[strides] + (self.counts[neighbours] * is_before).sum(axis=1)
        counts = self.counts[rows]
        if counts.min(initial=0) < 0:
            raise ValueError("a list has an impossible length")
        return starts, starts + counts
