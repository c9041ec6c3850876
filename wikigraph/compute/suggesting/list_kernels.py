"""Small steps on lists of numbers that lie end to end. List i is `items[offsets[i]:offsets[i + 1]]`."""

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.native.arrays import Array, Flags, Int32s, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import signed, unsigned
from wikigraph.native.spans import first_not_below


def are_listed(offsets: Ints, items: Array, lists: Array, sought: Array) -> Flags:
    """For each i, whether the ascending list `lists[i]` has the number `sought[i]`."""
    is_listed = np.empty(len(sought), np.bool_)
    search_lists(offsets, items, lists.astype(np.int64), sought.astype(np.int64), is_listed)
    return is_listed


def places_in_lists(offsets: Ints, lists: Array) -> tuple[Ints, Ints]:
    """For every item of some lists in turn: the place of its list in `lists`, and its own place among all items."""
    starts = offsets[lists]
    bounds = offsets_of(offsets[1:][lists] - starts)
    owners = owners_of_items(bounds)
    return owners, np.arange(len(owners)) + (starts - bounds[:-1])[owners]


def owners_of_items(offsets: Ints) -> Ints:
    """The number of each item's list."""
    owners = np.empty(offsets[-1], np.int64)
    write_owners(offsets, owners)  # np.repeat would hold the GIL.
    return owners


def offsets_of_owners(owners: Array, count: int) -> Ints:
    """The offsets of `count` lists, given the ascending number of each item's list."""
    return np.searchsorted(owners, np.arange(count + 1, dtype=owners.dtype))


@helper
def holds(ascending: Array, start: int, end: int, value: int) -> bool:
    place = first_not_below(ascending, start, end, value)
    return place < end and signed(ascending[unsigned(place)]) == value


@kernel
def search_lists(offsets: Ints, items: Array, lists: Ints, sought: Ints, is_listed: Flags) -> None:
    for i in range(len(sought)):
        is_listed[i] = holds(items, offsets[lists[i]], offsets[lists[i] + 1], sought[i])


@kernel
def write_owners(offsets: Ints, owners: Ints) -> None:
    for owner in range(len(offsets) - 1):
        for place in range(offsets[owner], offsets[owner + 1]):
            owners[unsigned(place)] = owner


@kernel
def fill_lists(owners: Int32s, next_places: Ints, items: Ints) -> None:
    """Put each number i into the list `owners[i]`. `next_places` starts as the lists' offsets. Each list ascends."""
    for item in range(len(owners)):
        items[next_places[owners[item]]] = item
        next_places[owners[item]] += 1
