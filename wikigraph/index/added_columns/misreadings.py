"""Notices ways to misread a user's table that would still find pages: the wrong header, or the wrong column of keys."""

import logging
import re

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import text_array
from wikigraph.errors import InputError, UsageError, quoted
from wikigraph.index.added_columns.column_choice import header_of
from wikigraph.index.keys.found_pages import KeyKind
from wikigraph.index.keys.key_kinds import kind_by_header, kind_by_looks
from wikigraph.index.keys.page_keys import PageFinder
from wikigraph.read.column_types import TEXT
from wikigraph.read.keyed_tables import KeyedTable

log = logging.getLogger(__name__)

_SAMPLED_ROWS = 1000
_ROWS_ABOVE_A_HEADER = 10
_NUMBER = re.compile(r"[+-]?[\d.,]*\d([eE][+-]?\d+)?")
# Headers of keys that do not say what kind the keys are. Large wikis have pages with these titles.
_USUAL_HEADERS = "", "page", "name", "key", "id", "url", "link", "node", "label"


def is_usual_header(field: str) -> bool:
    """Whether it is one of the words that stand above keys, such as `title` or `URLs`."""
    words = field.lower(), re.sub("(?<=.)s$", "", field.lower())
    return any(word in _USUAL_HEADERS or kind_by_header(word) for word in words)


def check_header(finder: PageFinder, table: KeyedTable, key_place: int) -> None:
    """Refuse a text file whose first line looks like one of its rows, and warn of one whose first line may be."""
    header = header_of(table)
    key = header[key_place]
    if len(header) == 1 or is_usual_header(key):
        return
    others = [place for place in range(len(header)) if place != key_place]
    first_rows = table.rows.slice(0, _SAMPLED_ROWS)
    fields_below = {place: [field.strip() for field in first_rows.column(place).to_pylist()] for place in others}

    if all(_NUMBER.fullmatch(header[place]) for place in others):
        raise _no_header_error(table, f"{quoted(key)} and numbers")
    if any(_is_a_word_above_numbers(header[place], fields_below[place]) for place in others):
        return
    if not names_a_page(finder, key):
        return
    for place in others:
        if header[place] and header[place] in fields_below[place]:
            raise _no_header_error(table, f"the page {quoted(key)}, and {quoted(header[place])} as later rows do")
    log.warning("%s: the first line is taken for the header, although %s is a page", table.name, quoted(key))


def _is_a_word_above_numbers(name: str, fields: list[str]) -> bool:
    filled = [field for field in fields if field]
    return bool(name and filled) and not _NUMBER.fullmatch(name) and all(map(_NUMBER.fullmatch, filled))


def names_a_page(finder: PageFinder, key: str) -> bool:
    keys = pa.chunked_array([text_array([key])])
    kinds: set[KeyKind] = {"title", kind_by_looks(keys)}
    return any(finder.find_as(kind, keys).has_page.any() for kind in kinds)


def _no_header_error(table: KeyedTable, content: str) -> InputError:
    return InputError(
        f"{table.name} seems to have no header: its first line has {content}. "
        "Put a line above it that names the columns, or give `header=True` if that line does."
    )


def warn_of_other_keys(table: KeyedTable, key_place: int, keys: pa.ChunkedArray) -> None:
    """A word such as `title` may show that the keys are in another column, or that the header is further down."""
    header = header_of(table)
    if is_usual_header(header[key_place]) and header[key_place]:
        return
    taken = f"{table.name}: the keys are taken from the column {quoted(header[key_place])}"
    if named := [name for name in header if kind_by_header(name)]:
        log.warning("%s. If they are in %s, say so with `column=`", taken, quoted(named[0]))
    elif below := [key for key in keys[:_ROWS_ABOVE_A_HEADER].to_pylist() if key and kind_by_header(key)]:
        log.warning("%s. If the header is the line with %s, delete the lines above it", taken, quoted(below[0]))


def refuse_numbers_beside_titles(finder: PageFinder, table: KeyedTable, key_place: int, keys: pa.ChunkedArray) -> None:
    """Places and counts match page ids too. They show when another column names other pages, by their titles."""
    header = header_of(table)
    if kind_by_header(header[key_place]) or kind_by_looks(keys) != "id":
        return
    by_number = finder.find_as("id" if finder.has_keys("id") else "title", keys.slice(0, _SAMPLED_ROWS))
    for place, values in enumerate(table.rows.slice(0, _SAMPLED_ROWS).columns):
        if place == key_place or not _holds_words(values):
            continue
        by_title = finder.find_as("title", values.cast(TEXT))
        # Grades such as B and C are titles too, but only a few distinct ones.
        other_pages = np.unique(by_title.pages[by_title.has_page & (by_title.pages != by_number.pages)])
        if 2 * len(other_pages) > np.count_nonzero(by_number.has_page):
            raise UsageError(
                f"{table.name}: the column {quoted(header[key_place])} has numbers, and {quoted(header[place])} has "
                "the titles of other pages. Say which has the keys with `column=`"
            )


def _holds_words(values: pa.ChunkedArray) -> bool:
    kind = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    is_text = kind in (pa.string(), pa.large_string(), pa.string_view())
    return is_text and kind_by_looks(values.cast(TEXT)) == "title"
