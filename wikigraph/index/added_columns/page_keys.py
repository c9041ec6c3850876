"""Finds the pages that a column of keys names. A key is a title, a URL, a page id or a Wikidata item.

The keys are hashed a block at a time, and the index's titles or ids are scanned against each block. So the memory that
this takes is a block's hash table, and a few bytes for each key and for each page.
"""

import logging
import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy, number_array
from wikigraph.errors import UsageError, quoted
from wikigraph.index.added_columns import key_spellings
from wikigraph.native.arrays import Bytes, Flags, Int32s, Ints
from wikigraph.store.manifest import Manifest, is_of_a_plain_graph
from wikigraph.store.tables import MappedTable
from wikigraph.wiki.origin import Origin

log = logging.getLogger(__name__)

NO_PAGE = -1
# A URL counts as a title.
KeyKind = Literal["title", "id", "item"]
KIND_NAMES: dict[KeyKind, str] = {"title": "titles", "id": "page ids", "item": "Wikidata items"}

_KEYS_AT_A_TIME = 1 << 21
# pandas writes 12.0 for 12 in a column that has gaps.
_ID = r"^(?P<digits>[0-9]{1,18})(?:\.0)?$"
_ITEM = r"^(?:https?://(?:www|m)\.wikidata\.org/(?:wiki|entity)/)?[Qq](?P<digits>[0-9]+)$"
# The headers that say what a column holds, in lower case and without spaces or underscores. A plain `id` says nothing.
_HEADERS: dict[KeyKind, tuple[str, ...]] = {
    "title": ("title", "pagetitle", "article"),
    "id": ("pageid", "curid"),
    "item": ("wikidata", "wikidataid", "wikidataitem", "wikibaseitem", "item", "qid"),
}


class MatchedBy(IntEnum):
    NONE = 0
    TITLE = 1
    REDIRECT = 2
    ID = 3
    ITEM = 4


class FoundPages(NamedTuple):
    """What the keys were taken for; and for each key, its page's row or NO_PAGE, and a MatchedBy."""

    kind: KeyKind
    pages: Int32s
    matched_by: Bytes

    @property
    def has_page(self) -> Flags:
        return np.not_equal(self.pages, NO_PAGE)

    @staticmethod
    def none(kind: KeyKind, count: int) -> "FoundPages":
        return FoundPages(kind, np.full(count, NO_PAGE, np.int32), np.zeros(count, np.uint8))


