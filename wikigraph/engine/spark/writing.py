"""Has Spark's tasks write a result."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from operator import methodcaller
from typing import Any

from pyspark.sql import SparkSession

from minispark import RDD
from minispark.fs import FileSystem, is_part
from wikigraph.engine.protocols import is_url
from wikigraph.engine.spark.reading import deserialised, serialised
from wikigraph.errors import UsageError
from wikigraph.write.result import Form, Result, to_table

_COMPRESS = "mapreduce.output.fileoutputformat.compress"
_CODECS = {".gz": "org.apache.hadoop.io.compress.GzipCodec", ".bz2": "org.apache.hadoop.io.compress.BZip2Codec"}


def as_url(path: str) -> str:
    """A plain path is on the local file system, which the driver and the executors must then share."""
    return path if is_url(path) else "file:///" + os.path.realpath(path).replace(os.sep, "/").lstrip("/")


def write(result: Result, blocks: RDD, files: FileSystem, path: str, form: Form) -> None:
    suffix = os.path.splitext(path)[1].lower()
    if suffix == ".zst":
        raise UsageError("Spark's Hadoop layer writes .gz and .bz2, but not .zst; give another ending")
    converted = blocks.flatMap(methodcaller("pieces")).map(
        partial(to_table, result.schema()) if form is Form.PARQUET else methodcaller("to_text")
    )
    # Parts are written side by side, so without a limit nothing need be computed or counted beforehand.
    counter = blocks.context.accumulator(0) if form is Form.PARTS and result.limit is None else None
    try:
        kept = _limited(result, converted.cache()) if counter is None else converted.filter(partial(_counted, counter))
        kept = kept if kept.getNumPartitions() else blocks.context.parallelize([], 1)
        directory = path if form is Form.PARTS else f"{path}.parts"
        if form is Form.PARQUET:
            _as_frame(kept, result.columns).coalesce(1).write.parquet(as_url(directory), compression="snappy")
        else:
            records = kept.map(lambda lines: lines.joined()[:-1].tobytes())  # Spark ends each with a newline.
            with _uncompressed_by_default(blocks.context):
                (records if form is Form.PARTS else records.coalesce(1)).saveAsTextFile(
                    as_url(directory), _CODECS.get(suffix)
                )
    finally:
        converted.unpersist()
    if counter is not None:
        result.rows = counter.value
    if form is not Form.PARTS:
        (name,) = filter(is_part, files.entries(directory))
        files.replace(f"{directory}/{name}", path)


@contextmanager
def _uncompressed_by_default(context: Any) -> Iterator[None]:
    """The output's name says how it is compressed, whatever the cluster's settings do."""
    settings = context._jsc.hadoopConfiguration()
    before = settings.get(_COMPRESS, "false")
    settings.set(_COMPRESS, "false")
    try:
        yield
    finally:
        settings.set(_COMPRESS, before)


def _counted(counter: Any, block: Any) -> bool:
    """Whether it has rows. Spark adds up those of one attempt at each task that writes."""
    counter.add(len(block))
    return len(block) > 0


def _limited(result: Result, blocks: RDD) -> RDD:
    """The rows within the limit. Sets their count in `result`."""
    starts = [0, *accumulate(blocks.mapPartitions(lambda blocks: [sum(map(len, blocks))]).collect())]
    result.rows = starts[-1] if result.limit is None else min(result.limit, starts[-1])
    return blocks.mapPartitionsWithIndex(partial(_first_rows, starts, result.rows))


def _first_rows(starts: list[int], limit: int, partition: int, blocks: Iterable[Any]) -> Iterator[Any]:
    wanted = limit - starts[partition]
    for block in blocks:
        if wanted > 0 and len(block):
            yield block[:wanted]
        wanted -= len(block)


def _as_frame(tables: RDD, columns: dict[str, str]) -> Any:
    def unpacked(batches: Iterable[Any]) -> Iterator[Any]:
        return (rows for batch in batches for piece in batch.column(0) for rows in deserialised(piece.as_py()))

    pieces = SparkSession(tables.context).createDataFrame(
        tables.map(lambda table: (serialised(table),)), "piece binary"
    )
    return pieces.mapInArrow(unpacked, ", ".join(f"`{name}` {kind}" for name, kind in columns.items()))
