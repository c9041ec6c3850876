"""Reads the pages of one split.

The page kernel is fast, but takes only plain pages, in the shape that MediaWiki writes. Where it stops, lxml reads
on to the end of that page, and then the kernel is tried again.
"""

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
    order_of_time,
)
from wikigraph.read.xml.pages import Page, PlainPages, span_in
from wikigraph.read.xml.splits import Split, XmlStream
from wikigraph.read.xml.window import Window
from wikigraph.read.xml.xml_reader import MAX_REVISION_BYTES, OVERSIZED, DumpProblem, XmlReader
from wikigraph.wiki.tally import DAMAGED, HIDDEN_TEXT, HISTORY, LATER

_PAGE_TAG = b"<page>"
_ROOT_END_TAG = b"</mediawiki>"
_PAGE_START = re.compile(_PAGE_TAG)
# Where a child of the root may end. Only the parser can tell whether it does.
_POSSIBLE_END = re.compile(rb"</(?:[\w.-]{1,40}:)?(?:page|siteinfo|mediawiki)\s{0,40}>|-->")
_POSSIBLE_END_OR_START = re.compile(_POSSIBLE_END.pattern + b"|" + _PAGE_TAG)
_AFTER_DAMAGE = re.compile(_PAGE_TAG + b"|" + _ROOT_END_TAG)
# No match of those patterns is longer.
_LONGEST_TAG = 100
_TABLE_ROWS = 2048
# lxml reads a file of this size in milliseconds, and the kernels take seconds to compile.
_SMALL_BYTES = 1 << 16


