"""Finds the pages that the titles in rows of page views name.

There can be ten times as many such titles as pages. So, unlike `page_keys`, this hashes the index's titles once, where
they lie, and looks each block of rows up as it comes.
"""

import re
from collections.abc import Callable
from functools import cached_property
from urllib.parse import unquote_to_bytes

import numpy as np
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy, string_buffers
from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.index.keys.key_spellings import normalised
from wikigraph.index.title_rows import NamedPages
from wikigraph.io.scratch import Allowance
from wikigraph.native.arrays import NO_ROW, Flags, Int32s
from wikigraph.store.store import Store


class ViewedPages:
    """A title names the page or the redirect that has exactly that title. Case counts, in the first letter too."""

    def __init__(self, engine: Engine, store: Store) -> None:
        self._store = store
        self._names = NamedPages(store, Allowance(engine.driver_bytes, engine.scratch_directory).zeros)

    def find(self, titles: Strings) -> tuple[Int32s, Flags]:
        """The row of each title's page, or NO_ROW; and whether a redirect led there.

        A title may truly have quotes around it, or `%25` in it. So it is respelled only if it names nothing as it is.
        """
        pages, is_redirect = self._find_exactly(titles.spans())
        may_be_respelled = (titles.spans().first_bytes() == ord('"')) | _holding(titles, b"%")
        respellings: list[Callable[[bytes], bytes]] = [_unquoted, _decoded]
        for respell in respellings:
            left = np.flatnonzero(may_be_respelled & (pages == NO_ROW))
            if len(left):
                respelled = Strings.of(respell(bytes(titles[n : n + 1].joined())) for n in left)
                pages[left], is_redirect[left] = self._find_exactly(respelled.spans())
        return pages, is_redirect

    def _find_exactly(self, titles: Spans) -> tuple[Int32s, Flags]:
        pages, is_redirect = self._names.find(titles)
        if self._store.is_of_a_plain_graph:
            left = np.flatnonzero(pages == NO_ROW)
            pages[left] = self._find_encoded(titles.select(left))
        return pages, is_redirect

    def _find_encoded(self, titles: Spans) -> Int32s:
        dictionary, page_of_number = self._encoded_titles
        pages = np.full(len(titles.starts), NO_ROW, np.int32)
        if dictionary.size:
            numbers = dictionary.numbers_of(titles, add=False)
            pages[numbers != ABSENT] = page_of_number[numbers[numbers != ABSENT]]
        return pages

    @cached_property
    def _encoded_titles(self) -> tuple[Dictionary, Int32s]:
        """A plain graph's titles that have underscores or percent codes, decoded; and the highest page of each."""
        dictionary = Dictionary()
        pages = [np.empty(0, np.int32)]
        table = self._store.own_pages
        for number, batch in enumerate(table.whole("title").chunks):
            text, _ = string_buffers(batch)
            if not (text == ord("_")).any() and not (text == ord("%")).any():
                continue
            known = dictionary.size
            is_encoded = pc.match_substring_regex(batch, "[_%]")
            numbers = dictionary.numbers_of(Strings.from_arrow(normalised(batch.filter(is_encoded))).spans())
            distinct, firsts = np.unique(numbers, return_index=True)
            rows = number * table.batch_rows + np.flatnonzero(as_numpy(is_encoded, np.bool_))
            pages.append(rows[firsts[distinct >= known]].astype(np.int32))
        return dictionary, np.concatenate(pages)


def _holding(titles: Strings, character: bytes) -> Flags:
    places = np.flatnonzero(titles.data[: titles.size] == ord(character))
    holds = np.zeros(len(titles), np.bool_)
    holds[np.searchsorted(titles.offsets, places, "right") - 1] = True
    return holds


def _unquoted(title: bytes) -> bytes:
    """Inside the quotes of Spark's CSV, a quotation mark or a backslash has a backslash before it."""
    if len(title) < 2 or not (title.startswith(b'"') and title.endswith(b'"')):
        return title
    return re.sub(rb'\\([\\"])', rb"\1", title[1:-1])


def _decoded(title: bytes) -> bytes:
    return unquote_to_bytes(_unquoted(title)).replace(b"_", b" ")
