"""Finds the pages, or the categories, whose titles hold a text."""

from collections.abc import Sequence
from itertools import chain
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import string_buffers
from wikigraph.native.arrays import Flags, Ints
from wikigraph.query.alternatives import alternatives_in
from wikigraph.query.row_sets import passing
from wikigraph.store.store import Store
from wikigraph.store.tables import MappedTable, RowNumbers
from wikigraph.titles.encoded import encodings_of
from wikigraph.titles.folding import FoldedStrings, rows_containing
from wikigraph.titles.spelling import fold_for, is_settled_by_folding, loose


def matching(
    store: Store,
    table: MappedTable,
    rows: RowNumbers,
    wanted: Sequence[str],
    unwanted: Sequence[str] = (),
    enough: int | None = None,
) -> RowNumbers:
    """The rows whose titles hold all the `wanted` texts and none of the `unwanted`. Each text may have alternatives.

    Case, accents and the choice among a language's scripts do not count. All texts share one scan, since most of its
    time goes into folding the titles. If the first few rows are `enough`, later ones may be left out.
    """
    if not wanted and not unwanted:
        return rows
    wanted_spellings = [_spellings(store, value) for value in wanted]
    unwanted_spellings = [spelling for value in unwanted for spelling in _spellings(store, value)]
    all_spellings = chain(unwanted_spellings, *wanted_spellings)
    # A plain graph's titles may have percent codes. A text that can be written with such codes is `encodable`.
    encodable = set(filter(encodings_of, all_spellings)) if store.is_of_a_plain_graph else set()

    def fit(titles: pa.Array) -> Flags:
        folded = store.page_names.fold.all(*string_buffers(titles))
        fits = ~_hold_any(store, titles, folded, unwanted_spellings, encodable)
        for spellings in wanted_spellings:
            fits &= _hold_any(store, titles, folded, spellings, encodable)
        return fits

    return passing(table, "title", rows, fit, enough)


def _spellings(store: Store, value: str) -> list[str]:
    return [spelling for text in alternatives_in(value) for spelling in store.in_all_scripts(text)]


def _hold_any(store: Store, titles: pa.Array, folded: FoldedStrings, texts: list[str], encodable: set[str]) -> Flags:
    holds = np.zeros(len(titles), np.bool_)
    for text in texts:
        holds[_holding_as_written(store, titles, folded, text)] = True
        if text in encodable:
            holds[_holding_once_decoded(store, titles, folded, text)] = True
    return holds


def _holding_as_written(store: Store, titles: pa.Array, folded: FoldedStrings, text: str) -> Ints | list[int]:
    candidates = rows_containing(folded, store.page_names.fold(text))
    fold = fold_for(text, store.manifest["language"])
    if fold is loose and is_settled_by_folding(text):
        return candidates
    # Folding drops every mark, and so also finds words that differ from the text in a mark that matters.
    key = fold(text)
    return [place for place in candidates.tolist() if key in fold(titles[place].as_py())]


def _holding_once_decoded(store: Store, titles: pa.Array, folded: FoldedStrings, text: str) -> list[int]:
    fold = fold_for(text, store.manifest["language"])
    key = fold(text)
    return [place for place in rows_containing(folded, "%").tolist() if key in fold(unquote(titles[place].as_py()))]
