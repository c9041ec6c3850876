"""The threads of a context: one loop that owns the scheduler, the workers that it feeds, and one that deletes files."""

import queue
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol

from minispark.engine.job import Job, StreamedPiece
from minispark.engine.lineage import Node
from minispark.engine.scheduler import Scheduler
from minispark.engine.task import Outcome, RunningTask, Task, TaskSpace, current_task, running_task
from minispark.errors import TaskCancelled
from minispark.metrics import Metrics
from minispark.storage.blocks import BlockWriter, StoredBlock, read_parts
from minispark.storage.budget import Budget
from minispark.storage.heap import Trimmer
from minispark.storage.scratch import remove_file
from minispark.storage.sizes import chunks
from minispark.storage.store import BlockStore, DatasetId

_STREAM_BYTES_PER_WORKER = 96 << 20
_GRACE_AFTER_INTERRUPT = 0.5


class Executor(Protocol):
    """Runs one task at a time for one worker thread."""

    def run(self, task: Task) -> Outcome: ...

    def close(self) -> None: ...


class ThreadExecutor:
    def __init__(self, workspace: TaskSpace) -> None:
        self._workspace = workspace

    def run(self, task: Task) -> Outcome:
        return RunningTask(task, self._workspace).run()

    def close(self) -> None:
        pass


