"""The kernel that turns wikitext into prose, line by line.

Comments, tags and templates are found by the same helpers that find them for the MediaWiki rules.
"""

from typing import NamedTuple

from wikigraph.columns.buffer import Buffer
from wikigraph.columns.strings import Spans
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import WIDTH, first_set, is_any, mask_any, starts_with, unsigned
from wikigraph.native.spans import NEWLINE, copy_span, find_byte
from wikigraph.read.wikitext.mediawiki.kernels import CLOSE, NAME_FOLLOWS, OPEN
from wikigraph.read.wikitext.mediawiki.kernels.markup import mark_templates, strip, unescape
from wikigraph.read.wikitext.mediawiki.kernels.titles import Tables, Workspace
from wikigraph.read.wikitext.prose.inline_kernels import find_label, find_link_end, next_markup, put, write_markup
from wikigraph.read.wikitext.prose.tables import HtmlTables
from wikigraph.wiki.prose import CELL, CITATION, GAP, HEADING, ITEM, LINK_END, LINK_START, SEAM

# Writing prose takes at most so many bytes for each byte of wikitext. A heading comes nearest, as it is written twice.
GROWTH = 4
_SPACE, _ZERO = map(ord, " 0")
_LOWEST_LEVEL = 6


class Syntax(NamedTuple):
    """What the kernel knows of a wiki and of HTML. `scratch` has room for a link's target."""

    wiki: Tables
    html: HtmlTables
    scratch: Bytes


@helper
def _collapse_scopes(text: Bytes, size: int, out: Bytes) -> int:
    """Copy preprocessed text with a GAP for each template, and a SEAM for each other scope. Returns the new size."""
    at = written = depth = 0
    while at < size:
        length = min(first_set(mask_any(text, at, "\x01\x02\x04")), size - at)
        if not depth:
            written = copy_span(text, at, length, out, written)
        at += length
        if length < WIDTH and at < size:
            mark = text[unsigned(at)]
            if not depth:
                is_footnote = mark == OPEN and text[at + 1] != NAME_FOLLOWS
                written = put(SEAM if is_footnote else GAP, out, written)
            depth += (mark == OPEN) - (mark == CLOSE)
            at += 1
    return written


@helper
def _start_cell(text: Bytes, at: int, size: int, out: Bytes, written: int) -> tuple[int, int]:
    """Skip the attributes of the cell that starts at `at`. They end at a single pipe, or else have an equals sign."""
    stop = at
    has_equals = False
    while stop < size and not is_any(text[stop], "|\n[<") and not starts_with(text, stop, "!!"):
        has_equals |= is_any(text[stop], "=")
        stop += 1
    if stop < size and starts_with(text, stop, "|") and not starts_with(text, stop, "||"):
        at = stop + 1
    elif has_equals:
        at = stop
    return at, put(CELL, out, written)


@helper
def _write_line(text: Bytes, at: int, size: int, syntax: Syntax, prose: Bytes, written: int) -> tuple[int, int, bool]:
    """Write up to the end of the line. The third result says whether the line has an address or the like.

    A line that starts with a cell can have more cells. While a link's label is being written, `end` is that label's.
    """
    is_row = prose[written - 1] == CELL
    cites = in_label = False
    end = size
    while True:
        markup = next_markup(text, at, end)
        written = copy_span(text, at, markup - at, prose, written)
        at = markup
        if in_label and at == end:
            written = put(LINK_END, prose, written)
            at = end + 2
            end = size
            in_label = False
        elif at == end or (text[at] == NEWLINE and not in_label):
            return at, written, cites
        elif not in_label and at + 1 < end and starts_with(text, at, "[["):
            after, is_plain = find_link_end(text, at, end)
            label = find_label(text, at + 2, after - 2, syntax.wiki, syntax.scratch) if is_plain else after
            in_label = label < after - 2
            written = put(LINK_START if in_label else SEAM, prose, written)
            at = label if in_label else after
            end = after - 2 if in_label else size
        elif is_row and not in_label and at + 1 < end and (starts_with(text, at, "||") or starts_with(text, at, "!!")):
            at, written = _start_cell(text, at + 2, size, prose, written)
        else:
            at, written, is_address = write_markup(text, at, end, syntax.html, prose, written)
            cites |= is_address


