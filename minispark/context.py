"""SparkContext: makes RDDs, and owns the workers, memory and scratch space that their jobs use."""

import logging
import os
import re
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from types import TracebackType
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Self, TypeVar

from minispark.conf import SparkConf
from minispark.engine.driver import Driver
from minispark.engine.files import add_file
from minispark.engine.lineage import Kind, Node
from minispark.engine.runtime import Executor, Runtime, ThreadExecutor
from minispark.engine.shared import Accumulator, AccumulatorParam, Broadcast
from minispark.engine.task import TaskSpace
from minispark.formats import pickles, records, sequence_file, text
from minispark.formats.splits import FileSplit, split_files
from minispark.fs import PathLike, Paths, find_files
from minispark.fs.finding import local_path
from minispark.lacking import lacking
from minispark.metrics import Metrics, StageMetrics
from minispark.operators import dependencies
from minispark.rdd import RDD
from minispark.resources import parse_size, usable_cores, usable_memory
from minispark.storage.budget import Budget
from minispark.storage.scratch import Scratch

T = TypeVar("T")

# The share of the memory that stored blocks may take. The rest is the working memory of tasks.
_STORE_SHARE = 0.6
_contexts: "weakref.WeakValueDictionary[int, SparkContext]" = weakref.WeakValueDictionary()


class _Checkpoints:
    """Holds the checkpoint directory, so that a context and its `freeingShuffles` view see the same setting."""

    directory: str | None = None


class _Master(NamedTuple):
    """What a master such as `local[4,2]` asks for. `attempts` is None if it does not say."""

    new_executor: Callable[[TaskSpace], Executor]
    workers: int
    attempts: int | None


