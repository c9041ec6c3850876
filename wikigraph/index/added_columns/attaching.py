"""Adds the columns of a user's tables or the page views to an index, and takes added columns off."""

import logging
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array, table_of, text_array
from wikigraph.errors import InputError, UsageError, quoted
from wikigraph.index.added_columns.column_changes import Change, ColumnChange, changes_as_table
from wikigraph.index.added_columns.column_choice import columns_to_attach, refuse_unknown_columns
from wikigraph.index.added_columns.matched_tables import MatchedTable, match_table
from wikigraph.index.added_columns.placing import PlacedValues
from wikigraph.index.keys.page_keys import PageFinder
from wikigraph.io.paths import as_list
from wikigraph.options import AttachOptions, KeyedTableOptions, declared, each_of
from wikigraph.progress import ProgressCallback
from wikigraph.read.column_types import converted_column, parsed_column
from wikigraph.read.keyed_tables import KeyedTable, read_keyed_tables
from wikigraph.read.page_views.files import find_view_files
from wikigraph.store.column_files import name_key
from wikigraph.store.column_writing import ColumnWriter, changing_columns
from wikigraph.store.map_files import has_map, map_command
from wikigraph.store.store import Store

log = logging.getLogger(__name__)


def attach_columns(
    store: Store, given: Any, options: AttachOptions, context: Any, progress: ProgressCallback | None
) -> pa.Table:
    """`given` is as for `read_keyed_tables`, or names files of page views, which are read on the `context`.

    Returns a row for each column that was changed.
    """
    had_map = has_map(store)
    changes = _change_columns(store, given, options, context, progress)
    if had_map and not has_map(store):
        log.warning("the map needs all its columns, so the index now has no map. `%s` makes one", map_command(store))
    return changes_as_table(changes)


def _change_columns(
    store: Store, given: Any, options: AttachOptions, context: Any, progress: ProgressCallback | None
) -> list[ColumnChange]:
    if _is_paths(given):
        given = as_list(given)
        if files := find_view_files(given, are_views=options.project is not None):
            return _attach_views(store, files, options, context, progress)
    if options.project is not None:
        raise UsageError("`project=` is for Wikimedia's files of page views, and none is given")
    return _attach_tables(store, read_keyed_tables(given, options), options)


def _attach_tables(store: Store, tables: list[KeyedTable], options: AttachOptions) -> list[ColumnChange]:
    if not tables and not each_of(options.remove):
        raise UsageError("give a table to attach, or a column to take off with `remove=`")
    with changing_columns(store) as writer:
        removed = [_remove(store, writer, name) for name in dict.fromkeys(each_of(options.remove))]
        refuse_unknown_columns(tables, options)
        finder = PageFinder.of(store)
        matched = [match_table(finder, table, options) for table in tables]
        gone = {name_key(change.column) for change in removed}
        attached = [_attach(store, writer, name, matched, options, gone) for name in _names_in(matched)]
    return removed + attached


def _attach_views(
    store: Store, files: list[str], options: AttachOptions, context: Any, progress: ProgressCallback | None
) -> list[ColumnChange]:
    from wikigraph.engine.choice import open_engine  # A table needs no kernels, and they are slow to import.
    from wikigraph.index.added_columns.view_sums import project_of, sum_views

    name = _name_of_views(options)
    project = project_of(store, options.project)
    with changing_columns(store) as writer:
        removed = [_remove(store, writer, each) for each in dict.fromkeys(each_of(options.remove))]
        change = _change_by_attaching(store, name, {name_key(each.column) for each in removed})
        with open_engine(context, progress, store.name) as engine, ThreadPoolExecutor(1) as beside:
            keys = beside.submit(writer.write_keys)  # After the reading, it would leave all cores but one idle.
            views = number_array(sum_views(engine, store, files, project))
            keys.result()
        writer.attach(name, views)
    return [*removed, ColumnChange(name, views.type, change, len(views))]


def _is_paths(given: Any) -> bool:
    """Whether it is neither a table in memory nor a Series of pandas."""
    return not hasattr(given, "__arrow_c_stream__") and not hasattr(given, "to_frame")


def _name_of_views(options: AttachOptions) -> str:
    """Page views make a table of titles and `views`, so they take the options that choose and name a column."""
    for name, declaration in declared(KeyedTableOptions).items():
        if getattr(options, name) != declaration.default:
            raise UsageError(f"`{name}=` says how to read a table, and page views have a form of their own")
    table = KeyedTable("the page views", table_of(title=text_array([]), views=text_array([])))
    refuse_unknown_columns([table], options)
    if "title" in [*options.chosen_columns(), *options.new_names()]:
        raise UsageError("page views give only the column 'views'")
    (name,) = columns_to_attach(table, 0, options)
    return name


