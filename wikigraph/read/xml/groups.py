"""Gathers the batches of cached scans into groups of about the size that a task should work on.

The driver knows which batches count and how large they are, and the workers hold their blocks. So the driver assigns
each batch to a group, and sends that assignment to the workers.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple, TypeVar

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.read.xml.scan import LocatedBatch, Record, ScannedBatch

_Block = TypeVar("_Block")
# A batch's partition, and its place among the records there.
_Address = tuple[int, int]


class _Assignment(NamedTuple):
    """A batch's group, and its number in the order of all batches."""

    group: int
    order: int


class BatchGroups:
    """Batches that are added in order, in `count` groups. `size` is that of all their blocks, in bytes.

    If it `keeps_partitions`, no group has batches of two partitions, so that no shuffle is needed to gather it.
    """

    def __init__(self, engine: Engine, *, keeps_partitions: bool) -> None:
        self.count = 0
        self.size = 0
        self._engine = engine
        self._keeps_partitions = keeps_partitions
        self._assignments: dict[RDD, dict[_Address, _Assignment]] = {}
        self._batch_count = 0
        self._last_group_size = 0
        self._last_partition: tuple[RDD, int] | None = None

    def add(self, located: LocatedBatch) -> None:
        partition = located.rdd, located.partition
        is_full = self._last_group_size >= self._engine.block_bytes
        if not self.count or is_full or (self._keeps_partitions and partition != self._last_partition):
            self.count += 1
            self._last_group_size = 0
        of_scan = self._assignments.setdefault(located.rdd, {})
        of_scan[located.partition, located.place] = _Assignment(self.count - 1, self._batch_count)
        self._batch_count += 1
        self.size += located.batch.size
        self._last_group_size += located.batch.size
        self._last_partition = partition

    def draws_on(self, scan: RDD) -> bool:
        return scan in self._assignments

    def blocks(self) -> RDD:
        """The blocks in order, without their groups."""
        return self._keyed().map(_block_of)

    def lists(self) -> RDD:
        """A pair `(group, list of blocks)` for each group. Only for groups that keep to their partitions."""
        assert self._keeps_partitions
        return self._keyed().mapPartitions(_in_lists)

    def merged(self, merge: Callable[[list[_Block]], _Block]) -> RDD:
        """A pair `(group, block)` for each group, pair i in partition i. `merge` makes one block of several."""
        return self._keyed().groupByKey(self.count).mapValues(partial(_merge_in_order, merge))

    def unpersist_scans(self) -> None:
        for scan in self._assignments:
            scan.unpersist()

    def _keyed(self) -> RDD:
        """A pair `(group, (order, block))` for each batch, in order."""
        keyed = [
            scan.mapPartitionsWithIndex(partial(_key_blocks, assignments))
            for scan, assignments in self._assignments.items()
        ]
        return self._engine.context.union(keyed)


def _key_blocks(
    assignments: dict[_Address, _Assignment], partition: int, records: Iterable[Record]
) -> Iterator[tuple[int, tuple[int, object]]]:
    for place, record in enumerate(records):
        if (partition, place) in assignments:
            assert isinstance(record, ScannedBatch)
            group, order = assignments[partition, place]
            yield group, (order, record.block)


def _group_of(keyed: tuple[int, tuple[int, _Block]]) -> int:
    group, _ = keyed
    return group


def _block_of(keyed: tuple[int, tuple[int, _Block]]) -> _Block:
    _group, (_order, block) = keyed
    return block


def _in_lists(keyed: Iterable[tuple[int, tuple[int, _Block]]]) -> Iterator[tuple[int, list[_Block]]]:
    for group, run in groupby(keyed, key=_group_of):
        yield group, [_block_of(pair) for pair in run]


def _merge_in_order(merge: Callable[[list[_Block]], _Block], numbered: Iterable[tuple[int, _Block]]) -> _Block:
    by_order = dict(numbered)
    return merge([by_order[order] for order in sorted(by_order)])
