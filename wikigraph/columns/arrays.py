"""Small steps on NumPy arrays that many modules need. None loads a kernel, so questions may use them too."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import DTypeLike

from wikigraph.native.arrays import Array, Flags, Ints


def concatenated(arrays: Iterable[Array], dtype: DTypeLike) -> Array:
    """The arrays end to end, in a type that holds `dtype` too. Unlike `np.concatenate`, this allows for no arrays."""
    return np.concatenate([np.empty(0, dtype), *arrays])


def offsets_of(lengths: Sequence[int] | Array) -> Ints:
    """Where each of some runs starts when they are laid end to end, and where the last ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(np.asarray(lengths, np.int64), out=offsets[1:])  # A cumsum that casts would hold the GIL.
    return offsets


def starts_of_runs(ascending: Array) -> Flags:
    """True for each number that differs from the one before it."""
    is_first = np.ones(len(ascending), np.bool_)
    np.not_equal(ascending[1:], ascending[:-1], out=is_first[1:])
    return is_first


def starts_of_groups(*columns: Array) -> Flags:
    """True for each row that differs from the one before it in any of the columns."""
    is_first: Flags = np.logical_or.reduce([starts_of_runs(column) for column in columns])
    return is_first


def places_in_runs(ascending: Array) -> Ints:
    """For each number, how many equal ones come before it."""
    return np.arange(len(ascending)) - np.searchsorted(ascending, ascending)


def distinct_numbers(numbers: Ints) -> Ints:
    """Each number once, ascending. `np.unique` takes several times as long."""
    ascending = np.sort(numbers)
    return ascending[starts_of_runs(ascending)]
