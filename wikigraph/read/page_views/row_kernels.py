"""Finds one wiki's rows in lines of page views. A row has one of these forms, with a space between its fields:

    en.wikipedia TITLE ID DEVICE VIEWS BREAKDOWN     daily or monthly. The id, the device or the breakdown may be absent
    en.m TITLE VIEWS 0                               hourly

The lines may come in any order.
"""

from typing import NamedTuple

from wikigraph.columns.strings import Spans
from wikigraph.native.arrays import Bytes, Ints
from wikigraph.native.jit import helper, kernel, long_helper
from wikigraph.native.simd import is_any, mask_first, mask_text, starts_with, unsigned
from wikigraph.native.spans import NEWLINE, copy_span, find_byte, same_span

# No row is shorter, with its line end.
SHORTEST_ROW = len("m a 1 0\n")
# With so few digits in a count, the sum of a block's counts fits in 64 bits.
_MOST_DIGITS = 12
_NO_NUMBER = -1
_SPACE, _QUOTE, _BACKSLASH, _UNDERSCORE, _ZERO = b' "\\_0'
_FIRST_LETTER, _LAST_LETTER = b"A_"


class FoundRows(NamedTuple):
    """Title n is `text[offsets[n]:offsets[n + 1]]`. It stands for so many neighbouring `rows`, with so many `views`."""

    text: Bytes
    offsets: Ints
    views: Ints
    rows: Ints


@helper
def _number(data: Bytes, start: int, end: int) -> int:
    if not 0 < end - start <= _MOST_DIGITS:
        return _NO_NUMBER
    number = 0
    for at in range(start, end):
        digit = data[unsigned(at)] - _ZERO
        if not 0 <= digit <= 9:
            return _NO_NUMBER
        number = 10 * number + digit
    return number


@helper
def _is_project_code(data: Bytes, start: int, end: int) -> bool:
    """Whether a first field is that of a daily or monthly row. Each of those has `wik` in it, and no hourly one has."""
    return bool(mask_text(data, start, "wik") & mask_first(end - start))


@helper
def _end_of_title(data: Bytes, start: int, end: int) -> int:
    """A title ends at a space, unless it is quoted. A quotation mark inside the quotes has a backslash before it."""
    if data[unsigned(start)] == _QUOTE:
        at = start + 1
        while at < end and data[unsigned(at)] != _QUOTE:
            at += 2 if data[unsigned(at)] == _BACKSLASH else 1
        if at + 1 < end and data[unsigned(at + 1)] == _SPACE:
            return at + 1
    return find_byte(data, start, end, _SPACE)


@helper
def _hourly_views(data: Bytes, start: int, end: int) -> int:
    """The count in `VIEWS 0`. Until 2016, the second number was that of the bytes served."""
    space = find_byte(data, start, end, _SPACE)
    if _number(data, space + 1, end) == _NO_NUMBER:
        return _NO_NUMBER
    return _number(data, start, space)


@helper
def _daily_views(data: Bytes, start: int, end: int) -> int:
    """The count in `ID DEVICE VIEWS BREAKDOWN`."""
    at = start
    space = find_byte(data, at, end, _SPACE)
    is_null = space - at == len("null") and starts_with(data, at, "null")
    if is_null or space == at or _number(data, at, space) != _NO_NUMBER:
        at = space + 1
    if at < end and (starts_with(data, at, "desktop ") or starts_with(data, at, "mobile")):
        at = find_byte(data, at, end, _SPACE) + 1
    if at == start:
        return _NO_NUMBER
    space = find_byte(data, at, end, _SPACE)
    if space < end:
        # Spark puts quotes around no breakdown, but other writers do so for its backslash.
        first = data[unsigned(space + 1)]
        is_breakdown = _FIRST_LETTER <= first <= _LAST_LETTER or first == _QUOTE
        if not is_breakdown or find_byte(data, space + 1, end, _SPACE) < end:
            return _NO_NUMBER
    return _number(data, at, space)


@long_helper
def _read_row(data: Bytes, start: int, end: int, is_daily: bool) -> tuple[int, int]:
    """Where the title that begins at `start` ends; and the row's views, or _NO_NUMBER if it is junk."""
    if start >= end:
        return end, _NO_NUMBER
    title_end = _end_of_title(data, start, end)
    if title_end in (start, end):
        return end, _NO_NUMBER
    if is_daily:
        return title_end, _daily_views(data, title_end + 1, end)
    return title_end, _hourly_views(data, title_end + 1, end)


@helper
def _is_among(codes: Spans, data: Bytes, start: int, length: int) -> bool:
    for n in range(len(codes.starts)):
        if codes.ends[n] - codes.starts[n] == length and same_span(codes.data, codes.starts[n], data, start, length):
            return True
    return False


@helper
def _add_row(found: FoundRows, count: int, data: Bytes, start: int, length: int, views: int) -> int:
    """Returns the new count of titles. A title's rows are mostly neighbours, and then need one look-up between them."""
    text, offsets = found.text, found.offsets
    is_as_long = count > 0 and offsets[count] - offsets[count - 1] == length
    if is_as_long and same_span(data, start, text, offsets[count - 1], length):
        found.views[count - 1] += views
        found.rows[count - 1] += 1
        return count
    offsets[count + 1] = copy_span(data, start, length, text, offsets[count])
    found.views[count] = views
    found.rows[count] = 1
    return count + 1


@kernel
def find_rows(data: Bytes, size: int, codes: Spans, found: FoundRows) -> tuple[int, int, int, int, int]:
    """Read the whole lines in `data[:size]`. Those that start with one of the `codes` go to `found`.

    `found` needs room for `size` bytes, and for a row in every SHORTEST_ROW of them. Its titles get spaces for
    underscores. Returns where the lines end, the count of titles, that of other wikis' rows, that of junk lines, and
    where the first junk line starts. Invariant: each line that is not blank is counted once, whatever its neighbours.
    """
    start = count = others = junk = first_junk = 0
    found.offsets[0] = 0
    while start < size:
        line_end = find_byte(data, start, size, NEWLINE)
        if line_end == size:
            break
        end = line_end
        while end > start and is_any(data[unsigned(end - 1)], " \t\r"):
            end -= 1
        code_end = find_byte(data, start, end, _SPACE)
        is_daily = _is_project_code(data, start, code_end)
        is_wanted = _is_among(codes, data, start, code_end - start)
        if is_daily and code_end < end and not is_wanted:
            others += 1
        elif end > start:
            title_end, views = _read_row(data, code_end + 1, end, is_daily)
            if views == _NO_NUMBER:
                first_junk = first_junk if junk else start
                junk += 1
            elif is_wanted:
                count = _add_row(found, count, data, code_end + 1, title_end - code_end - 1, views)
            else:
                others += 1
        start = line_end + 1
    text = found.text
    for at in range(found.offsets[count]):
        text[unsigned(at)] = _SPACE if text[unsigned(at)] == _UNDERSCORE else text[unsigned(at)]
    return start, count, others, junk, first_junk
