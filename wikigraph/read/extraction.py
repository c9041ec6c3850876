"""The job of `linkgraph`: from the files of a wiki to the rows of its links."""

import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, NamedTuple

from minispark import RDD
from wikigraph.columns.blocks import Block, PrintedLinks
from wikigraph.columns.distinct import distinct
from wikigraph.engine.protocols import Engine
from wikigraph.errors import UsageError
from wikigraph.options import LinkOptions
from wikigraph.read.finding import WikiFiles
from wikigraph.read.plan import ReadingPlan
from wikigraph.read.source import Source
from wikigraph.read.wiki_formats import XML
from wikigraph.read.wikibase import check_for_items
from wikigraph.read.wikitext.simple import LabelScanner, SimpleScanner
from wikigraph.read.xml.header import open_dump
from wikigraph.read.xml.reading import DumpReading
from wikigraph.read.xml.scan import NewScanner
from wikigraph.wiki.site import Site
from wikigraph.wiki.tally import DAMAGED, LABEL, LINKS, PAGES, Tally, dropped_links
from wikigraph.write.result import Result

if TYPE_CHECKING:
    from wikigraph.read.describing import About

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LinkSummary:
    """The `pages` read, the `links` that the rules keep, the `rows` written, and the links `ignored`, by reason.
    `damaged_pages` were left out."""

    pages: int
    links: int
    rows: int
    ignored: dict[str, int]
    damaged_pages: int = 0


class _LinksRead(NamedTuple):
    """Where the `blocks` are streamed, the `tally` and the `gaps` are whole only after the last block."""

    blocks: Iterable[Block] | RDD
    tally: Tally
    gaps: Callable[[], list[str]]
    site: Site
    date: str | None


@dataclass(frozen=True)
class Extraction:
    """`result` has the rows. Once the rows have been read, `summary` and `about` tell what became of the links."""

    result: Result
    _engine: Engine
    _files: WikiFiles
    _options: LinkOptions
    _read: _LinksRead

    def summary(self) -> LinkSummary:
        tally = self._read.tally
        return LinkSummary(tally[PAGES], tally[LINKS], self.result.rows, dropped_links(tally), tally[DAMAGED])

    def about(self) -> "About":
        """What a report says of the wiki."""
        from wikigraph.read.describing import describe_wiki, files_read  # The conventions take a while to import.

        read, options = self._read, self._options
        rules = _rules_for(self._files, options)
        plan = ReadingPlan.for_rows(options)
        about = describe_wiki(read.site, self._files, plan, read.tally, gaps=read.gaps(), day=read.date, rules=rules)
        if rules != "simple":
            about["rules"]["red_links"] = options.red_links
        if options.ids != "title":
            about["address"] = None  # The address of a page cannot be made of its id.
        return about | {"sources": files_read(self._engine), "pages_read": read.tally[PAGES]}


@dataclass(frozen=True)
class _Arrangement:
    """Drops repeated rows and sorts the rest, as far as that is asked for. A row has `width` columns."""

    engine: Engine
    width: int
    drops_repeats: bool
    sorts: bool
    limit: int | None

    def apply(self, keyed: RDD) -> RDD:
        """The blocks of `(i, block)` pairs."""
        if self.drops_repeats:
            lines = distinct(keyed.mapValues(methodcaller("to_text")), self.engine.reorder_bytes)
            keyed = lines.mapValues(partial(PrintedLinks, width=self.width))
        return self.sorted(keyed.values())

    def sorted(self, blocks: RDD) -> RDD:
        if not self.sorts:
            return blocks
        lines = blocks.flatMap(methodcaller("pieces")).map(methodcaller("to_text"))
        return self.engine.sort(lines, self.limit).map(partial(PrintedLinks, width=self.width))


def extract_links(
    engine: Engine, files: WikiFiles, options: LinkOptions, *, sort: bool = False, limit: int | None = None
) -> Extraction:
    columns = {"source": "string", "target": "string"}
    if options.labels:
        columns[LABEL] = "string"
    arrangement = _Arrangement(engine, len(columns), drops_repeats=options.distinct, sorts=sort, limit=limit)
    _say_unread(files, options)

    if not files.format.has_text:
        _refuse_options_for_text(files, options)
    if _rules_for(files, options) == "simple":
        read = _read_by_simple_rules(engine, files, options, arrangement)
    else:
        read = _read_resolved_wiki(engine, files, options, arrangement)
    return Extraction(Result(columns, read.blocks, limit), engine, files, options, read)


def _say_unread(files: WikiFiles, options: LinkOptions) -> None:
    if files.format is XML and files.tables and options.ids != "wikidata":
        log.info("the links are those of the XML; not read: %s", ", ".join(map(os.path.basename, files.tables)))


def _rules_for(files: WikiFiles, options: LinkOptions) -> str:
    """XML is read by the simple rules, unless an option asks for those of MediaWiki."""
    asks_for_mediawiki = options.rules == "mediawiki" or options.ids != "title"
    if files.format is XML and not asks_for_mediawiki:
        return "simple"
    return files.format.links


def _refuse_options_for_text(files: WikiFiles, options: LinkOptions) -> None:
    if options.rules == "simple" or options.skip_damaged or options.labels or options.as_of:
        raise UsageError(
            '`rules="simple"`, `labels=True`, `as_of=` and `skip_damaged=True` are for the text of pages, '
            f"and these are {files.format.description}"
        )


def _read_by_simple_rules(
    engine: Engine, files: WikiFiles, options: LinkOptions, arrangement: _Arrangement
) -> _LinksRead:
    """No link depends on another page here. So there is no wiki to resolve, and rows can go out as they are found."""
    options.refuse_mediawiki_options()
    dumps = [
        open_dump(Source.input_of(engine, part), skip_damaged=options.skip_damaged, as_of=options.as_of)
        for part in files.dumps
    ]
    # A part may lack the header, so the fullest one counts.
    site = max((dump.site for dump in dumps), key=lambda site: len(site.namespaces))
    check_for_items(site, wanted=None)

    new_scanner = _label_scanner(site) if options.labels else SimpleScanner
    reading = DumpReading(engine, dumps, new_scanner, allow_truncated=options.allow_truncated)
    blocks: Iterable[Block] | RDD
    if arrangement.drops_repeats or arrangement.sorts:
        blocks = arrangement.apply(reading.gathered(partial(PrintedLinks.concatenate, width=arrangement.width)))
    else:
        blocks = reading.streamed()
    return _LinksRead(blocks, reading.counts, reading.gaps, site, date=None)


def _label_scanner(site: Site) -> NewScanner:
    from wikigraph.wiki.conventions import Conventions  # Without labels, the simple rules need no language.

    return partial(LabelScanner, Conventions.of(site).ending_letters)


def _read_resolved_wiki(
    engine: Engine, files: WikiFiles, options: LinkOptions, arrangement: _Arrangement
) -> _LinksRead:
    # These take a while to import, which the simple rules need not wait for.
    from wikigraph.read.wikis import read_wiki
    from wikigraph.wiki.rows import rows_by_target, rows_in_text_order

    wiki = read_wiki(engine, files, ReadingPlan.for_rows(options))
    if wiki.text_order:
        rows = rows_in_text_order(engine, wiki, wiki.text_order, options.ids)
        blocks = arrangement.apply(rows.blocks)
    else:
        rows = rows_by_target(engine, wiki, options.ids)
        blocks = arrangement.sorted(rows.blocks)  # These have no repeats.
    return _LinksRead(blocks, rows.tally, wiki.gaps.copy, wiki.site, wiki.date)
