"""One run of a job on a context. What differs on Apache Spark is in a subclass, in `wikigraph.engine.spark`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from operator import methodcaller
from typing import TYPE_CHECKING, Any, NamedTuple

from minispark import RDD, SparkContext
from wikigraph.engine.result import Result
from wikigraph.io import output
from wikigraph.io.destination import Destination

if TYPE_CHECKING:
    from wikigraph.tables.inputs import TableSplit

_MIN_BLOCK_BYTES, _MAX_BLOCK_BYTES = 1 << 20, 32 << 20
# A task holds several copies of its block, and tasks get 40% of the memory.
_MEMORY_PER_BLOCK_BYTE = 12


class Progress(NamedTuple):
    """`done` of `total` units of a step, such as bytes of "reading". A total may be unknown."""

    step: str
    done: int
    total: int | None
    unit: str


ProgressCallback = Callable[[Progress], None]


class Engine:
    """`block_bytes` is about how much one task should work on. No result depends on it."""

    is_local = True

    def __init__(self, context: Any, cleanup: ExitStack, progress: ProgressCallback | None = None) -> None:
        self.context = context
        self.workers: int = context.defaultParallelism
        share = context.memory // (_MEMORY_PER_BLOCK_BYTE * self.workers) if self.is_local else _MAX_BLOCK_BYTES
        self.block_bytes = max(_MIN_BLOCK_BYTES, min(_MAX_BLOCK_BYTES, share))
        self._cleanup, self._progress = cleanup, progress

    def read(self, splits: Sequence[Any], read: Callable[[Any], Iterable[Any]]) -> RDD:
        """A partition for each split."""
        return self.context.readSplits(splits, read)

    def read_rows(self, splits: "Sequence[TableSplit]", block_bytes: int) -> RDD:
        """The blocks of Lines of a table, in order."""
        return self.read(splits, methodcaller("read", block_bytes))

    def cache(self, rdd: RDD) -> RDD:
        """Keep an RDD, in memory or on disk, until it is unpersisted or the run ends."""
        self._cleanup.callback(rdd.unpersist)
        return rdd.cache()

    def write(self, result: Result, destination: Destination, finished: bool = True) -> None:
        output.write(result, destination, finished)

    def clear(self, destination: Destination) -> None:
        output.clear(destination)

    def report(self, step: str, done: int, total: int | None, unit: str) -> None:
        if self._progress:
            self._progress(Progress(step, done, total, unit))


@contextmanager
def open_engine(context: Any = None, progress: ProgressCallback | None = None) -> Iterator[Engine]:
    """A run on `context`, or on a default minispark context that ends with it."""
    with ExitStack() as cleanup:
        if context is None or isinstance(context, SparkContext):
            yield Engine(context or cleanup.enter_context(SparkContext()), cleanup, progress)
            return
        from wikigraph.engine.spark.engine import SparkEngine
        from wikigraph.engine.spark.session import explained, ship_code

        cleanup.enter_context(explained())
        ship_code(context)
        yield SparkEngine(context, cleanup, progress)
