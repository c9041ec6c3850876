"""The Engine for a SparkContext of Apache Spark."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from pyspark import StorageLevel

from minispark import RDD
from wikigraph.engine.local import Engine
from wikigraph.engine.result import Result
from wikigraph.engine.spark import output
from wikigraph.io.destination import Destination, Form
from wikigraph.tables.distributed import HadoopTable

if TYPE_CHECKING:
    from wikigraph.tables.inputs import TableSplit


class SparkEngine(Engine):
    is_local = False

    def read(self, splits: Sequence[Any], read: Callable[[Any], Iterable[Any]]) -> RDD:
        return self.context.parallelize(splits, max(1, len(splits))).flatMap(read)

    def read_rows(self, splits: "Sequence[TableSplit]", block_bytes: int) -> RDD:
        rdds = []
        for at_url, group in groupby(splits, lambda split: isinstance(split, HadoopTable)):
            run: list[Any] = list(group)
            rdds += (
                [table.lines(self.context, block_bytes) for table in run]
                if at_url
                else [Engine.read_rows(self, run, block_bytes)]
            )
        return self.context.union(rdds) if len(rdds) > 1 else rdds[0] if rdds else self.read([], iter)

    def cache(self, rdd: RDD) -> RDD:
        self._cleanup.callback(rdd.unpersist)
        return rdd.persist(StorageLevel.MEMORY_AND_DISK)

    def write(self, result: Result, destination: Destination, finished: bool = True) -> None:
        if destination.form is Form.STREAM or isinstance(result.blocks, Iterable):
            super().write(result, destination, finished)
        else:
            output.write(result, destination, finished)

    def clear(self, destination: Destination) -> None:
        if destination.form is Form.PARTS:
            output.remove_parts(output.hadoop_path(destination))
