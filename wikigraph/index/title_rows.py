"""Finds the rows of an index's table by their exact titles, for millions of titles, with no copy of the table."""

import numpy as np

from wikigraph.columns.strings import Spans
from wikigraph.index.title_slot_kernels import MappedTitles, TitleSlots, add_titles, find_titles
from wikigraph.native import PADDING
from wikigraph.native.arrays import NO_ROW, Allocator, Flags, Int32s
from wikigraph.store.store import Store
from wikigraph.store.tables import MappedTable

_SLOTS_PER_TITLE = 1.5


class HashedTitles:
    """Finds the rows of a table by their exact titles. It takes six bytes for each row."""

    def __init__(self, table: MappedTable, allocate: Allocator) -> None:
        self._count = len(table)
        if not self._count:
            return
        self._titles = _mapped_titles(table)
        slots = allocate(int(_SLOTS_PER_TITLE * self._count) + 1, np.uint32)
        self._table = TitleSlots(slots, row_bits=self._count.bit_length())
        for first_row in range(0, self._count, table.batch_rows):
            hashes = np.empty(min(table.batch_rows, self._count - first_row), np.uint32)
            add_titles(self._titles, first_row, hashes, self._table)

    def rows_of(self, titles: Spans) -> Int32s:
        """The row of each title, or NO_ROW."""
        rows = np.full(len(titles.starts), NO_ROW, np.int32)
        if self._count:
            find_titles(self._titles, self._table, titles, titles.hashes(), rows)
        return rows


def _mapped_titles(table: MappedTable) -> MappedTitles:
    """Arrow has validated the offsets, so a kernel can trust them. The file's footer pads its last text."""
    batches = [batch.buffers() for batch in table.whole("title").chunks]
    _, file, _ = batches[0]
    while file.parent is not None:
        file = file.parent
    offsets_at = np.array([offsets.address - file.address for _, offsets, _ in batches], np.int64)
    text_at = np.array([text.address - file.address for _, _, text in batches], np.int64)
    for at, (_, _, text) in zip(text_at, batches, strict=True):
        if not 0 <= at <= file.size - text.size - PADDING:
            raise ValueError("a batch of titles lies outside its file")
    return MappedTitles(np.frombuffer(file, np.uint8), offsets_at, text_at, table.batch_rows)


class NamedPages:
    """A title names the page that has exactly that title, or the page at which a redirect with that title ends."""

    def __init__(self, store: Store, allocate: Allocator) -> None:
        self.pages = HashedTitles(store.own_pages, allocate)
        self._redirects = HashedTitles(store.redirects, allocate)
        self._page_of_redirect = store.redirects.numbers("page")

    def find(self, titles: Spans) -> tuple[Int32s, Flags]:
        """The row of each title's page, or NO_ROW; and whether a redirect led there."""
        pages = self.pages.rows_of(titles)
        left = np.flatnonzero(pages == NO_ROW)
        redirects = self._redirects.rows_of(titles.select(left))
        is_redirect = np.zeros(len(pages), np.bool_)
        is_redirect[left] = redirects != NO_ROW
        pages[is_redirect] = self._page_of_redirect[redirects[redirects != NO_ROW]]
        return pages, is_redirect
