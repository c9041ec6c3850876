"""Which column of a user's table has the keys, which ones are attached, and under what names."""

import logging
import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy
from wikigraph.columns.formulas import NEEDS_GUARD
from wikigraph.errors import InputError, UsageError, quoted
from wikigraph.native.arrays import Flags
from wikigraph.options import AttachOptions
from wikigraph.read.column_types import TEXT, can_be_converted
from wikigraph.read.keyed_tables import KeyedTable
from wikigraph.store import layout
from wikigraph.store.column_files import name_key

log = logging.getLogger(__name__)

_LONGEST_NAME = 100
# A name stands in lists such as `--columns A,B`, and without quotes in the header of every format.
_UNFIT_IN_A_NAME = re.compile('[,;"\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]')


def header_of(table: KeyedTable) -> list[str]:
    return [_tidy_name(name) for name in table.rows.column_names]


def _tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def refuse_unknown_columns(tables: list[KeyedTable], options: AttachOptions) -> None:
    known = list(dict.fromkeys(name for table in tables for name in header_of(table)))
    for name in [*options.chosen_columns(), *options.new_names()]:
        if _tidy_name(name) not in known:
            raise UsageError(f"no table has a column {quoted(name)}; there are {', '.join(map(quoted, known))}")


def place_of_key(table: KeyedTable, column: str | None) -> int:
    header = header_of(table)
    if not header:
        raise InputError(f"{table.name} has no columns.")
    if column is None:
        return 1 if len(header) > 1 and _starts_with_row_numbers(table) else 0
    if header.count(_tidy_name(column)) != 1:
        raise UsageError(
            f"`column=` must name one column of {table.name}, and {quoted(column)} does not; "
            f"it has {', '.join(map(quoted, header))}"
        )
    return header.index(_tidy_name(column))


def _starts_with_row_numbers(table: KeyedTable) -> bool:
    """pandas and R write the numbers of their rows as a first column without a name."""
    first = table.rows.column(0)
    if _has_a_name(header_of(table)[0]):
        return False
    if first.type == TEXT:
        return bool(pc.all(pc.match_substring_regex(first, r"^\s*[0-9]*\s*$")).as_py())
    return bool(pa.types.is_integer(first.type))


def _has_a_name(header: str) -> bool:
    """pandas makes up these names for its index: when it stores a frame, and when it reads its own CSV again."""
    return bool(header) and not re.fullmatch(r"__index_level_\d+__|Unnamed: \d+", header)


def columns_to_attach(table: KeyedTable, key_place: int, options: AttachOptions) -> dict[str, pa.ChunkedArray]:
    chosen = set(map(_tidy_name, options.chosen_columns()))
    new_names = {_tidy_name(old): _tidy_name(new) for old, new in options.new_names().items()}
    columns: dict[str, pa.ChunkedArray] = {}
    for place, header in enumerate(header_of(table)):
        values = table.rows.column(place)
        is_wanted = header in chosen if chosen else place != key_place
        name = new_names.get(header, header)
        if not is_wanted:
            continue
        if not _has_a_name(name):
            if not blank_fields(values).all():
                log.warning("%s: column %d has no name, and is left out", table.name, place + 1)
            continue
        if not can_be_converted(values.type):
            log.warning("%s: the column %s is of the type %s, and is left out", table.name, quoted(name), values.type)
            continue
        _check_name(table, name)
        if name_key(name) in map(name_key, columns):
            raise InputError(f"{table.name} has two columns named {quoted(name)}. Rename one; case does not count.")
        columns[name] = values
    if not columns:
        raise InputError(
            f"{table.name} has no column to attach beside its key, {quoted(header_of(table)[key_place])}. "
            "Add a column of values. If there is one, and the fields were not told apart, give `sep=`."
        )
    return columns


def _check_name(table: KeyedTable, name: str) -> None:
    if name_key(name) in layout.COLUMNS[layout.PAGES]:
        problem = "which is the name of one of the index's own"
    elif _UNFIT_IN_A_NAME.search(name):
        problem = "but a name cannot hold a comma, a semicolon, a double quote or a control character"
    elif re.match(NEEDS_GUARD, name):
        problem = "which a spreadsheet would run as a formula"
    elif len(name) > _LONGEST_NAME:
        problem = f"but a name has at most {_LONGEST_NAME} characters"
    else:
        return
    raise UsageError(
        f"{table.name} has a column {quoted(name)}, {problem}. "
        "Give it another name with `rename=`, or list only the columns to attach with `columns=`. "
        "If it is the column that names the pages, say so with `column=`"
    )


def blank_fields(values: pa.ChunkedArray) -> Flags:
    is_blank = pc.equal(pc.utf8_trim_whitespace(values), "") if values.type == TEXT else values.is_null()
    flags: Flags = as_numpy(is_blank.fill_null(fill_value=True).combine_chunks(), np.bool_)
    return flags
