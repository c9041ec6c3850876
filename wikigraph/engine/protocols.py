"""All that a job may ask of what runs it. For files, `minispark.fs.FileSystem` plays the same part."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from minispark import RDD
from wikigraph.errors import InputError
from wikigraph.progress import Progress, ProgressCallback
from wikigraph.write.protocols import ResultWriter

if TYPE_CHECKING:
    from wikigraph.columns.blocks import Block


def is_url(name: str) -> bool:
    """Whether a name, such as hdfs://host/graph, is one that only Hadoop can reach."""
    return bool(re.match(r"(?!(?:https?|file|tcp):)[a-z][a-z0-9+.-]+:/", name))


class Engine(ResultWriter, Protocol):
    """One run on a `context`, which has PySpark's RDD API.

    The sizes say what suits the engine. No result depends on them.

    Attributes:
        workers: how many tasks run at once.
        block_bytes: about how much a task should work on in memory.
        split_bytes: about how much of a file a task should scan.
        partition_bytes: about how much text a partition of a graph should stand for.
        reorder_bytes: how much of a shuffle's records to sort at a time, to get them in the order in which they were
            sent.
        driver_bytes: how much the driver may keep in memory of the rows that it gathers.
        pipes: the inputs that cannot be opened again, by name.
    """

    context: Any
    workers: int
    block_bytes: int
    split_bytes: int
    partition_bytes: int
    reorder_bytes: float
    driver_bytes: int
    progress: ProgressCallback | None
    pipes: dict[str, Any]

    def read(self, splits: Sequence[Any], read: Callable[[Any], Iterable[Any]]) -> RDD:
        """An RDD with a partition for each split, which holds what `read` gives for that split."""

    def cache(self, rdd: RDD) -> RDD:
        """Keep an RDD, in memory or on disk, until it is unpersisted or the run ends."""

    def scratch_directory(self) -> str:
        """A new directory on the driver's machine, which is removed when the context stops."""

    def in_order(self, rdd: RDD) -> Iterator[Any]:
        """The records of an RDD, each as early as the engine can give it. All of them must fit in memory."""

    def in_turn(self, rdd: RDD) -> Iterator[Any]:
        """The records of an RDD in order, for when they may not all fit in memory. Its tasks still run side by side."""

    def stream_or_cache(
        self, stream: "Callable[[], Iterator[Block]]", cache: Callable[[], RDD]
    ) -> "Iterator[Block] | RDD":
        """The blocks of a scan, for `write`.

        An engine whose driver writes calls `stream`. An engine whose tasks write calls `cache`.
        """

    def sort(self, blocks: RDD, limit: int | None = None) -> RDD:
        """An RDD of Strings in order. With a `limit`, only the first so many are sure to be there."""
        # Questions that read a user's file import this module, and must not load kernels.
        from wikigraph.columns.sort import smallest, sort_ranges

        if limit is not None:
            blocks = blocks.map(partial(smallest, limit))
        return sort_ranges(self.cache(blocks), self.workers, self.block_bytes)

    def add_input(self, name: str) -> None:
        """Note a file as it is before it is read. Tasks open it again and again, and must all find the same."""
        if name == "-":
            return
        status = self.file_system(name).status(name)
        if status and status.size is not None:
            self.inputs.setdefault(name, status)

    def check_inputs(self) -> None:
        for name, before in self.inputs.items():
            if self.file_system(name).status(name) != before:
                raise InputError(f"{name} changed while it was being read. Run the job again, when that file is whole.")

    def report(self, step: str, done: int, total: int | None, unit: str) -> None:
        """Tell the `progress` callback, if there is one, how far a step has come."""
        if self.progress:
            self.progress(Progress(step, done, total, unit))


@runtime_checkable
class DistributedFileSystem(Protocol):
    """A file system whose files a task cannot open. It cuts them itself, and reads each block where that lies."""

    def text_pieces(self, path: str, delimiter: str, piece_bytes: int) -> RDD:
        """The unpacked bytes, cut only at `delimiter`. Each record has a delimiter put before it, the first too."""

    def parquet_batches(self, path: str, choose: Callable[[list[str]], list[str]]) -> RDD:
        """Arrow batches of the columns that `choose` picks by their names."""


@runtime_checkable
class StreamingEngine(Protocol):
    """An engine with a streaming system of its own, which the `watch` command then uses."""

    def append_above(
        self, source: str, output: str, threshold: float, *, once: bool, until_done: bool
    ) -> Iterator[int]:
        """Append the rows above the threshold to parts in the directory `output`, and yield each new count."""
