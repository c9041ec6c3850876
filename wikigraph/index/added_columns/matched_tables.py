"""Finds the page of each row of a user's table, and tells the user what was found."""

import logging
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array
from wikigraph.errors import InputError, quoted
from wikigraph.index.added_columns.column_choice import blank_fields, columns_to_attach, header_of, place_of_key
from wikigraph.index.added_columns.misreadings import check_header, refuse_numbers_beside_titles, warn_of_other_keys
from wikigraph.index.keys.found_pages import KIND_NAMES, FoundPages, MatchedBy
from wikigraph.index.keys.key_spellings import unguarded
from wikigraph.index.keys.page_keys import PageFinder
from wikigraph.index.keys.unmatched_keys import advice_on_no_match, causes_of_loss, examples_of
from wikigraph.options import AttachOptions, KeyedTableOptions
from wikigraph.read.column_types import TEXT
from wikigraph.read.keyed_tables import KeyedTable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MatchedTable:
    """A user's table, the page of each of its rows, and the columns to attach, by the names that they will have."""

    table: KeyedTable
    keys: pa.ChunkedArray
    found: FoundPages
    columns: dict[str, pa.ChunkedArray]


def match_table(finder: PageFinder, table: KeyedTable, options: AttachOptions) -> MatchedTable:
    key_place = place_of_key(table, options.column)
    key_name = header_of(table)[key_place]
    if table.decimal_mark:
        table = _without_blank_rows(table)
    keys = keys_in(finder, table, key_place, options)
    columns = columns_to_attach(table, key_place, options)
    if table.is_csv:
        columns = {name: pa.chunked_array([unguarded(values.combine_chunks())]) for name, values in columns.items()}
    matched = MatchedTable(table, keys, finder.find(keys, key_name, options.key), columns)
    _report_matches(finder, matched, key_name)
    return matched


def keys_in(finder: PageFinder, table: KeyedTable, key_place: int, options: KeyedTableOptions) -> pa.ChunkedArray:
    """The column at `key_place` as text. Raises if the table seems to have been misread."""
    if table.decimal_mark and not options.header:
        check_header(finder, table, key_place)
    try:
        keys = table.rows.column(key_place).cast(TEXT)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        key_name = header_of(table)[key_place]
        raise InputError(f"{table.name}: the column {quoted(key_name)} holds no keys. Give `column=`.") from error
    if options.column is None and options.key is None:
        refuse_numbers_beside_titles(finder, table, key_place, keys)
        warn_of_other_keys(table, key_place, keys)
    return keys


def _without_blank_rows(table: KeyedTable) -> KeyedTable:
    """A spreadsheet saves an empty row as a line of separators."""
    is_blank = np.ones(len(table.rows), np.bool_)
    for values in table.rows.columns:
        is_blank &= blank_fields(values)
        if not is_blank.any():
            return table
    return replace(table, rows=table.rows.filter(number_array(~is_blank)))


def _report_matches(finder: PageFinder, matched: MatchedTable, key_name: str) -> None:
    name, found = matched.table.name, matched.found
    rows = len(found.pages)
    kind = KIND_NAMES[found.kind]
    lost = np.flatnonzero(~found.has_page)
    examples = examples_of(matched.keys, lost)
    if lost.size == rows:
        raise _no_match_error(finder, matched, key_name, examples)
    redirected = int((found.matched_by == MatchedBy.REDIRECT).sum())
    by_redirect = f", {redirected:,} of those through a redirect" if redirected else ""
    found_rows = f"{rows - lost.size:,} of {rows:,}"
    log.info("%s: %s rows found a page by the %s in %s%s", name, found_rows, kind, quoted(key_name), by_redirect)
    if lost.size:
        log.warning("%s: rows that name no page, and are left out: %s, such as %s", name, f"{lost.size:,}", examples)
        for cause in causes_of_loss(finder, matched.keys, lost):
            log.warning("%s: %s", name, cause)


def _no_match_error(finder: PageFinder, matched: MatchedTable, key_name: str, examples: str) -> InputError:
    name, kind = matched.table.name, matched.found.kind
    if not len(matched.keys):
        return InputError(f"{name} has no rows.")
    advice = advice_on_no_match(finder, matched.keys, kind)
    return InputError(
        f"no row of {name} names a page by the {KIND_NAMES[kind]} in {quoted(key_name)}, such as {examples}. {advice}"
    )
