"""Reads the rows of INSERT statements as mysqldump and its like write them."""

from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Bytes, Flags, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import (
    NONE,
    WIDTH,
    copy_vector,
    first_set,
    is_any,
    load64,
    mask_any,
    mask_first,
    mask_from,
    signed,
    starts_with,
    store32,
    unsigned,
)
from wikigraph.native.spans import hex_digit, same_span
from wikigraph.native.utf8 import bad_utf8

# What becomes of a column's value. A title is a text that gets spaces for its underscores.
SKIP, NUMBER, TEXT, TITLE = range(4)
NULL = -1
# Each text has so many spare bytes before it, for its namespace.
GAP = 4
# Why `read_rows` stopped. The first three are also what its helpers return in place of a position.
NEEDS_MORE, MALFORMED, TOO_LARGE, ENDED, FULL = -1, -2, -3, -4, -5

# A test at one byte reads at most this far ahead, so a failure closer to the end may just lack data.
_LOOKAHEAD = 10
# So many digits always fit in 64 bits.
_SAFE_DIGITS = 19
_TENTH_OF_MOST, _LAST_DIGIT_OF_MOST = divmod(2**64 - 1, 10)
_QUOTE, _BACKSLASH, _SPACE = map(ord, "'\\ ")
_ZEROS, _OVER_NINE, _HIGH = (np.uint64(byte * 0x0101010101010101) for byte in (0x30, 0x76, 0x80))
_PAIRS, _FOURS, _LOW = map(np.uint64, (0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0xFFFFFFFF))
_UNESCAPED = np.array(
    [{48: 0, 98: 8, 110: 10, 114: 13, 116: 9, 90: 26}.get(byte, byte) for byte in range(256)], np.uint8
)


class Plan(NamedTuple):
    """For each column of a table, its kind, and its line in `Cells.numbers`. A text has two: its start and its end."""

    kinds: Ints
    lines: Ints


class Cells(NamedTuple):
    """Row r of the table is `numbers[:, r]`. `texts` needs twice the room of the data that is read."""

    numbers: Ints
    texts: Bytes


@helper
def _skip_space(data: Bytes, at: int, end: int) -> int:
    while at < end and is_any(data[unsigned(at)], " \t\r\n"):
        at += 1
    return at


@helper
def _read_digits(data: Bytes, at: int, end: int) -> tuple[int, int]:
    """The end of a run of at most _SAFE_DIGITS digits, and its value as 64 bits. The first eight take no branch."""
    word = load64(data, at) ^ _ZEROS
    count = first_set((word + _OVER_NINE | word) & _HIGH) >> 3
    word <<= unsigned(64 - 8 * count & 63)
    word = (word * unsigned(10) + (word >> unsigned(8))) & _PAIRS
    word = (word * unsigned(100) + (word >> unsigned(16))) & _FOURS
    value = signed((word * unsigned(10000) + (word >> unsigned(32))) & _LOW)
    stop = at + count
    while count == 8 and stop < min(end, at + _SAFE_DIGITS) and 48 <= data[unsigned(stop)] <= 57:
        value = 10 * value + data[unsigned(stop)] - 48
        stop += 1
    return stop, value


@helper
def _read_number(data: Bytes, at: int, end: int) -> tuple[int, int]:
    """The end and the value of any number, with a sign or in quotes too. From 2^63 on, it comes out negative."""
    is_quoted = data[unsigned(at)] == _QUOTE
    is_negative = starts_with(data, at + is_quoted, "-")
    first = at + is_quoted + is_negative
    stop, value = _read_digits(data, first, end)
    while stop < end and 48 <= data[unsigned(stop)] <= 57:
        digit = data[unsigned(stop)] - 48
        if value < 0 or value > _TENTH_OF_MOST or (value == _TENTH_OF_MOST and digit > _LAST_DIGIT_OF_MOST):
            return TOO_LARGE, 0
        stop, value = stop + 1, 10 * value + digit
    if stop == first or stop >= end or (is_quoted and data[unsigned(stop)] != _QUOTE):
        return _failure(stop, end), 0
    if is_negative and value < 0:
        return TOO_LARGE, 0
    return stop + is_quoted, -value if is_negative else value


@helper
def _read_string(data: Bytes, at: int, end: int, out: Bytes, size: int) -> tuple[int, int]:
    """From just after a quote: the string's end, and that of its bytes, which are appended to `out`."""
    while at < end:
        length = min(first_set(mask_any(data, at, "'\\")), end - at)
        copy_vector(data, at, out, size)
        at, size = at + length, size + length
        if length < WIDTH:
            if at + 2 > end:
                break
            byte, following = data[unsigned(at)], data[unsigned(at + 1)]
            if byte == _QUOTE and following != _QUOTE:
                return at + 1, size
            out[unsigned(size)] = _UNESCAPED[following]
            at, size = at + 2, size + 1
    return NEEDS_MORE, size


@helper
def _read_hex(data: Bytes, at: int, end: int, out: Bytes, size: int) -> tuple[int, int]:
    while at + 1 < end:
        high, low = hex_digit(data[unsigned(at)]), hex_digit(data[unsigned(at + 1)])
        if high < 0 or low < 0:
            return at, size
        out[unsigned(size)] = high << 4 | low
        at, size = at + 2, size + 1
    return NEEDS_MORE, size


@helper
def _failure(at: int, end: int) -> int:
    return NEEDS_MORE if at + _LOOKAHEAD > end else MALFORMED


