"""The graph of operations behind an RDD. Every walk over it is a loop, as it can be thousands deep."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from minispark.partitioner import Partitioner
from minispark.storage.level import StorageLevel
from minispark.storage.store import DatasetId

_ids = itertools.count()


class Kind(IntEnum):
    """An operator's number in the metrics log."""

    MAP = 0
    FILTER = 1
    JOIN = 2
    PARTITION_BY = 3
    READ = 4


@dataclass(eq=False, repr=False)
class Node:
    """One operation.

    Partition i is `compute(splits[i], *parent_partitions)`. `select(i)` lists the parent partitions, each as a parent
    and an index. Without `select`, they are partition i of each parent.

    A node without `compute` is a shuffle: its partition i holds the pairs of its one parent that `partitioner` sends
    to i. If it `keeps_output`, the pairs are stored for as long as the node lives. If not, they are stored until they
    have been read.
    """

    name: str
    kind: Kind
    splits: Sequence[Any]
    compute: Callable[..., Iterable[Any]] | None
    parents: tuple["Node", ...] = ()
    partitioner: Partitioner | None = None
    select: Callable[[int], list[tuple["Node", int]]] | None = None
    level: StorageLevel = StorageLevel.NONE
    is_captured: bool = False
    keeps_output: bool = False
    id: int = field(default_factory=_ids.__next__)

    @property
    def is_shuffle(self) -> bool:
        return self.compute is None

    @property
    def cache_id(self) -> DatasetId:
        return DatasetId(self.id, is_shuffle_output=False)

    @property
    def shuffle_id(self) -> DatasetId:
        return DatasetId(self.id, is_shuffle_output=True)

    def inputs(self, index: int) -> list[tuple["Node", int]]:
        return self.select(index) if self.select else [(parent, index) for parent in self.parents]


def walk(start: Node, descend: Callable[[Node], bool] = lambda _: True) -> Iterator[Node]:
    """`start` and its ancestors, each once, not looking behind the nodes that `descend` rejects."""
    seen = {start}
    stack = [start]
    while stack:
        node = stack.pop()
        yield node
        if descend(node):
            fresh = [parent for parent in dict.fromkeys(node.parents) if parent not in seen]
            seen.update(fresh)
            stack += reversed(fresh)


def describe(last: Node) -> Iterator[str]:
    """The stages behind a node, first to last, and in each its steps."""
    shuffles = sorted((node for node in walk(last) if node.is_shuffle), key=lambda node: node.id)
    numbers = {shuffle: number for number, shuffle in enumerate(shuffles)}
    stage_ends = [shuffle.parents[0] for shuffle in shuffles] + [last]
    for number, end in enumerate(stage_ends):
        yield f"Stage {number} ({len(end.splits)} partitions)"
        for node in sorted(walk(end, lambda node: not node.is_shuffle), key=lambda node: node.id):
            source = f" <- shuffle from stage {numbers[node]}" if node.is_shuffle else ""
            level = f" [{node.level}]" if node.level else ""
            yield f"  RDD[{node.id}] {node.name}{source}{level}"
