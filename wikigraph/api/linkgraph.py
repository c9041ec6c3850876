"""Step one: from a dump to its links."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Literal

from minispark import RDD
from minispark.formats.files import PathLike, Paths
from wikigraph.columns.blocks import Block, PrintedLinks
from wikigraph.columns.distinct import distinct
from wikigraph.columns.sort import sort
from wikigraph.engine.local import Engine, ProgressCallback, open_engine
from wikigraph.engine.result import Result
from wikigraph.errors import UsageError
from wikigraph.io.destination import Destination
from wikigraph.io.source import Source
from wikigraph.links import LINKS, PAGES
from wikigraph.links.rules.simple import SimpleScanner
from wikigraph.links.xml.header import Dump, common_site, open_dump
from wikigraph.links.xml.parts import find_parts
from wikigraph.links.xml.reading import DumpReading

if TYPE_CHECKING:
    import pyarrow as pa

_COLUMNS = {"source": "string", "target": "string"}
# Blocks of rows, streamed or on the engine, and counts that are whole once those are read.
_Links = tuple[Iterable[Block] | RDD, Counter[str]]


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
        rules: `simple` takes every innermost pair of double brackets, in lower case. `mediawiki` takes the links
            that MediaWiki sees, under their true titles, each once per page; the next three apply to it alone.
        namespaces: those of both ends, as numbers or names, in a list or as in `"0,14"`; or `all`. By default 0.
        redirects: `resolve`, the default, leads a link to the end of the chain and leaves redirect pages out.
        red_links: `drop`, the default, leaves out links to titles that no dump has.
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
    rules: Literal["simple", "mediawiki"] = "simple"
    namespaces: int | str | Sequence[int | str] | None = None
    redirects: Literal["resolve", "keep"] | None = None
    red_links: Literal["drop", "keep"] | None = None
    distinct: bool = False
    sort: bool = False
    limit: int | None = None
    allow_truncated: bool = False

    def __post_init__(self) -> None:
        choices = {"rules": ("simple", "mediawiki"), "redirects": ("resolve", "keep"), "red_links": ("drop", "keep")}
        for name, allowed in choices.items():
            if getattr(self, name) not in (*allowed, None):
                raise UsageError(f"{name} must be {' or '.join(allowed)}, not {getattr(self, name)!r}")
        if self.rules != "mediawiki" and (self.namespaces, self.redirects, self.red_links) != (None, None, None):
            raise UsageError("--namespaces, --redirects and --red-links need --rules mediawiki")
        if self.limit is not None and self.limit < 0:
            raise UsageError(f"the limit cannot be negative, as {self.limit} is")

    def to_table(self, context: Any = None) -> "pa.Table":
        """The rows as an Arrow table, which must fit in memory."""
        with open_engine(context) as engine:
            return self._result(engine, find_parts(self.dumps))[0].table()

    def write(self, output: PathLike, context: Any = None, *, progress: ProgressCallback | None = None) -> LinkSummary:
        """Write the rows to a text file, a Parquet file, a directory of parts or `-`, whole or not at all."""
        destination, parts = Destination.at(output), find_parts(self.dumps)
        destination.refuse_inputs(parts)
        with open_engine(context, progress) as engine:
            result, counts = self._result(engine, parts)
            engine.write(result, destination)
        ignored = {reason: count for reason, count in counts.most_common() if reason not in (PAGES, LINKS)}
        return LinkSummary(counts[PAGES], counts[LINKS], result.rows, ignored)

    def _result(self, engine: Engine, parts: list[str]) -> tuple[Result, Counter[str]]:
        dumps = [open_dump(Source.at(part)) for part in parts]
        links = self._mediawiki_links if self.rules == "mediawiki" else self._links
        blocks, counts = links(engine, dumps)
        if isinstance(blocks, Iterable):
            return Result(_COLUMNS, blocks, self.limit), counts
        return Result(_COLUMNS, self._sorted(engine, blocks) if self.sort else blocks, self.limit), counts

    def _links(self, engine: Engine, dumps: list[Dump], new_scanner: Any = SimpleScanner) -> _Links:
        reading = DumpReading(engine, dumps, new_scanner, self.allow_truncated)
        if self.distinct or self.sort:
            return self._unkeyed(reading.gathered(PrintedLinks.concatenate)), reading.counts
        return reading.streamed(), reading.counts

    def _unkeyed(self, blocks: RDD) -> RDD:
        return (
            distinct(blocks.mapValues(methodcaller("to_text"))).values().map(PrintedLinks)
            if self.distinct
            else blocks.values()
        )

    def _sorted(self, engine: Engine, blocks: RDD) -> RDD:
        return sort(engine, blocks.map(methodcaller("to_text")), self.limit).map(PrintedLinks)

    def _mediawiki_links(self, engine: Engine, dumps: list[Dump]) -> _Links:
        from wikigraph.links.redirects import resolve
        from wikigraph.links.rules.mediawiki.block import PageLinks
        from wikigraph.links.rules.mediawiki.scanner import MediaWikiScanner, Settings
        from wikigraph.links.rules.mediawiki.wiki import Wiki

        wiki = Wiki.of(common_site(dumps))
        settings = Settings(
            wiki,
            wiki.selection(self.namespaces),
            resolves=self.redirects != "keep",
            drops_red_links=self.red_links != "keep",
        )
        if not settings.needs_all_pages:
            return self._links(engine, dumps, partial(MediaWikiScanner, settings))
        reading = DumpReading(engine, dumps, partial(MediaWikiScanner, settings), self.allow_truncated)
        rows, counts = resolve(engine, reading.gathered(PageLinks.concatenate), settings)
        return self._unkeyed(rows), counts + reading.counts
