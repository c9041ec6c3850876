"""Finds the pages in XML that has the plain shape that MediaWiki writes.

Plain means well-formed UTF-8 with only elements, double-quoted attributes, text and the predefined
entities. Whatever else it meets, right or wrong, the kernel leaves to lxml.

The kernel copies no text. It fills the *page table*, which has a row for each page and two columns for each field:
`row[TITLE]` is the index in the XML at which the title starts, and `row[TITLE + 1]` the index at which it ends. Such a
pair is a *span*. The text in it is still escaped. A field that the page lacks has the span (0, 0).
"""

from wikigraph.native.arrays import Bytes, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import (
    NONE,
    ONE,
    WIDTH,
    first_set,
    is_any,
    mask_any,
    mask_equal,
    mask_first,
    mask_from,
    mask_text,
    signed,
    starts_with,
    unsigned,
)
from wikigraph.native.spans import find_byte, first_difference, same_span
from wikigraph.native.utf8 import bad_utf8, read_entity

# The fields of a page. REDIRECT is the title of the target, and is empty where the dump only flags a redirect.
# TEXT, MODEL and TIMESTAMP are those of the newest revision.
TITLE, NAMESPACE, REDIRECT, ID, TEXT, MODEL, TIMESTAMP = range(0, 14, 2)
FIELD_COLUMNS = 14
# Spans of whole `<revision>` elements: the newest so far, and the run of all that have been read to their end.
NEWEST, REVISIONS = 14, 16
# The span of a revision that would be the newest if an administrator had not hidden its text.
HIDDEN = 18
# The rest of a row is the kernel's scratch space. First come the fields of the revision that is being read.
_TEXT, _MODEL, _TIMESTAMP = 20, 22, 24
# Then comes a stack of the open elements, each as the start and the length of its name.
_STACK, _MAX_DEPTH = 26, 6
COLUMNS = _STACK + 2 * _MAX_DEPTH

# Why `index_pages` stopped: the data ends, something is not plain, the next page starts at or after the limit, or the
# table has no more rows. The helpers return the first two in place of an index.
NEEDS_MORE, NOT_PLAIN, AT_LIMIT, TABLE_FULL = -1, -2, -3, -4

MAX_TITLE_BYTES = 4096
_LESS, _QUOTE = ord("<"), ord('"')
# A test at one byte reads at most this far ahead, so a failure closer to the end may just lack data.
_LOOKAHEAD = 16
_TIMESTAMP_BYTES = 20


def order_of_time(timestamp: str) -> int:
    """The number that the kernels compare for a time like `2001-01-15T13:15:00Z`: a 1, and then the time's digits."""
    return int("1" + "".join(filter(str.isdigit, timestamp)))


@helper
def _failure(at: int, end: int) -> int:
    """Why a test at `at` has failed: for lack of data, or because the XML is not plain."""
    return NEEDS_MORE if at + _LOOKAHEAD > end else NOT_PLAIN


@helper
def _skip_text(data: Bytes, at: int, end: int, stop: int) -> int:
    """The place of the next `stop` byte, provided that all before it is plain text."""
    owed = NONE
    while at < end:
        stops = mask_equal(data, at, stop) | mask_equal(data, at, _LESS)
        length = min(first_set(stops), end - at)
        bad, owed = bad_utf8(data, at, owed)
        bad |= ~mask_from(data, at, 0x20) & ~mask_any(data, at, "\t\n\r")
        bad |= mask_text(data, at, "]]>") | mask_text(data, at, "\xef\xbf") & mask_from(data, at + 2, 0xBE)
        entities = mask_any(data, at, "&") & mask_first(length)
        if entities:
            entities &= ~(mask_any(data, at + 1, "lg") & mask_text(data, at + 2, "t;"))
            entities &= ~(mask_text(data, at + 1, "quot;") | mask_text(data, at + 1, "amp;"))
            while entities and read_entity(data, at + first_set(entities))[0] >= 0:
                entities &= entities - ONE
        bad = bad & mask_first(length + 1) | entities
        if bad:
            return _failure(at + first_set(bad), end)
        at += length
        if length < WIDTH and at < end:
            return at if data[unsigned(at)] == stop else NOT_PLAIN
    return NEEDS_MORE


@helper
def _skip_name(data: Bytes, at: int, end: int) -> int:
    """The end of a name of ASCII letters and, after the first, digits."""
    start = at
    while at < end:
        byte = signed(data[unsigned(at)])
        if not (97 <= byte | 0x20 <= 122 or (48 <= byte <= 57 and at > start)):
            break
        at += 1
    return at


