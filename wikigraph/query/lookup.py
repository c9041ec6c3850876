"""Each row of a user's table, with the page that its key names beside it."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array, text_array
from wikigraph.errors import AS_A_NOTE, InputError, quoted
from wikigraph.index.added_columns.column_choice import header_of, place_of_key
from wikigraph.index.added_columns.matched_tables import keys_in
from wikigraph.index.keys.found_pages import KIND_NAMES, FoundPages, MatchedBy
from wikigraph.index.keys.key_kinds import trimmed
from wikigraph.index.keys.key_spellings import fitting, unguarded
from wikigraph.index.keys.page_keys import PageFinder
from wikigraph.index.keys.unmatched_keys import LACKING, advice_on_no_match, causes_of_loss, examples_of
from wikigraph.options import LookupOptions
from wikigraph.query.lookup_table import table_of_keys
from wikigraph.query.page_columns import column_names
from wikigraph.read.column_types import TEXT
from wikigraph.read.keyed_tables import KeyedTable
from wikigraph.store.store import Store
from wikigraph.write.column_kinds import numbered_apart

if TYPE_CHECKING:
    from wikigraph.read.tables.given import TableInput

log = logging.getLogger(__name__)

_USUAL_COLUMNS = "rank", "place"
# The values of the column `matched`, by their codes.
_MATCHED = [way.name.lower() for way in MatchedBy]
# These tell the formats which columns have titles to link, whatever their names.
_AS_TYPED = {"wikigraph": "text"}
_OF_PAGES = {"wikigraph": "page"}


class _Column(NamedTuple):
    field: pa.Field
    values: pa.Array | pa.ChunkedArray


def lookup(store: Store, keys: "TableInput | Sequence[str]", options: LookupOptions) -> pa.Table:
    """`keys` is a path, an Arrow table, a DataFrame or a list. A row without a page has nulls, and `matched` none."""
    columns = column_names(store, _USUAL_COLUMNS if options.columns is None else options.columns)
    finder = PageFinder.of(store)
    table = table_of_keys(finder, keys, options)
    key_place = place_of_key(table, options.column)
    key_name = header_of(table)[key_place]
    key_column = keys_in(finder, table, key_place, options)

    found = finder.find(key_column, key_name, options.key)
    if len(key_column) and found.kind != "title" and not found.has_page.any() and not finder.has_keys(found.kind):
        raise InputError(f"{table.name} has {KIND_NAMES[found.kind]} in {quoted(key_name)}. {LACKING[found.kind]}")
    if options.loose and found.kind == "title":
        _add_loose_matches(store, finder, table.name, key_column, found)
    _report(finder, table.name, key_column, found)
    own = _own_columns(table)
    return _side_by_side(table.name, own, _columns_of_pages(store, found, columns))


def _add_loose_matches(store: Store, finder: PageFinder, name: str, keys: pa.ChunkedArray, found: FoundPages) -> None:
    from wikigraph.query.lookup_loosely import find_loosely

    left = found.places_left()
    if not left.size:
        return
    loosely = find_loosely(store, finder.titles.tidied(trimmed(keys, left)).to_pylist())
    found.fill_in(left, FoundPages.of("title", loosely.pages, MatchedBy.LOOSE))
    ambiguous = left[loosely.is_ambiguous]
    if ambiguous.size:
        examples = examples_of(keys, ambiguous)
        log.warning(
            "%s: keys that are like several titles, and match none: %s, such as %s",
            name,
            f"{ambiguous.size:,}",
            examples,
        )


def _report(finder: PageFinder, name: str, keys: pa.ChunkedArray, found: FoundPages) -> None:
    counts = np.bincount(found.matched_by, minlength=len(MatchedBy))
    ways = [*list(MatchedBy)[1:], MatchedBy.NONE]
    each_way = ", ".join(f"{counts[way]:,} {_MATCHED[way]}" for way in ways if counts[way] or way == MatchedBy.NONE)
    log.info("%s: %s of %s rows found a page (%s)", name, f"{found.has_page.sum():,}", f"{len(keys):,}", each_way)

    left = found.places_left()
    lost = left[fitting(trimmed(keys, left), ".")]
    if empty := left.size - lost.size:
        log.info("%s: rows whose key is empty: %s", name, f"{empty:,}")
    if not lost.size:
        return
    examples = examples_of(keys, lost)
    if not found.has_page.any():
        log.warning(
            "%s: no key names a page, such as %s. %s", name, examples, advice_on_no_match(finder, keys, found.kind)
        )
        return
    log.info("%s: keys that name no page: %s, such as %s", name, f"{lost.size:,}", examples)
    for cause in causes_of_loss(finder, keys, lost):
        log.warning("%s: %s", name, cause)


def _own_columns(table: KeyedTable) -> list[_Column]:
    columns = table.rows.columns
    if table.is_csv:
        columns = [unguarded(values.combine_chunks()) for values in columns]
    fields = (field.with_metadata(_AS_TYPED) for field in table.rows.schema)
    return list(map(_Column, fields, columns))


def _columns_of_pages(store: Store, found: FoundPages, names: list[str]) -> list[_Column]:
    """`page`, `matched`, and the page table's columns of these names."""
    # Each page is read once and in the order of the file, which is far quicker than in the order of the keys.
    rows = np.unique(found.pages[found.has_page])
    distinct_pages = store.pages.take(rows, list(dict.fromkeys(["title", *names])))
    pages = distinct_pages.take(number_array(np.searchsorted(rows, found.pages), found.has_page))
    matched = text_array(_MATCHED).take(number_array(found.matched_by))
    return [
        _Column(pa.field("page", TEXT, metadata=_OF_PAGES), pages["title"]),
        _Column(pa.field("matched", TEXT), matched),
        *(_Column(pages.field(name), pages[name]) for name in names),
    ]


def _side_by_side(table_name: str, own: list[_Column], added: list[_Column]) -> pa.Table:
    """The user's columns keep their names. A later column whose name is taken gets a number after it."""
    columns = own + added
    names = numbered_apart([column.field.name for column in columns])
    fields = []
    for place, ((field, _), name) in enumerate(zip(columns, names, strict=True)):
        if name != field.name:
            whose = "its next such column" if place < len(own) else "the one that is added"
            message = f"{table_name} has a column {quoted(field.name)}, so {whose} is named {quoted(name)}."
            log.warning("%s", message, extra=AS_A_NOTE)
        fields.append(field.with_name(name))
    return pa.Table.from_arrays([column.values for column in columns], schema=pa.schema(fields))
