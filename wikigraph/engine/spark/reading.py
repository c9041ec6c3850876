"""Has Spark read a file by splits, where its blocks are, and hands each task its bytes in large pieces."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import pyarrow as pa
from pyspark import SparkContext
from pyspark.sql import DataFrame, DataFrameReader, SparkSession

from minispark import RDD
from wikigraph.columns.strings import Strings


def by_blocks(context: SparkContext, block_bytes: int) -> DataFrameReader:
    """A DataFrameReader whose splits are a file's blocks, which by default they are not."""
    session = SparkSession(context).newSession()
    session.conf.set("spark.sql.files.maxPartitionBytes", min(block_bytes, 128 << 20))
    return session.read


def text_pieces(reader: DataFrameReader, path: str, delimiter: str, piece_bytes: int) -> RDD:
    """Spark's text source passes bytes through unchanged, where its RDD readers would decode them."""
    records = reader.text(_literal(path), lineSep=delimiter)
    prefixed = records.selectExpr(f"concat(X'{delimiter.encode().hex()}', cast(value as binary))")
    return _pieces(prefixed, partial(_join, piece_bytes))


def parquet_batches(reader: DataFrameReader, path: str, choose: Callable[[list[str]], list[str]]) -> RDD:
    table = reader.parquet(_literal(path))
    chosen = table.select(*(table[f"`{name}`"] for name in choose(table.columns)))
    return _pieces(chosen, _serialised).flatMap(deserialised)


def serialised(table: pa.Table) -> bytes:
    """Arrow data passes between DataFrames and RDDs as one binary value."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def deserialised(data: bytes) -> Iterator[pa.RecordBatch]:
    return iter(pa.ipc.open_stream(data))


def _literal(path: str) -> str:
    """The path with escapes for the characters that Spark would take for wildcards."""
    return re.sub(r"[*?\[\]{}\\]", r"\\\g<0>", path)


def _pieces(frame: DataFrame, pack: Callable[[Iterator[pa.RecordBatch]], Iterator[bytes]]) -> RDD:
    """An RDD of the pieces that `pack` makes of each partition. Row by row, Python would take far longer."""

    def packed(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return (pa.record_batch({"piece": pa.array([piece], pa.binary())}) for piece in pack(batches))

    return frame.mapInArrow(packed, "piece binary").rdd.map(lambda row: bytes(row.piece))


def _serialised(batches: Iterator[pa.RecordBatch]) -> Iterator[bytes]:
    return (serialised(pa.table(batch)) for batch in batches)


def _join(piece_bytes: int, batches: Iterator[pa.RecordBatch]) -> Iterator[bytes]:
    """The values of the one column, end to end, in pieces of at least `piece_bytes` but for the last."""
    held = bytearray()
    for batch in batches:
        held += Strings.from_arrow(batch.column(0)).joined()
        if len(held) >= piece_bytes:
            yield bytes(held)
            held.clear()
    if held:
        yield bytes(held)
