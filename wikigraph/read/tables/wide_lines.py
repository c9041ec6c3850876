"""Cuts lines of text into more than two columns."""

import csv
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wikigraph.columns.strings import Spans, Strings
from wikigraph.errors import InputError
from wikigraph.native.arrays import Bytes, Ints
from wikigraph.native.jit import kernel
from wikigraph.native.simd import ONE, WIDTH, first_set, mask_any, mask_equal, mask_first, unsigned
from wikigraph.native.spans import NEWLINE
from wikigraph.native.utf8 import find_bad_utf8
from wikigraph.read.tables.dialect import Dialect
from wikigraph.read.tables.line_kernels import count_lines

_RETURN = ord("\r")


class WideColumns(NamedTuple):
    """The source, the target and the attributes' columns; and for each row the index of its line."""

    columns: list[Spans]
    line_of_row: Ints


def wide_columns(data: Bytes, size: int, dialect: Dialect, describe: Callable[[int], str]) -> WideColumns:
    """Arrow or the kernel cuts the lines if all are regular. `describe` names a line by its index."""
    wanted = [*dialect.columns, *dialect.attributes.columns]
    position = find_bad_utf8(data, size)
    if position >= 0:
        raise not_utf8(describe(count_lines(data, position)))
    text = data[:size].tobytes() if dialect.quoted else b""
    cut = _cut_by_arrow(text, dialect) if b'"' in text else _cut_by_kernel(data, size, dialect, wanted)
    return cut or _cut_in_python(data[:size].tobytes(), dialect, wanted, describe)


def not_utf8(line: str) -> InputError:
    """`line` names the file, the place and the text."""
    return InputError(f'{line} is not UTF-8. Give its encoding, as in `encoding="cp1252"`.')


def _cut_by_arrow(text: bytes, dialect: Dialect) -> WideColumns | None:
    from wikigraph.read.tables.arrow_csv import read_columns  # Arrow's CSV reader is slow to import.

    columns = read_columns(text, dialect)
    if not columns:
        return None
    return WideColumns(columns, np.arange(len(columns[0].starts)))


def _cut_by_kernel(data: Bytes, size: int, dialect: Dialect, wanted: list[int]) -> WideColumns | None:
    if not dialect.separator.isascii() or dialect.spaced or not dialect.width:
        return None
    line_count = count_lines(data, size)
    bounds = np.empty((2, dialect.width, line_count), np.int64)
    line_of_row = np.empty(line_count, np.int64)
    rows = split_fields(data, size, ord(dialect.separator), bounds, line_of_row)
    if rows < 0:
        return None
    starts, ends = bounds
    columns = [Spans(data, starts[column, :rows], ends[column, :rows]) for column in wanted]
    return WideColumns(columns, line_of_row[:rows])


def _cut_in_python(text: bytes, dialect: Dialect, wanted: list[int], describe: Callable[[int], str]) -> WideColumns:
    """The slow way, which skips blank lines, fills short ones with empty fields, and names a bad one."""
    width = dialect.width or 0

    def bad_row(index: int) -> InputError:
        return InputError(f"{describe(index)} is not two titles among {width} fields. Mend or remove it.")

    rows = []
    line_of_row = []
    for index, line in enumerate(text.decode().split("\n")):
        try:
            fields = dialect.fields(line)
        except csv.Error as error:
            raise bad_row(index) from error
        if not "".join(fields).strip():
            continue
        fields += [""] * (width - len(fields))
        row = [fields[column] for column in wanted]
        has_two_titles = all(title and "\t" not in title for title in row[:2])
        if not has_two_titles or any(fields[width:]):
            raise bad_row(index)
        rows.append(row)
        line_of_row.append(index)
    columns = [Strings.of(row[column].encode() for row in rows).spans() for column in range(len(wanted))]
    return WideColumns(columns, np.array(line_of_row, np.int64))


@kernel
def split_fields(data: Bytes, size: int, separator: int, bounds: Ints, lines: Ints) -> int:
    """Fill `bounds[:, column, row]` with each field's start and end, and `lines` with each row's line.

    Returns the rows; or -1 unless every line is empty or has all its fields, none of them empty or with a tab.
    """
    width, row, line, column, start = bounds.shape[1], 0, 0, 0, 0
    for base in range(0, size, WIDTH):
        stops = (mask_equal(data, base, separator) | mask_any(data, base, "\t\n")) & mask_first(size - base)
        while stops:
            at = base + first_set(stops)
            stops &= stops - ONE
            is_last = data[unsigned(at)] == NEWLINE
            end = at - (is_last and at > start and data[unsigned(at - 1)] == _RETURN)
            if not (is_last and column == 0 and end == start):
                if end == start or is_last != (column == width - 1) or not (is_last or data[unsigned(at)] == separator):
                    return -1
                bounds[0, unsigned(column), unsigned(row)], bounds[1, unsigned(column), unsigned(row)] = start, end
                lines[unsigned(row)] = line
                row, column = row + is_last, 0 if is_last else column + 1
            line, start = line + is_last, at + 1
    return row
