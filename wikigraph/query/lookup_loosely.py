"""Finds the pages of many titles at once, forgiving case and accents by the rules for a typed title.

One scan of the pages, the redirects and the missing titles gathers the few names that fold as some key does. A
`Chooser` then decides among those, as it does for the title in any question.
"""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array, string_buffers, text_array
from wikigraph.errors import MissingPageError, UnknownTitleError
from wikigraph.index.keys import key_spellings
from wikigraph.index.keys.found_pages import NO_PAGE
from wikigraph.index.keys.key_rows import Sieve, hashes_of_ends
from wikigraph.native.arrays import Array, Flags, Int32s
from wikigraph.store.scanning import scan_column
from wikigraph.store.store import Store
from wikigraph.store.tables import MappedTable, RowNumbers
from wikigraph.titles import variants
from wikigraph.titles.folding import Folding
from wikigraph.titles.matching import Chooser, Match, Missing
from wikigraph.titles.spelling import loose

_MAY_BE_A_TITLE = re.compile(r"[^\x00-\x1f]+")


class LoosePages(NamedTuple):
    """For each title: its page or NO_PAGE, and whether it has none because it could be several things."""

    pages: Int32s
    is_ambiguous: Flags


def find_loosely(store: Store, titles: list[str]) -> LoosePages:
    """The `titles` are normalised, and name no page as they are."""
    distinct = [title for title in dict.fromkeys(titles) if _MAY_BE_A_TITLE.fullmatch(title)]
    if not distinct:
        return LoosePages(np.full(len(titles), NO_PAGE, np.int32), np.zeros(len(titles), np.bool_))
    other_scripts = _in_other_scripts(store.manifest["language"], distinct)
    names = _LooseNames(store, [*distinct, *(text for texts in other_scripts.values() for text in texts)])
    chooser = Chooser(
        names.matches_of,
        missing_of=names.missing_of,
        other_scripts=lambda title: other_scripts.get(title, ()),
        language=store.manifest["language"],
    )
    pages: dict[str, int] = {}
    ambiguous: set[str] = set()
    for title in distinct:
        if not any(map(names.matches_of, [title, *other_scripts.get(title, ())])):
            continue
        try:
            pages[title], _ = chooser.choose(title)
        except MissingPageError:
            pass
        except UnknownTitleError as error:
            if error.near:
                ambiguous.add(title)
    return LoosePages(
        np.array([pages.get(title, NO_PAGE) for title in titles], np.int32),
        np.array([title in ambiguous for title in titles], np.bool_),
    )


def _in_other_scripts(language: str | None, titles: list[str]) -> dict[str, tuple[str, ...]]:
    if language not in variants.CONVERTERS:
        return {}
    return dict(zip(titles, zip(*variants.spellings(language, titles), strict=True), strict=True))


class _LooseNames:
    """Those of an index's titles, redirects and missing titles that are loosely the same as one of some texts."""

    def __init__(self, store: Store, texts: list[str]) -> None:
        self._store = store
        self._wanted = set(map(loose, texts))
        self._sieve = Sieve(_folded_hashes(text_array(texts)))
        self._matches: dict[str, list[Match]] = defaultdict(list)
        for key, page, title in self._alike_in(store.own_pages):
            self._matches[key].append((page, title))
        leads_to = store.redirects.numbers("page")
        for key, row, title in self._alike_in(store.redirects):
            self._matches[key].append((int(leads_to[row]), title))

    def matches_of(self, text: str) -> list[Match]:
        return self._matches.get(loose(text), [])

    def missing_of(self, text: str) -> list[Missing]:
        return self._missing.get(loose(text), [])

    @cached_property
    def _missing(self) -> dict[str, list[Missing]]:
        """This is the longest table, and matters only once a key is like some page."""
        missing = defaultdict(list)
        links = self._store.wanted.numbers("links_in")
        for key, row, title in self._alike_in(self._store.wanted):
            missing[key].append(Missing(title, int(links[row]), row))
        return missing

    def _alike_in(self, table: MappedTable) -> list[tuple[str, int, str]]:
        """The loose form, the row and the title of each row that is like one of the texts."""

        def in_run(run: RowNumbers, titles: pa.Array) -> list[tuple[str, int, str]]:
            if self._store.is_of_a_plain_graph:
                titles = key_spellings.normalised(titles)
            passing = np.flatnonzero(self._sieve.passes(_folded_hashes(titles)))
            candidates = titles.take(number_array(passing)).to_pylist()
            rows = zip(map(loose, candidates), (run[0] + passing).tolist(), candidates, strict=True)
            return [(key, row, title) for key, row, title in rows if key in self._wanted]

        return [each for found in scan_column(in_run, table, "title") for each in found]


def _folded_hashes(texts: pa.Array) -> Array:
    """Texts that are loosely the same fold alike, and so have the same hash."""
    return hashes_of_ends(*Folding().all(*string_buffers(texts)))
