"""Sorting, and the largest and smallest records."""

import builtins
import heapq
from bisect import bisect_left
from itertools import accumulate
from operator import itemgetter
from typing import Any, Self

from minispark.partitioner import portable_hash
from minispark.rdd import spilling
from minispark.rdd.core import Function, Hash, Records
from minispark.rdd.partitions import Partitions

_SAMPLES_PER_PARTITION = 40


def _same(key: Any) -> Any:
    return key


class Ordering(Partitions):
    def sortByKey(self, ascending: bool = True, numPartitions: int | None = None, keyfunc: Function = _same) -> Self:
        """A stable sort into ranges of keys. For more than one partition, this runs a job to sample the keys."""
        count = self._partitioner(numPartitions).numPartitions
        bounds = self._range_bounds(keyfunc, count) if count > 1 else []

        def range_of(key: Any) -> int:
            place = bisect_left(bounds, keyfunc(key))
            return place if ascending else count - 1 - place

        return self.repartitionAndSortWithinPartitions(count, range_of, ascending, keyfunc)

    def sortBy(self, keyfunc: Function, ascending: bool = True, numPartitions: int | None = None) -> Self:
        return self.keyBy(keyfunc).sortByKey(ascending, numPartitions).values()

    def repartitionAndSortWithinPartitions(
        self,
        numPartitions: int | None = None,
        partitionFunc: Hash = portable_hash,
        ascending: bool = True,
        keyfunc: Function = _same,
    ) -> Self:
        key = itemgetter(0) if keyfunc is _same else lambda pair: keyfunc(pair[0])
        shuffled = self.partitionBy(numPartitions, partitionFunc)
        return shuffled._narrow("sort", lambda _, pairs: spilling.sort(pairs, key, not ascending), True)

    def top(self, num: int, key: Function | None = None) -> list[Any]:
        """The `num` largest records, descending. Each partition sends only its own largest."""
        return heapq.nlargest(num, self.context.runJob(self, lambda records: heapq.nlargest(num, records, key)), key)

    def takeOrdered(self, num: int, key: Function | None = None) -> list[Any]:
        """The `num` smallest records, ascending. Each partition sends only its own smallest."""
        return heapq.nsmallest(num, self.context.runJob(self, lambda records: heapq.nsmallest(num, records, key)), key)

    def max(self, key: Function | None = None) -> Any:
        return self.reduce(lambda a, b: builtins.max(a, b, key=key))

    def min(self, key: Function | None = None) -> Any:
        return self.reduce(lambda a, b: builtins.min(a, b, key=key))

    def _range_bounds(self, keyfunc: Function, count: int) -> list[Any]:
        size = _SAMPLES_PER_PARTITION * (count // builtins.max(1, self.getNumPartitions()) + 1)

        def sample(pairs: Records) -> list[tuple[Any, int]]:
            """Every `stride`-th key, with the stride as its weight. The stride doubles as the partition goes on."""
            keys, stride = [], 1
            for place, pair in enumerate(pairs):
                if not place % stride:
                    keys.append(pair[0])
                    if len(keys) == 2 * size:
                        keys, stride = keys[::2], 2 * stride
            return [(keyfunc(key), stride) for key in keys]

        samples = sorted(self.context.runJob(self, sample), key=itemgetter(0))
        weights = list(accumulate(weight for _, weight in samples))
        return [samples[bisect_left(weights, k * weights[-1] / count)][0] for k in range(1, count) if samples]
