"""The primitives from which every other RDD method is built."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any, Self

from minispark.engine.capture import capture
from minispark.engine.lineage import Kind, Node
from minispark.partitioner import Partitioner, portable_hash
from minispark.storage.level import StorageLevel

if TYPE_CHECKING:
    from minispark.context import SparkContext

Records = Iterator[Any]
Function = Callable[[Any], Any]
Merge = Callable[[Any, Any], Any]
Hash = Callable[[Any], int]


class Core:
    def __init__(self, context: "SparkContext", node: Node) -> None:
        self.context = self.ctx = context
        self._node = node
        self._name: str | None = None

    def __repr__(self) -> str:
        return f"RDD[{self._node.id}] at {self._node.name}"

    def __reduce__(self) -> Any:
        raise TypeError("an RDD cannot be used inside a task: collect or broadcast its records first")

    def id(self) -> int:
        return self._node.id

    def name(self) -> str | None:
        return self._name

    def setName(self, name: str) -> Self:
        self._name = self._node.name = name
        return self

    @property
    def partitioner(self) -> Partitioner | None:
        return self._node.partitioner

    def getNumPartitions(self) -> int:
        return len(self._node.splits)

    def mapPartitionsWithIndex(
        self, f: Callable[[int, Records], Iterable[Any]], preservesPartitioning: bool = False
    ) -> Self:
        """Replace each partition by `f(index, records)`."""
        return self._narrow("mapPartitionsWithIndex", f, preservesPartitioning)

    def partitionBy(self, numPartitions: int | None, partitionFunc: Hash = portable_hash) -> Self:
        """Move each pair to partition `partitionFunc(key) % numPartitions`, unless it is there already.

        A partition holds its pairs in the order in which they stood before.
        """
        partitioner = self._partitioner(numPartitions, partitionFunc)
        if partitioner == self.partitioner:
            return self
        capture(self._node)
        splits = range(partitioner.numPartitions)
        return self._derive(Node("partitionBy", Kind.PARTITION_BY, splits, None, (self._node,), partitioner))

    def union(self, other: "Core") -> Self:
        """The records of both, repeats included."""
        return self._union([other])

    def __add__(self, other: "Core") -> Self:
        return self.union(other)

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK) -> Self:
        """Keep each partition once it is computed. What a level without disk cannot hold is recomputed."""
        capture(self._node)
        self._node.level = storageLevel
        return self

    def cache(self) -> Self:
        """Keep each partition once it is computed: in memory, and on disk past the memory budget."""
        return self.persist()

    def unpersist(self, blocking: bool = False) -> Self:
        self._node.level = StorageLevel.NONE
        self.context._runtime.drop_cached(self._node.cache_shelf)
        return self

    @property
    def is_cached(self) -> bool:
        return bool(self._node.level)

    def getStorageLevel(self) -> StorageLevel:
        return self._node.level

    def _derive(self, node: Node) -> Self:
        return type(self)(self.context, node)

    def _narrow(
        self, name: str, f: Callable[[int, Records], Iterable[Any]], keeps_keys: bool, kind: Kind = Kind.MAP
    ) -> Self:
        splits = range(self.getNumPartitions())
        return self._derive(Node(name, kind, splits, f, (self._node,), self.partitioner if keeps_keys else None))

    def _nodes(self, others: Iterable["Core"]) -> tuple[Node, ...]:
        rdds = [self, *others]
        if any(rdd.context is not self.context for rdd in rdds):
            raise ValueError("RDDs of different SparkContexts cannot be combined")
        for rdd in rdds:
            capture(rdd._node)
        return tuple(rdd._node for rdd in rdds)

    def _zip(self, name: str, others: Iterable["Core"], f: Callable[..., Iterable[Any]], keeps_keys: bool) -> Self:
        """Partition i is `f(i, partition i of self, partition i of each other)`."""
        splits, partitioner = range(self.getNumPartitions()), self.partitioner if keeps_keys else None
        return self._derive(Node(name, Kind.JOIN, splits, f, self._nodes(others), partitioner))

    def _union(self, others: Iterable["Core"]) -> Self:
        nodes = self._nodes(others)
        if self.partitioner and all(node.partitioner == self.partitioner for node in nodes):
            splits = range(self.getNumPartitions())
            return self._derive(Node("union", Kind.MAP, splits, concatenate, nodes, self.partitioner))
        starts = [0, *accumulate(len(node.splits) for node in nodes)]

        def select(index: int) -> list[tuple[Node, int]]:
            which = bisect_right(starts, index) - 1
            return [(nodes[which], index - starts[which])]

        return self._derive(Node("union", Kind.MAP, range(starts[-1]), concatenate, nodes, select=select))

    def _partitioner(
        self, count: int | None, function: Hash = portable_hash, others: Iterable["Core"] = ()
    ) -> Partitioner:
        """The partitioner asked for; by default, one that spares a shuffle, or keeps the partition count."""
        if count is not None:
            return Partitioner(count, function)
        rdds = sorted([self, *others], key=lambda rdd: -rdd.getNumPartitions())
        for rdd in rdds:
            if rdd.partitioner and rdd.partitioner.partitionFunc == function:
                return rdd.partitioner
        return Partitioner(max(1, rdds[0].getNumPartitions()), function)


def concatenate(_: Any, *partitions: Records) -> Records:
    return chain(*partitions)