class Runtime:
    """Runs jobs for any thread that calls it.

    Only the loop's thread touches the scheduler. Other threads put calls on the queue of events, and the loop makes
    them one by one. A None on a queue tells the thread that reads it to end.
    """

    def __init__(self, executors: Sequence[Executor], memory: int, max_attempts: int, metrics: Metrics) -> None:
        self.interrupted = False
        self._events: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._tasks: queue.SimpleQueue[Task | None] = queue.SimpleQueue()
        self._freed_files: queue.Queue[str | None] = queue.Queue()
        self._stopped = False
        self._stop_lock = threading.Lock()
        self._stream_bytes = min(_STREAM_BYTES_PER_WORKER * len(executors), memory // 5)
        self._trimmer = Trimmer(memory)
        # One task waits behind each running one, so that no worker idles while the loop takes its turn.
        slots = 2 * len(executors)
        store = BlockStore(remove=self._freed_files.put)
        self._scheduler = Scheduler(store, self._tasks.put, slots, max_attempts, metrics)
        self._workers = [
            threading.Thread(target=self._work, args=(i, executor), name=f"minispark-worker-{i}", daemon=True)
            for i, executor in enumerate(executors)
        ]
        self._threads = [
            threading.Thread(target=self._serve, name="minispark-scheduler", daemon=True),
            threading.Thread(target=self._delete, name="minispark-deleter", daemon=True),
            *self._workers,
        ]
        for thread in self._threads:
            thread.start()

    def run(self, node: Node, partitions: Sequence[int], sink: Callable[[Iterator[Any]], Any]) -> list[Any]:
        """Wait for `sink(records)` of each of the partitions, and for the deletion of the files that were freed."""
        job = Job(node, partitions, sink)
        try:
            self._submit(job)
            results = self._receive(job)
            self._freed_files.join()
            return results
        finally:
            self._events.put(partial(self._scheduler.end, job))

    def stream(self, node: Node) -> Iterator[Any]:
        """The records of `node` in order, while workers compute a few partitions ahead.

        A partition need not fit in memory: what the reader has not yet taken waits in scratch files.
        """
        ahead = 2 * len(self._workers)
        job = Job(node, range(len(node.splits)), _Delivery(Budget(self._stream_bytes)), window=ahead)
        arrived: defaultdict[int, deque[StreamedPiece]] = defaultdict(deque)
        try:
            self._submit(job)
            for index in job.partitions:
                yield from self._stream_partition(job, index, arrived)
                self._events.put(partial(self._scheduler.move_window, job, index + 1 + ahead))
        finally:
            self._events.put(partial(self._scheduler.end, job))
            for waiting in arrived.values():
                for piece in waiting:
                    if isinstance(piece, StoredBlock):
                        piece.discard()

    def drop(self, dataset: DatasetId) -> None:
        self._events.put(partial(self._scheduler.store.drop, dataset))

    def stop(self) -> None:
        """Cancel all jobs and wait for the threads. After Ctrl-C the wait is short, as a task may be stuck."""
        with self._stop_lock:
            self._stopped = True
            self._events.put(None)
        # The garbage collector may stop a forgotten context from one of these threads, which cannot wait for itself.
        if threading.current_thread() in self._threads:
            return
        deadline = time.monotonic() + _GRACE_AFTER_INTERRUPT
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()) if self.interrupted else None)

    def _stream_partition(self, job: Job, index: int, arrived: defaultdict[int, deque[StreamedPiece]]) -> Iterator[Any]:
        """The records of one partition. Pieces of later partitions that come meanwhile wait in `arrived`."""
        given = 0  # The number of records that the reader has been given.
        seen = 0  # The number of records that the current attempt has delivered.
        while True:
            while not arrived[index]:
                sender, piece = self._receive(job)
                arrived[sender].append(piece)
            piece = arrived[index].popleft()
            if piece is None:
                del arrived[index]
                return
            if isinstance(piece, BaseException):
                seen = 0  # A new attempt repeats what the failed one delivered.
                continue
            records = list(read_parts(piece.parts()))
            piece.discard()
            repeated = max(0, given - seen)
            seen += len(records)
            given = max(given, seen)
            yield from records[repeated:]

    def _submit(self, job: Job) -> None:
        if running_task():
            raise RuntimeError("an action cannot run inside a task: collect or broadcast its result first")
        with self._stop_lock:
            if self._stopped:
                raise RuntimeError("this SparkContext has been stopped")
            self._events.put(partial(self._scheduler.submit, job))

    def _receive(self, job: Job) -> Any:
        while True:
            self._trimmer.check()  # The caller has time for it, as it only waits.
            try:
                message = job.mailbox.get(timeout=0.2)  # On Windows, Ctrl-C cannot end an endless wait.
            except queue.Empty:
                continue
            except KeyboardInterrupt:
                self.interrupted = True
                raise
            if isinstance(message, BaseException):
                raise message
            return message

    def _serve(self) -> None:
        """The loop that owns the scheduler."""
        while event := self._events.get():
            try:
                event()
                self._scheduler.dispatch()
            except Exception as error:  # Such as a user's accumulator that raises. Callers must not hang.
                self._scheduler.fail_all(error)
            del event  # An idle loop must not keep a job or its blocks alive.
        self._scheduler.fail_all(RuntimeError("the SparkContext was stopped while this job ran"))
        self._scheduler.store.clear()
        self._freed_files.put(None)
        for _ in self._workers:
            self._tasks.put(None)

    def _delete(self) -> None:
        """Delete freed files. That can take seconds, and if the loop did it, the workers would get no tasks."""
        while path := self._freed_files.get():
            remove_file(path)
            self._freed_files.task_done()
        self._freed_files.task_done()

    def _work(self, number: int, executor: Executor) -> None:
        while task := self._tasks.get():
            outcome = Outcome(task.id, error=TaskCancelled()) if task.cancelled else executor.run(task)
            outcome.worker = number
            self._events.put(partial(self._scheduler.task_ended, outcome))
            del task, outcome  # An idle worker must not keep blocks alive.
        executor.close()


class _Delivery:
    """The sink of a streamed job: hands records to the reader about a megabyte at a time."""

    def __init__(self, budget: Budget | None) -> None:
        self._budget = budget

    def __reduce__(self) -> tuple[type, tuple[None]]:
        return _Delivery, (None,)  # A worker process delivers through files.

    def __call__(self, records: Iterator[Any]) -> None:
        running = current_task()
        assert running.task.deliver
        writer = BlockWriter(running.workspace.scratch, self._budget, run_bytes=0)
        for chunk, size in chunks(records):
            running.check_cancelled()
            block = StoredBlock()
            writer.append(block, {0: chunk}, size)
            running.task.deliver(block)
