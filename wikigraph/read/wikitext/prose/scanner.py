"""Reads each page's prose beside its links."""

from collections import Counter
from dataclasses import dataclass
from xml.sax.saxutils import escape

import numpy as np

from wikigraph.columns.buffer import StringBuffer
from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.arrays import new_bytes
from wikigraph.read.wikitext.mediawiki.block import PageLinks
from wikigraph.read.wikitext.mediawiki.kernels.titles import MAX_TARGET_BYTES
from wikigraph.read.wikitext.mediawiki.rules import is_wikitext
from wikigraph.read.wikitext.mediawiki.scanner import MediaWikiScanner, Settings, new_workspace, with_room_for
from wikigraph.read.wikitext.prose.line_kernels import Syntax, write_pages
from wikigraph.read.wikitext.prose.tables import html_tables
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.page_kernels import MODEL, TEXT
from wikigraph.read.xml.pages import Page, PlainPages

# The key under which pages are counted whose templates and tags nest too deeply for the kernel.
TOO_DEEP = "pages that nest too deeply"


@dataclass(frozen=True, slots=True)
class PagesWithProse:
    """Some pages with their links and labels, and a string of prose for each."""

    links: PageLinks
    prose: Strings


class ProseScanner:
    """Has the methods of a Scanner. The `settings` must read labels."""

    def __init__(self, settings: Settings, dump: Dump) -> None:
        self._links = MediaWikiScanner(settings, dump)
        self._syntax = Syntax(settings.tables, html_tables(), scratch=new_bytes(2 * MAX_TARGET_BYTES))
        self._work = new_workspace()
        self._prose = StringBuffer()
        self._too_deep = 0

    @property
    def size(self) -> int:
        return self._links.size + self._prose.size

    def add_plain(self, pages: PlainPages) -> None:
        self._links.add_plain(pages)
        texts = pages.spans(TEXT)
        models = pages.spans(MODEL)
        has_wikitext = models.equal_to(b"wikitext") | models.equal_to(b"")
        self._add_prose(texts._replace(ends=np.where(has_wikitext, texts.ends, texts.starts)))

    def add_parsed(self, page: Page) -> None:
        self._links.add_parsed(page)
        text = escape(page.text) if is_wikitext(page) else ""
        self._add_prose(Strings.of([text.encode()]).spans())

    def take(self) -> tuple[PagesWithProse, Counter[str]]:
        links, counts = self._links.take()
        counts[TOO_DEEP] = self._too_deep
        self._too_deep = 0
        return PagesWithProse(links, self._prose.take()), counts

    def _add_prose(self, texts: Spans) -> None:
        self._work = with_room_for(self._work, int((texts.ends - texts.starts).max(initial=0)))
        while len(texts.starts):
            done, too_deep = write_pages(texts, self._syntax, self._work, self._prose.arrays, self._prose.count)
            self._prose.count += done
            self._too_deep += too_deep
            texts = texts.select(slice(done, None))
            if len(texts.starts):
                self._prose.grow()
