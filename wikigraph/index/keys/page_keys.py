"""Finds the pages that a column of keys names. A key is a title, a URL, a page id or a Wikidata item.

The keys are hashed a block at a time, and the index's titles or ids are scanned against each block. So the memory that
this takes is a block's hash table, and a few bytes for each key and for each page.
"""

import logging

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import number_array
from wikigraph.errors import AS_A_NOTE, UsageError, quoted
from wikigraph.index.keys.found_pages import KIND_NAMES, FoundPages, KeyKind, MatchedBy
from wikigraph.index.keys.key_kinds import (
    ITEM,
    ITEM_URL,
    PAGE_ID,
    digits_in,
    kind_by_header,
    kind_by_looks,
    looking_like,
    trimmed,
    without_nulls,
)
from wikigraph.index.keys.key_rows import rows_of, rows_of_texts
from wikigraph.index.keys.key_spellings import fitting
from wikigraph.index.keys.key_urls import URL_START
from wikigraph.index.keys.title_keys import TitleFinder, Titles
from wikigraph.native.arrays import Ints
from wikigraph.store.manifest import Manifest, is_of_a_plain_graph
from wikigraph.store.names import Names
from wikigraph.store.store import Store
from wikigraph.store.tables import MappedTable

log = logging.getLogger(__name__)

_KEYS_AT_A_TIME = 1 << 21
# A large wiki has a few titles such as Q1. Keys still count as items if that finds this many times as many pages.
_ITEMS_FOR_A_TITLE = 20


