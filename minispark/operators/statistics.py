"""Statistics of numbers."""

import math
import operator
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from minispark.operators import Records


class StatCounter:
    """Count, mean, variance and extremes in one pass, by Welford's updates and Chan's merge."""

    def __init__(self) -> None:
        self._count = 0
        self._mean = 0.0
        self._squares = 0.0  # The sum of the squared distances from the mean.
        self._min = math.inf
        self._max = -math.inf

    def merge(self, value: float) -> Self:
        delta = value - self._mean
        self._count += 1
        self._mean += delta / self._count
        self._squares += delta * (value - self._mean)
        self._min = min(self._min, value)
        self._max = max(self._max, value)
        return self

    def mergeStats(self, other: "StatCounter") -> Self:
        if other._count:
            delta = other._mean - self._mean
            count = self._count + other._count
            self._mean += delta * (other._count / count)
            self._squares += other._squares + delta * delta * self._count * other._count / count
            self._count = count
            self._min = min(self._min, other._min)
            self._max = max(self._max, other._max)
        return self

    def count(self) -> int:
        return self._count

    def mean(self) -> float:
        return self._mean

    def sum(self) -> float:
        return self._count * self._mean

    def min(self) -> float:
        return self._min

    def max(self) -> float:
        return self._max

    def variance(self) -> float:
        return self._squares / self._count if self._count else math.nan

    def sampleVariance(self) -> float:
        return self._squares / (self._count - 1) if self._count > 1 else math.nan

    def stdev(self) -> float:
        return math.sqrt(self.variance())

    def sampleStdev(self) -> float:
        return math.sqrt(self.sampleVariance())

    def asDict(self, sample: bool = False) -> dict[str, float]:
        variance = self.sampleVariance() if sample else self.variance()
        return {
            "count": self.count(),
            "mean": self.mean(),
            "sum": self.sum(),
            "min": self.min(),
            "max": self.max(),
            "stdev": math.sqrt(variance),
            "variance": variance,
        }

    def __repr__(self) -> str:
        return f"(count: {self._count}, mean: {self._mean}, stdev: {self.stdev()}, max: {self._max}, min: {self._min})"


def count_in_buckets(numbers: Records, bounds: Sequence[Any]) -> Counter[int]:
    """How many numbers fall in each bucket between two bounds, by its index. The last bucket includes its end."""
    return Counter(bisect_right(bounds, x, hi=len(bounds) - 1) - 1 for x in numbers if bounds[0] <= x <= bounds[-1])


def ascending_bounds(bounds: Sequence[Any]) -> Sequence[Any]:
    if len(bounds) < 2 or not all(map(operator.lt, bounds, bounds[1:])):
        raise ValueError("buckets should be two or more values in ascending order")
    return bounds


def even_bounds(stats: StatCounter, count: int) -> Sequence[Any]:
    low, high = stats.min(), stats.max()
    if count < 1 or not math.isfinite(high - low):
        raise ValueError("even buckets need a count of 1 or more, and an RDD of finite numbers that is not empty")
    if low == high:
        return [low, high]
    step = (high - low) / count
    if step.is_integer():
        step = int(step)  # Then the bounds of integers are integers.
    starts = [low + k * step for k in range(count)]
    return ascending_bounds([*starts, high])
