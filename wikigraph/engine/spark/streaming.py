"""The rank list as a Structured Streaming query."""

import logging
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass

from pyspark import SparkContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f
from pyspark.sql.streaming import StreamingQuery

from minispark.fs import SUCCESS, FileSystem, is_any_tools_part
from wikigraph.engine.spark.hadoop import HadoopFileSystem
from wikigraph.engine.spark.writing import as_url
from wikigraph.errors import InputError, OutputError, UsageError

log = logging.getLogger(__name__)

_POLL_SECONDS = 1
_SHOWN_CHARACTERS = 80
_CHECKPOINT = "_checkpoint"
# Where Spark lists the files that a query has written. Readers of the directory see no others.
_SINK_LOG = "_spark_metadata"
_OWN_PART = re.compile(r"part-\d{5,}-[0-9a-f-]{36}-c\d+\.txt")
_OBSERVATION = "rows"


def append_above(source: str, output: str, threshold: float, *, once: bool, until_done: bool) -> Iterator[int]:
    if source.startswith("tcp:") or output == "-":
        raise UsageError("on Spark, the source and the output are both directories")
    files = HadoopFileSystem()
    ranks, listed = (files.resolve(as_url(name)) for name in (source, output))
    if ranks == listed or (files.status(listed) and not files.is_directory(listed)):
        raise UsageError(f"on Spark the list is a directory of its own, which {output} is not")
    if foreign := _foreign_results(files, listed):
        raise OutputError(f"{output} holds another job's results, such as {foreign[0]}. Give a new directory.")
    while not files.is_directory(ranks):
        if once:
            raise InputError(f"{source} is no directory. Check the path.")
        time.sleep(_POLL_SECONDS)

    session = SparkSession(SparkContext._active_spark_context)
    # By default Spark skips a new file that is dated a week before the newest.
    lines = session.readStream.option("maxFileAge", "36500d").text(ranks)
    writer = _rows_above(lines, threshold).writeStream.format("text")
    writer = writer.trigger(availableNow=True) if once else writer.trigger(processingTime=f"{_POLL_SECONDS} second")
    # Inside the output, because a new checkpoint with an old output would silently drop rows.
    query = writer.start(listed, compression="none", checkpointLocation=f"{listed}/{_CHECKPOINT}")
    tally = _Tally()
    try:
        is_first, is_done = True, False
        while not is_done:
            is_done = query.awaitTermination(_POLL_SECONDS)
            if until_done and (is_done := bool(files.status(f"{ranks}/{SUCCESS}"))):
                for _ in range(2):  # The first may be answered by a listing that began before _SUCCESS came.
                    query.processAllAvailable()
            if tally.add_new_batches(query) or is_first or is_done:
                yield session.read.text(listed).count()
            is_first = False
    finally:
        query.stop()
    if tally.malformed and tally.malformed == tally.rows and tally.is_from_the_start:
        raise InputError(f"no row in {source} is a title, a tab and a rank. On Spark, watch reads only such rows.")


def _foreign_results(files: FileSystem, directory: str) -> list[str]:
    """The names there that the list would be mixed with. A restarted query finds its own beside its checkpoint."""
    names = files.entries(directory) if files.status(directory) else {}
    results = sorted(name for name in names if is_any_tools_part(name) or name == _SINK_LOG)
    if _CHECKPOINT not in names:
        return results
    return [name for name in results if name != _SINK_LOG and not _OWN_PART.fullmatch(name)]


def _rows_above(lines: DataFrame, threshold: float) -> DataFrame:
    """Each batch also reports how many rows it had, how many were malformed, and one of those."""
    line, file = f.col("value"), f.col("_metadata.file_name")
    rows = lines.where(~file.rlike(r"\.(tmp|crc|log)$") & (f.trim(line) != ""))
    rank = f.try_element_at(f.split(line, "\t"), f.lit(2)).try_cast("double")
    is_good = rank.isNotNull() & ~line.startswith("\t") & f.is_valid_utf8(line)
    observed = rows.observe(
        _OBSERVATION,
        f.count(line).alias("rows"),
        f.count_if(~is_good).alias("malformed"),
        f.min(f.when(~is_good, f.substring(f.make_valid_utf8(line), 1, _SHOWN_CHARACTERS))).alias("example"),
    )
    return observed.where(is_good & (rank > threshold) & ~f.isnan(rank)).select(line)


@dataclass
class _Tally:
    """Adds up what the batches of this run report, and warns of their malformed rows."""

    rows: int = 0
    malformed: int = 0
    last_batch: int = -1
    is_from_the_start: bool = False

    def add_new_batches(self, query: StreamingQuery) -> bool:
        """Whether there were any."""
        batches = [each for each in query.recentProgress if each.numInputRows and each.batchId > self.last_batch]
        for batch in batches:
            self.last_batch = batch.batchId
            self.is_from_the_start |= batch.batchId == 0
            observed = batch.observedMetrics[_OBSERVATION]
            self.rows += observed["rows"]
            self.malformed += observed["malformed"]
            if observed["malformed"]:
                log.warning(
                    "rows that are not a title in UTF-8, a tab and a rank, such as %r: %s; skipped",
                    observed["example"],
                    f"{observed['malformed']:,}",
                )
        return bool(batches)
