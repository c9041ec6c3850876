"""All that a job may ask of what runs it. `minispark.fs.FileSystem` is the like for files."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol, runtime_checkable

from minispark import RDD
from wikigraph.columns.blocks import Block
from wikigraph.columns.sort import smallest, sort_ranges
from wikigraph.errors import InputError
from wikigraph.progress import Progress, ProgressCallback
from wikigraph.write.protocols import ResultWriter


def is_url(name: str) -> bool:
    """Whether only Hadoop can reach it. The engines alone ask this."""
    return bool(re.match(r"(?!(?:https?|file|tcp):)[a-z][a-z0-9+.-]+:/", name))


class Engine(ResultWriter, Protocol):
    """One run on a `context`, which has PySpark's RDD API.

    A task should work on about `block_bytes` in memory, and scan about `split_bytes` of a file. A graph's partition
    should stand for about `partition_bytes` of text. No result depends on these. To get a shuffle's records in the
    order in which they were sent, sort `reorder_bytes` of them at a time. Of rows that it gathers, the driver may keep
    `driver_bytes` in memory.
    """

    context: Any
    workers: int
    block_bytes: int
    split_bytes: int
    partition_bytes: int
    reorder_bytes: float
    driver_bytes: int
    progress: ProgressCallback | None
    # The sources that cannot be opened again, by name.
    pipes: dict[str, Any]

    def read(self, splits: Sequence[Any], read: Callable[[Any], Iterable[Any]]) -> RDD:
        """A partition for each split."""

    def cache(self, rdd: RDD) -> RDD:
        """Keep an RDD, in memory or on disk, until it is unpersisted or the run ends."""

    def scratch_directory(self) -> str:
        """A new one on the driver's machine, which goes when the context does."""

    def in_order(self, rdd: RDD) -> Iterator[Any]:
        """Records that are small, each as early as the engine can give it."""

    def stream_or_cache(self, stream: Callable[[], Iterator[Block]], cache: Callable[[], RDD]) -> Iterator[Block] | RDD:
        """Blocks on their way from a scan to an output, made in the way that suits this engine's `write`."""

    def sort(self, blocks: RDD, limit: int | None = None) -> RDD:
        """An RDD of Strings in order. With a `limit`, only the first so many are sure to be there."""
        blocks = self.cache(blocks if limit is None else blocks.map(partial(smallest, limit)))
        return sort_ranges(blocks, self.workers, self.block_bytes)

    def add_input(self, name: str) -> None:
        """Note a file as it is before it is read. Tasks open it again and again, and must all find the same."""
        if name != "-" and (status := self.file_system(name).status(name)) and status.size is not None:
            self.inputs.setdefault(name, status)

    def check_inputs(self) -> None:
        for name, before in self.inputs.items():
            if self.file_system(name).status(name) != before:
                raise InputError(f"{name} changed while it was being read. Run the job again, when that file is whole.")

    def report(self, step: str, done: int, total: int | None, unit: str) -> None:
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
