"""Grouping and joining RDDs of key-value pairs."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

from minispark.partitioner import portable_hash
from minispark.rdd import spilling
from minispark.rdd.actions import Actions
from minispark.rdd.core import Core, Function, Hash, Merge, Records


class Pairs(Actions):
    def combineByKey(
        self,
        createCombiner: Function,
        mergeValue: Merge,
        mergeCombiners: Merge,
        numPartitions: int | None = None,
        partitionFunc: Hash = portable_hash,
    ) -> Self:
        """Combine each key's values: first where they are, so that little is shuffled, then across partitions."""
        partitioner = self._partitioner(numPartitions, partitionFunc)

        def create(value: Any) -> Any:
            return createCombiner(spilling.owned(value))

        if partitioner == self.partitioner:
            return self._narrow(
                "combineByKey", lambda _, pairs: spilling.combine(pairs, create, mergeValue, mergeCombiners), True
            )
        partly = self._narrow("combine", lambda _, pairs: spilling.combine_partly(pairs, create, mergeValue), False)
        return partly.partitionBy(partitioner.numPartitions, partitionFunc)._narrow(
            "combineByKey",
            lambda _, pairs: spilling.combine(pairs, spilling.owned, mergeCombiners, mergeCombiners),
            True,
        )

    def reduceByKey(self, func: Merge, numPartitions: int | None = None, partitionFunc: Hash = portable_hash) -> Self:
        return self.combineByKey(lambda value: value, func, func, numPartitions, partitionFunc)

    def aggregateByKey(
        self,
        zeroValue: Any,
        seqFunc: Merge,
        combFunc: Merge,
        numPartitions: int | None = None,
        partitionFunc: Hash = portable_hash,
    ) -> Self:
        def create(value: Any) -> Any:
            return seqFunc(copy.deepcopy(zeroValue), value)

        return self.combineByKey(create, seqFunc, combFunc, numPartitions, partitionFunc)

    def foldByKey(
        self, zeroValue: Any, func: Merge, numPartitions: int | None = None, partitionFunc: Hash = portable_hash
    ) -> Self:
        return self.aggregateByKey(zeroValue, spilling.never_borrowing(func), func, numPartitions, partitionFunc)

    def reduceByKeyLocally(self, func: Merge) -> dict[Any, Any]:
        return self.reduceByKey(func).collectAsMap()

    def groupByKey(self, numPartitions: int | None = None, partitionFunc: Hash = portable_hash) -> Self:
        """Each key with the list of its values."""
        shuffled = self.partitionBy(numPartitions, partitionFunc)
        return shuffled._narrow("groupByKey", lambda _, pairs: spilling.group(pairs), True)

    def groupBy(self, f: Function, numPartitions: int | None = None, partitionFunc: Hash = portable_hash) -> Self:
        return self.keyBy(f).groupByKey(numPartitions, partitionFunc)

    def cogroup(self, other: Self, numPartitions: int | None = None) -> Self:
        """Each key with a tuple of two lists: its values here, and in `other`."""
        return self._cogroup("cogroup", [other], numPartitions, lambda *sides: [sides])

    def groupWith(self, other: Self, *others: Self) -> Self:
        return self._cogroup("groupWith", [other, *others], None, lambda *sides: [sides])

    def join(self, other: Self, numPartitions: int | None = None) -> Self:
        """`(key, (left, right))` for each two pairs with one key. A side partitioned alike is not shuffled."""
        return self._cogroup("join", [other], numPartitions, _product)

    def leftOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._cogroup("leftOuterJoin", [other], numPartitions, lambda a, b: _product(a, b or [None]))

    def rightOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._cogroup("rightOuterJoin", [other], numPartitions, lambda a, b: _product(a or [None], b))

    def fullOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._cogroup("fullOuterJoin", [other], numPartitions, lambda a, b: _product(a or [None], b or [None]))

    def subtractByKey(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._cogroup("subtractByKey", [other], numPartitions, lambda a, b: [] if b else a)

    def distinct(self, numPartitions: int | None = None) -> Self:
        return self._as_keys().reduceByKey(lambda a, _: a, numPartitions).keys()

    def subtract(self, other: Self, numPartitions: int | None = None) -> Self:
        """The records that are not in `other`, repeats included."""
        return self._as_keys().subtractByKey(other._as_keys(), numPartitions).keys()

    def intersection(self, other: Self) -> Self:
        """The records that are in both, each once."""
        return self._as_keys()._cogroup("intersection", [other._as_keys()], None, lambda a, b: b[: bool(a)]).keys()

    def _as_keys(self) -> Self:
        return self.map(lambda x: (x, None))

    def _cogroup(
        self, name: str, others: Sequence[Core], count: int | None, emit: Callable[..., Iterable[Any]]
    ) -> Self:
        """`(key, x)` for each x that `emit` makes of a key's lists of values, one list for each RDD."""
        partitioner = self._partitioner(count, others=others)

        def compute(_: int, *sides: Records) -> Records:
            tagged = ((pair[0], (side, pair[1])) for side, pairs in enumerate(sides) for pair in pairs)
            for key, values in spilling.group(tagged):
                lists: list[list[Any]] = [[] for _ in sides]
                for side, value in values:
                    lists[side].append(value)
                for result in emit(*lists):
                    yield key, result

        aligned = [other.partitionBy(partitioner.numPartitions) for other in others]
        return self.partitionBy(partitioner.numPartitions)._zip(name, aligned, compute, True)


def _product(left: list[Any], right: list[Any]) -> Iterable[tuple[Any, Any]]:
    return ((a, b) for a in left for b in right)
