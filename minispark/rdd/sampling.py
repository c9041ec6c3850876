"""Random samples. The seed is fixed when the RDD is made, so a recomputed partition is the same."""

import math
import random
import sys
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise, repeat
from operator import itemgetter
from typing import Any, Self

from minispark.rdd.core import Function, Records
from minispark.rdd.statistics import Statistics


class Sampling(Statistics):
    def sample(self, withReplacement: bool, fraction: float, seed: int | None = None) -> Self:
        """Each record `fraction` times on average."""
        return self._sample(withReplacement, [fraction], lambda _: fraction, seed)

    def sampleByKey(self, withReplacement: bool, fractions: Mapping[Any, float], seed: int | None = None) -> Self:
        return self._sample(withReplacement, list(fractions.values()), lambda pair: fractions[pair[0]], seed)

    def randomSplit(self, weights: Sequence[float], seed: int | None = None) -> list[Self]:
        """RDDs that share the records out between them, in proportion to `weights`."""
        if min(weights) < 0 or not sum(weights):
            raise ValueError("weights must not be negative, nor all zero")
        drawn, bounds = self._with_draws(seed), [0, *accumulate(weights)]

        def in_range(low: float, high: float) -> Function:
            return lambda pair: low <= pair[0] * bounds[-1] < high

        return [drawn.filter(in_range(low, high)).values() for low, high in pairwise(bounds)]

    def takeSample(self, withReplacement: bool, num: int, seed: int | None = None) -> list[Any]:
        """`num` records in random order; without replacement, at most all of them."""
        if not 0 <= num < sys.maxsize:
            raise ValueError(f"Sample size cannot be greater than {sys.maxsize - 1}, or negative.")
        if not withReplacement:
            return [record for _, record in self._with_draws(seed).takeOrdered(num, itemgetter(0))]
        total = self.count()
        places = random.Random(seed).choices(range(total), k=num) if total else []
        wanted = set(places)
        found = {place: x for x, place in self.zipWithIndex().filter(lambda pair: pair[1] in wanted).collect()}
        return [found[place] for place in places]

    def _with_draws(self, seed: int | None) -> Self:
        """`(a uniform number in [0, 1), record)` pairs."""
        fixed = random.Random(seed).getrandbits(64)

        def draw(index: int, records: Records) -> Records:
            uniform = random.Random(fixed + index).random
            return ((uniform(), record) for record in records)

        return self._narrow("draw", draw, False)

    def _sample(self, replace: bool, fractions: list[float], fraction_of: Function, seed: int | None) -> Self:
        if any(fraction < 0 for fraction in fractions):
            raise ValueError("a fraction must not be negative")

        def copies(pair: tuple[float, Any]) -> Records:
            uniform, record = pair
            return repeat(record, _poisson(fraction_of(record), uniform) if replace else uniform < fraction_of(record))

        return self._with_draws(seed).flatMap(copies)


def _poisson(mean: float, uniform: float) -> int:
    """The quantile of a Poisson distribution."""
    count = 0
    while mean:
        chance = math.exp(count * math.log(mean) - mean - math.lgamma(count + 1))
        uniform -= chance
        if uniform < 0 or (count > mean and not chance):
            break
        count += 1
    return count
