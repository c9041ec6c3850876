"""SparkContext: makes RDDs, and owns the workers, memory and scratch space that their jobs use."""

import logging
import os
import re
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import TracebackType
from typing import Any, Self, TypeVar

from minispark.conf import SparkConf
from minispark.engine.capture import capture
from minispark.engine.lineage import Node, walk
from minispark.engine.runtime import Executor, Runtime, ThreadExecutor
from minispark.engine.task import Workspace
from minispark.formats.files import PathLike
from minispark.metrics import Metrics, StageMetrics
from minispark.rdd.core import Core
from minispark.resources import parse_size, usable_cores, usable_memory
from minispark.shared import Accumulator, AccumulatorParam, Broadcast
from minispark.sources import Sources
from minispark.storage.budget import Budget
from minispark.storage.scratch import Scratch

T = TypeVar("T")

_STORE_SHARE = 0.6
_contexts: "weakref.WeakValueDictionary[int, SparkContext]" = weakref.WeakValueDictionary()


class SparkContext(Sources):
    """The way into the engine. Use it in a `with` block, or call `stop`.

    Args:
        master: `local[N]` for N threads. `local[*]`, the default, takes every core that the process may use.
            `processes[N]` runs tasks in N worker processes, for functions that hold the GIL.
        appName: a name for the program; it has no effect.
        memory: a bound on the data held in memory, in bytes or as in `"5G"`. Past it, data goes to scratch
            files. The default is half of what the machine or its container allows.
        scratch: where to put scratch files. The default is the system's temporary directory.
        metrics: a file to which a line is written for each finished task; if it ends in .json, a Chrome trace.
        max_attempts: how often a task is tried before its exception fails the job.

    >>> with SparkContext() as sc:
    ...     sorted(sc.parallelize("abca").map(lambda c: (c, 1)).reduceByKey(int.__add__).collect())
    [('a', 2), ('b', 1), ('c', 1)]
    """

    def __init__(
        self,
        master: str | None = None,
        appName: str | None = None,
        *,
        conf: SparkConf | None = None,
        memory: int | str | None = None,
        scratch: PathLike | None = None,
        metrics: PathLike | None = None,
        max_attempts: int = 3,
    ) -> None:
        settings = conf or SparkConf()
        self.master = master or settings.get("spark.master") or "local[*]"
        self.appName = appName or settings.get("spark.app.name")
        memory = settings.get("spark.driver.memory") if memory is None else memory
        new_executor, workers = _parse_master(self.master)
        self.defaultParallelism = workers
        self.defaultMinPartitions = min(workers, 2)
        self.memory = usable_memory() // 2 if memory is None else parse_size(memory)
        self._scratch = Scratch(scratch or settings.get("spark.local.dir"))
        self._checkpoint_dir: str | None = None
        self._due_checkpoints: dict[Node, Callable[[], None]] = {}
        self._metrics = Metrics(metrics)
        budget = Budget(int(self.memory * _STORE_SHARE))
        workspace = Workspace(self._scratch, budget, (self.memory - budget.limit) // (2 * workers))
        executors = [new_executor(workspace) for _ in range(workers)]
        self._runtime = Runtime(executors, self.memory, max_attempts, self._metrics)
        self._stop = weakref.finalize(self, _shut_down, self._runtime, self._scratch, self._metrics)
        _contexts[id(self)] = self

    def stop(self) -> None:
        """Cancel running jobs, end every thread and remove the scratch files."""
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._runtime.interrupted |= isinstance(error, KeyboardInterrupt | SystemExit)
        self.stop()

    def __reduce__(self) -> Any:
        raise TypeError("a SparkContext cannot be used inside a task")

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master}>"

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> "SparkContext":
        """The newest context that is still running, or a new one."""
        running = [context for context in _contexts.values() if context._stop.alive]
        return running[-1] if running else cls(conf=conf)

    def setLogLevel(self, logLevel: str) -> None:
        """Set the level of the `minispark` logger, by Spark's name for it."""
        names = {"ALL": "DEBUG", "TRACE": "DEBUG", "OFF": "CRITICAL"}
        logging.getLogger("minispark").setLevel(names.get(logLevel.upper(), logLevel.upper()))

    def setCheckpointDir(self, dirName: PathLike) -> None:
        """Where `RDD.checkpoint` writes. Its files stay after `stop`."""
        self._checkpoint_dir = os.path.abspath(dirName)

    def getCheckpointDir(self) -> str | None:
        return self._checkpoint_dir

    def broadcast(self, value: T) -> Broadcast[T]:
        return Broadcast(value, self._scratch)

    def accumulator(self, value: T, accum_param: AccumulatorParam[T] | None = None) -> Accumulator[T]:
        return Accumulator(value, accum_param or AccumulatorParam())

    def runJob(
        self,
        rdd: Core,
        partitionFunc: Callable[[Iterator[Any]], Iterable[Any]],
        partitions: Sequence[int] | None = None,
    ) -> list[Any]:
        """All that `partitionFunc` yields for the given partitions, by default all of them, in order."""
        every = range(rdd.getNumPartitions())
        if partitions is not None and not all(index in every for index in partitions):
            raise ValueError(f"the RDD has {len(every)} partitions, so it lacks some of {list(partitions)}")
        self._prepare(rdd._node)
        chosen = every if partitions is None else partitions
        results = self._runtime.run(rdd._node, chosen, lambda records: list(partitionFunc(records)))
        return [record for result in results for record in result]

    def stageMetrics(self) -> list[StageMetrics]:
        """Time, records and shuffle bytes of the stages that finished jobs ran. Not in PySpark."""
        return list(self._metrics.stages)

    def _stream(self, rdd: Core) -> Iterator[Any]:
        self._prepare(rdd._node)
        yield from self._runtime.stream(rdd._node)

    def _prepare(self, last: Node) -> None:
        """Before a job, write the checkpoints that are due behind it, oldest first so that each is computed once."""
        capture(last)
        if self._due_checkpoints:
            for node in sorted(self._due_checkpoints.keys() & walk(last), key=lambda node: node.id):
                if write := self._due_checkpoints.pop(node, None):
                    try:
                        write()
                    except BaseException:
                        self._due_checkpoints[node] = write
                        raise


def _parse_master(master: str) -> tuple[Callable[[Workspace], Executor], int]:
    match = re.fullmatch(r"(local|processes)(?:\[(\*|[1-9]\d*)\])?", master)
    if not match:
        raise ValueError(f"minispark runs on one machine: its master is local[N] or processes[N], not {master!r}")
    workers = 1 if master == "local" else int(match[2]) if match[2] not in ("*", None) else usable_cores()
    if match[1] == "local":
        return ThreadExecutor, workers
    from minispark.engine.processes import ProcessExecutor

    return ProcessExecutor, workers


def _shut_down(runtime: Runtime, scratch: Scratch, metrics: Metrics) -> None:
    try:
        runtime.stop()
    finally:
        scratch.remove()
        metrics.close()
