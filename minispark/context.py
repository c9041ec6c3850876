"""SparkContext: makes RDDs, and owns the workers, memory and scratch space that their jobs use."""

import re
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from types import TracebackType
from typing import Any, Self, TypeVar

from minispark.engine.lineage import Kind, Node
from minispark.engine.runtime import Executor, Runtime, ThreadExecutor
from minispark.engine.task import Workspace
from minispark.formats import text
from minispark.formats.files import PathLike, Paths, find_files, split_files
from minispark.metrics import Metrics, StageMetrics
from minispark.rdd import RDD
from minispark.rdd.core import Core
from minispark.resources import parse_size, usable_cores, usable_memory
from minispark.shared import Accumulator, AccumulatorParam, Broadcast
from minispark.storage.budget import Budget
from minispark.storage.scratch import Scratch

T = TypeVar("T")

_STORE_SHARE = 0.6


class SparkContext:
    """The way into the engine. Use it in a `with` block, or call `stop`.

    Args:
        master: `local[N]` for N threads. `local[*]`, the default, takes every core that the process may use.
        appName: a name for the program; it has no effect.
        memory: a bound on the data held in memory, in bytes or as in `"5G"`. Past it, data goes to scratch
            files. The default is half of what the machine or its container allows.
        scratch: where to put scratch files. The default is the system's temporary directory.
        metrics: a file to which a line is written for each finished task.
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
        memory: int | str | None = None,
        scratch: PathLike | None = None,
        metrics: PathLike | None = None,
        max_attempts: int = 3,
    ) -> None:
        self.master, self.appName = master or "local[*]", appName
        self.defaultParallelism = workers = _parse_master(self.master)
        self.defaultMinPartitions = min(workers, 2)
        self.memory = usable_memory() // 2 if memory is None else parse_size(memory)
        self._scratch = Scratch(scratch)
        self._metrics = Metrics(metrics)
        budget = Budget(int(self.memory * _STORE_SHARE))
        workspace = Workspace(self._scratch, budget, (self.memory - budget.limit) // (2 * workers))
        executors: list[Executor] = [ThreadExecutor(workspace)] * workers
        self._runtime = Runtime(executors, self.memory, max_attempts, self._metrics)
        self._stop = weakref.finalize(self, _shut_down, self._runtime, self._scratch, self._metrics)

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

    def parallelize(self, c: Iterable[Any], numSlices: int | None = None) -> RDD:
        """An RDD of the items of `c`, in `numSlices` partitions of about equal length."""
        count = self.defaultParallelism if numSlices is None else numSlices
        if count < 1:
            raise ValueError(f"the number of partitions must be at least 1, not {count}")
        items = c if isinstance(c, range) else list(c)
        bounds = (i * len(items) // count for i in range(count + 1))
        return self._source("parallelize", [items[a:b] for a, b in pairwise(bounds)], iter, Kind.MAP)

    def range(self, start: int, end: int | None = None, step: int = 1, numSlices: int | None = None) -> RDD:
        return self.parallelize(range(start) if end is None else range(start, end, step), numSlices)

    def emptyRDD(self) -> RDD:
        return self._source("emptyRDD", [], iter, Kind.MAP)

    def union(self, rdds: Sequence[RDD]) -> RDD:
        return rdds[0]._union(rdds[1:]) if rdds else self.emptyRDD()

    def textFile(self, name: Paths, minPartitions: int | None = None, use_unicode: bool = True) -> RDD:
        """The lines of files, directories or globs. Large files are split; compressed ones are unpacked."""
        splits = split_files(find_files(name), minPartitions or self.defaultParallelism)
        return self._source("textFile", splits, partial(text.lines, use_unicode=use_unicode))

    def readSplits(self, splits: Iterable[T], read: Callable[[T], Iterable[Any]]) -> RDD:
        """An input format of your own: a partition for each split, holding `read(split)`. Not in PySpark."""
        return self._source("readSplits", list(splits), read)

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
        chosen = every if partitions is None else partitions
        results = self._runtime.run(rdd._node, chosen, lambda records: list(partitionFunc(records)))
        return [record for result in results for record in result]

    def stageMetrics(self) -> list[StageMetrics]:
        """Time, records and shuffle bytes of the stages that finished jobs ran. Not in PySpark."""
        return list(self._metrics.stages)

    def _stream(self, rdd: Core) -> Iterator[Any]:
        yield from self._runtime.stream(rdd._node)

    def _source(
        self, name: str, splits: Sequence[Any], read: Callable[[Any], Iterable[Any]], kind: Kind = Kind.READ
    ) -> RDD:
        return RDD(self, Node(name, kind, splits, read))


def _parse_master(master: str) -> int:
    match = re.fullmatch(r"local(?:\[(\*|[1-9]\d*)\])?", master)
    if not match:
        raise ValueError(f"minispark runs on one machine: give local[N] as its master, not {master!r}")
    return usable_cores() if match[1] == "*" else int(match[1] or 1)


def _shut_down(runtime: Runtime, scratch: Scratch, metrics: Metrics) -> None:
    try:
        runtime.stop()
    finally:
        scratch.remove()
        metrics.close()
