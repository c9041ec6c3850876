"""A task as a worker sees it: run the steps, give the records to the sink, report the outcome."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from minispark.engine.plan import Step
from minispark.errors import TaskCancelled
from minispark.storage.blocks import BlockWriter, StoredBlock, read_parts
from minispark.storage.budget import Budget
from minispark.storage.scratch import Scratch
from minispark.storage.store import DatasetId

_running = threading.local()


@dataclass(frozen=True)
class TaskSpace:
    """What a task may use: scratch files, the budget for stored blocks, and `allowance` bytes of working memory."""

    scratch: Scratch
    budget: Budget | None
    allowance: int

    def writer(self, in_memory: bool = True) -> BlockWriter:
        return BlockWriter(self.scratch, self.budget if in_memory else None, self.allowance // 2)


@dataclass(slots=True, eq=False)
class Task:
    """One attempt at one partition: `sink` gets the records that the last of the `steps` yields.

    `deliver` takes the blocks of a streamed result while the task is still running.
    """

    id: int
    partition: int
    steps: list[Step]
    sink: Callable[[Iterator[Any]], Any]
    deliver: Callable[[StoredBlock], None] | None = None
    cancelled: bool = False


@dataclass(slots=True)
class Outcome:
    """What a worker reports about a task: the sink's `value`, or an `error`.

    `cached` has the dataset, partition and block of each step that the task cached. `accumulated` has the task's sum
    for each accumulator, by the accumulator's number. `spilled` counts bytes written to scratch files.
    """

    task_id: int
    value: Any = None
    error: BaseException | None = None
    cached: list[tuple[DatasetId, int, StoredBlock]] = field(default_factory=list)
    accumulated: dict[int, Any] = field(default_factory=dict)
    records_read: int = 0
    spilled: int = 0
    started: float = 0.0
    ended: float = 0.0
    worker: int = 0


class RunningTask:
    """The state of one attempt. Operators reach it through `current_task`."""

    def __init__(self, task: Task, workspace: TaskSpace) -> None:
        self.task = task
        self.workspace = workspace
        self.outcome = Outcome(task.id)
        self._temporary: list[StoredBlock] = []

    def run(self) -> Outcome:
        outcome = self.outcome
        _running.task = self
        outcome.started = time.monotonic()
        try:
            outcome.value = self.task.sink(self._pipeline())
        except BaseException as error:
            outcome.error = error
        finally:
            _running.task = None
            for block in self._temporary:
                outcome.spilled += block.spilled
                block.discard()
        outcome.ended = time.monotonic()
        return outcome

    def temporary(self, block: StoredBlock) -> StoredBlock:
        """Have `block` discarded when the task ends."""
        self._temporary.append(block)
        return block

    def check_cancelled(self) -> None:
        if self.task.cancelled:
            raise TaskCancelled

    def _pipeline(self) -> Iterator[Any]:
        """Connect the steps, and return the records of the last one."""
        outputs: list[Iterator[Any] | StoredBlock] = []

        def opened(position: int) -> Iterator[Any]:
            output = outputs[position]
            return self._watched(read_parts, output.parts()) if isinstance(output, StoredBlock) else output

        for step in self.task.steps:
            if step.inputs:
                records = iter(step.compute(step.split, *map(opened, step.inputs)))
            else:
                records = self._watched(step.compute, step.split)
            if step.level or step.held:
                outputs.append(self._stored(step, records))
            else:
                outputs.append(records)
        return opened(-1)

    def _watched(self, read: Callable[[Any], Iterable[Any]], split: Any) -> Iterator[Any]:
        """Records enter a pipeline here, so this is where they are counted and a cancelled task stops."""
        task = self.task
        outcome = self.outcome
        for record in read(split):
            if task.cancelled:
                raise TaskCancelled
            outcome.records_read += 1
            yield record

    def _stored(self, step: Step, records: Iterator[Any]) -> StoredBlock:
        """Run a step to its end, and keep its records: for the cache, or only until the task ends."""
        in_memory = step.level.useMemory or not step.level
        block = self.workspace.writer(in_memory).write(records)
        # A block that did not fit in memory is not cached if its level forbids the disk. A worker process, which has
        # no budget, is exempt: all its blocks are files, since the driver could not reach its memory.
        evicted = block.spilled and not step.level.useDisk and self.workspace.budget
        if step.key is None or evicted:
            return self.temporary(block)
        self.outcome.cached.append((*step.key, block))
        self.outcome.spilled += block.spilled
        return block


def current_task() -> RunningTask:
    task = running_task()
    assert task is not None, "only code that runs in a task may call this"
    return task


def running_task() -> RunningTask | None:
    return getattr(_running, "task", None)
