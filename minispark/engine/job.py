"""A job is one action; a stage is the part of it between two shuffles."""

import queue
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from minispark.engine.lineage import Kind, Node
from minispark.engine.task import current_task
from minispark.metrics import StageMetrics
from minispark.partitioner import Partitioner
from minispark.storage.blocks import StoredBlock

# What a streamed job posts about a partition: a block of its records, the error of an attempt that will be repeated,
# or None at the partition's end.
StreamedPiece = StoredBlock | BaseException | None


@dataclass(eq=False)
class Job:
    """Computes `sink(records)` for some partitions of `node`, and answers through `mailbox`.

    An ordinary job posts one list of results. A job with a `window` is streamed: it posts a
    `(partition, StreamedPiece)` pair as each piece comes. It starts only the partitions before number `window`, which
    its reader moves on. Either kind of job posts the exception if it fails.

    `stages` has each stage under the shuffle that it feeds, and the last stage under None.
    """

    node: Node
    partitions: Sequence[int]
    sink: Callable[[Iterator[Any]], Any]
    window: int | None = None
    mailbox: "queue.SimpleQueue[Any]" = field(default_factory=queue.SimpleQueue)
    results: dict[int, Any] = field(default_factory=dict)
    stages: dict[Node | None, "Stage"] = field(default_factory=dict)
    over: bool = False


@dataclass(eq=False)
class Stage:
    """The tasks that write the input of `shuffle`. If `shuffle` is None, they compute the job's result.

    Attributes:
        pending: the partitions that wait to be started.
        unfinished: the partitions that are pending, running, or waiting for another task's cached block.
        succeeded: the partitions whose accumulator updates have been counted.
        failures: for each partition, the attempts that raised an error.
        losses: for each partition, the attempts that found an input block lost.
        reads: the shuffles that this stage reads, and whose output is freed once it has been read.
        awaited: the stages that must end before this stage can go on.
        waiters: the stages that wait for this stage.
    """

    job: Job
    shuffle: Node | None
    pending: deque[int] = field(default_factory=deque)
    unfinished: set[int] = field(default_factory=set)
    succeeded: set[int] = field(default_factory=set)
    failures: Counter[int] = field(default_factory=Counter)
    losses: Counter[int] = field(default_factory=Counter)
    reads: set[Node] = field(default_factory=set)
    awaited: set["Stage"] = field(default_factory=set)
    waiters: list["Stage"] = field(default_factory=list)
    created: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        self.node = self.job.node
        self.kind = self.job.node.kind
        self.sink = self.job.sink
        if self.shuffle:
            assert self.shuffle.partitioner
            self.node = self.shuffle.parents[0]
            self.kind = Kind.PARTITION_BY
            self.sink = partial(_write_shuffle, self.shuffle.partitioner)
        last = self.shuffle or self.node
        self.metrics = StageMetrics(last.id, last.name, writes_shuffle=self.shuffle is not None)

    def add(self, partitions: Sequence[int]) -> None:
        fresh = [index for index in dict.fromkeys(partitions) if index not in self.unfinished]
        self.pending += fresh
        self.unfinished.update(fresh)

    @property
    def has_ready_task(self) -> bool:
        if self.awaited or not self.pending or self.job.over:
            return False
        if self.shuffle is None and self.job.window is not None:
            return self.pending[0] < self.job.window
        return True


def _write_shuffle(partitioner: Partitioner, pairs: Iterator[Any]) -> StoredBlock:
    return current_task().workspace.writer().write(pairs, partitioner)