class SparkContext:
    """The way into the engine. Use it in a `with` block, or call `stop`.

    Args:
        master: `local[N]` for N threads. `local[*]`, the default, takes every core that the process may use.
            `processes[N]` runs tasks in N worker processes, for functions that hold the GIL.
        appName: a name for the program. Like `sparkHome`, it has no effect.
        pyFiles: what to give to `addPyFile`.
        memory: a bound on the data held in memory, in bytes or as in `"5G"`. Past it, data goes to scratch
            files. The default is half of what the machine or its container allows.
        scratch: where to put scratch files. The default is the user's cache directory.
        metrics: a file to which a line is written for each finished task; if it ends in .json, a Chrome trace.
        max_attempts: how often a task is tried before its exception fails the job. `local[N,F]` sets it to F.

    >>> with SparkContext() as sc:
    ...     sorted(sc.parallelize("abca").map(lambda c: (c, 1)).reduceByKey(int.__add__).collect())
    [('a', 2), ('b', 1), ('c', 1)]
    """

    version = "4.3.0"  # That of the PySpark whose API this follows.

    def __init__(
        self,
        master: str | None = None,
        appName: str | None = None,
        sparkHome: str | None = None,
        pyFiles: Iterable[PathLike] | None = None,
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
        new_executor, workers, attempts = _parse_master(self.master)
        self._conf = SparkConf().setAll(settings.getAll())
        self._conf.setMaster(self.master).setAppName(self.appName or "minispark")
        for path in pyFiles or ():
            self.addPyFile(path)
        self.defaultParallelism = workers
        self.defaultMinPartitions = min(workers, 2)
        self.memory = usable_memory() // 2 if memory is None else parse_size(memory)
        files = Scratch(scratch or settings.get("spark.local.dir"))
        self._checkpoints = _Checkpoints()
        self._keeps_shuffles = True
        self._metrics = Metrics(metrics)
        budget = Budget(int(self.memory * _STORE_SHARE))
        allowance = (self.memory - budget.limit) // (2 * workers)
        workspace = TaskSpace(files, budget, allowance)
        executors = [new_executor(workspace) for _ in range(workers)]
        runtime = Runtime(executors, self.memory, attempts or max_attempts, self._metrics)
        self._driver = Driver(runtime, files)
        self._stop = weakref.finalize(self, _shut_down, runtime, files, self._metrics)
        _contexts[id(self)] = self

    def stop(self) -> None:
        """Cancel running jobs, end every thread and remove the scratch files."""
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if isinstance(error, KeyboardInterrupt | SystemExit):
            self._driver.runtime.interrupted = True
        self.stop()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a SparkContext cannot be used inside a task")

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master}>"

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> "SparkContext":
        """The newest context that is still running, or a new one."""
        running = [context for context in _contexts.values() if context._stop.alive]
        return running[-1] if running else cls(conf=conf)

    if not TYPE_CHECKING:  # A type checker would accept any name.

        def __getattr__(self, name: str) -> Any:
            raise lacking("SparkContext", name)

    def getConf(self) -> SparkConf:
        return SparkConf().setAll(self._conf.getAll())

    def addFile(self, path: PathLike, recursive: bool = False) -> None:
        """Let tasks find a file by `SparkFiles.get(its name)`."""
        add_file(local_path(path), importable=False)

    def addPyFile(self, path: PathLike) -> None:
        """Let the driver and the tasks import a .py file, or what is in a .zip or .egg."""
        add_file(local_path(path), importable=True)

    def setLogLevel(self, logLevel: str) -> None:
        """Set the level of the `minispark` logger, by Spark's name for it."""
        names = {"ALL": "DEBUG", "TRACE": "DEBUG", "OFF": "CRITICAL"}
        logging.getLogger("minispark").setLevel(names.get(logLevel.upper(), logLevel.upper()))

    def setCheckpointDir(self, dirName: PathLike) -> None:
        """Where `RDD.checkpoint` writes. Its files stay after `stop`."""
        self._checkpoints.directory = os.path.abspath(local_path(dirName))

    def getCheckpointDir(self) -> str | None:
        return self._checkpoints.directory

    # Making RDDs. A path may be a file, a directory, a glob, or several of these in a list or between commas. Files
    # that end in .gz, .bz2, .xz or .zst are unpacked, each by one task.

    def parallelize(self, c: Iterable[Any], numSlices: int | None = None) -> RDD:
        """An RDD of the items of `c`, in `numSlices` partitions of about equal length."""
        count = self.defaultParallelism if numSlices is None else numSlices
        if count < 1:
            raise ValueError(f"the number of partitions must be at least 1, not {count}")
        items = c if isinstance(c, range) else list(c)
        return self._source("parallelize", _slices(items, count), iter, Kind.MAP)

    def range(self, start: int, end: int | None = None, step: int = 1, numSlices: int | None = None) -> RDD:
        return self.parallelize(range(start) if end is None else range(start, end, step), numSlices)

    def emptyRDD(self) -> RDD:
        return self._source("emptyRDD", [], iter, Kind.MAP)

    def union(self, rdds: Sequence[RDD]) -> RDD:
        if not rdds:
            return self.emptyRDD()
        first, *others = rdds
        return RDD(self, dependencies.union(first._nodes(others)))

    def textFile(self, name: Paths, minPartitions: int | None = None, use_unicode: bool = True) -> RDD:
        """The lines, without their ends."""
        return self._source("textFile", self._splits(name, minPartitions), partial(text.lines, use_unicode=use_unicode))

    def textFileWithOffsets(self, name: Paths, minPartitions: int | None = None) -> RDD:
        """`(the line's first byte in its file, line)` pairs, as from Hadoop's TextInputFormat. Not in PySpark."""
        return self._source("textFileWithOffsets", self._splits(name, minPartitions), text.lines_with_offsets)

    def keyValueTextFile(self, name: Paths, minPartitions: int | None = None, separator: str = "\t") -> RDD:
        """Each line cut at its first separator, as by Hadoop's KeyValueTextInputFormat. Not in PySpark."""

        def key_and_value(line: str) -> tuple[str, str]:
            key, _, value = line.partition(separator)
            return key, value

        return self.textFile(name, minPartitions).map(key_and_value)

    def wholeTextFiles(self, path: Paths, minPartitions: int | None = None, use_unicode: bool = True) -> RDD:
        """`(absolute path, content)` pairs."""
        files = _files(path)
        count = min(len(files), minPartitions or self.defaultParallelism)
        return self._source(
            "wholeTextFiles", _slices(files, count), partial(records.whole_files, use_unicode=use_unicode)
        )

    def binaryFiles(self, path: Paths, minPartitions: int | None = None) -> RDD:
        return self.wholeTextFiles(path, minPartitions, use_unicode=False)

    def binaryRecords(self, path: Paths, recordLength: int) -> RDD:
        """Records of `recordLength` bytes each."""
        if recordLength < 1:
            raise ValueError(f"a record has at least one byte, not {recordLength}")
        splits = self._splits(path, None, recordLength)
        return self._source("binaryRecords", splits, partial(records.fixed_size, length=recordLength))

    def taggedRecords(self, path: Paths, startTag: str, endTag: str, minPartitions: int | None = None) -> RDD:
        """The text from each `startTag` to the next `endTag`, both included. Not in PySpark."""
        if not startTag or not endTag or startTag in endTag:
            raise ValueError("the tags must not be empty, and the end tag must not hold the start tag")
        read = partial(records.between_tags, start_tag=startTag.encode(), end_tag=endTag.encode())
        return self._source("taggedRecords", self._splits(path, minPartitions), read)

    def sequenceFile(self, path: Paths, *, minSplits: int | None = None) -> RDD:
        """The pairs in uncompressed Hadoop SequenceFiles of Text, IntWritable and LongWritable."""
        return self._source("sequenceFile", self._splits(path, minSplits), sequence_file.records)

    def pickleFile(self, name: Paths, minPartitions: int | None = None) -> RDD:
        """What `saveAsPickleFile` wrote, a partition a file. Unpickling runs code: read only files that you trust."""
        return self._source("pickleFile", _files(name), pickles.read)

    def readSplits(self, splits: Iterable[T], read: Callable[[T], Iterable[Any]]) -> RDD:
        """An input format of your own: a partition for each split, holding `read(split)`. Not in PySpark."""
        return self._source("readSplits", list(splits), read)

    # Shared variables, and jobs.

    def scratchDirectory(self) -> str:
        """The directory of this context's scratch files. It is removed, with all in it, when the context stops."""
        return self._driver.scratch.made()

    def freeingShuffles(self) -> "SparkContext":
        """This context, for RDDs whose shuffle output is freed as soon as it has been read. Not in PySpark.

        A long job then needs less scratch space. What is asked for again is computed again, so the functions before a
        shuffle must give the same records each time. These RDDs cannot be combined with those of the context itself.
        """
        view = object.__new__(type(self))
        # The context stops once nothing refers to it, so the view keeps a reference to it in `_original`.
        vars(view).update(vars(self), _keeps_shuffles=False, _original=self)
        return view

    def broadcast(self, value: T) -> Broadcast[T]:
        return Broadcast(value, self._driver.scratch)

    def accumulator(self, value: T, accum_param: AccumulatorParam[T] | None = None) -> Accumulator[T]:
        return Accumulator(value, accum_param or AccumulatorParam())

    def runJob(
        self, rdd: RDD, partitionFunc: Callable[[Iterator[Any]], Iterable[Any]], partitions: Sequence[int] | None = None
    ) -> list[Any]:
        """All that `partitionFunc` yields for the given partitions, by default all of them, in order."""
        every = range(rdd.getNumPartitions())
        if partitions is not None and not all(index in every for index in partitions):
            raise ValueError(f"the RDD has {len(every)} partitions, so it lacks some of {list(partitions)}")
        return self._driver.run(rdd._node, partitionFunc, partitions)

    def stageMetrics(self) -> list[StageMetrics]:
        """Time, records and shuffle bytes of finished jobs' stages, in the order that they started. Not in PySpark."""
        return sorted(self._metrics.stages, key=lambda stage: stage.started)

    def _splits(self, paths: Paths, at_least: int | None, multiple_of: int = 1) -> list[FileSplit]:
        return split_files(_files(paths), at_least or self.defaultParallelism, multiple_of)

    def _source(
        self, name: str, splits: Sequence[Any], read: Callable[[Any], Iterable[Any]], kind: Kind = Kind.READ
    ) -> RDD:
        return RDD(self, Node(name, kind, splits, read))


