"""Actions: the methods that run a job and bring a result to the driver."""

import builtins
import copy
import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from minispark.rdd.core import Function, Merge, Records
from minispark.rdd.mapping import Mapping
from minispark.rdd.spilling import never_borrowing, owned


class Actions(Mapping):
    def collect(self) -> list[Any]:
        return self.context.runJob(self, lambda records: records)

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Any]:
        """The records in order, without holding them all. Workers always run a few partitions ahead."""
        return self.context._stream(self)

    def count(self) -> int:
        return sum(self._per_partition(lambda records: sum(1 for _ in records)))

    def take(self, num: int) -> list[Any]:
        """The first `num` records. Computes as few partitions, and as little of each, as it can."""
        taken: list[Any] = []
        scanned, total = 0, self.getNumPartitions()
        while len(taken) < num and scanned < total:
            batch = range(scanned, min(total, max(1, 4 * scanned)))
            taken += self.context.runJob(self, functools.partial(_head, num - len(taken)), batch)
            scanned = batch.stop
        return taken[: max(num, 0)]

    def first(self) -> Any:
        if taken := self.take(1):
            return taken[0]
        raise ValueError("RDD is empty")

    def isEmpty(self) -> bool:
        return not self.take(1)

    def reduce(self, f: Merge) -> Any:
        def reduced(records: Records) -> Records:
            for first in records:
                yield functools.reduce(f, records, owned(first))

        if partial_results := self.context.runJob(self, reduced):
            return functools.reduce(f, partial_results)
        raise ValueError("Can not reduce() empty RDD")

    def aggregate(self, zeroValue: Any, seqOp: Merge, combOp: Merge) -> Any:
        """Fold each partition with `seqOp`, then the results with `combOp`, each from a copy of `zeroValue`."""
        return functools.reduce(combOp, self._folded_partitions(zeroValue, seqOp), copy.deepcopy(zeroValue))

    def fold(self, zeroValue: Any, op: Merge) -> Any:
        return self.aggregate(zeroValue, never_borrowing(op), op)

    def foreach(self, f: Function) -> None:
        def visit(records: Records) -> None:
            for record in records:
                f(record)

        self._per_partition(visit)

    def foreachPartition(self, f: Callable[[Records], Any]) -> None:
        def visit(records: Records) -> None:
            result = f(records)
            if isinstance(result, Iterator):  # A generator does nothing until it is read.
                for _ in result:
                    pass

        self._per_partition(visit)

    def print(self) -> None:
        """Print each record on a line, in order. Not in PySpark."""
        for record in self.toLocalIterator():
            builtins.print(record)

    def countByValue(self) -> dict[Any, int]:
        total: Counter[Any] = Counter()
        for counts in self._per_partition(Counter):
            total.update(counts)
        return defaultdict(int, total)

    def countByKey(self) -> dict[Any, int]:
        return self.keys().countByValue()

    def collectAsMap(self) -> dict[Any, Any]:
        return dict(self.collect())

    def lookup(self, key: Any) -> list[Any]:
        """The values that have `key`."""
        return self.filter(lambda pair: pair[0] == key).values().collect()

    def _folded_partitions(self, zero: Any, fold: Merge) -> list[Any]:
        return self._per_partition(lambda records: functools.reduce(fold, records, copy.deepcopy(zero)))

    def _per_partition(self, f: Callable[[Records], Any]) -> list[Any]:
        return self.context.runJob(self, lambda records: [f(records)])


def _head(count: int, records: Records) -> Iterable[Any]:
    return islice(records, count)