class PageFinder:
    """Matches keys to the `pages` of an index. It follows `redirects`, and takes no loose spelling."""

    def __init__(self, manifest: Manifest, pages: MappedTable, redirects: MappedTable) -> None:
        self._manifest = manifest
        self._pages = pages
        self._redirects = redirects

    def find(self, keys: pa.ChunkedArray, header: str, kind: KeyKind | None = None) -> FoundPages:
        """The pages of some large strings. Without a `kind`, it is decided for the whole column, named `header`.

        Keys that look like ids or items may be titles too, as 1984 and Q42 are. The header decides if it can. If it
        cannot, and each reading finds pages, this raises UsageError.
        """
        if kind:
            return self.find_as(kind, keys)
        other = kind_by_looks(keys)
        if other == "title":
            return self.find_as("title", keys)
        named = kind_by_header(header)
        if named and named in ("title", other):
            return self.find_as(named, keys)
        return self._by_the_reading_that_fits(keys, header, other)

    def find_as(self, kind: KeyKind, keys: pa.ChunkedArray) -> FoundPages:
        find_block = {"title": self._by_title, "id": self._by_id, "item": self._by_item}[kind]
        found = FoundPages.none(kind, len(keys))
        for start in range(0, len(keys), _KEYS_AT_A_TIME):
            block = find_block(keys.slice(start, _KEYS_AT_A_TIME).combine_chunks().fill_null(""))
            found.pages[start : start + _KEYS_AT_A_TIME] = block.pages
            found.matched_by[start : start + _KEYS_AT_A_TIME] = block.matched_by
        return found

    def has_keys(self, kind: KeyKind) -> bool:
        """Whether any page has a key of this kind."""
        column = {"title": "title", "id": "page_id", "item": "wikidata"}[kind]
        return bool(self._pages.whole(column).null_count < len(self._pages))

    def _by_the_reading_that_fits(self, keys: pa.ChunkedArray, header: str, other: KeyKind) -> FoundPages:
        as_titles = self.find_as("title", keys)
        if self._is_of_a_plain_graph:
            return as_titles
        as_other = self.find_as(other, keys)
        titles, others = int(as_titles.has_page.sum()), int(as_other.has_page.sum())
        if titles and others:
            raise UsageError(
                f"the keys in {quoted(header)} could be titles ({titles:,} would match) or {KIND_NAMES[other]} "
                f'({others:,} would). Give `key="title"` or `key="{other}"`'
            )
        if not titles and not others:
            return as_other
        chosen, rejected = (as_titles, as_other) if titles else (as_other, as_titles)
        log.warning(
            "the keys in %s are taken for %s, since none is among the index's %s (`key=` says which they are).",
            quoted(header),
            KIND_NAMES[chosen.kind],
            KIND_NAMES[rejected.kind],
            extra={"label": "note"},
        )
        return chosen

    def _by_id(self, keys: pa.Array) -> FoundPages:
        pages = rows_of(_digits(keys, _ID).cast(pa.int64()), self._pages.whole("page_id"))
        return FoundPages("id", pages, _where_found(pages, MatchedBy.ID))

    def _by_item(self, keys: pa.Array) -> FoundPages:
        items = pc.utf8_replace_slice(_digits(keys, _ITEM), 0, 0, "Q")
        pages = rows_of(items, self._pages.whole("wikidata"))
        return FoundPages("item", pages, _where_found(pages, MatchedBy.ITEM))

    def _by_title(self, keys: pa.Array) -> FoundPages:
        """Each key as it is written; and then, for as long as it names nothing, after each further respelling."""
        found = self._by_exact_title(keys)
        places = np.arange(len(keys))
        for respell in self._respellings():
            is_left = found.pages[places] == NO_PAGE
            places = places[is_left]
            before = keys.filter(number_array(is_left))
            keys = respell(before)
            is_new = pc.not_equal(keys, before)
            if is_new.true_count:
                _fill_in(found, places[as_numpy(is_new, np.bool_)], self._by_exact_title(keys.filter(is_new)))
        is_left = found.pages[places] == NO_PAGE
        if self._is_of_a_plain_graph and is_left.any():
            _fill_in(found, places[is_left], self._by_normalised_title(keys.filter(number_array(is_left))))
        return found

    def _respellings(self) -> Iterator[Callable[[pa.Array], pa.Array]]:
        yield self._normalised
        if self._capitalises_titles:
            language = self._manifest["language"]
            yield lambda keys: key_spellings.capitalised(keys, language)
            if self._manifest["rules"].get("namespaces", [0]) != [0]:
                yield lambda keys: key_spellings.capitalised_after_prefix(keys, self._prefixes, language)

    def _normalised(self, keys: pa.Array) -> pa.Array:
        titles = key_spellings.titles_in_urls(pc.utf8_trim_whitespace(keys), self._manifest["address"])
        return key_spellings.normalised(key_spellings.unguarded(titles))

    def _by_exact_title(self, titles: pa.Array) -> FoundPages:
        pages = rows_of(titles, self._pages.whole("title"))
        found = FoundPages("title", pages, _where_found(pages, MatchedBy.TITLE))
        left = np.flatnonzero(pages == NO_PAGE)
        redirects = rows_of(titles.take(number_array(left)), self._redirects.whole("title"))
        is_redirect = redirects != NO_PAGE
        if is_redirect.any():
            found.pages[left[is_redirect]] = self._redirects.numbers("page")[redirects[is_redirect]]
            found.matched_by[left[is_redirect]] = MatchedBy.REDIRECT
        return found

    def _by_normalised_title(self, titles: pa.Array) -> FoundPages:
        """A plain graph's own titles may have underscores and percent codes."""
        batches = [key_spellings.normalised(batch) for batch in self._pages.whole("title").chunks]
        pages = rows_of(titles, pa.chunked_array(batches, titles.type))
        return FoundPages("title", pages, _where_found(pages, MatchedBy.TITLE))

    @property
    def _is_of_a_plain_graph(self) -> bool:
        return is_of_a_plain_graph(self._manifest)

    @cached_property
    def _prefixes(self) -> list[str]:
        """The names of the namespaces that have pages, other than the main one."""
        namespaces, first_rows = np.unique(self._pages.numbers("namespace").all(), return_index=True)
        return [title.partition(":")[0] for title in self._pages.titles(first_rows[namespaces != 0])]

    @cached_property
    def _capitalises_titles(self) -> bool:
        """The manifest does not say so. But a wiki that keeps a title's case has titles that start in lower case."""
        if not len(self._pages) or Origin.of(self._manifest).is_dictionary:
            return False
        first_letters = pc.unique(pc.utf8_slice_codeunits(self._pages.column(0, "title"), 0, 1))
        return bool(key_spellings.capitalised(first_letters, self._manifest["language"]).equals(first_letters))


