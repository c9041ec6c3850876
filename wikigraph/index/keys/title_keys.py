"""Finds the pages that titles name, as the wiki would if each were a link or an address.

A key has a few *spellings*: as it is written, normalised, and with a capital. The first that is the title of a page or
of a redirect decides. All spellings of all keys are sought together, so each table is scanned once.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.arrow import as_numpy, number_array, text_array
from wikigraph.index.keys import key_spellings
from wikigraph.index.keys.found_pages import FoundPages, MatchedBy
from wikigraph.index.keys.key_rows import rows_of_texts
from wikigraph.index.keys.key_urls import WikiSite
from wikigraph.native.arrays import NO_ROW, Int32s, Ints
from wikigraph.store.manifest import Manifest, is_of_a_plain_graph
from wikigraph.store.names import Names
from wikigraph.store.tables import MappedTable
from wikigraph.titles import variants
from wikigraph.wiki.origin import Origin

# To search the sorted titles for one key, or to respell it, costs as much as to scan so many titles.
_SCANNED_FOR_A_SEARCH = 4000
_SCANNED_FOR_A_RESPELLING = 16


@dataclass(frozen=True)
class Titles:
    """The titles of the pages or of the redirects. An index that is still being built has no `names` to search."""

    table: MappedTable
    names: Names | None = None

    def rows_of(self, titles: pa.Array) -> Int32s:
        """The row that has each title exactly, or NO_ROW."""
        if self.names and len(titles) * _SCANNED_FOR_A_SEARCH < len(self.table):
            return np.array([self._searched(self.names, title) for title in titles.to_pylist()], np.int32)
        return rows_of_texts(titles, self.table, "title")

    def _searched(self, names: Names, title: str) -> int:
        return next((row for row in names.equal(title) if self.table.title(row) == title), NO_ROW)


class _Spellings(NamedTuple):
    """Titles to try for the keys at some places."""

    places: Ints
    titles: pa.Array


class TitleFinder:
    """It follows redirects, and takes no loose spelling."""

    def __init__(self, manifest: Manifest, pages: Titles, redirects: Titles) -> None:
        self.site = WikiSite.of(Origin.of(manifest))
        self._manifest = manifest
        self._language = manifest["language"]
        self._is_of_a_plain_graph = is_of_a_plain_graph(manifest)
        self._pages = pages
        self._redirects = redirects

    def find(self, keys: pa.Array) -> FoundPages:
        if len(keys) * _SCANNED_FOR_A_RESPELLING < len(self._pages.table):
            return self._by_any_spelling(keys, as_written=True)
        # With so many keys, a scan of their own is cheaper than to respell those that need none.
        found = self._by_exact_title(keys)
        left = found.places_left()
        found.fill_in(left, self._by_any_spelling(keys.take(number_array(left)), as_written=False))
        return found

    def tidied(self, keys: pa.Array) -> pa.Array:
        """The title that each key holds, with the case that it has there."""
        titles = key_spellings.normalised(key_spellings.unwrapped(keys, self.site))
        # In a plain graph, a `#` or an entity may be part of a title.
        return titles if self._is_of_a_plain_graph else key_spellings.without_link_syntax(titles)

    def _by_any_spelling(self, keys: pa.Array, *, as_written: bool) -> FoundPages:
        found = FoundPages.none("title", len(keys))
        places = np.arange(len(keys))
        tidy = self.tidied(keys)
        respelled = [_where_new(places, keys, tidy), *self._with_capitals(places, tidy)]
        self._try_in_turn([_Spellings(places, keys), *respelled] if as_written else respelled, found)

        left = np.flatnonzero(~found.has_page & key_spellings.fitting(tidy, "."))
        titles_left = tidy.take(number_array(left))
        if self._is_of_a_plain_graph:  # Its own titles may have underscores and percent codes.
            pages = rows_of_texts(titles_left, self._pages.table, "title", key_spellings.normalised)
            found.fill_in(left, FoundPages.of("title", pages, MatchedBy.TITLE))
        elif self._language in variants.CONVERTERS and left.size:
            self._try_in_turn(list(self._in_other_scripts(left, titles_left)), found)
        return found

    def _with_capitals(self, places: Ints, titles: pa.Array) -> Iterator[_Spellings]:
        if not self._capitalises_titles:
            return
        capitalised = key_spellings.capitalised(titles, self._language)
        yield _where_new(places, titles, capitalised)
        if self._manifest["rules"].get("namespaces", [0]) != [0]:
            prefixed = key_spellings.capitalised_after_prefix(capitalised, self._prefixes, self._language)
            yield _where_new(places, capitalised, prefixed)

    def _in_other_scripts(self, places: Ints, titles: pa.Array) -> Iterator[_Spellings]:
        # A converter would cut the text at a control character, which no title has.
        is_fit = ~key_spellings.fitting(titles, r"[\x00-\x1f]")
        places = places[is_fit]
        titles = titles.filter(number_array(is_fit))
        for variant in variants.spellings(self._language, titles.to_pylist()):
            converted = _where_new(places, titles, text_array(variant))
            yield converted
            yield from self._with_capitals(converted.places, converted.titles)

    def _try_in_turn(self, turns: list[_Spellings], found: FoundPages) -> None:
        """Give each key that has no page yet the page of its first spelling that has one."""
        if not turns:
            return
        named = self._by_exact_title(pa.concat_arrays([turn.titles for turn in turns]))
        starts = offsets_of([len(turn.places) for turn in turns])
        for turn, start in zip(turns, starts[:-1], strict=True):
            found.fill_in(turn.places, named.part(start, start + len(turn.places)))

    def _by_exact_title(self, titles: pa.Array) -> FoundPages:
        found = FoundPages.of("title", self._pages.rows_of(titles), MatchedBy.TITLE)
        if len(self._redirects.table):
            left = found.places_left()
            redirects = self._redirects.rows_of(titles.take(number_array(left)))
            is_redirect = redirects != NO_ROW
            pages = self._redirects.table.numbers("page")[redirects[is_redirect]]
            found.fill_in(left[is_redirect], FoundPages.of("title", pages, MatchedBy.REDIRECT))
        return found

    @cached_property
    def _prefixes(self) -> list[str]:
        """The names of the namespaces that have pages, other than the main one."""
        pages = self._pages.table
        namespaces = pages.numbers("namespace").all()
        rows = np.flatnonzero(namespaces)
        _, firsts = np.unique(namespaces[rows], return_index=True)
        return [title.partition(":")[0] for title in pages.titles(rows[firsts])]

    @cached_property
    def _capitalises_titles(self) -> bool:
        """The manifest does not say so. But a wiki that keeps a title's case has titles that start in lower case."""
        pages = self._pages.table
        if not len(pages) or Origin.of(self._manifest).is_dictionary:
            return False
        first_letters = pc.unique(pc.utf8_slice_codeunits(pages.column(0, "title"), 0, 1))
        return bool(key_spellings.capitalised(first_letters, self._language).equals(first_letters))


def _where_new(places: Ints, before: pa.Array, after: pa.Array) -> _Spellings:
    """The spellings that a step has changed. The others have been tried."""
    is_new = pc.not_equal(before, after)
    return _Spellings(places[as_numpy(is_new, np.bool_)], after.filter(is_new))
