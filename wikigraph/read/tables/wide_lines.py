"""Cuts lines of text into more than two columns."""

import csv
from collections.abc import Callable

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


def wide_columns(data: Bytes, size: int, dialect: Dialect, describe: Callable[[int], str]) -> tuple[list[Spans], Ints]:
    """The source, the target and the attributes' columns; and each row's line, as `describe` takes it."""
    wanted = [*dialect.columns, *dialect.attributes.columns]
    if (position := find_bad_utf8(data, size)) >= 0:
        line = describe(count_lines(data, position))
        raise InputError(f'{line} is not UTF-8. Give its encoding, as in `encoding="cp1252"`.')
    if dialect.quoted and b'"' in (text := data[:size].tobytes()):
        from wikigraph.read.tables.arrow_csv import read_columns  # Arrow's CSV reader is slow to import.

        if columns := read_columns(text, dialect):
            return columns, np.arange(len(columns[0].starts))
    elif dialect.separator.isascii() and not dialect.spaced and dialect.width:
        bounds, lines = (
            np.empty((2, dialect.width, count := count_lines(data, size)), np.int64),
            np.empty(count, np.int64),
        )
        if (rows := split_fields(data, size, ord(dialect.separator), bounds, lines)) >= 0:
            return [Spans(data, bounds[0, k, :rows], bounds[1, k, :rows]) for k in wanted], lines[:rows]
    return _plainly(data[:size].tobytes(), dialect, wanted, describe)


def _plainly(
    text: bytes, dialect: Dialect, wanted: list[int], describe: Callable[[int], str]
) -> tuple[list[Spans], Ints]:
    rows, lines, width = [], [], dialect.width or 0
    for number, line in enumerate(text.decode().split("\n")):
        try:
            fields = dialect.fields(line)
        except csv.Error:
            fields = ["?"] * (width + 1)
        if not "".join(fields).strip():
            continue
        row = [(fields + [""] * width)[column] for column in wanted]
        if any(fields[width:]) or not all(title and "\t" not in title for title in row[:2]):
            raise InputError(f"{describe(number)} is not two titles among {width} fields. Mend or remove it.")
        rows.append(row)
        lines.append(number)
    return [Strings.of(row[k].encode() for row in rows).spans() for k in range(len(wanted))], np.array(lines, np.int64)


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
