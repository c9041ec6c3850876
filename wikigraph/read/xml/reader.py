"""Reads the pages of one split: plain ones by kernel, and all else by lxml."""

import re
from collections.abc import Generator, Iterator

import numpy as np

from wikigraph.native.arrays import Ints
from wikigraph.read.xml.page_kernels import (
    AT_LIMIT,
    COLUMNS,
    HIDDEN,
    NEEDS_MORE,
    NEWEST,
    NOT_PLAIN,
    REDIRECT,
    REVISIONS,
    TITLE,
    index_pages,
)
from wikigraph.read.xml.pages import Page, PlainPages
from wikigraph.read.xml.splits import Split, SplitStream
from wikigraph.read.xml.window import Window
from wikigraph.read.xml.xml_reader import MAX_REVISION_BYTES, OVERSIZED, DumpProblem, XmlReader

_PAGE_START = re.compile(rb"<page>")
# Where a child of the root may end. Only the parser can tell whether it does.
_POSSIBLE_END = re.compile(rb"</(?:[\w.-]{1,40}:)?(?:page|siteinfo|mediawiki)\s{0,40}>|-->")
_POSSIBLE_END_OR_START = re.compile(_POSSIBLE_END.pattern + b"|" + _PAGE_START.pattern)
_AFTER_DAMAGE = re.compile(rb"<page>|</mediawiki>")
_LONGEST_END = 100
_TABLE_ROWS = 2048
# lxml reads a file of this size in milliseconds, and the kernels take seconds to compile.
_SMALL_BYTES = 1 << 16


