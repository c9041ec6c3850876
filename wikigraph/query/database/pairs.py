"""Tables of two titles a row, such as `links`. An index stores each as lists of numbers, by one end or by both."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.arrow import number_array
from wikigraph.native.arrays import Array, Floats, Ints
from wikigraph.query.database.scans import Scan, ScannedTable
from wikigraph.query.database.titles import TitleColumn
from wikigraph.store.lists import Lists

PAIRS_IN_A_BATCH = 1 << 16
# An owner's title stands in many rows. In a dictionary it is not copied for each, and DuckDB hashes it only once.
_TITLES = pa.dictionary(pa.int32(), pa.large_string())


@dataclass(frozen=True)
class PairEnd:
    """One of the two columns.

    Attributes:
        lists: opens the lists that have, for each of the `titles`, the rows at the other end. None if there are none.
        weights: a weight for each item of those lists.
    """

    name: str
    titles: TitleColumn
    lists: Callable[[], Lists] | None = None
    weights: Floats | None = None


class _Stretch(NamedTuple):
    """The lists of some neighbouring rows: where each starts among all items, and where the last one ends."""

    first_row: int
    offsets: Ints

    @property
    def span(self) -> slice:
        return slice(int(self.offsets[0]), int(self.offsets[-1]))

    @property
    def rows(self) -> range:
        return range(self.first_row, self.first_row + len(self.offsets) - 1)

    def owners(self) -> Array:
        """For each item, the place in `rows` of the row whose list has it."""
        return np.repeat(np.arange(len(self.rows), dtype=np.int32), np.diff(self.offsets))

    def in_batches(self) -> Iterator["_Stretch"]:
        """Cuts the stretch, and with it any long list, into pieces of a bounded number of items."""
        for start in range(self.span.start, self.span.stop, PAIRS_IN_A_BATCH):
            stop = min(start + PAIRS_IN_A_BATCH, self.span.stop)
            first = int(np.searchsorted(self.offsets, start, side="right")) - 1
            last = int(np.searchsorted(self.offsets, stop))
            yield _Stretch(self.first_row + first, self.offsets[first : last + 1].clip(start, stop))


class PairTable(ScannedTable):
    """Reads the lists of one end, the *owner*, whose items are rows of the other end."""

    def __init__(self, first: PairEnd, second: PairEnd, rows: int) -> None:
        self._ends = first, second
        self.rows = rows
        self.tested_columns = first.name, second.name
        fields = [(end.name, _TITLES) for end in self._ends]
        if first.weights is not None:
            fields.append(("weight", pa.float64()))
        self.schema = pa.schema(fields)

    def batches(self, scan: Scan) -> Iterator[list[pa.Array]]:
        if not self.rows:  # Then even an index that lacks the lists can answer.
            return
        owner, other = self._owner_and_other(scan)
        assert owner.lists
        lists = owner.lists()
        all_items = lists.all()
        wanted_items = other.titles.find(scan.titles[other.name]) if other.name in scan.titles else None
        if owner.name in scan.titles:
            stretches = _lists_of(lists, owner.titles.find(scan.titles[owner.name]))
        else:
            stretches = _all_lists(lists)

        for batch in chain.from_iterable(map(_Stretch.in_batches, stretches)):
            items = all_items[batch.span]
            kept = slice(None) if wanted_items is None else np.isin(items, wanted_items)
            columns = {}
            if owner.name in scan.columns:
                columns[owner.name] = _dictionary_array(batch.owners()[kept], owner.titles.of_range(batch.rows))
            if other.name in scan.columns:
                titles = other.titles.take(items[kept])
                columns[other.name] = _dictionary_array(np.arange(len(titles), dtype=np.int32), titles)
            if owner.weights is not None:
                columns["weight"] = number_array(owner.weights[batch.span][kept])
            yield [columns[name] for name in scan.columns]

    def _owner_and_other(self, scan: Scan) -> tuple[PairEnd, PairEnd]:
        """The end whose lists are read, and the other one.

        An end with given titles has the fewest lists to read. Failing that, the titles of an owner are the quickest to
        give and to join, since they come in order, and those of the other end lie all over their file.
        """

        def merit(end: PairEnd) -> tuple[bool, bool, bool]:
            return end.lists is not None, end.name in scan.titles, end.name in scan.columns

        owner, other = sorted(self._ends, key=merit, reverse=True)
        return owner, other


def _all_lists(lists: Lists) -> Iterator[_Stretch]:
    """A stretch for each batch of the table. The offsets of all rows at once would take 8 bytes a row."""
    row = 0
    start = 0
    for lengths in lists.counts.pieces():
        stretch = _Stretch(row, start + offsets_of(lengths))
        if lengths.min() < 0 or stretch.span.stop > lists.total:
            raise ValueError("a list has an impossible length")
        yield stretch
        row += len(lengths)
        start = stretch.span.stop
    if start != lists.total:
        raise ValueError("the lists do not have the lengths that their table gives")


def _lists_of(lists: Lists, rows: Ints) -> Iterator[_Stretch]:
    for row in rows.tolist():
        span = lists.span(row)
        if not 0 <= span.start <= span.stop <= lists.total:
            raise ValueError("a list lies outside its file")
        yield _Stretch(row, np.array([span.start, span.stop]))


def _dictionary_array(places: Array, titles: pa.Array) -> pa.Array:
    return pa.DictionaryArray.from_arrays(number_array(places), titles)
