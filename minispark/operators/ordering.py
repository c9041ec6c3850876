"""Cutting keys into ranges of about equal size, from a sample of them."""

from bisect import bisect_left
from itertools import accumulate
from operator import itemgetter
from typing import Any

from minispark.operators import Function, Hash, Records

SAMPLES_PER_RANGE = 40


def sample_keys(pairs: Records, keyfunc: Function, size: int) -> list[tuple[Any, int]]:
    """Every `stride`-th key, with the stride as its weight. The stride doubles as the partition goes on."""
    keys = []
    stride = 1
    for place, pair in enumerate(pairs):
        if not place % stride:
            keys.append(pair[0])
            if len(keys) == 2 * size:
                keys = keys[::2]
                stride *= 2
    return [(keyfunc(key), stride) for key in keys]


def range_function(samples: list[tuple[Any, int]], count: int, keyfunc: Function, *, ascending: bool) -> Hash:
    """The function that gives a key's range, of `count` ranges that share the samples' weight evenly."""
    bounds = _upper_bounds(samples, count)

    def range_of(key: Any) -> int:
        place = bisect_left(bounds, keyfunc(key))
        return place if ascending else count - 1 - place

    return range_of


def _upper_bounds(samples: list[tuple[Any, int]], count: int) -> list[Any]:
    """The largest key of each range but the last, from `(key, weight)` samples."""
    if not samples:
        return []
    samples.sort(key=itemgetter(0))
    keys = [key for key, _ in samples]
    running_weights = list(accumulate(weight for _, weight in samples))
    total = running_weights[-1]
    return [keys[bisect_left(running_weights, k * total / count)] for k in range(1, count)]
