"""The rank list as a Structured Streaming query."""

import time
from collections.abc import Callable
from typing import Any

from pyspark.sql import SparkSession
from pyspark.sql import functions as f

from minispark.formats.commit import SUCCESS
from wikigraph.engine.spark.output import hadoop_path
from wikigraph.errors import InputError, UsageError
from wikigraph.io.destination import Destination, Form

_POLL_SECONDS = 1


def watch_on_spark(
    context: Any,
    source: str,
    output: str,
    threshold: float,
    once: bool,
    until_done: bool,
    on_count: Callable[[int], None],
) -> None:
    """Append the rows above the threshold to parts in the directory `output`, and report each new count."""
    if source.startswith("tcp:") or output == "-":
        raise UsageError("with --master, the source and the output are both directories")
    ranks, listed = (hadoop_path(Destination(name, Form.PARTS)) for name in (source, output))
    if ranks.qualified == listed.qualified or (listed.exists() and not listed.is_dir()):
        raise UsageError(f"with --master the list is a directory of its own, which {output} is not")
    while not ranks.is_dir():
        if once:
            raise InputError(f"{source} is no directory. Check the path.")
        time.sleep(_POLL_SECONDS)

    session = SparkSession(context)
    # By default Spark skips a new file that is dated a week before the newest.
    lines = session.readStream.option("maxFileAge", "36500d").text(ranks.qualified)
    rank = f.try_element_at(f.split("value", "\t"), f.lit(2)).try_cast("double")
    is_data = ~f.col("_metadata.file_name").rlike(r"\.(tmp|crc|log)$")
    writer = lines.where(is_data & (rank > threshold) & ~f.isnan(rank)).select("value").writeStream.format("text")
    writer = writer.trigger(availableNow=True) if once else writer.trigger(processingTime=f"{_POLL_SECONDS} second")
    # Inside the output, because a new checkpoint with an old output would silently drop rows.
    query = writer.start(listed.qualified, checkpointLocation=(listed / "_checkpoint").qualified)
    try:
        batch, is_done = None, False
        while not is_done:
            is_done = query.awaitTermination(_POLL_SECONDS)
            if until_done and (is_done := (ranks / SUCCESS).exists()):
                for _ in range(2):  # The first may be answered by a listing that began before _SUCCESS came.
                    query.processAllAvailable()
            latest = [progress["batchId"] for progress in query.recentProgress if progress["numInputRows"]][-1:]
            if latest != batch or is_done:
                batch = latest
                on_count(session.read.text(listed.qualified).count())
    finally:
        query.stop()