def rows_of(keys: pa.Array, column: pa.ChunkedArray) -> Int32s:
    """For each key, the one row of the column that equals it. NO_PAGE if none does, or several, or the key is null."""
    if not len(keys):
        return np.empty(0, np.int32)
    encoded = pc.dictionary_encode(keys, null_encoding="encode")
    distinct = encoded.dictionary
    rows = np.full(len(distinct), NO_PAGE, np.int32)
    counts = np.zeros(len(distinct), np.int32)
    first_row = 0
    # One call hashes the keys once for all batches.
    for places in pc.index_in(column, distinct, skip_nulls=True).chunks:
        hits = as_numpy(places.drop_null(), np.int32)
        rows[hits] = first_row + np.flatnonzero(as_numpy(places.is_valid(), np.bool_))
        np.add.at(counts, hits, np.int32(1))
        first_row += len(places)
    rows[counts > 1] = NO_PAGE
    return rows[as_numpy(encoded.indices, np.int32)]


def kind_by_header(header: str) -> KeyKind | None:
    word = re.sub("[ _-]", "", header.lower())
    return next((kind for kind, words in _HEADERS.items() if word in words), None)


def kind_by_looks(keys: pa.ChunkedArray) -> KeyKind:
    """`id` or `item` if most keys look like one. Empty keys do not count."""
    sample = pc.utf8_trim_whitespace(keys.take(number_array(np.arange(0, len(keys), len(keys) // 10_000 + 1))))
    filled = sample.filter(pc.not_equal(sample, "")).combine_chunks()
    if 2 * pc.match_substring_regex(filled, _ID).true_count > len(filled):
        return "id"
    if 2 * pc.match_substring_regex(filled, _ITEM).true_count > len(filled):
        return "item"
    return "title"


def _digits(keys: pa.Array, pattern: str) -> pa.Array:
    """The group `digits` of each key; null for a key that does not fit the pattern."""
    return pc.struct_field(pc.extract_regex(pc.utf8_trim_whitespace(keys), pattern), "digits")


def _where_found(pages: Int32s, matched_by: MatchedBy) -> Bytes:
    return np.where(pages == NO_PAGE, np.uint8(MatchedBy.NONE), np.uint8(matched_by))


def _fill_in(found: FoundPages, places: Ints, more: FoundPages) -> None:
    found.pages[places] = more.pages
    found.matched_by[places] = more.matched_by
