"""Random samples. The seed is fixed when the RDD is made, so a recomputed partition is the same."""

import math
import random
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

from minispark.operators import Function, Records


def drawing(seed: int | None) -> Callable[[int, Records], Records]:
    """A function that makes `(a uniform number in [0, 1), record)` pairs of a partition."""
    fixed = random.Random(seed).getrandbits(64)

    def draw(index: int, records: Records) -> Records:
        uniform = random.Random(fixed + index).random
        return ((uniform(), record) for record in records)

    return draw


def choosing(fractions: Iterable[float], fraction_of: Function, *, replace: bool) -> Function:
    """A function that takes a pair from `drawing`, and repeats its record as often as the record is chosen."""
    if any(fraction < 0 for fraction in fractions):
        raise ValueError("a fraction must not be negative")

    def copies(pair: tuple[float, Any]) -> Records:
        uniform, record = pair
        fraction = fraction_of(record)
        if replace:
            return repeat(record, _poisson(fraction, uniform))
        return repeat(record, 1 if uniform < fraction else 0)

    return copies


def _poisson(mean: float, uniform: float) -> int:
    """The count at quantile `uniform` of the Poisson distribution with this mean."""
    count = 0
    while mean:
        chance = math.exp(count * math.log(mean) - mean - math.lgamma(count + 1))
        uniform -= chance
        if uniform < 0 or (count > mean and not chance):
            break
        count += 1
    return count
