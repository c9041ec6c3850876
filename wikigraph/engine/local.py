"""The Engine for a SparkContext of minispark."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from minispark import RDD, SparkContext
from minispark.fs import FileSystem, LocalFileSystem
from wikigraph.columns.blocks import Block
from wikigraph.engine.protocols import Engine, is_url
from wikigraph.errors import InputError
from wikigraph.progress import ProgressCallback
from wikigraph.write import writers
from wikigraph.write.result import Form, Result

if TYPE_CHECKING:
    from wikigraph.write.printers.rows import Printer

_MIN_BLOCK_BYTES = 1 << 20
_MAX_BLOCK_BYTES = 32 << 20
# A task holds several copies of its block, and tasks get 40% of the memory.
_MEMORY_PER_BLOCK_BYTE = 12


class LocalEngine(Engine):
    """Sizes its blocks by the memory of the context. `cleanup` is closed when the run ends."""

    def __init__(self, context: SparkContext, cleanup: ExitStack, progress: ProgressCallback | None) -> None:
        # A job caches what it reads twice, and would else hold every shuffle on its way until its end.
        self.context = context.freeingShuffles()
        self.workers = context.defaultParallelism
        self.progress = progress
        self.inputs = {}
        self.pipes = {}
        self._cleanup = cleanup

        affordable = context.memory // (_MEMORY_PER_BLOCK_BYTE * self.workers)
        self.block_bytes = _clamped(affordable, _MIN_BLOCK_BYTES, _MAX_BLOCK_BYTES)
        self.split_bytes = self.block_bytes
        self.partition_bytes = _clamped(affordable, 2 * self.block_bytes, 8 * self.block_bytes)
        self.reorder_bytes = self.partition_bytes  # minispark's shuffles deliver in order, so any size will do.
        self.driver_bytes = context.memory // 4

    @staticmethod
    def file_system(name: str) -> FileSystem:
        if is_url(name):
            raise InputError(f"{name} can be reached only through Apache Spark. Run the job there, with `context=`.")
        return LocalFileSystem()

    def read(self, splits: Sequence[Any], read: Callable[[Any], Iterable[Any]]) -> RDD:
        return self.context.readSplits(splits, read)

    def cache(self, rdd: RDD) -> RDD:
        self._cleanup.callback(rdd.unpersist)
        return rdd.cache()

    def scratch_directory(self) -> str:
        return tempfile.mkdtemp(dir=self.context.scratchDirectory())

    def in_order(self, rdd: RDD) -> Iterator[Any]:
        return rdd.toLocalIterator()

    def in_turn(self, rdd: RDD) -> Iterator[Any]:
        return rdd.toLocalIterator()

    def stream_or_cache(self, stream: Callable[[], Iterator[Block]], cache: Callable[[], RDD]) -> Iterator[Block]:
        return stream()  # The driver writes, so no block need be kept.

    def write(self, result: Result, path: str, form: Form, printer: "Printer | None") -> None:
        writers.write(LocalFileSystem(), result, path, form, printer)


def _clamped(value: int, least: int, most: int) -> int:
    return max(least, min(most, value))
