"""The pages that a user's list names, for the filters `in_` and `not_in`."""

import logging
import os
from collections.abc import Set
from os import PathLike

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import text_array
from wikigraph.errors import InputError, UsageError, quoted
from wikigraph.index.added_columns.column_choice import header_of
from wikigraph.index.added_columns.misreadings import is_usual_header
from wikigraph.index.keys.found_pages import KIND_NAMES
from wikigraph.index.keys.key_kinds import kind_by_header, kind_by_looks, without_nulls
from wikigraph.index.keys.key_spellings import fitting
from wikigraph.index.keys.page_keys import PageFinder
from wikigraph.index.keys.unmatched_keys import causes_of_loss, examples_of
from wikigraph.io.paths import as_list
from wikigraph.native.arrays import Ints
from wikigraph.options import KeyedTableOptions
from wikigraph.options.filters import Listing
from wikigraph.read import key_lists
from wikigraph.read.column_types import TEXT
from wikigraph.read.keyed_tables import (
    EncodingError,
    KeyedTable,
    TextFile,
    file_names,
    first_line_of,
    from_its_header,
    load_file,
    rough_fields,
    table_in,
)
from wikigraph.store.store import Store

log = logging.getLogger(__name__)

_ONE_COLUMN = "Give a file with a title a line, or name the column of titles `title` in a header."


def listed_pages(store: Store, listing: Listing) -> Ints:
    """The ascending, distinct rows of the pages that a file or a set of titles names.

    Titles that name no page are counted in a warning. A file that has titles and names no page is an error.
    """
    if isinstance(listing, str) and listing != "-" and not os.path.exists(listing) and store.has(listing):
        raise InputError(f"{quoted(listing)} is a page, and no file. Put titles in a file, or in Python in a set.")
    name = "the list of titles" if isinstance(listing, Set) else _name_of(listing)
    titles = _titles_in_set(listing) if isinstance(listing, Set) else _titles_in_files(listing)
    is_filled = fitting(without_nulls(titles), r"[^\s\p{Z}]")
    if not is_filled.any():
        log.warning("%s is empty, and so lists no page", name)
        return np.empty(0, np.int64)

    finder = PageFinder.of(store)
    found = finder.find_as("title", titles)
    lost = np.flatnonzero(is_filled & ~found.has_page)
    if lost.size:
        if not found.has_page.any() and not isinstance(listing, Set):
            raise _no_page_error(finder, name, titles, lost)
        counts = f"{lost.size:,} of {is_filled.sum():,}"
        log.warning("%s: titles that name no page: %s, such as %s", name, counts, examples_of(titles, lost))
        for cause in causes_of_loss(finder, titles, lost):
            log.warning("%s: %s", name, cause)
    is_listed = np.zeros(len(store.pages), np.bool_)
    is_listed[found.pages[found.has_page]] = True
    return np.flatnonzero(is_listed)


def _name_of(path: str | PathLike[str]) -> str:
    (name,) = as_list(path)
    return "standard input" if name == "-" else name


def _titles_in_set(titles: Set[str]) -> pa.ChunkedArray:
    for title in titles:
        if not isinstance(title, str):
            raise UsageError(f"a title is a string, which {title!r} is not")
    return pa.chunked_array([key_lists.key_array(sorted(titles))])


def _titles_in_files(path: str | PathLike[str]) -> pa.ChunkedArray:
    """A directory of parts, which `pages` can write, is one list."""
    return pa.chunked_array([_titles_in_file(name) for name in file_names(as_list(path))])


def _titles_in_file(path: str) -> pa.Array:
    try:
        file = load_file(path, KeyedTableOptions())
    except EncodingError as error:  # Its advice is a flag that the filters do not have.
        raise InputError(f"{_name_of(path)} is not text in UTF-8 or UTF-16. Save it as UTF-8 text.") from error
    if isinstance(file, KeyedTable):
        return _titles_in_table(file)
    if _is_a_table_of_titles(file):
        return _titles_in_table(table_in(file, KeyedTableOptions()))
    if key_lists.is_wikitext(file):
        return text_array(key_lists.titles_in_wikitext(file))
    return text_array(_titles_in_lines(file))


def _is_a_table_of_titles(file: TextFile) -> bool:
    """In a plain list, the first line may be a title that only looks like a header, as "Page, Arizona" does."""
    first_line = first_line_of(file)
    fields = rough_fields(first_line)
    is_like_a_title = ", " in first_line and not file.is_named("csv", "tsv")
    return len(fields) > 1 and _place_of_titles(fields) is not None and not is_like_a_title


def _place_of_titles(header: list[str]) -> int | None:
    """Where the titles are in a table that `pages`, `lookup` or the like wrote."""
    titles = [place for place, name in enumerate(header) if kind_by_header(name) == "title"]
    pages = [place for place, name in enumerate(header) if name.lower() == "page"]
    return next(iter(titles + pages), None)


def _titles_in_table(table: KeyedTable) -> pa.Array:
    header = header_of(table)
    place = 0 if len(header) == 1 else _place_of_titles(header)
    if place is None:
        raise InputError(f"{table.name} has the columns {', '.join(map(quoted, header))}. {_ONE_COLUMN}")
    if len(header) > 1:
        log.info("%s: the titles are taken from the column %s", table.name, quoted(header[place]))
    try:
        return without_nulls(table.rows.column(place).cast(TEXT))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        raise InputError(f"{table.name}: the column {quoted(header[place])} holds no titles.") from error


def _titles_in_lines(file: TextFile) -> list[str]:
    is_named_as_a_table = file.is_named("csv", "tsv")
    lines = key_lists.lines_of(from_its_header(file) if is_named_as_a_table else file)
    if key_lists.has_columns(lines):
        raise InputError(f"{file.name} has several columns, with tabs between them. {_ONE_COLUMN}")
    first = lines[0].strip() if lines else ""
    # `pages --columns title` writes a header in any file. In a plain list, Title with a capital is a page.
    if first in ("title", "page_title") or (first and is_named_as_a_table and is_usual_header(first)):
        log.info("%s: the first line, %s, is taken for a header", file.name, quoted(first))
        lines = lines[1:]
    return key_lists.without_bullets(lines)


def _no_page_error(finder: PageFinder, name: str, titles: pa.ChunkedArray, lost: Ints) -> InputError:
    kind = kind_by_looks(titles)
    if kind != "title":
        cause = f"They look like {KIND_NAMES[kind]}, and a list has titles. `wikigraph lookup` finds those."
    elif len(lost) > 1 and fitting(without_nulls(titles), "[,;|]")[lost].all():
        cause = f"It seems to have several columns. {_ONE_COLUMN}"
    else:
        causes = [f"It has {cause}." for cause in causes_of_loss(finder, titles, lost)]
        cause = " ".join(causes) or "It must have a title of this wiki a line, with its own capitals and accents."
    return InputError(f"no line of {name} names a page, such as {examples_of(titles, lost)}. {cause}")
