"""Which page of one ranking is which page of another."""

import logging
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrays import concatenated
from wikigraph.columns.arrow import as_numpy, number_array, text_array
from wikigraph.errors import InputError
from wikigraph.native.arrays import NO_ROW, Ints
from wikigraph.wiki.origin import Origin

log = logging.getLogger(__name__)

_PAGES_SAMPLED = 1000
# Page ids are trusted unless over this share of the sampled pages has another title, and over this few pages have.
_MOST_RENAMED = 0.75
_FEW_RENAMED = 2
# Up to this many titles are quicker to take one by one than by joining all chunks.
_FEW_TITLES = 10_000


class Pairing(NamedTuple):
    """The column by which pages were matched, and for each new row its old row, or NO_ROW."""

    column: str
    old_rows: Ints


def pair_pages(old: pa.Table, new: pa.Table, old_origin: Origin, new_origin: Origin) -> Pairing:
    """By id within one wiki, by Wikidata item across wikis, and else by title."""
    if old_origin.is_same_wiki(new_origin):
        return _pair_by_id(old, new) or _pair_by_title(old, new)
    if old_origin.is_dictionary and new_origin.is_dictionary:
        return _pair_by_title(old, new)
    lacking = [side for side, pages in (("old", old), ("new", new)) if not _has(pages, "wikidata")]
    if not lacking:
        return Pairing("wikidata", _rows_in(old["wikidata"], new["wikidata"]))
    if old_origin.is_other_language(new_origin):
        which = "neither index has any" if len(lacking) == 2 else f"the {lacking[0]} index has none"
        raise InputError(
            f"the wikis are in different languages, {old_origin.language} and {new_origin.language}, so their pages "
            f"can be matched only by Wikidata items, and {which}. Put the wiki's page_props.sql.gz beside its dump, "
            "as `wikigraph download` does, and build the index from that directory."
        )
    return _pair_by_title(old, new)


def unpaired(old_rows: Ints, old_count: int) -> Ints:
    """The old rows that no new row has."""
    is_unpaired = np.ones(old_count, np.bool_)
    is_unpaired[old_rows[old_rows != NO_ROW]] = False
    return np.flatnonzero(is_unpaired)


def take_titles(titles: pa.ChunkedArray, rows: Ints) -> pa.Array:
    """The same as `titles.take(rows)`, which first joins all chunks into a copy."""
    if 0 < len(rows) < _FEW_TITLES:
        return pa.concat_arrays([titles.slice(row, 1).combine_chunks() for row in rows.tolist()])
    return titles.take(number_array(rows)).combine_chunks()


def _pair_by_id(old: pa.Table, new: pa.Table) -> Pairing | None:
    """None if the ids cannot be trusted, as after an import that numbered the pages anew."""
    if not (_has_distinct_ids(old) and _has_distinct_ids(new)):
        return None
    old_rows = _rows_in(old["page_id"], new["page_id"])
    shared = np.flatnonzero(old_rows != NO_ROW)
    sample = shared[:: len(shared) // _PAGES_SAMPLED + 1]
    old_titles = take_titles(old["title"], old_rows[sample])
    renamed = pc.not_equal(old_titles, take_titles(new["title"], sample)).true_count
    if renamed > max(_FEW_RENAMED, _MOST_RENAMED * len(sample)):
        log.warning("most page ids have another title in each index, so pages are matched by title")
        return None
    return Pairing("page_id", old_rows)


def _pair_by_title(old: pa.Table, new: pa.Table) -> Pairing:
    """Equal titles are paired before respelled ones, since a graph may have both `a_b` and `a b`."""
    old_rows = _rows_in(old["title"], new["title"])
    old_left = unpaired(old_rows, len(old))
    new_left = np.flatnonzero(old_rows == NO_ROW)
    if len(old_left) and len(new_left):
        found = _rows_in(_one_spelling(old["title"], old_left), _one_spelling(new["title"], new_left))
        is_found = found != NO_ROW
        old_rows[new_left[is_found]] = old_left[found[is_found]]
    return Pairing("title", old_rows)


def _one_spelling(titles: pa.ChunkedArray, rows: Ints) -> pa.ChunkedArray:
    """Some titles without the ways in which addresses and tools respell them: %C3%85, `_`, padding, split accents."""
    chosen = take_titles(titles, rows)
    is_encoded = pc.match_substring_regex(chosen, "%[0-9A-Fa-f]{2}")
    if is_encoded.true_count:
        decoded = [_percent_decoded(title) for title in chosen.filter(is_encoded).to_pylist()]
        chosen = pc.replace_with_mask(chosen, is_encoded, text_array(decoded))
    spaced = pc.utf8_trim_whitespace(pc.replace_substring(chosen, "_", " "))
    return pa.chunked_array([pc.utf8_normalize(spaced, "NFD")])


def _percent_decoded(title: str) -> str:
    try:
        return unquote(title, errors="strict")
    except UnicodeDecodeError:
        return title


def _rows_in(old: pa.ChunkedArray, new: pa.ChunkedArray) -> Ints:
    """Each new row's old row, or NO_ROW. Of two new rows with one key, only the first has one."""
    found = pc.index_in(new, value_set=old.combine_chunks(), skip_nulls=True)
    no_row = number_array(np.array([NO_ROW], np.int32))[0]
    found = found.fill_null(no_row)
    rows = concatenated((as_numpy(chunk, np.int32) for chunk in found.chunks), np.int64)
    # For each old row, the first new row that found it. NO_ROW is -1, and so falls on the spare last item.
    first_finder = np.full(len(old) + 1, len(rows))
    np.minimum.at(first_finder, rows, np.arange(len(rows)))
    return np.where(first_finder[rows] == np.arange(len(rows)), rows, NO_ROW)


def _has(pages: pa.Table, column: str) -> bool:
    return column in pages.column_names and pages[column].null_count < len(pages)


def _has_distinct_ids(pages: pa.Table) -> bool:
    """Dumps that were made by hand, or joined, can give two pages one id."""
    return _has(pages, "page_id") and pc.count_distinct(pages["page_id"]).as_py() == len(pages)
