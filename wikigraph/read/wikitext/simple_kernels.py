"""The simple link rules on plain pages, compiled. They must agree with `simple.judge_page`, which states the rules."""

from wikigraph.columns.buffer import Buffer
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import (
    NONE,
    ONE,
    WIDTH,
    copy_vector_lowered,
    first_set,
    mask_any,
    mask_first,
    mask_from,
    mask_text,
    starts_with,
    unsigned,
)
from wikigraph.native.spans import NEWLINE, TAB, copy_span, find_byte, trimmed
from wikigraph.read.wikitext.lowercase import copy_lowered
from wikigraph.read.xml.page_kernels import TEXT, TITLE
from wikigraph.read.xml.pages import PlainPages

# A verdict says whether a link is kept, or why it is not. A page's tally has a column for each.
KEPT, EMPTY, SECTION, BROKEN_LINE, PREFIXED = range(5)
_PIPE = ord("|")


@helper
def _write_title(data: Bytes, start: int, end: int, case: Ids, out: Bytes, at: int) -> int:
    """Write a span trimmed, unescaped and in lower case. Returns its end in `out`."""
    start, end = trimmed(data, start, end)
    special = (mask_from(data, start, 0x80) | mask_any(data, start, "&")) & mask_first(end - start)
    if special or end - start > WIDTH:
        return copy_lowered(data, start, end, case, out, at)
    copy_vector_lowered(data, start, out, at)
    return at + end - start


@helper
def _verdict(target: Bytes, start: int, end: int) -> int:
    sections = breaks = colons = NONE
    for at in range(start, end, WIDTH):
        inside = mask_first(end - at)
        sections |= mask_any(target, at, "#") & inside
        breaks |= ~mask_from(target, at, 0x20) & inside
        colons |= mask_any(target, at, ":") & inside
    if start == end:
        return EMPTY
    if sections:
        return SECTION
    if breaks:
        return BROKEN_LINE
    return PREFIXED if colons and not (end - start >= 9 and starts_with(target, start, "category:")) else KEPT


@kernel
def simple_links(
    plain: PlainPages, case: Ids, title: Bytes, lines: Buffer, rows: int, tallies: Ints
) -> tuple[int, int]:
    """Append `source<TAB>target<LF>` to `lines` for each link that is kept, and fill a row of `tallies` for each page.

    `rows` is the number of lines so far, `case` is the `case_table`, and `title` is scratch space for a page's title.
    Returns the number of pages done, fewer than all if `lines` ran out of room, and the new number of lines.

    Invariant: a link is the text between a `]]` and the last `[[` before it, with no other `]]` between.
    """
    (data, pages), (out, offsets) = plain, lines
    for done in range(len(pages)):
        page, tally, first_row = pages[done], tallies[done], rows
        title_length = _write_title(data, page[TITLE], page[TITLE + 1], case, title, 0) + 1
        title[title_length - 1] = TAB
        at, opened, end = offsets[rows], 0, page[TEXT + 1]
        for column in range(len(tally)):
            tally[column] = 0
        for base in range(page[TEXT], end, WIDTH):
            opens = mask_text(data, base, "[[")
            brackets = (opens | mask_text(data, base, "]]")) & mask_first(end - base)
            while brackets:
                k = first_set(brackets)
                brackets &= brackets - ONE
                if opens >> unsigned(k) & ONE:
                    opened = base + k + 2
                elif opened:
                    target_end = find_byte(data, opened, base + k, _PIPE)
                    if rows + 2 > len(offsets) or at + title_length + 2 * (target_end - opened + WIDTH) > len(out):
                        return done, first_row
                    target = copy_span(title, 0, title_length, out, at)
                    row_end = _write_title(data, opened, target_end, case, out, target)
                    verdict = _verdict(out, target, row_end) if title_length > 1 else EMPTY
                    tally[unsigned(verdict)] += 1
                    if verdict == KEPT:
                        out[unsigned(row_end)] = NEWLINE
                        rows += 1
                        at = offsets[unsigned(rows)] = row_end + 1
                    opened = 0
    return len(pages), rows
