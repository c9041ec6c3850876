"""Rows of the page table: filtered, sorted and cut."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import as_numpy, number_array
from wikigraph.errors import UsageError, quoted
from wikigraph.options import PageOptions, each_of
from wikigraph.store.store import Store
from wikigraph.titles.encoded import encodings_of
from wikigraph.titles.spelling import fold_for, is_settled_by_folding, loose

# Ascending row numbers.
Rows = Any
ASCENDING = "title", "page_id", "namespace", "place", "wikidata"


def column_names(store: Store, given: str | Sequence[str] | None) -> list[str]:
    known = store.pages.schema.names
    names = (
        known if given is None else [name.strip() for name in (given.split(",") if isinstance(given, str) else given)]
    )
    for name in names or [""]:
        if name not in known:
            raise UsageError(f"there is no column {quoted(name)}; the page table has {', '.join(known)}")
    return list(dict.fromkeys(names))


def filtered(store: Store, filters: PageOptions, enough: int | None = None) -> Rows:
    """The rows that pass all filters; or, where that is quicker, at least the first so many that are `enough`."""
    chosen = list(_by_lists(store, filters))
    for name, is_asked in {"links_in": filters.orphans, "links_out": filters.dead_ends}.items():
        if is_asked:
            chosen.append(np.flatnonzero(store.pages.numbers(name).all() == 0))
    rows: Rows = reduce(_common, chosen) if chosen else range(len(store.pages))
    texts = each_of(filters.match)
    for text in texts[:-1]:
        rows = _matching(store, rows, text, None)
    return _matching(store, rows, texts[-1], enough) if texts else rows


def _matching(store: Store, rows: Rows, text: str, enough: int | None) -> Rows:
    """Those of the rows whose titles hold the text, in any script of the wiki's language."""
    found = [_holding(store, rows, spelling, enough) for spelling in store.in_all_scripts(text)]
    return reduce(np.union1d, found)


def _holding(store: Store, rows: Rows, text: str, enough: int | None) -> Rows:
    """Those of the rows whose titles hold the text: as they are written, or in a plain graph also once decoded."""
    fold = fold_for(text, store.manifest["language"])
    key = fold(text)
    # The scan drops every mark, and so also finds words that differ from the text in one that matters.
    needs_check = fold is not loose or not is_settled_by_folding(text)
    found, count = [np.empty(0, np.int64)], 0
    for run in _scanned(store, rows, text):
        if needs_check:
            run = run[np.array([key in fold(title) for title in store.pages.titles(run)], np.bool_)]
        found.append(run)
        count += len(run)
        if enough is not None and count >= enough:
            break
    if not store.is_of_a_plain_graph or not encodings_of(text):
        return np.concatenate(found)
    for run in _scanned(store, rows, "%"):
        found.append(run[np.array([key in fold(unquote(title)) for title in store.pages.titles(run)], np.bool_)])
    return np.unique(np.concatenate(found))


def _scanned(store: Store, rows: Rows, text: str) -> Iterator[Rows]:
    """Runs of those of the rows whose titles may hold the text."""
    if len(rows) < len(store.pages) // 20:
        key = loose(text)
        yield np.array([row for row in rows.tolist() if key in loose(store.pages.title(row))], np.int64)
        return
    for run in store.page_names.containing(text):
        yield run if isinstance(rows, range) else _common(run, rows)


def ordered(store: Store, rows: Rows, sort: str, stop: int | None, *, reverse: bool) -> Rows:
    """The first `stop` rows. Counts and ranks descend, and the others ascend. Ties keep the table's order."""
    (sort,) = column_names(store, [sort])
    if sort in ("rank", "place") or not len(rows) or stop == 0:
        chosen = rows[::-1][:stop] if reverse else rows[:stop]
        return np.arange(chosen.start, chosen.stop, -1) if reverse and isinstance(chosen, range) else chosen
    import pyarrow.compute as pc  # It takes a fifth of a small question's time to import.

    column = store.pages.take(rows, [sort])[sort]
    if pa.types.is_large_list(column.type):
        column = pc.list_value_length(column)
    elif sort == "wikidata":
        column = pc.utf8_slice_codeunits(column, 1).cast(pa.int64())
    table = pa.Table.from_arrays([column, number_array(np.arange(len(rows)))], ["key", "row"])
    by = [("key", "descending" if (sort in ASCENDING) == reverse else "ascending"), ("row", "ascending")]
    if stop is not None and 8 * stop < len(rows) - column.null_count:  # A selection leaves out nulls.
        order = pc.select_k_unstable(table, stop, by)
    else:
        order = pc.sort_indices(table, by[:1])[:stop]
    order = as_numpy(order, np.int64)
    return order if isinstance(rows, range) else rows[order]


def _by_lists(store: Store, filters: PageOptions) -> Iterator[Rows]:
    for title in each_of(filters.links_to):
        yield store.links_in.of(store.find(title))
    for title in each_of(filters.links_from):
        yield store.links_out.of(store.find(title))
    for name in each_of(filters.category):
        yield _members(store, store.find_category(name), filters.depth)


def _members(store: Store, category: int, depth: int) -> Rows:
    is_reached, level = np.zeros(len(store.categories), np.bool_), np.array([category])
    is_reached[category] = True
    while len(level) and depth:
        below = np.unique(store.subcategories.gather(level)[0])
        level, depth = below[~is_reached[below]], depth - 1
        is_reached[level] = True
    is_member = np.zeros(len(store.pages), np.bool_)
    is_member[store.members.gather(np.flatnonzero(is_reached))[0]] = True
    return np.flatnonzero(is_member)


def _common(some: Rows, others: Rows) -> Rows:
    few, many = sorted((some, others), key=len)
    places = np.searchsorted(many, few.astype(many.dtype))
    return few[many[np.minimum(places, len(many) - 1)] == few] if len(few) else few
