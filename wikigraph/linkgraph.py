"""Step one: from a dump to its links."""

from collections import Counter
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal

from wikigraph.blocks.distinct import distinct
from wikigraph.blocks.result import Result
from wikigraph.blocks.sort import sort
from wikigraph.blocks.strings import Strings
from wikigraph.dump.header import open_dump
from wikigraph.dump.parts import find_parts
from wikigraph.dump.reading import DumpReading
from wikigraph.errors import UsageError
from wikigraph.files.destination import Destination
from wikigraph.files.source import PathLike, Paths, Source
from wikigraph.links.simple import LINKS, PAGES, SimpleScanner
from wikigraph.runner import ProgressCallback, Runner, running

if TYPE_CHECKING:
    import pyarrow as pa

_COLUMNS = {"source": "string", "target": "string"}


@dataclass(frozen=True)
class LinkSummary:
    """The `pages` read, the `links` that the rules keep, the `rows` written, and the links `ignored`, by reason."""

    pages: int
    links: int
    rows: int
    ignored: dict[str, int]


@dataclass(frozen=True)
class LinkGraph:
    """The links of a MediaWiki XML dump: a row `source, target` for each, in the dump's order.

    Nothing is read before `to_table` or `write`. Both run on `context`, a SparkContext of minispark or of
    PySpark; by default, on a new minispark context with every core.

    Args:
        dumps: a file, a directory of parts, `-` for standard input, or a list of these.
        rules: which links count, and under what titles.
        distinct: keep only the first of each row.
        sort: order by source, then target, by code point.
        limit: keep only the first so many rows of the result.
        allow_truncated: keep the whole pages of a dump that ends early, and log a warning.

    >>> import wikigraph
    >>> wikigraph.LinkGraph(wikigraph.sample_dump(), limit=1).to_table().to_pylist()
    [{'source': 'solar system', 'target': 'sun'}]
    """

    dumps: Paths
    _: KW_ONLY
    rules: Literal["simple"] = "simple"
    distinct: bool = False
    sort: bool = False
    limit: int | None = None
    allow_truncated: bool = False

    def __post_init__(self) -> None:
        if self.rules != "simple":
            raise UsageError(f"there are no rules named {self.rules!r}")
        if self.limit is not None and self.limit < 0:
            raise UsageError(f"the limit cannot be negative, as {self.limit} is")

    def to_table(self, context: Any = None) -> "pa.Table":
        """The rows as an Arrow table, which must fit in memory."""
        with running(context) as runner:
            return self._result(runner, find_parts(self.dumps))[0].table()

    def write(self, output: PathLike, context: Any = None, *, progress: ProgressCallback | None = None) -> LinkSummary:
        """Write the rows to a text file, a Parquet file, a directory of parts or `-`, whole or not at all."""
        destination, parts = Destination.at(output), find_parts(self.dumps)
        destination.refuse_inputs(parts)
        with running(context, progress) as runner:
            result, counts = self._result(runner, parts)
            runner.write(result, destination)
        ignored = {reason: count for reason, count in counts.most_common() if reason not in (PAGES, LINKS)}
        return LinkSummary(counts[PAGES], counts[LINKS], result.rows, ignored)

    def _result(self, runner: Runner, parts: list[str]) -> tuple[Result, Counter[str]]:
        dumps = [open_dump(Source.at(part)) for part in parts]
        reading = DumpReading(runner, dumps, SimpleScanner, self.allow_truncated)
        if not self.distinct and not self.sort:
            return Result(_COLUMNS, reading.streamed(), self.limit), reading.counts
        keyed = reading.gathered(Strings.concatenate)
        blocks = (distinct(keyed) if self.distinct else keyed).values()
        return Result(_COLUMNS, sort(runner, blocks, self.limit) if self.sort else blocks, self.limit), reading.counts
