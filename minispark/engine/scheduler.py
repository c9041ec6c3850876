"""The DAG scheduler: a state machine that one loop feeds with events. It starts no thread and never waits."""

import itertools
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from minispark.engine.job import Job, Stage
from minispark.engine.lineage import Node, walk
from minispark.engine.plan import plan
from minispark.engine.shared import merge_accumulated
from minispark.engine.task import Outcome, Task
from minispark.errors import BlockLostError, PermanentError
from minispark.metrics import Metrics, TaskMetrics
from minispark.storage.scratch import ScratchError
from minispark.storage.store import BlockId, BlockStore, DatasetId

# A task can find many of its inputs lost, one after another; past this many, something keeps deleting them.
_MAX_LOSSES = 1000


@dataclass(slots=True)
class _Launch:
    """A task that has been handed to the workers.

    `caches` names the blocks that the task will cache. `followers` are the tasks, each given as a stage and a
    partition, that need one of these blocks and so wait for this task to end.
    """

    task: Task
    stage: Stage
    caches: list[BlockId]
    scheduled: float
    followers: list[tuple[Stage, int]] = field(default_factory=list)


class Scheduler:
    """Calls `launch` with ready tasks, at most `slots` at a time; each is answered by `task_ended`."""

    def __init__(
        self, store: BlockStore, launch: Callable[[Task], None], slots: int, max_attempts: int, metrics: Metrics
    ) -> None:
        self.store = store
        self._launch = launch
        self._slots = slots
        self._max_attempts = max_attempts
        self._metrics = metrics
        self._jobs: set[Job] = set()
        # The stages that may have a task to start. The dict serves as a queue without repeats.
        self._ready: dict[Stage, None] = {}
        self._running: dict[int, _Launch] = {}  # By task id.
        self._being_cached: dict[BlockId, _Launch] = {}
        # For shuffle output that is freed once it has been read: the number of stages that still read it.
        self._readers: Counter[DatasetId] = Counter()
        # Shuffle output that the last stage of a finished job read. It stays until the next job starts.
        self._idle_shuffles: set[DatasetId] = set()
        self._task_ids = itertools.count()

    def submit(self, job: Job) -> None:
        self._jobs.add(job)
        stage = Stage(job, shuffle=None)
        job.stages[None] = stage
        stage.add(job.partitions)
        self._prepare(stage)
        while self._idle_shuffles:
            self._free_if_unread(self._idle_shuffles.pop())
        if not stage.unfinished:
            self._stage_ended(stage)

    def move_window(self, job: Job, window: int) -> None:
        """Let a streamed job start the partitions before number `window`."""
        job.window = window
        if not job.over:
            self._ready[job.stages[None]] = None

    def end(self, job: Job, error: BaseException | None = None) -> None:
        """Finish, fail or cancel a job."""
        if job.over:
            return
        job.over = True
        self._jobs.discard(job)
        for launch in self._running.values():
            if launch.stage.job is job:
                launch.task.cancelled = True
        for stage in job.stages.values():
            self._release(stage)
            if stage.shuffle and not stage.shuffle.keeps_output:
                self._free_if_unread(stage.shuffle.shuffle_id)
            self._metrics.stage_ended(stage.metrics)
        job.stages.clear()
        if error is not None:
            job.mailbox.put(error)
        elif job.window is None and job.results.keys() >= set(job.partitions):
            job.mailbox.put([job.results[index] for index in job.partitions])
        job.results = {}

    def fail_all(self, error: BaseException) -> None:
        for job in list(self._jobs):
            self.end(job, error)

    def task_ended(self, outcome: Outcome) -> None:
        launch = self._running.pop(outcome.task_id)
        stage = launch.stage
        index = launch.task.partition
        self._keep_cached(launch, outcome)
        if stage.job.over:
            if stage.shuffle and outcome.error is None:
                outcome.value.discard()
        elif outcome.error is not None:
            self._task_failed(stage, index, outcome.error)
        else:
            self._record(launch, outcome)
            self._task_succeeded(stage, index, outcome)

    def dispatch(self) -> None:
        """Fill the free slots, taking ready stages in turn so that independent ones run together."""
        while self._ready and len(self._running) < self._slots:
            stage = next(iter(self._ready))
            del self._ready[stage]
            if stage.has_ready_task:
                self._ready[stage] = None  # It goes to the back of the queue.
                self._start(stage, stage.pending.popleft())

    def _prepare(self, first: Stage) -> None:
        """Make stages for exactly the shuffle output that `first` needs and the store lacks."""
        todo = [first]
        while todo:
            stage = todo.pop()
            self._ready[stage] = None
            for shuffle in self._shuffles_read_by(stage.node):
                if not shuffle.keeps_output and shuffle not in stage.reads:
                    stage.reads.add(shuffle)
                    self._readers[shuffle.shuffle_id] += 1
                present = self.store.blocks(shuffle.shuffle_id)
                map_tasks = range(len(shuffle.parents[0].splits))
                if missing := [index for index in map_tasks if index not in present]:
                    if shuffle not in stage.job.stages:
                        stage.job.stages[shuffle] = Stage(stage.job, shuffle)
                    parent = stage.job.stages[shuffle]
                    if not parent.unfinished:
                        todo.append(parent)
                    parent.add(missing)
                    parent.waiters.append(stage)
                    stage.awaited.add(parent)
                    self._ready[parent] = None

    def _shuffles_read_by(self, last: Node) -> list[Node]:
        """The shuffles that feed the stage which ends in `last`. A fully cached node needs no input."""

        def is_cached(node: Node) -> bool:
            return bool(node.level) and len(self.store.blocks(node.cache_id)) == len(node.splits)

        pipeline = walk(last, lambda node: not node.is_shuffle and not is_cached(node))
        return [node for node in pipeline if node.is_shuffle and not is_cached(node)]

    def _start(self, stage: Stage, index: int) -> None:
        steps = plan(stage.node, index, self.store)
        if steps is None:  # Some shuffle output was lost or freed, and must be computed again first.
            stage.pending.appendleft(index)
            self._prepare(stage)
            return
        caches = [step.key for step in steps if step.key]
        for key in caches:
            if key in self._being_cached:  # Wait for it rather than compute it twice.
                self._being_cached[key].followers.append((stage, index))
                return
        task = Task(next(self._task_ids), index, steps, stage.sink)
        if stage.shuffle is None and stage.job.window is not None:
            task.deliver = lambda block: stage.job.mailbox.put((index, block))
        launch = _Launch(task, stage, caches, scheduled=time.monotonic())
        self._running[task.id] = launch
        self._being_cached.update(dict.fromkeys(caches, launch))
        self._launch(task)

    def _keep_cached(self, launch: _Launch, outcome: Outcome) -> None:
        """Store the blocks that a task cached, and queue again the tasks that waited for them."""
        # A failed attempt's accumulator updates do not count. If its blocks were kept, the next attempt would read
        # them instead of computing them, and the updates would never be made.
        for dataset, index, block in outcome.cached:
            if outcome.error is None and not launch.stage.job.over:
                self.store.put(dataset, index, block)
            else:
                block.discard()
        for key in launch.caches:
            del self._being_cached[key]
        for stage, index in reversed(launch.followers):
            self._requeue(stage, index)

    def _requeue(self, stage: Stage, index: int) -> None:
        stage.pending.appendleft(index)
        self._ready[stage] = None

    def _task_failed(self, stage: Stage, index: int, error: BaseException) -> None:
        stage.metrics.failed_attempts += 1
        if isinstance(error, BlockLostError) and stage.losses[index] < _MAX_LOSSES:
            stage.losses[index] += 1
            self.store.drop_file(error.path)
        else:
            stage.failures[index] += 1
            is_permanent = isinstance(error, PermanentError | ScratchError) or not isinstance(error, Exception)
            if is_permanent or stage.failures[index] >= self._max_attempts:
                where = f"partition {index} of {stage.node.name} (RDD {stage.node.id})"
                error.add_note(f"Raised in the task for {where}, on attempt {stage.failures[index]}.")
                self.end(stage.job, error)
                return
        if stage.shuffle is None and stage.job.window is not None:
            stage.job.mailbox.put((index, error))  # Tells the reader that the partition starts over.
        self._requeue(stage, index)

    def _task_succeeded(self, stage: Stage, index: int, outcome: Outcome) -> None:
        if index not in stage.succeeded:
            stage.succeeded.add(index)
            merge_accumulated(outcome.accumulated)
        job = stage.job
        if stage.shuffle:
            self.store.put(stage.shuffle.shuffle_id, index, outcome.value)
        elif job.window is None:
            job.results[index] = outcome.value
        stage.unfinished.discard(index)
        if not stage.unfinished:
            self._stage_ended(stage)
        if stage.shuffle is None and job.window is not None:
            job.mailbox.put((index, None))  # Tells the reader that the partition is complete.

    def _stage_ended(self, stage: Stage) -> None:
        if stage.shuffle is None:
            self.end(stage.job)
            return
        self._release(stage)
        while stage.waiters:
            waiter = stage.waiters.pop()
            waiter.awaited.discard(stage)
            self._ready[waiter] = None

    def _release(self, stage: Stage) -> None:
        """Free the shuffle output that only this stage was still reading, unless its node keeps it.

        What a job's last stage read stays until the next job starts, as that is often another action on the
        same RDD.
        """
        while stage.reads:
            dataset = stage.reads.pop().shuffle_id
            self._readers[dataset] -= 1
            if stage.shuffle is None:
                self._idle_shuffles.add(dataset)
            self._free_if_unread(dataset)

    def _free_if_unread(self, dataset: DatasetId) -> None:
        if not self._readers[dataset] and dataset not in self._idle_shuffles:
            del self._readers[dataset]
            self.store.drop(dataset)

    def _record(self, launch: _Launch, outcome: Outcome) -> None:
        """Add a successful task to the metrics."""
        stage = launch.stage
        totals = stage.metrics
        totals.tasks += 1
        totals.task_seconds += outcome.ended - outcome.started
        totals.started = min(totals.started, outcome.started)
        totals.ended = max(totals.ended, outcome.ended)
        totals.records_read += outcome.records_read
        totals.spilled_bytes += outcome.spilled
        if stage.shuffle:
            totals.shuffle_records += outcome.value.records
            totals.shuffle_bytes += outcome.value.size
            totals.spilled_bytes += outcome.value.spilled
        times = stage.created, launch.scheduled, outcome.started, outcome.ended
        self._metrics.task_ended(
            TaskMetrics(totals.rdd_id, totals.name, launch.task.partition, stage.kind, outcome.worker, *times)
        )