@helper
def _read_quoted_hex(data: Bytes, at: int, end: int, out: Bytes, size: int) -> tuple[int, int]:
    """As `_read_string`, from the start of `x'41'` or `UNHEX('41')`."""
    is_call = starts_with(data, at, "UNHEX('") or starts_with(data, at, "unhex('")
    if not (is_call or starts_with(data, at, "x'") or starts_with(data, at, "X'")):
        return _failure(at, end), size
    stop, size = _read_hex(data, at + (7 if is_call else 2), end, out, size)
    if stop < 0:
        return stop, size
    if not (starts_with(data, stop, "')") if is_call else starts_with(data, stop, "'")):
        return _failure(stop, end), size
    return stop + 1 + is_call, size


@helper
def _read_other(data: Bytes, at: int, end: int, kind: int, out: Bytes, size: int) -> tuple[int, int]:
    """A value that is not just digits: its end, and for a NUMBER that, or else the end of its text in `out`."""
    if starts_with(data, at, "NULL"):
        return at + 4, NULL if kind == NUMBER else size
    if kind == NUMBER:
        return _read_number(data, at, end)
    at += 8 * starts_with(data, at, "_binary ")
    if data[unsigned(at)] == _QUOTE:
        return _read_string(data, at + 1, end, out, size)
    if starts_with(data, at, "0x"):
        return _read_hex(data, at + 2, end, out, size)
    start = at
    while kind == SKIP and at < end and (48 <= data[unsigned(at)] <= 57 or is_any(data[unsigned(at)], "+-.eE")):
        at += 1
    return (at, size) if at > start else _read_quoted_hex(data, at, end, out, size)


@helper
def _read_row(data: Bytes, at: int, end: int, plan: Plan, cells: Cells, place: tuple[int, int]) -> tuple[int, int]:
    """From just after a row's bracket: its end, and the size of the texts. `place` is the row and that size before."""
    (kinds, lines), (numbers, texts), (row, size) = plan, cells, place
    for column in range(len(kinds)):
        kind, line = kinds[column], unsigned(lines[column])
        stop, value = _read_digits(data, at, end)
        if kind > NUMBER or stop == at or not is_any(data[unsigned(stop)], ",)"):
            stop, value = _read_other(data, _skip_space(data, at, end), end, kind, texts, size + GAP)
            if stop < 0:
                return stop, 0
            stop = _skip_space(data, stop, end)
        if stop >= end:
            return NEEDS_MORE, 0
        if data[unsigned(stop)] != (44 if column + 1 < len(kinds) else 41):
            return _failure(stop, end), 0
        at = stop + 1
        if kind == NUMBER:
            numbers[line, unsigned(row)] = value
        elif kind != SKIP:
            numbers[line, unsigned(row)], numbers[line + unsigned(1), unsigned(row)] = size + GAP, value
            for base in range(size + GAP, value if kind == TITLE else 0, WIDTH):
                underscores = mask_any(texts, base, "_") & mask_first(value - base)
                while underscores:
                    texts[unsigned(base + first_set(underscores))] = _SPACE
                    underscores &= underscores - unsigned(1)
            size = value
    return at, size


@kernel
def read_rows(
    data: Bytes, span: tuple[int, int], opening: tuple[Bytes, int], plan: Plan, cells: Cells
) -> tuple[int, int, int, int]:
    """Fill `cells` from a `span` that starts before a row, going on into statements that have the same `opening`.

    Returns the rows, the size of their texts, the place at which to go on, and why it stopped. Invariant: a row is
    taken only with the comma or semicolon after it, so the rows never depend on where the data was cut.
    """
    (at, end), size = span, 0
    for row in range(cells.numbers.shape[1]):
        stop = at if data[unsigned(at)] == 40 else _skip_space(data, at, end)
        if stop >= end or data[unsigned(stop)] != 40:
            return row, size, at, NEEDS_MORE if stop >= end else MALFORMED
        stop, grown = _read_row(data, stop + 1, end, plan, cells, (row, size))
        if stop < 0:
            return row, size, at, stop
        if stop + 2 <= end and starts_with(data, stop, ",\n"):
            at, size = stop + 2, grown
            continue
        stop = _skip_space(data, stop, end)
        if stop >= end or not is_any(data[unsigned(stop)], ",;"):
            return row, size, at, NEEDS_MORE if stop >= end else MALFORMED
        at, size = stop + 1, grown
        if starts_with(data, stop, ";"):
            stop = _skip_space(data, at, end)
            if stop + opening[1] > end or not same_span(data, stop, opening[0], 0, opening[1]):
                return row + 1, size, at, ENDED
            at = stop + opening[1]
    return cells.numbers.shape[1], size, at, FULL


@kernel
def prefix_namespaces(texts: Bytes, starts: Ints, namespaces: Ints) -> None:
    """Write each title's namespace into the gap before it."""
    for i in range(len(starts)):
        store32(texts, starts[i] - GAP, namespaces[i])


@kernel
def mark_titles(texts: Bytes, starts: Ints, ends: Ints, is_title: Flags) -> None:
    """Whether each span could be a title: UTF-8, not empty, and without control characters."""
    for i in range(len(starts)):
        bad, owed = NONE, NONE
        for at in range(starts[i], ends[i] + 1, WIDTH):
            inside = mask_first(ends[i] - at)
            wrong, owed = bad_utf8(texts, at, owed)
            bad |= (wrong | ~mask_from(texts, at, 0x20)) & inside
        last = max(ends[i] - 1, starts[i])
        is_cut = texts[unsigned(last)] >= 0xC0 or (last > starts[i] and texts[unsigned(last - 1)] >= 0xE0)
        is_cut = is_cut or (last > starts[i] + 1 and texts[unsigned(last - 2)] >= 0xF0)
        is_title[i] = ends[i] > starts[i] and not bad and not is_cut
