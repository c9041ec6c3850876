"""Has Spark read a file by splits, where its blocks are, and hands each task its bytes in large pieces."""

import re
from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import Any

import pyarrow as pa
from pyspark.sql import SparkSession

from minispark import RDD
from wikigraph.columns.strings import Strings
from wikigraph.engine.spark.hadoop import HadoopPath
from wikigraph.io.source import Source

BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def text_pieces(context: Any, source: Source, delimiter: str, piece_bytes: int) -> RDD:
    """The file's unpacked bytes, cut only at `delimiter`. Each record has a delimiter put before it, the first too.

    Spark's text source passes bytes through unchanged, where its RDD readers would decode them.
    """
    records = _session(context, source).read.text(_literal(source.path), lineSep=delimiter)
    return _pieces(records, delimiter, piece_bytes)


def parquet_pieces(context: Any, source: Source, choose: Any, piece_bytes: int) -> RDD:
    """As `text_pieces` with a newline, of the two columns that `choose` picks from their names."""
    from pyspark.sql import functions as f

    table = _session(context, source).read.parquet(_literal(source.path))
    fields = [f.coalesce(table[f"`{name}`"].cast("string"), f.lit("")) for name in choose(table.columns)]
    # A line break in a title becomes a third field, and so a bad row.
    return _pieces(table.select(f.translate(f.concat_ws("\t", *fields), "\n", "\t").alias("value")), "\n", piece_bytes)


def _session(context: Any, source: Source) -> Any:
    """One whose splits are the file's blocks, which by default they are not."""
    session = SparkSession(context).newSession()
    session.conf.set("spark.sql.files.maxPartitionBytes", min(HadoopPath(source.path).block_size(), 128 << 20))
    return session


def _literal(path: str) -> str:
    return re.sub(r"[*?\[\]{}\\]", r"\\\g<0>", path)


def _pieces(records: Any, delimiter: str, piece_bytes: int) -> RDD:
    prefixed = records.selectExpr(f"concat(X'{delimiter.encode().hex()}', cast(value as binary))")
    return prefixed.mapInArrow(partial(_join, piece_bytes), "piece binary").rdd.map(itemgetter(0)).map(bytes)


def _join(piece_bytes: int, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    held = bytearray()
    for batch in batches:
        held += Strings.from_arrow(batch.column(0)).joined()
        if len(held) >= piece_bytes:
            yield pa.record_batch({"piece": pa.array([bytes(held)], pa.binary())})
            held.clear()
    if held:
        yield pa.record_batch({"piece": pa.array([bytes(held)], pa.binary())})
