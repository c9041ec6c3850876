"""The Engine for a SparkContext of Apache Spark."""

import math
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from pyspark import SparkFiles, StorageLevel

from minispark import RDD
from minispark.fs import FileSystem, LocalFileSystem
from wikigraph.columns.blocks import Block
from wikigraph.engine.protocols import Engine, is_url
from wikigraph.engine.spark import streaming, writing
from wikigraph.engine.spark.hadoop import HadoopFileSystem
from wikigraph.engine.spark.session import explained, ship_code
from wikigraph.errors import UsageError
from wikigraph.progress import ProgressCallback
from wikigraph.write import writers
from wikigraph.write.result import Form, Result

if TYPE_CHECKING:
    from wikigraph.write.printers.rows import Printer


class SparkEngine(Engine):
    """The Engine for Apache Spark, which is a StreamingEngine too. `cleanup` is closed when the run ends."""

    block_bytes = 32 << 20
    split_bytes = 8 * block_bytes  # A task costs Spark a thousand times what it costs minispark.
    partition_bytes = 4 * block_bytes
    reorder_bytes = math.inf  # Spark's shuffles deliver in any order.
    driver_bytes = 1 << 30
    append_above = staticmethod(streaming.append_above)

    def __init__(self, context: Any, cleanup: ExitStack, progress: ProgressCallback | None) -> None:
        self.context = context
        self.workers = context.defaultParallelism
        self.progress = progress
        self.inputs = {}
        self.pipes = {}
        self._cleanup = cleanup
        cleanup.enter_context(explained())
        ship_code(context)

    def file_system(self, name: str) -> FileSystem:
        is_pipe = os.path.exists(name) and not os.path.isfile(name) and not os.path.isdir(name)
        if name == "-" or is_pipe:
            raise UsageError("Spark's tasks cannot read standard input or a pipe; give a file")
        return HadoopFileSystem() if is_url(name) else LocalFileSystem()

    def read(self, splits: Sequence[Any], read: Callable[[Any], Iterable[Any]]) -> RDD:
        return self.context.parallelize(splits, max(1, len(splits))).flatMap(read)

    def cache(self, rdd: RDD) -> RDD:
        self._cleanup.callback(rdd.unpersist)
        return rdd.persist(StorageLevel.MEMORY_AND_DISK)

    def scratch_directory(self) -> str:
        return tempfile.mkdtemp(dir=SparkFiles.getRootDirectory())

    def in_order(self, rdd: RDD) -> Iterator[Any]:
        return iter(rdd.collect())  # Spark's toLocalIterator would run one task at a time.

    def in_turn(self, rdd: RDD) -> Iterator[Any]:
        self.cache(rdd).count()
        yield from rdd.toLocalIterator(prefetchPartitions=True)
        rdd.unpersist()

    def stream_or_cache(self, stream: Callable[[], Iterator[Block]], cache: Callable[[], RDD]) -> RDD:
        return cache()  # The tasks write, so no block passes the driver.

    def write(self, result: Result, path: str, form: Form, printer: "Printer | None") -> None:
        """The tasks write, unless the blocks are on the driver already, or a printer has to see all the rows."""
        files = self.file_system(path)
        if isinstance(result.blocks, Iterable) or printer:
            writers.write(files, result, path, form, printer)
        else:
            writing.write(result, result.blocks, files, path, form)
