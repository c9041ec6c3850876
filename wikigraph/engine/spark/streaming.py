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
    """Appends the rows above the threshold to parts in the directory `output`, and yields each new count of them."""
    if source.startswith("tcp:") or output == "-":
        raise UsageError("on Spark, the source and the output are both directories")
    files = HadoopFileSystem()
    ranks_url = files.resolve(as_url(source))
    list_url = files.resolve(as_url(output))
    is_file = files.status(list_url) and not files.is_directory(list_url)
    if list_url == ranks_url or is_file:
        raise UsageError(f"on Spark the list is a directory of its own, which {output} is not")
    if foreign := _foreign_results(files, list_url):
        raise OutputError(f"{output} holds another job's results, such as {foreign[0]}. Give a new directory.")
    while not files.is_directory(ranks_url):
        if once:
            raise InputError(f"{source} is no directory. Check the path.")
        time.sleep(_POLL_SECONDS)

    session = SparkSession(SparkContext._active_spark_context)
    query = _start_query(session, ranks_url, list_url, threshold, once=once)
    tally = _Tally()
    try:
        is_first = True
        is_done = False
        while not is_done:
            is_done = query.awaitTermination(_POLL_SECONDS)
            if until_done:
                is_done = _finish_if_complete(query, files, ranks_url)
            if tally.add_new_batches(query) or is_first or is_done:
                yield session.read.text(list_url).count()
            is_first = False
    finally:
        query.stop()
    if tally.has_only_malformed_rows():
        raise InputError(f"no row in {source} is a title, a tab and a rank. On Spark, watch reads only such rows.")


def _start_query(
    session: SparkSession, ranks_url: str, list_url: str, threshold: float, *, once: bool
) -> StreamingQuery:
    # By default Spark skips a new file that is dated a week before the newest.
    lines = session.readStream.option("maxFileAge", "36500d").text(ranks_url)
    writer = _rows_above(lines, threshold).writeStream.format("text")
    writer = writer.trigger(availableNow=True) if once else writer.trigger(processingTime=f"{_POLL_SECONDS} second")
    # The checkpoint is inside the output, because a new checkpoint with an old output would silently drop rows.
    return writer.start(list_url, compression="none", checkpointLocation=f"{list_url}/{_CHECKPOINT}")


def _finish_if_complete(query: StreamingQuery, files: FileSystem, ranks_url: str) -> bool:
    """Whether the ranks have their _SUCCESS. If they have, it waits until the query has read them all."""
    if not files.status(f"{ranks_url}/{SUCCESS}"):
        return False
    query.processAllAvailable()  # This call may be answered by a listing that began before _SUCCESS came.
    query.processAllAvailable()
    return True


def _foreign_results(files: FileSystem, directory: str) -> list[str]:
    """The files in a directory that the list would be mixed with. Parts beside a checkpoint are an earlier run's."""
    names = files.entries(directory) if files.status(directory) else {}
    results = sorted(name for name in names if is_any_tools_part(name) or name == _SINK_LOG)
    if _CHECKPOINT not in names:
        return results
    return [name for name in results if name != _SINK_LOG and not _OWN_PART.fullmatch(name)]


def _rows_above(lines: DataFrame, threshold: float) -> DataFrame:
    """The lines whose rank is above the threshold.

    Each batch also reports how many rows it had, how many were malformed, and one of the malformed.
    """
    line = f.col("value")
    file = f.col("_metadata.file_name")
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

    def has_only_malformed_rows(self) -> bool:
        """After a restart this cannot be known, since earlier runs may have had good rows."""
        return self.is_from_the_start and self.rows > 0 and self.malformed == self.rows

    def add_new_batches(self, query: StreamingQuery) -> bool:
        """Counts the batches that have come since the last call, and says whether there were any."""
        batches = [each for each in query.recentProgress if each.numInputRows and each.batchId > self.last_batch]
        for batch in batches:
            self.last_batch = batch.batchId
            if batch.batchId == 0:
                self.is_from_the_start = True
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