class PageFinder:
    """Matches keys to the `pages` of an index. It follows `redirects`, and takes no loose spelling.

    With the tables' sorted names, a few titles are found without a scan.
    """

    def __init__(
        self,
        manifest: Manifest,
        pages: MappedTable,
        redirects: MappedTable,
        page_names: Names | None = None,
        redirect_names: Names | None = None,
    ) -> None:
        self.titles = TitleFinder(manifest, Titles(pages, page_names), Titles(redirects, redirect_names))
        self.is_of_a_plain_graph = is_of_a_plain_graph(manifest)
        self._pages = pages

    @staticmethod
    def of(store: Store) -> "PageFinder":
        return PageFinder(store.manifest, store.own_pages, store.redirects, store.page_names, store.redirect_names)

    def find(self, keys: pa.ChunkedArray, header: str, kind: KeyKind | None = None) -> FoundPages:
        """The pages of some large strings. Without a `kind`, it is decided for the whole column, named `header`.

        Keys that look like ids or items may be titles too, as 1984 and Q42 are. The header decides if it can. If it
        cannot, and each reading finds pages, this raises UsageError. Keys that are plainly of another kind than the
        column, such as a URL among items, are then taken for what they are.
        """
        if kind:
            return self.find_as(kind, keys)
        by_looks = kind_by_looks(keys)
        by_header = kind_by_header(header)
        if "title" in (by_looks, by_header):
            found = self.find_as("title", keys)
        elif by_header == by_looks:
            found = self.find_as(by_looks, keys)
        else:
            found = self._by_the_reading_that_fits(keys, header, by_looks)
        self._find_other_kinds(keys, header, found)
        return found

    def find_as(self, kind: KeyKind, keys: pa.ChunkedArray) -> FoundPages:
        find_block = {"title": self._by_title, "id": self._by_id, "item": self._by_item}[kind]
        found = FoundPages.none(kind, len(keys))
        for start in range(0, len(keys), _KEYS_AT_A_TIME):
            block = find_block(without_nulls(keys.slice(start, _KEYS_AT_A_TIME)))
            found.pages[start : start + _KEYS_AT_A_TIME] = block.pages
            found.matched_by[start : start + _KEYS_AT_A_TIME] = block.matched_by
        return found

    def has_keys(self, kind: KeyKind) -> bool:
        """Whether any page has a key of this kind."""
        column = {"title": "title", "id": "page_id", "item": "wikidata"}[kind]
        return self._pages.has_values(column)

    def _by_the_reading_that_fits(self, keys: pa.ChunkedArray, header: str, kind: KeyKind) -> FoundPages:
        """The keys look like this `kind`, which is ids or items. They may yet be titles."""
        as_titles = self.find_as("title", keys)
        if self.is_of_a_plain_graph and (kind == "id" or as_titles.has_page.any()):
            return as_titles
        as_kind = self.find_as(kind, keys)
        title_matches = int(looking_like(kind, keys, np.flatnonzero(as_titles.has_page)).sum())
        kind_matches = int(as_kind.has_page.sum())
        if not title_matches and not kind_matches:
            return as_titles if as_titles.has_page.any() else as_kind

        chosen, rejected = (as_kind, as_titles) if kind_matches else (as_titles, as_kind)
        if not title_matches or not kind_matches:
            reason = f"none is among the index's {KIND_NAMES[rejected.kind]}"
        elif kind == "item" and kind_matches >= _ITEMS_FOR_A_TITLE * title_matches:
            reason = f"only {title_matches:,} of them would match the index's titles"
        else:
            raise UsageError(
                f"the keys in {quoted(header)} could be titles ({title_matches:,} would match) or {KIND_NAMES[kind]} "
                f'({kind_matches:,} would). Give `key="title"` or `key="{kind}"`'
            )
        _note(
            f"the keys in {quoted(header)} are taken for {KIND_NAMES[chosen.kind]}, since {reason} "
            "(`key=` says which they are)."
        )
        return chosen

    def _find_other_kinds(self, keys: pa.ChunkedArray, header: str, found: FoundPages) -> None:
        """A URL shows what it is in any column. Titles and items may be mixed, but a number among them is no id."""

        def find_some(kind: KeyKind, places: Ints) -> None:
            if places.size:
                found.fill_in(places, self.find_as(kind, keys.take(number_array(places))))

        left = found.places_left()
        texts = trimmed(keys, left)
        is_item = fitting(texts, ITEM)
        is_url = fitting(texts, URL_START) | fitting(texts, ITEM_URL)
        # Under a header such as `wikidata`, a word such as None stands for a gap, although it may be a title too.
        may_be_title = found.kind == "item" and kind_by_header(header) != "item"
        if found.kind != "item":
            find_some("item", left[is_item])
        if found.kind != "title":
            find_some("title", left[~is_item & (is_url | may_be_title)])
        guessed = np.flatnonzero(found.has_page[left] & ~is_url)
        if guessed.size:
            taken_for = KIND_NAMES["title" if found.kind == "item" else "item"]
            _note(
                f"among the {KIND_NAMES[found.kind]} in {quoted(header)}, keys that are taken for {taken_for}: "
                f"{guessed.size:,}, such as {quoted(texts[int(guessed[0])].as_py())} (`key=` allows only one kind)."
            )

    def _by_title(self, keys: pa.Array) -> FoundPages:
        found = self.titles.find(keys)
        left = found.places_left()
        texts = pc.utf8_trim_whitespace(keys.take(number_array(left)))
        has_id = fitting(texts, URL_START) & fitting(texts, "[?&;]curid=")
        if has_id.any():
            found.fill_in(left[has_id], self._by_id(self.titles.site.ids_in(texts.filter(number_array(has_id)))))
        return found

    def _by_id(self, keys: pa.Array) -> FoundPages:
        pages = rows_of(digits_in(keys, PAGE_ID).cast(pa.int64()), self._pages.whole("page_id"))
        return FoundPages.of("id", pages, MatchedBy.ID)

    def _by_item(self, keys: pa.Array) -> FoundPages:
        items = pc.utf8_replace_slice(digits_in(keys, ITEM), 0, 0, "Q")
        return FoundPages.of("item", rows_of_texts(items, self._pages, "wikidata"), MatchedBy.ITEM)


def _note(text: str) -> None:
    log.warning("%s", text, extra=AS_A_NOTE)