@helper
def _skip_attributes(data: Bytes, at: int, end: int) -> tuple[int, int, int, bool]:
    """The end of a start tag whose name ends at `at`, the span of its `title`, and whether it is `deleted`."""
    title = title_end = at
    is_deleted = False
    while at < end:
        if starts_with(data, at, ">"):
            return at + 1, title, title_end, is_deleted
        if at + 3 > end:
            break
        if starts_with(data, at, "/>") or starts_with(data, at, " />"):
            return at + 2 + starts_with(data, at, " "), title, title_end, is_deleted
        name = at + 5 if starts_with(data, at, " xml:") else at + 1
        name_end = _skip_name(data, name, end)
        if not starts_with(data, at, " ") or name_end == name or not starts_with(data, name_end, '="'):
            return _failure(name_end, end), 0, 0, False
        value_end = _skip_text(data, name_end + 2, end, _QUOTE)
        if value_end < 0:
            return value_end, 0, 0, False
        if starts_with(data, at, ' title="'):
            title, title_end = name_end + 2, value_end
        is_deleted |= starts_with(data, at, ' deleted="')
        at = value_end + 1
    return NEEDS_MORE, 0, 0, False


@helper
def _field_of(data: Bytes, name: int, length: int, depth: int, in_revision: bool) -> int:
    """The column for the content of the element whose name starts at `name`, or -1 if it is no field."""
    if depth == 1:
        if length == 5 and starts_with(data, name, "title"):
            return TITLE
        if length == 2 and starts_with(data, name, "ns"):
            return NAMESPACE
        if length == 8 and starts_with(data, name, "redirect"):
            return REDIRECT
        if length == 2 and starts_with(data, name, "id"):
            return ID
    elif depth == 2 and in_revision:
        if length == 4 and starts_with(data, name, "text"):
            return _TEXT
        if length == 5 and starts_with(data, name, "model"):
            return _MODEL
        if length == 9 and starts_with(data, name, "timestamp"):
            return _TIMESTAMP
    return -1


@helper
def timestamp_order(data: Bytes, start: int, end: int) -> int:
    """The `order_of_time` of the time in a span. It is 0 for an empty span, and -1 for a time in another form."""
    if end - start != _TIMESTAMP_BYTES:
        return 0 if start == end else -1
    order = 1
    for k in range(_TIMESTAMP_BYTES):
        digit = signed(data[unsigned(start + k)]) - 48
        if k >= 4 and k % 3 == 1:
            if digit + 48 != (45 if k < 10 else 84 if k == 10 else 58 if k < 19 else 90):
                return -1
        elif 0 <= digit <= 9:
            order = order * 10 + digit
        else:
            return -1
    return order


@helper
def _is_one_short_line(data: Bytes, start: int, end: int) -> bool:
    for at in range(start, end, WIDTH):
        if ~mask_from(data, at, 0x20) & mask_first(end - at):
            return False
    return end - start <= MAX_TITLE_BYTES


