"""Joins by id, as lookups in arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Array, Int32s, Ints

# An array by id may have so many unused entries for each used one, and so many more, before it counts as wasteful.
_ENTRIES_AN_ID = 8
_SPARE_ENTRIES = 1 << 20
_UNSET = np.iinfo(np.int32).min
_ENTRIES_AT_A_TIME = 1 << 20


class IdRange(NamedTuple):
    """How many ids there are, and the least and the greatest of them."""

    ids: int
    low: int
    high: int

    @staticmethod
    def of(ids: Array) -> "IdRange":
        return IdRange(len(ids), int(ids.min(initial=0)), int(ids.max(initial=0)))

    @staticmethod
    def merged(ranges: list["IdRange"]) -> "IdRange":
        return IdRange(
            ids=sum(each.ids for each in ranges),
            low=min((each.low for each in ranges), default=0),
            high=max((each.high for each in ranges), default=0),
        )


@dataclass(frozen=True)
class IdMap:
    """An int32 for each id, which is `values[id]`. If ids are too far apart for that, it goes by their place in `keys`.

    The last value is that of every id that was not given. `repeats` counts the ids that had been given before.
    """

    values: Int32s
    keys: Ints | None = None
    repeats: int = 0

    @staticmethod
    def of(id_range: IdRange, blocks: Iterable[tuple[Array, Array]], *, absent: int) -> "IdMap":
        """From blocks of ids and their values. Every other id gets the value `absent`."""
        if id_range.low >= 0 and id_range.high < _ENTRIES_AN_ID * id_range.ids + _SPARE_ENTRIES:
            return _dense_map(id_range, blocks, absent)
        return _sparse_map(list(blocks), absent)

    @staticmethod
    def from_arrays(ids: Array, values: Array, *, absent: int) -> "IdMap":
        return IdMap.of(IdRange.of(ids), [(ids, values)], absent=absent)

    def places(self, ids: Array) -> Ints:
        """The place of each id in `values`. An id that was not given may have a place outside that array."""
        if self.keys is None:
            return np.asarray(ids, np.int64)
        places = np.searchsorted(self.keys, ids)
        is_given = self.keys[np.minimum(places, len(self.keys) - 1)] == ids
        return np.where(is_given, places, -1)

    def __getitem__(self, ids: Array) -> Int32s:
        # As unsigned numbers, negative places are past the end too.
        places = np.minimum(self.places(ids).view(np.uint64), len(self.values) - 1)
        return self.values[places.view(np.int64)]


def _dense_map(id_range: IdRange, blocks: Iterable[tuple[Array, Array]], absent: int) -> IdMap:
    values = np.full(id_range.high + 2, _UNSET, np.int32)
    for ids, given in blocks:
        values[ids] = given
    distinct = len(values) - _fill_unset(values, absent)
    return IdMap(values, repeats=id_range.ids - distinct)


def _sparse_map(blocks: list[tuple[Array, Array]], absent: int) -> IdMap:
    ids = np.concatenate([ids for ids, _ in blocks])
    given = np.concatenate([values for _, values in blocks])
    order = np.argsort(ids)
    keys = ids[order].astype(np.int64)
    values = np.append(given[order], absent).astype(np.int32)
    return IdMap(values, keys, repeats=int(np.count_nonzero(keys[1:] == keys[:-1])))


def _fill_unset(values: Int32s, absent: int) -> int:
    """Returns how many were unset. It goes by runs, so as to need no second array of that length."""
    count = 0
    for start in range(0, len(values), _ENTRIES_AT_A_TIME):
        run = values[start : start + _ENTRIES_AT_A_TIME]
        is_unset = run == _UNSET
        np.putmask(run, is_unset, absent)
        count += int(np.count_nonzero(is_unset))
    return count