class SplitReader:
    """Call `find_first_page`, then read `pages`. Positions count XML bytes from the start of the split's range.

    Afterwards `stop` is the position of the first page left to later splits, or None at the end of the
    file; then `truncated` tells whether that came too early.
    """

    def __init__(self, split: Split, stream: SplitStream) -> None:
        self.stop: int | None = None
        self.truncated = self.closes_root = False
        self.last_title: str | None = None
        self.damaged = self.later = self.hidden = 0
        self.has_history = False
        self._latest = int("1" + re.sub(r"\D", "", split.dump.as_of)) if split.dump.as_of else 0
        self._split, self._dump = split, split.dump
        source = split.dump.source
        is_whole = not split.start and not source.compression and split.end == source.size
        self._uses_kernel = split.dump.plain and not (is_whole and source.size and source.size < _SMALL_BYTES)
        self._window = Window(stream)
        self._xml: XmlReader | None = None
        self._last_fed = b""

    @property
    def position(self) -> int:
        return self._window.position

    def find_first_page(self) -> int | None:
        window, skip = self._window, self._split.skip
        if skip is not None:
            while window.offset + window.end < skip:
                window.at = window.end
                if not window.fill():
                    return None
            window.at = skip - window.offset
            return skip
        while window.at < window.limit and window.fill():
            if match := window.search(_PAGE_START):
                window.at = match.start()
                return window.position if window.at < window.limit else None
            window.at = max(window.at, window.end - len(_PAGE_START.pattern) + 1)
        return None

    def pages(self) -> Iterator[PlainPages | list[Page]]:
        while True:
            try:
                reason = (yield from self._plain_pages()) if self._uses_kernel else NOT_PLAIN
                if reason == AT_LIMIT:
                    self.stop = self.position
                    return
                goes_on = yield from self._parsed_pages()
            except DumpProblem:
                if not self._dump.skip_damaged:
                    raise
                self._skip_damaged_page()
                continue
            if not goes_on:
                assert self._xml
                self.closes_root = self._xml.root_has_ended
                looks_closed = self._last_fed.endswith(b"</mediawiki>")
                self.truncated = not self._xml.is_complete(self._dump.bare, looks_closed) or self._window.was_cut
                return

    def _plain_pages(self) -> Generator[PlainPages, None, int]:
        """Yield pages until the range ends or the kernel meets something else, and return which."""
        window = self._window
        table = np.empty((_TABLE_ROWS, COLUMNS), np.int64)
        page_is_begun = False
        while True:
            limit = max(window.limit, window.at + 1) if page_is_begun else window.limit
            count, window.at, reason = index_pages(window.data, window.at, window.end, limit, table, self._latest)
            if count:
                pages = PlainPages(window.data, table[:count])
                self.last_title, page_is_begun = pages.field(count - 1, TITLE), False
                if self._xml and self._xml.document_ended:
                    self._xml = None
                if len((pages := self._as_they_were(pages) if self._latest else pages).table):
                    yield pages
            if reason in (AT_LIMIT, NOT_PLAIN):
                return reason
            if reason == NEEDS_MORE:
                unfinished = window.end - max(window.at, int(table[count, REVISIONS + 1]))
                if unfinished > MAX_REVISION_BYTES:
                    window.at = window.end
                    raise DumpProblem(OVERSIZED)
                page_is_begun |= self._drop_older_revisions(table[count])
                if not window.fill(at_most=MAX_REVISION_BYTES - unfinished):
                    return NOT_PLAIN

    def _as_they_were(self, pages: PlainPages) -> PlainPages:
        """Without those that came later, and without the flags of redirects, which are those of today."""
        data, table = pages
        for first, last in () if self.has_history else table[:, REVISIONS : REVISIONS + 2].tolist():
            self.has_history |= data[first:last].tobytes().count(b"</revision>") > 1
        table = table[table[:, NEWEST] > 0]
        table[:, REDIRECT : REDIRECT + 2] = 0
        self.later += len(pages.table) - len(table)
        self.hidden += int(np.count_nonzero(table[:, HIDDEN]))
        return PlainPages(data, table)

    def _drop_older_revisions(self, page: Ints) -> bool:
        """Of an unfinished page keep only the revisions that may yet count, so that its history needs no memory."""
        first, last = page[REVISIONS : REVISIONS + 2].tolist()
        kept = sorted(page[column : column + 2].tolist() for column in (NEWEST, HIDDEN) if page[column])
        dropped_from = first
        for start, end in kept:
            self.has_history |= first < start or end < last
            self._window.drop(dropped_from, start)
            dropped_from = end
        self._window.drop(dropped_from, last)
        return first > 0

    def _parsed_pages(self) -> Generator[list[Page], None, bool]:
        """Feed lxml until it is between two children of the root. Returns False if the input ends first."""
        window = self._window
        self._xml = xml = self._xml or XmlReader(self._dump.prolog, self._dump.forced_encoding, self._dump.as_of)
        while True:
            if match := window.search(_POSSIBLE_END_OR_START if self._dump.skip_damaged else _POSSIBLE_END):
                # The tag goes in alone, so that only its own event can say that we are between pages.
                yield from self._feed(xml, match.start())
                if match[0] in (_PAGE_START.pattern, b"</mediawiki>") and xml.is_in_page and self._dump.skip_damaged:
                    raise DumpProblem("has a page that breaks off")
                yield from self._feed(xml, match.end())
                if xml.between_pages and self._dump.plain:
                    return True
                continue
            yield from self._feed(xml, max(window.at, window.end - _LONGEST_END))
            if not window.fill():
                yield from self._feed(xml, window.end)
                return False

    def _skip_damaged_page(self) -> None:
        """Go on at the next page, with a parser that knows nothing of this one."""
        window = self._window
        self._xml, self._last_fed, self.damaged = None, b"", self.damaged + 1
        while not (match := window.search(_AFTER_DAMAGE)):
            window.at = max(window.at, window.end - _LONGEST_END)
            if not window.fill():
                window.at = window.end
                return
        window.at = match.start()

    def _feed(self, xml: XmlReader, end: int) -> Iterator[list[Page]]:
        data = self._window.take(end)
        self._last_fed = data.rstrip() or self._last_fed
        if data and (pages := xml.feed(data)):
            self.last_title = pages[-1].title
            yield pages
        self.later, xml.later = self.later + xml.later, 0
        self.hidden, xml.hidden = self.hidden + xml.hidden, 0
        self.has_history |= xml.has_history
