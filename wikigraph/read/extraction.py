"""From the files of a dump to the rows of its links. Another kind of dump, or of rules, is added here."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from minispark import RDD
from wikigraph.columns.blocks import Block, PrintedLinks
from wikigraph.columns.distinct import distinct
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.options import LinkOptions
from wikigraph.read.finding import WikiFiles
from wikigraph.read.source import Source
from wikigraph.read.wikibase import check_for_items
from wikigraph.read.wikitext.simple import LabelScanner, SimpleScanner
from wikigraph.read.xml.header import Dump, open_dump
from wikigraph.read.xml.reading import DumpReading
from wikigraph.read.xml.scan import Scanner
from wikigraph.wiki.site import Site
from wikigraph.wiki.tally import DAMAGED, LABEL, LINKS, PAGES, TOTALS
from wikigraph.write.result import Result

if TYPE_CHECKING:
    from wikigraph.read.naming import Naming

log = logging.getLogger(__name__)

_COLUMNS = {"source": "string", "target": "string"}
_to_text = methodcaller("to_text")


@dataclass(frozen=True)
class LinkSummary:
    """The `pages` read, the `links` that the rules keep, the `rows` written, and the links `ignored`, by reason.
    `damaged_pages` were left out."""

    pages: int
    links: int
    rows: int
    ignored: dict[str, int]
    damaged_pages: int = 0


class Extraction:
    """`result` has the rows. Once those are read, `summary` tells what became of the links."""

    def __init__(
        self, engine: Engine, files: WikiFiles, options: LinkOptions, *, sort: bool = False, limit: int | None = None
    ) -> None:
        self._engine, self._files, self._options, self._sort, self._limit = engine, files, options, sort, limit
        self._dumps = [
            open_dump(Source.input_of(engine, part), skip_damaged=options.skip_damaged, as_of=options.as_of)
            for part in files.dumps
        ]
        self._counts: list[Counter[str]] = []
        self._columns = _COLUMNS | ({LABEL: "string"} if options.labels else {})
        self._printed = partial(PrintedLinks, width=len(self._columns))
        self._site = max((dump.site for dump in self._dumps), key=lambda site: len(site.namespaces), default=Site())
        self._gaps: Callable[[], list[str]] = list
        # What the files' contents tell, for files whose names have no date.
        self._date: str | None = None
        if files.dumps and files.tables and options.ids != "wikidata":
            log.info("the links are those of the XML; not read: %s", ", ".join(map(os.path.basename, files.tables)))
        if not files.dumps:
            blocks = self._table_links()
        elif options.rules == "mediawiki" or options.ids != "title":
            blocks = self._mediawiki_links()
        else:
            options._refuse_those_of_mediawiki()
            check_for_items(self._site, wanted=None)
            blocks = self._scanned(LabelScanner if options.labels else SimpleScanner)
        self.result = Result(self._columns, blocks, limit)

    def summary(self) -> LinkSummary:
        counts = sum(self._counts, Counter[str]())
        ignored = {reason: count for reason, count in counts.most_common() if reason not in TOTALS}
        return LinkSummary(counts[PAGES], counts[LINKS], self.result.rows, ignored, counts[DAMAGED])

    def about(self) -> dict[str, Any]:
        """For a report. Call it once the rows are read."""
        from wikigraph.read.describing import described, files_read  # It imports the MediaWiki rules.

        options, counts = self._options, sum(self._counts, Counter[str]())
        links = "sql" if not self._dumps else "mediawiki" if options.ids != "title" else options.rules or "simple"
        rules = {"links": links, "namespaces": options.namespaces, "red_links": options.red_links}
        about = described(
            self._site, self._files, counts, self._gaps(), **rules if links != "simple" else {"links": links}
        )
        about["address"] = about["address"] if options.ids == "title" else None
        about["date"] = about["date"] or self._date
        if options.as_of:
            about["date"] = about["rules"]["as_of"] = str(options.as_of)
        return about | {"sources": files_read(self._engine), "pages_read": counts[PAGES]}

    def _table_links(self) -> Iterable[Block] | RDD:
        from wikigraph.read.sql.rows import sql_links  # Its kernels take a while to import.

        options = self._options
        if options.rules == "simple" or options.skip_damaged or options.labels or options.as_of:
            raise UsageError(
                '`rules="simple"`, `labels=True`, `as_of=` and `skip_damaged=True` are for the text of pages, '
                "and these are SQL tables"
            )
        links = sql_links(self._engine, self._files, self._options)
        self._site = links.site
        self._date = links.date
        self._gaps = links.gaps.copy
        self._counts.append(links.counts)
        return self._sorted(links.blocks)

    def _mediawiki_links(self) -> Iterable[Block] | RDD:
        # These rules take a while to import.
        from wikigraph.read.naming import page_ids_by_title, with_ids
        from wikigraph.read.siteinfo import site_of_dumps
        from wikigraph.read.wikitext.mediawiki.scanner import MediaWikiScanner, Settings
        from wikigraph.read.xml_wiki.numbering import number_pages
        from wikigraph.read.xml_wiki.redirects import make_directory
        from wikigraph.read.xml_wiki.resolving import resolve, warn_if_partial, with_titles
        from wikigraph.read.xml_wiki.variant_targets import warn_if_not_covered

        engine = self._engine
        self._site = site_of_dumps(engine, self._dumps, self._files.site_info)
        settings = Settings.of(self._site, self._options)
        check_for_items(self._site, settings.wanted)
        warn_if_not_covered(settings.wiki)
        naming = self._naming(self._site)
        dump = number_pages(engine, self._reading(partial(MediaWikiScanner, settings)), settings)
        self._date = dump.last_edit
        directory = make_directory(engine, dump, settings)
        page_ids = naming and page_ids_by_title(engine, dump, directory)
        resolved, counts = resolve(engine, dump, directory)
        if settings.drops_red_links:
            warn_if_partial(counts)
        if naming:
            links, changes = with_ids(engine, resolved, page_ids, naming)
            counts.update(changes)
        else:
            links = with_titles(dump, resolved)
        self._counts.insert(0, counts)
        return self._arranged(links)

    def _naming(self, site: Site) -> "Naming | None":
        from wikigraph.read.naming import Naming

        if self._options.ids != "wikidata":
            return Naming("page", None) if self._options.ids == "page" else None
        from wikigraph.read.sql.opening import items_beside

        items, _ = items_beside(self._engine, self._files, site, allow_truncated=self._options.allow_truncated)
        if not items:
            raise InputError("the table page_props, which has the Wikidata items, is missing. Give it beside the XML.")
        return Naming("wikidata", items)

    def _scanned(self, new_scanner: Callable[[Dump], Scanner]) -> Iterable[Block] | RDD:
        """For rules under which no link depends on another page."""
        reading = self._reading(new_scanner)
        if self._options.distinct or self._sort:
            return self._arranged(reading.gathered(partial(PrintedLinks.concatenate, width=len(self._columns))))
        return reading.streamed()

    def _reading(self, new_scanner: Callable[[Dump], Scanner]) -> DumpReading:
        reading = DumpReading(self._engine, self._dumps, new_scanner, allow_truncated=self._options.allow_truncated)
        self._counts.append(reading.counts)
        self._gaps = reading.gaps
        return reading

    def _arranged(self, keyed: RDD) -> RDD:
        """The blocks of `(i, block)` pairs, without repeats and sorted if that is asked for."""
        blocks = (
            distinct(keyed.mapValues(_to_text), self._engine.reorder_bytes).mapValues(self._printed)
            if self._options.distinct
            else keyed
        ).values()
        return self._sorted(blocks)

    def _sorted(self, blocks: RDD) -> RDD:
        return (
            self._engine.sort(blocks.flatMap(methodcaller("pieces")).map(_to_text), self._limit).map(self._printed)
            if self._sort
            else blocks
        )


def extract_links(
    engine: Engine, files: WikiFiles, options: LinkOptions, *, sort: bool = False, limit: int | None = None
) -> Extraction:
    return Extraction(engine, files, options, sort=sort, limit=limit)
