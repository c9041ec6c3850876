"""The table that `lookup` is given: one with a header, a file with a key a line, or a program's list of keys."""

import logging
from collections.abc import Iterable, Mapping, Sequence, Set
from os import PathLike
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from wikigraph.columns.arrow import table_of, text_array
from wikigraph.errors import InputError, UsageError, quoted
from wikigraph.index.added_columns.misreadings import is_usual_header, names_a_page
from wikigraph.index.keys.key_kinds import kind_by_looks
from wikigraph.index.keys.key_spellings import fitting
from wikigraph.index.keys.key_urls import URL_START
from wikigraph.index.keys.page_keys import PageFinder
from wikigraph.io.paths import as_list
from wikigraph.options import LookupOptions
from wikigraph.read import key_lists
from wikigraph.read.keyed_tables import (
    KeyedTable,
    TextFile,
    file_names,
    first_line_of,
    from_its_header,
    load_file,
    read_keyed_tables,
    rough_fields,
    table_in,
)

if TYPE_CHECKING:
    from wikigraph.read.tables.given import TableInput

log = logging.getLogger(__name__)


def table_of_keys(finder: PageFinder, given: "TableInput | Sequence[str]", options: LookupOptions) -> KeyedTable:
    """Keys that come without a header get the name `key`."""
    if isinstance(given, str | PathLike):
        return _in_files(finder, given, options)
    if isinstance(given, pa.Array | pa.ChunkedArray):
        return KeyedTable("the list", table_of(key=given))
    if hasattr(given, "to_frame") or hasattr(given, "__arrow_c_stream__"):
        (table,) = read_keyed_tables(given, options)
        return table
    if not isinstance(given, Iterable) or isinstance(given, Mapping | bytes):
        raise UsageError(f"the keys must be a path, a table, a DataFrame or a list, not {type(given).__name__}")
    return KeyedTable("the list", table_of(key=_as_array(given)))


def _as_array(keys: Iterable[Any]) -> pa.Array:
    listed: list[Any] = sorted(keys, key=str) if isinstance(keys, Set) else list(keys)
    if all(key is None or isinstance(key, str) for key in listed):
        return key_lists.key_array(listed)
    try:
        return pa.array(listed, from_pandas=True)  # That takes NaN for null.
    except (pa.ArrowException, OverflowError) as error:
        raise UsageError(f"the keys in a list must be all strings or all numbers: {error}") from error


def _in_files(finder: PageFinder, path: str | PathLike[str], options: LookupOptions) -> KeyedTable:
    """The parts of a directory are one table."""
    first, *later = (_in_file(finder, name, options) for name in file_names(as_list(path)))
    for part in later:
        if part.rows.schema != first.rows.schema:
            raise InputError(f"{part.name} has other columns than {first.name}. Look each up by itself.")
    if not later:
        return first
    rows = pa.concat_tables([part.rows for part in (first, *later)])
    return KeyedTable(str(path), rows, first.decimal_mark, first.is_csv)


def _in_file(finder: PageFinder, path: str, options: LookupOptions) -> KeyedTable:
    file = load_file(path, options)
    if isinstance(file, KeyedTable):
        return file
    if file.is_named("wiki", "wikitext"):
        titles = [title for title in key_lists.titles_in_wikitext(file) if title.strip()]
        return KeyedTable(file.name, table_of(key=text_array(titles)))
    has_a_header = options.header or options.column is not None
    if options.lines or (file.is_named("txt") and not has_a_header and not options.sep):
        return _without_header(file)
    if options.sep or not _has_one_column(finder, file):
        return table_in(file, options)

    first, *rest = key_lists.lines_of(from_its_header(file)) or [""]
    if not has_a_header and _is_a_key(finder, file, first.strip()):
        return _without_header(file)
    rows = pa.Table.from_arrays([text_array(rest)], [first])
    return KeyedTable(file.name, rows, is_csv=file.is_named("csv"))


def _has_one_column(finder: PageFinder, file: TextFile) -> bool:
    """A list that is piped in may start with a title such as "Paris, Texas"."""
    first_line = first_line_of(file)
    if len(rough_fields(first_line)) <= 1:
        return bool(first_line)
    return not file.is_named("csv", "tsv") and "\t" not in first_line and names_a_page(finder, first_line)


def _without_header(file: TextFile) -> KeyedTable:
    lines = key_lists.lines_of(file)
    if key_lists.has_columns(lines):
        raise InputError(
            f"{file.name} should have a key a line, and has columns with tabs between them. "
            "If its first line names them, give `header=True`."
        )
    return KeyedTable(file.name, table_of(key=text_array(key_lists.without_bullets(lines))))


def _is_a_key(finder: PageFinder, file: TextFile, first_line: str) -> bool:
    """Whether the first line of a file of one column is no header. Where that is open to doubt, the user is told."""
    if is_usual_header(first_line):
        return False
    alone = text_array([first_line])
    is_no_word = fitting(alone, URL_START)[0] or kind_by_looks(pa.chunked_array([alone])) != "title"
    is_a_page = names_a_page(finder, first_line)
    is_named_as_a_table = file.is_named("csv", "tsv")
    if is_no_word or (is_a_page and not is_named_as_a_table):
        log.info("%s: the first line is taken for a key. If it is a header, give `header=True`", file.name)
        return True
    if is_a_page or not is_named_as_a_table:
        advice = "If it is a key, give `lines=True`"
        log.warning("%s: the first line, %s, is taken for the header. %s", file.name, quoted(first_line), advice)
    return False