@helper
def _read_page(data: Bytes, at: int, end: int, page: Ints, latest: int) -> int:
    """Fill in `page` from the content of a page element, which starts at `at`, and return the element's end.

    Unless `latest` is 0, a revision does not count if it is later than that or if its text is hidden. The text of a
    revision that cannot be the newest is then skipped without a check.
    """
    depth, newest_order, hidden_order, revision = 1, 0, 0, 0
    field = -1
    is_hidden = False
    while True:
        content = at
        if latest and field == _TEXT and page[_TIMESTAMP]:
            order = timestamp_order(data, page[_TIMESTAMP], page[_TIMESTAMP + 1])
            at = at if newest_order <= order <= latest else find_byte(data, at, end, _LESS)
        at = _skip_text(data, at, end, _LESS)
        if at < 0:
            return at
        if starts_with(data, at, "</"):
            if depth == 1:
                if at + 7 > end or not starts_with(data, at, "</page>"):
                    return _failure(at, end)
                has_only_hidden_text = page[HIDDEN] and not page[NEWEST]
                return at + 7 if page[TITLE] and not has_only_hidden_text else NOT_PLAIN
            depth -= 1
            name, length = page[_STACK + 2 * depth], page[_STACK + 2 * depth + 1]
            if at + length + 3 > end:
                return NEEDS_MORE
            if not same_span(data, at + 2, data, name, length) or not starts_with(data, at + 2 + length, ">"):
                return NOT_PLAIN
            if field >= 0 and field != REDIRECT:
                page[field], page[field + 1] = content, at
            at += length + 3
        else:
            name = at + 1
            length = _skip_name(data, name, end) - name
            if not length or field >= 0 or depth == _MAX_DEPTH or (length == 4 and starts_with(data, name, "page")):
                return _failure(at, end)
            at, title, title_end, is_deleted = _skip_attributes(data, name + length, end)
            if at < 0:
                return at
            if depth == 1 and length == 8 and starts_with(data, name, "revision"):
                revision = name - 1
                for column in range(_TEXT, _STACK):
                    page[column] = 0
            field = _field_of(data, name, length, depth, revision > 0)
            if field == _TEXT:
                is_hidden = is_deleted and latest != 0
            if field >= 0:
                if page[field] or (depth == 1 and page[REVISIONS]):
                    return NOT_PLAIN
                page[field], page[field + 1] = (title, title_end) if field == REDIRECT else (at, at)
            if not starts_with(data, at - 2, "/>"):
                page[_STACK + 2 * depth], page[_STACK + 2 * depth + 1] = name, length
                depth += 1
                continue
        # An element has ended.
        if 0 <= field <= REDIRECT and not _is_one_short_line(data, page[field], page[field + 1]):
            return NOT_PLAIN
        field = -1
        if depth == 1 and revision:
            order = timestamp_order(data, page[_TIMESTAMP], page[_TIMESTAMP + 1])
            if order < 0:
                return NOT_PLAIN
            may_win = order >= newest_order and (order <= latest or not latest)
            if may_win and is_hidden and order >= hidden_order:
                hidden_order, page[HIDDEN], page[HIDDEN + 1] = order, revision, at
            elif may_win and not is_hidden:
                if order >= hidden_order:
                    page[HIDDEN] = page[HIDDEN + 1] = 0
                newest_order, page[NEWEST], page[NEWEST + 1] = order, revision, at
                for k in range(6):
                    page[TEXT + k] = page[_TEXT + k]
            page[REVISIONS], page[REVISIONS + 1] = page[REVISIONS] or revision, at
            revision, is_hidden = 0, False


@kernel
def index_pages(data: Bytes, at: int, end: int, limit: int, table: Ints, latest: int) -> tuple[int, int, int]:
    """Fill rows of `table` with the plain pages in `data[at:end]` that start before the index `limit`.

    `latest` is the `order_of_time` of the last moment at which a revision counts, or 0 if all revisions count.
    Returns the number of pages, the index of the first thing that was not taken, and the reason why it was not.
    After NEEDS_MORE, the next row describes the unfinished page.

    Invariant: lxml would read the same fields from the same bytes.
    """
    for count in range(len(table)):
        page = table[count]
        for column in range(_TEXT):
            page[column] = 0
        while at < end and is_any(data[unsigned(at)], " \t\r\n"):
            at += 1
        if at + 6 > end:
            return count, at, NEEDS_MORE
        if not starts_with(data, at, "<page>"):
            return count, at, NOT_PLAIN
        if at >= limit:
            return count, at, AT_LIMIT
        page_end = _read_page(data, at + 6, end, page, latest)
        if page_end < 0:
            return count, at, page_end
        at = page_end
    return len(table), at, TABLE_FULL


@helper
def _same_field(data: Bytes, page: Ints, other: Ints, column: int) -> bool:
    length = page[column + 1] - page[column]
    return other[column + 1] - other[column] == length and same_span(data, page[column], data, other[column], length)


@kernel
def drop_superseded(data: Bytes, table: Ints) -> int:
    """Where neighbouring rows are dated and have one title and namespace, keep only the newest, or the later on a tie.

    The fields of the rows that stay move to the top of the table. Returns their number.
    """
    last = 0
    for row in range(1, len(table)):
        page, kept = table[row], table[last]
        is_dated = page[TIMESTAMP + 1] > page[TIMESTAMP] and kept[TIMESTAMP + 1] > kept[TIMESTAMP]
        if not (is_dated and _same_field(data, page, kept, TITLE) and _same_field(data, page, kept, NAMESPACE)):
            last += 1
        else:
            shared = first_difference(data, page[TIMESTAMP], data, kept[TIMESTAMP], _TIMESTAMP_BYTES)
            if shared < _TIMESTAMP_BYTES and data[page[TIMESTAMP] + shared] < data[kept[TIMESTAMP] + shared]:
                continue
        for column in range(FIELD_COLUMNS):
            table[last, column] = page[column]
    return min(last + 1, len(table))
