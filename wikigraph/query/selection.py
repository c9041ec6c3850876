"""Rows of the page table: filtered, sorted and cut."""

from collections.abc import Iterator, Sequence
from functools import reduce
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import as_numpy, number_array
from wikigraph.errors import UsageError, quoted
from wikigraph.native.arrays import Array, Ints
from wikigraph.options import PageOptions, each_of, listed_names
from wikigraph.store.column_files import name_key
from wikigraph.store.store import Store
from wikigraph.titles.encoded import encodings_of
from wikigraph.titles.spelling import fold_for, is_settled_by_folding, loose

# Numbers of rows. A range stands for the whole table or for its start, and saves making an array.
RowNumbers = range | Array
# The page table's own columns that sort upwards. Ranks, counts and the lengths of lists sort downwards.
ASCENDING = "title", "page_id", "namespace", "place", "wikidata"
# Titles are tested one by one if other filters have left less than one page in so many. Otherwise all are scanned.
_FEW_PAGES = 20
# The first rows are selected without sorting all, if they are less than one in so many.
_FEW_FIRST_ROWS = 8


def column_names(store: Store, given: str | Sequence[str] | None) -> list[str]:
    """The columns that a user named, each once; by default all."""
    known: list[str] = store.pages.schema.names
    if given is None:
        return known
    # Case does not count in the name of an added column.
    added = {name_key(column.name): column.name for column in store.added_columns}
    names = [added.get(name_key(name), name) for name in listed_names(given)]
    for name in names or [""]:
        if name not in known:
            raise UsageError(f"there is no column {quoted(name)}; the page table has {', '.join(known)}")
    return list(dict.fromkeys(names))


def sorts_upwards(store: Store, column: str) -> bool:
    """Whether a sort by the column starts with its least value. Of the added columns, only those of text do."""
    return column in ASCENDING or pa.types.is_large_string(store.pages.schema.field(column).type)


def filtered(store: Store, filters: PageOptions, enough: int | None = None) -> RowNumbers:
    """The rows that pass all filters, ascending. If the first few are `enough`, later ones may be left out."""
    passing = list(_passing_each_filter(store, filters))
    rows: RowNumbers = reduce(_common, passing) if passing else range(len(store.pages))
    texts = each_of(filters.match)
    for text in texts[:-1]:
        rows = _matching(store, rows, text, None)
    return _matching(store, rows, texts[-1], enough) if texts else rows


def ordered(store: Store, rows: RowNumbers, sort: str, stop: int | None, *, reverse: bool) -> RowNumbers:
    """The first `stop` of some ascending rows by the column `sort`. Nulls come last, and ties keep their order."""
    (sort,) = column_names(store, [sort])
    if sort in ("rank", "place") or not len(rows) or stop == 0:
        return _last_first(rows, stop) if reverse else rows[:stop]
    places = _sorted_places(_sort_keys(store, rows, sort), stop, upwards=sorts_upwards(store, sort) != reverse)
    return places if isinstance(rows, range) else rows[places]


def _last_first(rows: RowNumbers, stop: int | None) -> Array:
    chosen = rows[::-1][:stop]
    return np.arange(chosen.start, chosen.stop, -1) if isinstance(chosen, range) else chosen


def _sort_keys(store: Store, rows: RowNumbers, column: str) -> pa.ChunkedArray:
    import pyarrow.compute as pc  # It takes a fifth of a small question's time to import.

    values = store.pages.take(rows, [column])[column]
    if pa.types.is_large_list(values.type):
        return pc.list_value_length(values)
    if column == "wikidata":
        return pc.utf8_slice_codeunits(values, 1).cast(pa.int64())
    return values