def _change_by_attaching(store: Store, name: str, removed: set[str]) -> Change:
    """Raises if the name is that of a computed column."""
    earlier = None if name_key(name) in removed else store.column_files.find(name)
    if earlier and not earlier.column.is_attached:
        raise UsageError(
            f"the index has a column {quoted(earlier.name)}, which `{earlier.command}` computed. "
            "Give yours another name with `rename=`, or take that one off with `remove=`"
        )
    return "replaced" if earlier else "added"


def _remove(store: Store, writer: ColumnWriter, name: str) -> ColumnChange:
    file = store.column_files.find(name)
    if file is None:
        added = ", ".join(file.name for file in store.column_files.current()) or "none"
        raise UsageError(f"there is no added column {quoted(name)} to take off; the index has {added}")
    writer.remove(file.name)
    return ColumnChange(file.name, file.column.type, "removed", pages=0)


def _attach(
    store: Store,
    writer: ColumnWriter,
    name: str,
    matched: list[MatchedTable],
    options: AttachOptions,
    removed: set[str],
) -> ColumnChange:
    """Write one column, from all the tables that have it."""
    change = _change_by_attaching(store, name, removed)
    having = [each for each in matched if name in each.columns]
    rows = PlacedValues(np.concatenate([each.found.pages for each in having]), _values_of(name, having))
    if (page := rows.first_repeated_page()) is not None:
        if not options.sum:
            raise InputError(f"{_two_rows_for(store, page, having)}. Take one out, or add them up with `sum=True`.")
        if rows.values.type not in (pa.int64(), pa.float64()):
            raise InputError(
                f"{_two_rows_for(store, page, having)}, and the column {quoted(name)} has no numbers to add up. "
                "Leave it out with `columns=`."
            )
        rows = rows.summed(name)
    values = rows.by_page(len(store.pages))
    if values.null_count == len(values):
        log.warning("the column %s has no value for any page", quoted(name))
    writer.attach(name, values)
    return ColumnChange(name, values.type, change, len(values) - values.null_count)


def _names_in(matched: list[MatchedTable]) -> list[str]:
    names = list(dict.fromkeys(name for each in matched for name in each.columns))
    counts = Counter(map(name_key, names))
    if alike := [name for name in names if counts[name_key(name)] > 1]:
        raise UsageError(
            f"the tables have columns {quoted(alike[0])} and {quoted(alike[1])}, and case does not count in a name. "
            "Spell them alike, or tell them apart, with `rename=`"
        )
    return names


def _values_of(name: str, tables: list[MatchedTable]) -> pa.Array:
    """The values of one column in all the tables, end to end and of one type."""
    marks = {each.table.decimal_mark for each in tables}
    if len(marks) == 1 and (mark := marks.pop()):  # Text files of one kind are judged together, as parts of one.
        return parsed_column(name, pa.concat_arrays([each.columns[name].combine_chunks() for each in tables]), mark)
    pieces = [_values_in(name, each) for each in tables]
    kinds = {piece.type for piece in pieces if piece.null_count < len(piece)} or {pieces[0].type}
    if kinds == {pa.int64(), pa.float64()}:
        kinds = {pa.float64()}
    try:
        (kind,) = kinds
        return pa.concat_arrays([piece.cast(kind) for piece in pieces])
    except ValueError as error:
        raise InputError(f"the column {quoted(name)} has values of different types in different tables.") from error


def _values_in(name: str, matched: MatchedTable) -> pa.Array:
    values = matched.columns[name].combine_chunks()
    if mark := matched.table.decimal_mark:
        return parsed_column(name, values, mark)
    converted = converted_column(name, values)
    if converted is None:
        raise InputError(f"{matched.table.name}: the column {quoted(name)} is not UTF-8. Leave it out with `columns=`.")
    return converted


def _two_rows_for(store: Store, page: int, tables: list[MatchedTable]) -> str:
    rows = [
        f"{quoted(each.keys[int(row)].as_py())} in row {row + 1:,} of {each.table.name}"
        for each in tables
        for row in np.flatnonzero(each.found.pages == page)[:2]
    ]
    return f"the page {quoted(store.pages.title(page))} has two rows, {rows[0]} and {rows[1]}"
