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


@dataclass(eq=False)
class Job:
    """Computes `sink(records)` for some partitions of `node`, and answers through `mailbox`.

    An ordinary job posts one list of results. A streamed job, one with a `window`, posts
    `(partition, block)` as records come and `(partition, None)` at each partition's end; it starts no
    partition at or past `window`, which its reader moves on. Either kind posts the exception if it fails.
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
    """Tasks that write the input of `shuffle`, or the job's result where that is None."""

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
        self.node, self.sink, self.kind = self.job.node, self.job.sink, self.job.node.kind
        if self.shuffle:
            assert self.shuffle.partitioner
            self.node, self.kind = self.shuffle.parents[0], Kind.PARTITION_BY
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
        return self.shuffle is not None or self.job.window is None or self.pending[0] < self.job.window


def _write_shuffle(partitioner: Partitioner, pairs: Iterator[Any]) -> StoredBlock:
    return current_task().workspace.writer().write(pairs, partitioner)
