"""The rank list as a Structured Streaming query."""

import time
from collections.abc import Iterator

from pyspark import SparkContext
from pyspark.sql import SparkSession
from pyspark.sql import functions as f

from minispark.fs import SUCCESS
from wikigraph.engine.spark.hadoop import HadoopFileSystem
from wikigraph.engine.spark.writing import as_url
from wikigraph.errors import InputError, UsageError

_POLL_SECONDS = 1


def append_above(source: str, output: str, threshold: float, *, once: bool, until_done: bool) -> Iterator[int]:
    if source.startswith("tcp:") or output == "-":
        raise UsageError("on Spark, the source and the output are both directories")
    files = HadoopFileSystem()
    ranks, listed = (files.resolve(as_url(name)) for name in (source, output))
    if ranks == listed or (files.status(listed) and not files.is_directory(listed)):
        raise UsageError(f"on Spark the list is a directory of its own, which {output} is not")
    while not files.is_directory(ranks):
        if once:
            raise InputError(f"{source} is no directory. Check the path.")
        time.sleep(_POLL_SECONDS)

    session = SparkSession(SparkContext._active_spark_context)
    # By default Spark skips a new file that is dated a week before the newest.
    lines = session.readStream.option("maxFileAge", "36500d").text(ranks)
    rank = f.try_element_at(f.split("value", "\t"), f.lit(2)).try_cast("double")
    is_data = ~f.col("_metadata.file_name").rlike(r"\.(tmp|crc|log)$")
    writer = lines.where(is_data & (rank > threshold) & ~f.isnan(rank)).select("value").writeStream.format("text")
    writer = writer.trigger(availableNow=True) if once else writer.trigger(processingTime=f"{_POLL_SECONDS} second")
    # Inside the output, because a new checkpoint with an old output would silently drop rows.
    query = writer.start(listed, compression="none", checkpointLocation=f"{listed}/_checkpoint")
    try:
        batch, is_done = None, False
        while not is_done:
            is_done = query.awaitTermination(_POLL_SECONDS)
            if until_done and (is_done := bool(files.status(f"{ranks}/{SUCCESS}"))):
                for _ in range(2):  # The first may be answered by a listing that began before _SUCCESS came.
                    query.processAllAvailable()
            latest = [progress["batchId"] for progress in query.recentProgress if progress["numInputRows"]][-1:]
            if latest != batch or is_done:
                batch = latest
                yield session.read.text(listed).count()
    finally:
        query.stop()
