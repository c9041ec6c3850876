"""The ways in which a partition can depend on those of its parents. All but `shuffle` are narrow, and so pipelined."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain, product
from typing import Any

from minispark.engine.capture import capture
from minispark.engine.lineage import Kind, Node
from minispark.engine.task import current_task
from minispark.operators import Hash, Records
from minispark.partitioner import Partitioner
from minispark.storage.blocks import read_parts


def one_to_one(
    name: str, parents: tuple[Node, ...], compute: Callable[..., Iterable[Any]], kind: Kind, *, keeps_keys: bool
) -> Node:
    """Partition i is `compute(i, partition i of each parent)`."""
    first = parents[0]
    partitioner = first.partitioner if keeps_keys else None
    return Node(name, kind, range(len(first.splits)), compute, parents, partitioner)


def shuffle(parent: Node, partitioner: Partitioner) -> Node:
    capture(parent)
    return Node("partitionBy", Kind.PARTITION_BY, range(partitioner.numPartitions), None, (parent,), partitioner)


def union(parents: tuple[Node, ...]) -> Node:
    """The partitions of each parent in turn; or if they are partitioned alike, joined one by one."""
    if parents[0].partitioner and all(node.partitioner == parents[0].partitioner for node in parents):
        return one_to_one("union", parents, _concatenate, Kind.MAP, keeps_keys=True)
    starts = [0, *accumulate(len(node.splits) for node in parents)]

    def select(index: int) -> list[tuple[Node, int]]:
        which = bisect_right(starts, index) - 1
        return [(parents[which], index - starts[which])]

    return Node("union", Kind.MAP, range(starts[-1]), _concatenate, parents, select=select)


def coalesce(parent: Node, count: int) -> Node:
    """Each of `count` partitions is a run of the parent's."""
    before = len(parent.splits)

    def select(index: int) -> list[tuple[Node, int]]:
        return [(parent, k) for k in range(index * before // count, (index + 1) * before // count)]

    return Node("coalesce", Kind.MAP, range(count), _concatenate, (parent,), select=select)


def cartesian(left: Node, right: Node) -> Node:
    """A partition for each pair of the parents' partitions."""
    pairs = list(product(range(len(left.splits)), range(len(right.splits))))

    def select(index: int) -> list[tuple[Node, int]]:
        left_index, right_index = pairs[index]
        return [(left, left_index), (right, right_index)]

    return Node("cartesian", Kind.JOIN, range(len(pairs)), _all_pairs, (left, right), select=select)


def choose_partitioner(nodes: Sequence[Node], count: int | None, function: Hash) -> Partitioner:
    """The partitioner asked for; by default, one that spares a shuffle, or keeps the partition count."""
    if count is not None:
        return Partitioner(count, function)
    nodes = sorted(nodes, key=lambda node: -len(node.splits))
    for node in nodes:
        if node.partitioner and node.partitioner.partitionFunc == function:
            return node.partitioner
    return Partitioner(max(1, len(nodes[0].splits)), function)


def _concatenate(_: int, *partitions: Records) -> Records:
    return chain(*partitions)


def _all_pairs(_: int, left: Records, right: Records) -> Records:
    task = current_task()
    # The right side is stored, since it is read once for each record on the left.
    parts = task.temporary(task.workspace.writer().write(right)).parts()
    return ((a, b) for a in left for b in read_parts(parts))
