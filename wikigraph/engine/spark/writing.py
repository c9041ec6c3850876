"""Has Spark's tasks write a result."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from operator import methodcaller
from typing import Any

import pyarrow as pa
from pyspark import Accumulator
from pyspark.sql import DataFrame, SparkSession

from minispark import RDD
from minispark.fs import FileSystem, is_part
from wikigraph.engine.protocols import is_url
from wikigraph.engine.spark.reading import deserialised, serialised
from wikigraph.errors import UsageError
from wikigraph.write.result import ColumnTypes, Form, Result, Sliceable, SliceableT, schema_of, to_table

_COMPRESS = "mapreduce.output.fileoutputformat.compress"
_CODECS = {".gz": "org.apache.hadoop.io.compress.GzipCodec", ".bz2": "org.apache.hadoop.io.compress.BZip2Codec"}


def as_url(path: str) -> str:
    """A plain path is on the local file system, which the driver and the executors must then share."""
    return path if is_url(path) else "file:///" + os.path.realpath(path).replace(os.sep, "/").lstrip("/")


def write(result: Result, blocks: RDD, files: FileSystem, path: str, form: Form) -> None:
    """Writes `blocks`, which are those of `result`, and sets the count of rows in `result`."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix == ".zst":
        raise UsageError("Spark's Hadoop layer writes .gz and .bz2, but not .zst; give another ending")
    convert = partial(to_table, schema_of(result.columns)) if form is Form.PARQUET else methodcaller("to_text")
    converted = blocks.flatMap(methodcaller("pieces")).map(convert)
    codec = _CODECS.get(suffix)

    if form is Form.PARTS and result.limit is None:
        # Parts are written side by side, so nothing need be computed or counted beforehand.
        counter = blocks.context.accumulator(0)
        _save_text(_with_a_partition(converted.filter(partial(_count_rows, counter))), path, codec)
        result.rows = counter.value
        return

    try:
        kept, result.rows = _within_limit(converted.cache(), result.limit)
        if form is Form.PARTS:
            _save_text(kept, path, codec)
            return
        # Spark writes only directories. So one file is written as the only part of one, and then moved.
        directory = f"{path}.parts"
        if form is Form.PARQUET:
            _as_frame(kept, result.columns).coalesce(1).write.parquet(as_url(directory), compression="snappy")
        else:
            _save_text(kept, directory, codec, as_one_part=True)
    finally:
        converted.unpersist()
    (part,) = filter(is_part, files.entries(directory))
    files.replace(f"{directory}/{part}", path)


def _with_a_partition(blocks: RDD) -> RDD:
    """Spark writes a part for each partition, and even a result without rows must have one."""
    return blocks if blocks.getNumPartitions() else blocks.context.parallelize([], 1)


def _save_text(blocks: RDD, directory: str, codec: str | None, *, as_one_part: bool = False) -> None:
    """Each block of lines, none of them empty, is one record. Spark ends a record with a newline of its own."""
    records = blocks.map(lambda lines: lines.joined()[:-1].tobytes())
    if as_one_part:
        records = records.coalesce(1)
    with _uncompressed_by_default(blocks.context):
        records.saveAsTextFile(as_url(directory), codec)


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


def _count_rows(counter: Accumulator, block: Sliceable) -> bool:
    """Adds a block's rows to the counter, and says whether it has any. Spark counts one attempt at each task."""
    counter.add(len(block))
    return len(block) > 0


def _within_limit(blocks: RDD, limit: int | None) -> tuple[RDD, int]:
    """The rows within the limit, in blocks that are not empty; and the count of those rows."""
    partition_rows = blocks.mapPartitions(lambda partition: [sum(map(len, partition))]).collect()
    starts = [0, *accumulate(partition_rows)]
    count = starts[-1] if limit is None else min(limit, starts[-1])
    kept = blocks.mapPartitionsWithIndex(partial(_first_rows, starts, count))
    return _with_a_partition(kept), count


def _first_rows(starts: list[int], limit: int, partition: int, blocks: Iterable[SliceableT]) -> Iterator[SliceableT]:
    """A partition's share of the first `limit` rows. `starts` has the count of rows before each partition."""
    wanted = limit - starts[partition]
    for block in blocks:
        if wanted > 0 and len(block):
            yield block[:wanted]
        wanted -= len(block)


def _as_frame(tables: RDD, columns: ColumnTypes) -> DataFrame:
    """A DataFrame of an RDD of Arrow tables. Each table goes to the JVM as one binary value, not row by row."""
    values = tables.map(lambda table: (serialised(table),))
    pieces = SparkSession(tables.context).createDataFrame(values, "piece binary")
    schema = ", ".join(f"`{name}` {column_type}" for name, column_type in columns.items())
    return pieces.mapInArrow(_unpacked, schema)


def _unpacked(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for piece in batch.column("piece"):
            yield from deserialised(piece.as_py())