@helper
def _write_heading(text: Bytes, at: int, end: int, out: Bytes, written: int) -> int:
    """A heading is only ever compared with others, so its markup stays. Its spaces and equals signs go."""
    level = 1
    while level < _LOWEST_LEVEL and is_any(text[at + level], "="):
        level += 1
    written = put(_ZERO + level, out, put(HEADING, out, put(NEWLINE, out, written)))
    for place in range(at, end):
        if text[place] > _SPACE and not is_any(text[place], "="):
            written = put(text[place], out, written)
    return written


@helper
def _write_lines(text: Bytes, size: int, syntax: Syntax, prose: Bytes, written: int) -> int:
    """Returns where the prose ends. It starts with a line feed, unless it is empty."""
    at = open_tables = 0
    in_paragraph = in_row = False
    while at < size:
        while at < size and text[at] == SEAM:
            at += 1
        line_end = find_byte(text, at, size, NEWLINE)
        first = at
        while first < line_end and is_any(text[first], " \t*#:;"):
            first += 1
        continues = in_paragraph
        in_paragraph = False
        is_prose = False
        item_mark = 0

        if first + 1 < line_end and starts_with(text, first, "{|"):
            open_tables += 1
            in_row = False
        elif first + 1 < line_end and (starts_with(text, first, "|}") or starts_with(text, first, "|-")):
            open_tables = max(open_tables - starts_with(text, first, "|}"), 0)
            in_row = False
        elif first < line_end and open_tables and is_any(text[first], "|!"):
            if not in_row:
                written = put(NEWLINE, prose, written)
            is_caption = first + 1 < line_end and starts_with(text, first, "|+")
            at, written = _start_cell(text, first + 1 + is_caption, size, prose, written)
            is_prose = in_row = in_paragraph = True
        elif first == line_end or is_any(text[first], "|!") or is_any(text[at], " "):
            pass  # The line is empty, or part of a table that a template opens, or preformatted.
        elif is_any(text[at], "="):
            written = _write_heading(text, at, line_end, prose, written)
            in_row = False
        elif is_any(text[at], "*#:;"):
            item_mark = put(NEWLINE, prose, written)
            written = put(ITEM, prose, item_mark)
            at = first
            is_prose = True
        else:
            # A single line feed in a paragraph is shown as a space.
            written = put(_SPACE, prose, put(SEAM, prose, written)) if continues else put(NEWLINE, prose, written)
            is_prose = in_paragraph = True

        # A line that is no prose is written too, and then dropped, since a link in it can run on into the next line.
        start = written if is_prose else put(NEWLINE, prose, written)
        at, line_written, cites = _write_line(text, at, size, syntax, prose, start)
        if is_prose:
            written = line_written
        if item_mark and cites:
            prose[item_mark] = CITATION
        at += 1
    return written


@kernel
def write_pages(texts: Spans, syntax: Syntax, work: Workspace, out: Buffer, count: int) -> tuple[int, int]:
    """Append the prose of each of the XML-escaped `texts` to the `count` strings in `out`, while that has room.

    Returns the number of pages done, and how many of them nest too deeply to be read. Those get no prose.
    Invariant: every stretch of prose between two marks stands in the wikitext, outside all markup but tables and lists.
    """
    too_deep = 0
    for done in range(len(texts.starts)):
        start, end = texts.starts[done], texts.ends[done]
        written = out.offsets[count + done]
        if count + done + 2 > len(out.offsets) or written + GROWTH * (end - start) + 2 * PADDING > len(out.data):
            return done, too_deep
        size = strip(work, 0, unescape(texts.data, start, end, work.raw, 0), syntax.wiki, SEAM)
        if size >= 0 and mark_templates(work.text, size, work.stack, NAME_FOLLOWS):
            size = _collapse_scopes(work.text, size, work.raw)
            for place in range(size, size + WIDTH):  # No test for markup may depend on what follows the text.
                work.raw[place] = 0
            written = _write_lines(work.raw, size, syntax, out.data, written)
        else:
            too_deep += 1
        out.offsets[count + done + 1] = written
    return len(texts.starts), too_deep
