"""Putting strings in the order of their bytes.

A string's key at some depth is its next seven bytes, big-endian, above a count of the bytes that are left, up to
eight. Of two strings that agree up to that depth, the one with the smaller key is the earlier. If their keys are
equal and count less than eight, so are the strings.
"""

from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Bytes, Ids, Ints, Words
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import mix, signed, swap_bytes, unsigned
from wikigraph.native.spans import first_difference, leading_bytes

FEW = 8
_KEY_BYTES = 7
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Sorting(NamedTuple):
    """Strings, and an `order` of them with the `keys` at their places.

    A row of `pending` is the start, stop and depth of a run that is still to be sorted. Those are disjoint and longer
    than FEW, so `len(keys) // FEW` rows are enough.
    """

    data: Bytes
    offsets: Ints
    keys: Words
    order: Ints
    pending: Ints


@helper
def _key(data: Bytes, start: int, end: int) -> int:
    left = end - start
    return swap_bytes(leading_bytes(data, start, min(left, _KEY_BYTES))) | unsigned(min(left, _KEY_BYTES + 1))


@helper
def _is_before(data: Bytes, start: int, end: int, other: Bytes, other_start: int, other_end: int) -> bool:
    shorter = min(end - start, other_end - other_start)
    shared = first_difference(data, start, other, other_start, shorter)
    if shared == shorter:
        return other_start + shared < other_end
    return bool(data[start + shared] < other[other_start + shared])


@kernel
def locate_in_bounds(data: Bytes, offsets: Ints, bounds: Bytes, bound_offsets: Ints, places: Ids) -> None:
    """For each string, how many of the sorted `bounds` are not above it."""
    for i in range(len(places)):
        low, high = 0, len(bound_offsets) - 1
        while low < high:
            middle = (low + high) >> 1
            if _is_before(data, offsets[i], offsets[i + 1], bounds, bound_offsets[middle], bound_offsets[middle + 1]):
                high = middle
            else:
                low = middle + 1
        places[i] = low


@kernel
def leading_keys(data: Bytes, offsets: Ints, keys: Words) -> None:
    """Each string's key at depth 0."""
    for i in range(len(keys)):
        keys[i] = _key(data, offsets[i], offsets[i + 1])


@kernel
def sort_ties(work: Sorting) -> None:
    """Finish an order that ascends by its leading keys, which are overwritten: a three-way quicksort on keys."""
    _, _, keys, order, pending = work
    first = 0
    for last in range(len(keys)):
        if last + 1 < len(keys) and keys[last + 1] == keys[first]:
            continue
        count = _look_deeper(work, first, last + 1, 0, 0)
        while count:
            count -= 1
            start, stop, depth = pending[count, 0], pending[count, 1], pending[count, 2]
            # Picked by a hash, so that no ordinary arrangement of rows gives bad pivots.
            pick = mix(unsigned(start) ^ _SCRAMBLE, unsigned(stop + depth) ^ _SCRAMBLE) % unsigned(stop - start)
            pivot = keys[start + signed(pick)]
            equal = _move_ahead(keys, order, start, stop, pivot)
            above = _move_ahead(keys, order, equal, stop, pivot + unsigned(1))
            count = _sort_or_defer(work, above, stop, depth, count)
            count = _look_deeper(work, equal, above, depth, count)
            count = _sort_or_defer(work, start, equal, depth, count)
        first = last + 1


@helper
def _move_ahead(keys: Words, order: Ints, start: int, stop: int, bound: int) -> int:
    """Move the keys below `bound` to the front of a run, without a branch. Returns where the others start."""
    for i in range(start, stop):
        here, front = unsigned(i), unsigned(start)
        key, string = keys[here], order[here]
        keys[here], order[here] = keys[front], order[front]
        keys[front], order[front] = key, string
        start += key < bound
    return start


@helper
def _look_deeper(work: Sorting, start: int, stop: int, depth: int, count: int) -> int:
    """Go on to the next keys of a run whose keys are equal, unless its strings end. Returns the `pending` count."""
    data, offsets, keys, order, _ = work
    if stop - start < 2 or signed(keys[start]) & 0xFF <= _KEY_BYTES:
        return count
    depth += _KEY_BYTES
    for i in range(start, stop):
        keys[i] = _key(data, offsets[order[i]] + depth, offsets[order[i] + 1])
    return _sort_or_defer(work, start, stop, depth, count)


@helper
def _sort_or_defer(work: Sorting, start: int, stop: int, depth: int, count: int) -> int:
    """Sort a run of a few strings by insertion, or add a longer one to `pending`. Returns the count of those."""
    data, offsets, keys, order, pending = work
    if stop - start > FEW:
        pending[count, 0], pending[count, 1], pending[count, 2] = start, stop, depth
        return count + 1
    for at in range(start + 1, stop):
        key, string, place = keys[at], order[at], at
        while place > start and key <= keys[place - 1]:
            other = order[place - 1]
            if key == keys[place - 1] and not _is_before(
                data, offsets[string] + depth, offsets[string + 1], data, offsets[other] + depth, offsets[other + 1]
            ):
                break
            keys[place], order[place] = keys[place - 1], other
            place -= 1
        keys[place], order[place] = key, string
    return count