class SplitReader:
    """Call `find_first_page`, and then read `pages`. Positions count bytes of XML from the start of the split's range.

    When the pages have been read, the public attributes say how the split ended, as those of a `Closing` do.
    """

    def __init__(self, split: Split, stream: XmlStream) -> None:
        self.next_page: int | None = None
        self.truncated = False
        self.closes_root = False
        self.last_title: str | None = None

        self._split = split
        self._dump = split.dump
        self._window = Window(stream)
        self._uses_kernel = split.dump.plain and not _is_a_small_file(split)
        # The last time at which a revision counts, as the kernel compares times; or 0 if all revisions count.
        self._latest = order_of_time(split.dump.as_of) if split.dump.as_of else 0
        # The lxml reader, once one is needed, and the last bytes that it was fed, without white space at their end.
        self._xml: XmlReader | None = None
        self._last_fed = b""

        self._damaged_pages = 0
        self._later_pages = 0
        self._hidden_texts = 0
        self._has_history = False

    @property
    def position(self) -> int:
        return self._window.position

    @property
    def has_left_out_pages(self) -> bool:
        """Whether a page was left out since `take_counts`, as damaged or as made after the day `as_of`."""
        return bool(self._damaged_pages or self._later_pages)

    def take_counts(self) -> dict[str, int]:
        """What the reader has counted since the last call. HISTORY is 1 from the first page with several revisions."""
        counts = {
            DAMAGED: self._damaged_pages,
            LATER: self._later_pages,
            HISTORY: int(self._has_history),
            HIDDEN_TEXT: self._hidden_texts,
        }
        self._damaged_pages = self._later_pages = self._hidden_texts = 0
        return counts

    def find_first_page(self) -> int | None:
        """Go to the split's first page and return its position, or None if no page starts in the split."""
        if self._split.skip is None:
            return self._guess_first_page()
        return self._skip_to(self._split.skip)

    def pages(self) -> Iterator[PlainPages | list[Page]]:
        """The split's pages, in runs."""
        is_done = False
        while not is_done:
            try:
                is_done = yield from self._read_by_kernel_then_lxml()
            except DumpProblem:
                if not self._dump.skip_damaged:
                    raise
                self._skip_damaged_page()
        if self.next_page is None:
            self._check_end_of_file()

    def _skip_to(self, position: int) -> int | None:
        window = self._window
        while window.offset + window.end < position:
            window.at = window.end
            if not window.fill():
                return None
        window.at = position - window.offset
        return position

    def _guess_first_page(self) -> int | None:
        window = self._window
        while window.at < window.limit and window.fill():
            if match := window.search(_PAGE_START):
                window.at = match.start()
                return window.position if window.at < window.limit else None
            window.skip_all_but(len(_PAGE_TAG) - 1)
        return None

    def _read_by_kernel_then_lxml(self) -> Generator[PlainPages | list[Page], None, bool]:
        """Give each of the two readers a turn. Returns whether the split's range or the file has ended."""
        if self._uses_kernel:
            reason = yield from self._read_by_kernel()
            if reason == AT_LIMIT:
                self.next_page = self.position
                return True
        return (yield from self._read_by_lxml())

    def _check_end_of_file(self) -> None:
        assert self._xml
        self.closes_root = self._xml.root_has_ended
        is_complete = self._xml.is_complete(
            root_may_be_open=self._dump.bare, looks_closed=self._last_fed.endswith(_ROOT_END_TAG)
        )
        self.truncated = not is_complete or self._window.was_cut

    def _read_by_kernel(self) -> Generator[PlainPages, None, int]:
        """Yield plain pages. Returns AT_LIMIT at the end of the split's range, or NOT_PLAIN where lxml must go on."""
        window = self._window
        table = np.empty((_TABLE_ROWS, COLUMNS), np.int64)
        page_has_moved = False
        while True:
            # Dropping revisions moves the start of a page forward, perhaps out of the range. It is still this split's.
            limit = max(window.limit, window.at + 1) if page_has_moved else window.limit
            count, window.at, reason = index_pages(window.data, window.at, window.end, limit, table, self._latest)
            if count:
                page_has_moved = False
                yield from self._hand_over(PlainPages(window.data, table[:count]))
            if reason in (AT_LIMIT, NOT_PLAIN):
                return reason
            if reason == NEEDS_MORE:
                unfinished_page = table[count]
                room = self._room_left_in_revision(unfinished_page)
                page_has_moved |= self._drop_older_revisions(unfinished_page)
                if not window.fill(most_growth=room):
                    return NOT_PLAIN  # lxml decides whether the file may end here.

    def _hand_over(self, pages: PlainPages) -> Iterator[PlainPages]:
        self.last_title = pages.field(len(pages.table) - 1, TITLE)
        if self._xml and self._xml.document_ended:
            # These pages follow a closed root. Whatever lxml reads next must be inside a root again.
            self._xml = None
        if self._latest:
            pages = self._as_they_were(pages)
        if len(pages.table):
            yield pages

    def _as_they_were(self, pages: PlainPages) -> PlainPages:
        """The pages on the day `as_of`: without those made later, and without the redirect flags, which are today's."""
        self._has_history = self._has_history or _any_has_several_revisions(pages)
        existed = pages.table[:, NEWEST] > 0
        table = pages.table[existed]
        table[:, REDIRECT : REDIRECT + 2] = 0
        self._later_pages += len(pages.table) - len(table)
        self._hidden_texts += int(np.count_nonzero(table[:, HIDDEN]))
        return PlainPages(pages.data, table)

    def _room_left_in_revision(self, unfinished_page: Ints) -> int:
        """By how many bytes the revision at the end of the window may still grow. Raises if it is too long already."""
        window = self._window
        _, end_of_whole_revisions = span_in(unfinished_page, REVISIONS)
        length = window.end - max(window.at, end_of_whole_revisions)
        if length > MAX_REVISION_BYTES:
            window.at = window.end
            raise DumpProblem(OVERSIZED)
        return MAX_REVISION_BYTES - length

    def _drop_older_revisions(self, unfinished_page: Ints) -> bool:
        """Remove from the window the page's revisions that cannot count, so that a long history needs no memory.

        Returns whether the page has a whole revision yet, and so may have been moved.
        """
        first, last = span_in(unfinished_page, REVISIONS)
        kept = sorted(span_in(unfinished_page, column) for column in (NEWEST, HIDDEN) if unfinished_page[column])
        drop_from = first
        for start, end in kept:
            if first < start or end < last:
                self._has_history = True
            self._window.drop(drop_from, start)
            drop_from = end
        self._window.drop(drop_from, last)
        return first > 0

    def _read_by_lxml(self) -> Generator[list[Page], None, bool]:
        """Feed lxml until it is between two pages of a plain dump, or the file ends. Returns whether the file ended."""
        window = self._window
        dump = self._dump
        if self._xml is None:
            self._xml = XmlReader(dump.prolog, dump.forced_encoding, dump.as_of)
        xml = self._xml
        tags = _POSSIBLE_END_OR_START if dump.skip_damaged else _POSSIBLE_END
        while True:
            if tag := window.search(tags):
                # The tag is fed by itself, so that only its own event can say that the parser is between pages.
                yield from self._feed(xml, tag.start())
                if dump.skip_damaged and xml.is_in_page and tag[0] in (_PAGE_TAG, _ROOT_END_TAG):
                    raise DumpProblem("has a page that breaks off")
                yield from self._feed(xml, tag.end())
                if xml.between_pages and dump.plain:
                    return False
            else:
                # The last bytes wait, as they may be the start of a tag.
                yield from self._feed(xml, max(window.at, window.end - _LONGEST_TAG))
                if not window.fill():
                    yield from self._feed(xml, window.end)
                    return True

    def _feed(self, xml: XmlReader, end: int) -> Iterator[list[Page]]:
        """Give lxml the window's bytes up to the index `end`, and yield the pages that they complete, if any."""
        data = self._window.take(end)
        if not data:
            return
        self._last_fed = data.rstrip() or self._last_fed
        pages = xml.feed(data)
        if pages:
            self.last_title = pages[-1].title
            yield pages
        self._later_pages += xml.later_pages
        self._hidden_texts += xml.hidden_texts
        xml.later_pages = xml.hidden_texts = 0
        self._has_history |= xml.has_history

    def _skip_damaged_page(self) -> None:
        """Go on at the next page, with a parser that knows nothing of the damaged one."""
        self._damaged_pages += 1
        self._xml = None
        self._last_fed = b""
        window = self._window
        while not (match := window.search(_AFTER_DAMAGE)):
            window.skip_all_but(_LONGEST_TAG)
            if not window.fill():
                window.at = window.end
                return
        window.at = match.start()


def _is_a_small_file(split: Split) -> bool:
    source = split.dump.source
    is_whole_file = split.start == 0 and split.end == source.size
    return is_whole_file and not source.compression and 0 < (source.size or 0) < _SMALL_BYTES


def _any_has_several_revisions(pages: PlainPages) -> bool:
    spans = pages.table[:, REVISIONS : REVISIONS + 2].tolist()
    return any(pages.data[start:end].tobytes().count(b"</revision>") > 1 for start, end in spans)