def _sorted_places(keys: pa.ChunkedArray, stop: int | None, *, upwards: bool) -> Ints:
    import pyarrow.compute as pc

    table = pa.Table.from_arrays([keys, number_array(np.arange(len(keys)))], ["key", "place"])
    by_key = ("key", "ascending" if upwards else "descending")
    # Arrow's selection leaves out nulls, and is not stable.
    if stop is not None and _FEW_FIRST_ROWS * stop < len(keys) - keys.null_count:
        order = pc.select_k_unstable(table, stop, [by_key, ("place", "ascending")])
    else:
        order = pc.sort_indices(table, [by_key])[:stop]
    places: Ints = as_numpy(order, np.int64)
    return places


def _passing_each_filter(store: Store, filters: PageOptions) -> Iterator[Array]:
    """The rows that each filter keeps, but for `match`, which is quicker on the rows that the others leave."""
    for title in each_of(filters.links_to):
        yield store.links_in.of(store.find(title))
    for title in each_of(filters.links_from):
        yield store.links_out.of(store.find(title))
    for name in each_of(filters.category):
        yield _members(store, store.find_category(name), filters.depth)
    if filters.orphans:
        yield np.flatnonzero(store.links_in.counts.all() == 0)
    if filters.dead_ends:
        yield np.flatnonzero(store.links_out.counts.all() == 0)


def _members(store: Store, category: int, depth: int) -> Ints:
    """The pages in a category, or in its subcategories down to so many levels."""
    is_reached = np.zeros(len(store.categories), np.bool_)
    is_reached[category] = True
    level = np.array([category])
    for _ in range(int(depth)):
        subcategories, _ends = store.subcategories.gather(level)
        below = np.unique(subcategories)
        level = below[~is_reached[below]]
        if not len(level):
            break
        is_reached[level] = True
    members, _ends = store.members.gather(np.flatnonzero(is_reached))
    is_member = np.zeros(len(store.pages), np.bool_)
    is_member[members] = True
    return np.flatnonzero(is_member)


def _matching(store: Store, rows: RowNumbers, text: str, enough: int | None) -> Array:
    """The rows whose titles hold the text, in any script of the wiki's language."""
    found = [_holding(store, rows, spelling, enough) for spelling in store.in_all_scripts(text)]
    return reduce(np.union1d, found)


def _holding(store: Store, rows: RowNumbers, text: str, enough: int | None) -> Array:
    """The rows whose titles hold the text: as they are written, or in a plain graph also once they are decoded."""
    fold = fold_for(text, store.manifest["language"])
    key = fold(text)
    # The scan drops every mark, and so also finds words that differ from the text in a mark that matters.
    needs_check = fold is not loose or not is_settled_by_folding(text)
    found: list[Array] = [np.empty(0, np.int64)]
    count = 0
    for run in _candidates(store, rows, text):
        if needs_check:
            run = run[np.array([key in fold(title) for title in store.pages.titles(run)], np.bool_)]
        found.append(run)
        count += len(run)
        if enough is not None and count >= enough:
            break
    if not store.is_of_a_plain_graph or not encodings_of(text):
        return np.concatenate(found)
    for run in _candidates(store, rows, "%"):
        found.append(run[np.array([key in fold(unquote(title)) for title in store.pages.titles(run)], np.bool_)])
    return np.unique(np.concatenate(found))


def _candidates(store: Store, rows: RowNumbers, text: str) -> Iterator[Array]:
    """Runs of the rows whose titles may hold the text."""
    if isinstance(rows, range):
        yield from store.page_names.containing(text)
    elif len(rows) < len(store.pages) // _FEW_PAGES:
        key = loose(text)
        yield np.array([row for row in rows.tolist() if key in loose(store.pages.title(row))], np.int64)
    else:
        for run in store.page_names.containing(text):
            yield _common(run, rows)


def _common(some: Array, others: Array) -> Array:
    """The rows that are in both of two ascending arrays."""
    few, many = sorted((some, others), key=len)
    if not len(few):
        return few
    places = np.searchsorted(many, few.astype(many.dtype))
    return few[many[np.minimum(places, len(many) - 1)] == few]
