"""The texts that a page has by its title and its redirects, although no link may show them yet."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrays import concatenated
from wikigraph.columns.arrow import as_numpy
from wikigraph.columns.strings import Strings
from wikigraph.compute.suggesting.anchors import SHORT_NAME, AnchorRows
from wikigraph.compute.suggesting.articles import keys_of
from wikigraph.native.arrays import Int32s, Ints

# What tells a page from others of its name, as in "Mercury (planet)" and "Springfield, Illinois".
_QUALIFIER = r"(?: \(.*\)|（.*）|, .*)$"
# A title with numbers, and at most a few words.
_NUMBERED_TITLE = r"^\S*\d\S*(?: \S+){0,2}$|^\S+ \S*\d\S*$"
_SHORTEST_MONTH = 28
_LONGEST_MONTH = 31
# Some wikis have pages for years of the far future.
_LAST_YEAR = 21_000
# So many titles must differ only in a number before they are taken for the days of a month, or for years.
_LEAST_DAYS = 25
_LEAST_YEARS = 50


def name_rows(titles: pa.Array, pages: Int32s, kind: int) -> list[AnchorRows]:
    """A row of this `kind` for each title, and a row for its short name if it has a qualifier."""
    is_qualified = pc.match_substring_regex(titles, f".{_QUALIFIER}")
    short_names = pc.replace_substring_regex(titles.filter(is_qualified), _QUALIFIER, "", max_replacements=1)
    return [_rows(titles, pages, kind), _rows(short_names, pages[as_numpy(is_qualified, np.bool_)], SHORT_NAME)]


def _rows(names: pa.Array, pages: Int32s, kind: int) -> AnchorRows:
    texts = Strings.from_arrow(names)
    no_links = np.zeros(len(pages), np.int32)
    return AnchorRows(keys_of(texts.spans()), pages, no_links, np.full(len(pages), kind, np.int8), texts)


def rows_of_dates(titles: Iterable[pa.Array]) -> Ints:
    """The rows of the titles that are days or years, such as "5 May", "5月5日" and "44 BC". The titles come in batches.

    A title's *pattern* is the title without its last number. The days of a month share a pattern, whose numbers go
    from 1 to about 31. So do years, which have no other number and start with theirs. "Apollo 11" is neither.
    A bare number is always taken for a year.
    """
    numbered = pa.concat_tables(_numbered_titles(titles))
    series = numbered.group_by("pattern").aggregate([("number", "count"), ("number", "max")])
    counts = pc.field("number_count")
    highest = pc.field("number_max")
    are_days = (counts >= _LEAST_DAYS) & (highest >= _SHORTEST_MONTH) & (highest <= _LONGEST_MONTH)
    starts_with_its_number = pc.match_substring_regex(pc.field("pattern"), r"^#[^ \d]*(?: [^ \d]+)?$")
    are_years = (counts >= _LEAST_YEARS) & (highest <= _LAST_YEAR) & starts_with_its_number
    patterns = series.filter(are_days | are_years)["pattern"].combine_chunks()
    is_bare_number = pc.equal(numbered["pattern"], "#")
    rows = numbered["row"].filter(pc.or_(pc.is_in(numbered["pattern"], patterns), is_bare_number))
    return concatenated((as_numpy(chunk, np.int64) for chunk in rows.chunks), np.int64)


def _numbered_titles(batches: Iterable[pa.Array]) -> Iterable[pa.Table]:
    """For each batch, the `row, pattern, number` of its short titles that have a number."""
    first_row = 0
    for titles in batches:
        places = pc.indices_nonzero(pc.match_substring_regex(titles, _NUMBERED_TITLE))
        numbered = titles.take(places)
        patterns = pc.replace_substring_regex(numbered, r"\d{1,9}(\D*)$", r"#\1")
        numbers = pc.extract_regex(numbered, r"(?P<number>\d{1,9})\D*$").field("number").cast(pa.int64())
        rows = pc.add(places.cast(pa.int64()), first_row)
        yield pa.Table.from_arrays([rows, patterns, numbers], ["row", "pattern", "number"])
        first_row += len(titles)
