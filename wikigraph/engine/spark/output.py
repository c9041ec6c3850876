"""Has Spark's tasks write a result beside its destination, and commits it by renames."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate
from operator import methodcaller
from typing import Any

from minispark import RDD
from minispark.formats.commit import SUCCESS, is_part
from wikigraph.columns.strings import Strings
from wikigraph.engine.result import Result
from wikigraph.engine.spark.hadoop import HadoopPath
from wikigraph.errors import UsageError
from wikigraph.io.destination import Destination, Form
from wikigraph.io.output import part_name
from wikigraph.io.paths import is_url

_CODECS = {".gz": "org.apache.hadoop.io.compress.GzipCodec", ".bz2": "org.apache.hadoop.io.compress.BZip2Codec"}


def hadoop_path(destination: Destination) -> HadoopPath:
    """A plain path is on the local file system, which the driver and the executors must then share."""
    name = destination.name
    return HadoopPath(name if is_url(name) else "file:///" + destination.path.resolve().as_posix().lstrip("/"))


def write(result: Result, destination: Destination, finished: bool) -> None:
    assert not isinstance(result.blocks, Iterable)
    suffix = os.path.splitext(destination.name)[1].lower() if destination.form is Form.TEXT else ""
    if suffix == ".zst":
        raise UsageError("Spark's Hadoop layer writes .gz and .bz2, but not .zst; give another ending")
    target, texts = hadoop_path(destination), result.blocks.map(methodcaller("to_text"))
    staged = (target if destination.form is Form.PARTS else target.parent) / f".staged-{os.urandom(8).hex()}"
    is_new_directory = destination.form is Form.PARTS and not target.exists()
    texts.cache()
    try:
        starts = [0, *accumulate(texts.mapPartitions(_count_rows).collect())]
        result.rows = starts[-1] if result.limit is None else min(result.limit, starts[-1])
        # Spark ends each record with a newline of its own.
        records = texts.mapPartitionsWithIndex(partial(_first_rows, starts, result.rows))
        records = records if len(starts) > 1 else texts.context.parallelize([], 1)
        if destination.form is Form.PARTS:
            records.saveAsTextFile(staged.url)
            _swap_parts(staged, target, finished)
            return
        if destination.form is Form.PARQUET:
            _as_frame(records, result.columns).coalesce(1).write.parquet(staged.url)
        else:
            records.coalesce(1).saveAsTextFile(staged.url, _CODECS.get(suffix))
        (name,) = filter(is_part, staged.file_names())
        (staged / name).replace(target)
    except BaseException:
        if is_new_directory:
            target.unlink()
        raise
    finally:
        texts.unpersist()
        staged.unlink()


def remove_parts(directory: HadoopPath, keep: Iterable[str] = ()) -> None:
    directory.mkdir()
    (directory / SUCCESS).unlink()
    for name in set(directory.file_names()) - set(keep):
        if is_part(name.removeprefix(".").removesuffix(".crc")):
            (directory / name).unlink()


def _swap_parts(staged: HadoopPath, directory: HadoopPath, finished: bool) -> None:
    names = sorted(filter(is_part, staged.file_names()), key=lambda name: (len(name), name))
    (directory / SUCCESS).unlink()
    for number, name in enumerate(names):
        (staged / name).replace(directory / part_name(number))
    remove_parts(directory, keep=map(part_name, range(len(names))))
    if finished:
        (directory / SUCCESS).touch()


def _count_rows(blocks: Iterable[Strings]) -> list[int]:
    return [sum(map(len, blocks))]


def _first_rows(starts: list[int], limit: int, partition: int, blocks: Iterable[Strings]) -> Iterator[bytes]:
    wanted = limit - starts[partition]
    for block in blocks:
        if wanted > 0 and len(block):
            yield block[:wanted].joined()[:-1].tobytes()
        wanted -= len(block)


def _as_frame(records: RDD, columns: dict[str, str]) -> Any:
    from pyspark.sql import SparkSession

    texts = SparkSession(records.context).createDataFrame(records.map(lambda rows: (rows.decode(),)), "rows string")
    fields = texts.selectExpr(r"explode(split(rows, '\n')) row").selectExpr(r"split(row, '\t') field")
    return fields.selectExpr(
        *(f"cast(field[{k}] as {kind}) `{name}`" for k, (name, kind) in enumerate(columns.items()))
    )
