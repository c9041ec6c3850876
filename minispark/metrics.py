"""What a context measures, and the monitor thread that writes it to a file."""

import json
import math
import os
import queue
import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

_STAGES_KEPT = 10_000


@dataclass
class StageMetrics:
    """Totals over a stage's tasks. `shuffle_bytes` estimates the size of its output in memory."""

    rdd_id: int
    name: str
    writes_shuffle: bool
    tasks: int = 0
    failed_attempts: int = 0
    task_seconds: float = 0.0
    records_read: int = 0
    shuffle_records: int = 0
    shuffle_bytes: int = 0
    spilled_bytes: int = 0
    started: float = math.inf
    ended: float = -math.inf

    @property
    def seconds(self) -> float:
        """From the start of the first task to the end of the last."""
        return max(0.0, self.ended - self.started)


class TaskMetrics(NamedTuple):
    rdd_id: int
    name: str
    partition: int
    kind: int
    worker: int
    created: float
    scheduled: float
    started: float
    ended: float


class Metrics:
    """Keeps the latest stages. With a `path`, a monitor thread writes each finished task to it."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.stages: deque[StageMetrics] = deque(maxlen=_STAGES_KEPT)
        self._tasks: queue.SimpleQueue[TaskMetrics | None] = queue.SimpleQueue()
        self._monitor: threading.Thread | None = None
        self._error: OSError | None = None
        if path is not None:
            self._path = os.fspath(path)
            self._file = open(path, "w", encoding="utf-8", newline="\n")  # noqa: SIM115 (the monitor closes it)
            self._monitor = threading.Thread(target=self._write, name="minispark-monitor", daemon=True)
            self._monitor.start()

    def task_ended(self, task: TaskMetrics) -> None:
        if self._monitor and not self._error:
            self._tasks.put(task)

    def stage_ended(self, stage: StageMetrics) -> None:
        if stage.tasks or stage.failed_attempts:
            self.stages.append(stage)

    def close(self) -> None:
        if self._monitor:
            self._tasks.put(None)
            self._monitor.join()
        if self._error:
            raise OSError(self._error.errno, self._error.strerror, self._path)

    def _write(self) -> None:
        render = _chrome_trace if self._path.endswith(".json") else _log
        try:
            with self._file as file:
                for text in render(iter(self._tasks.get, None)):
                    file.write(text)
                    if self._tasks.empty():
                        file.flush()
        except OSError as error:
            self._error = error


def _log(tasks: Iterator[TaskMetrics]) -> Iterator[str]:
    for task in tasks:
        yield (
            f"RDD {task.rdd_id:#x} Part {task.partition} Trans {task.kind:d} -- "
            f"creation {task.created:17.6f}, scheduled {task.scheduled:17.6f}, "
            f"execution (usec) {round((task.ended - task.started) * 1e6)}\n"
        )


def _chrome_trace(tasks: Iterator[TaskMetrics]) -> Iterator[str]:
    """Trace Event JSON: a complete event for each task, on a row named after its worker."""
    yield '{"traceEvents": [\n'
    yield json.dumps({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "minispark"}})
    named = set()
    for task in tasks:
        row = {"pid": 1, "tid": task.worker + 1}
        if task.worker not in named:
            named.add(task.worker)
            label = {"name": f"worker {task.worker}"}
            yield ",\n" + json.dumps({"ph": "M", **row, "name": "thread_name", "args": label})
        start, end = round(task.started * 1e6), round(task.ended * 1e6)
        details = {"rdd": task.rdd_id, "partition": task.partition}
        yield ",\n" + json.dumps(
            {"ph": "X", **row, "name": task.name, "ts": start, "dur": end - start, "args": details}
        )
    yield "\n]}\n"