def _files(paths: Paths) -> list[str]:
    if isinstance(paths, str | os.PathLike):
        # Commas separate paths, except inside the braces of a glob or in the name of a file that exists.
        paths = [paths] if os.path.exists(paths) else re.split(r",(?![^{]*\})", os.fspath(paths))
    return list(map(os.path.abspath, find_files(map(local_path, paths))))


def _slices(items: Sequence[T], count: int) -> list[Sequence[T]]:
    bounds = [k * len(items) // max(1, count) for k in range(count + 1)]
    return [items[start:end] for start, end in pairwise(bounds)]


def _parse_master(master: str) -> _Master:
    match = re.fullmatch(r"(local|processes)(?:\[(\*|[1-9]\d*)(?:, ?([1-9]\d*))?\])?", master)
    if not match:
        raise ValueError(f"minispark runs on one machine: its master is local[N] or processes[N], not {master!r}")
    kind, worker_count, attempt_count = match.groups()
    if master == "local":
        workers = 1
    elif worker_count in ("*", None):
        workers = usable_cores()
    else:
        workers = int(worker_count)
    attempts = int(attempt_count) if attempt_count else None
    if kind == "local":
        return _Master(ThreadExecutor, workers, attempts)
    from minispark.engine.processes import ProcessExecutor

    return _Master(ProcessExecutor, workers, attempts)


def _shut_down(runtime: Runtime, scratch: Scratch, metrics: Metrics) -> None:
    try:
        runtime.stop()
    finally:
        scratch.remove()
        metrics.close()
