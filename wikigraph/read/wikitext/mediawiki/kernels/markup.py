"""Preprocesses a page's text in three steps: `unescape`, `strip` for comments and tags, and `mark_templates`."""

from wikigraph.native.arrays import Bytes, Ints
from wikigraph.native.jit import helper
from wikigraph.native.simd import (
    NONE,
    ONE,
    WIDTH,
    copy_vector,
    first_set,
    is_any,
    mask_any,
    mask_first,
    mask_text,
    signed,
    starts_with,
    unsigned,
)
from wikigraph.native.spans import copy_span, find_byte
from wikigraph.native.utf8 import AMPERSAND, read_entity
from wikigraph.read.wikitext.mediawiki.kernels import CLOSE, HIDDEN, LINES, OPEN, UNSURE
from wikigraph.read.wikitext.mediawiki.kernels.pictures import CAPTION, push_captions
from wikigraph.read.wikitext.mediawiki.kernels.titles import Tables, Workspace

# The kinds of tag in `Tables.tags`. The rules in Python explain them. A gallery is the one tag with lines read here.
WITHOUT_LINKS, WITH_WIKITEXT, WITH_LINES, GALLERY, WITH_CONTENT_REMOVED, REMOVED = range(6)
NO_SEAM = 0
_LESS, _GREATER, _SPACE, _QUESTION, _NEWLINE = map(ord, "<> ?\n")
_BRACES, _BRACKETS, _SCOPE = range(3)


@helper
def unescape(data: Bytes, at: int, end: int, out: Bytes, written: int) -> int:
    """Copy plain XML text as a parser reads it, but with `?` for DEL. Returns its end in `out`."""
    while at < end:
        copy_vector(data, at, out, written)
        length = min(first_set(mask_any(data, at, "&\r\x7f")), end - at)
        at += length
        written += length
        if length < WIDTH and at < end:
            if data[unsigned(at)] == AMPERSAND:
                out[unsigned(written)], at = read_entity(data, at)
            else:
                out[unsigned(written)] = _QUESTION if data[unsigned(at)] == 0x7F else _NEWLINE
                at += 1 + starts_with(data, at, "\r\n")
            written += 1
    return written


@helper
def _has_name(text: Bytes, at: int, end: int, tag: Bytes) -> bool:
    """Whether the name of `tag`, a row of the tag table, is at `at` in any case, with something after it."""
    length = signed(tag[1])
    if at + length >= end:
        return False
    for k in range(length):
        byte = signed(text[unsigned(at + k)])
        if byte + 32 * (65 <= byte <= 90) != tag[unsigned(2 + k)]:
            return False
    return True


@helper
def _tag_at(text: Bytes, at: int, end: int, tags: Bytes) -> int:
    """The row of the tag whose name starts at `at`, or -1."""
    first = text[unsigned(at)] | 0x20
    for row in range(len(tags)):
        if tags[row, 2] == first and _has_name(text, at, end, tags[row]):
            after = at + tags[row, 1]
            if is_any(text[unsigned(after)], " \t\n>") or (starts_with(text, after, "/>") and after + 1 < end):
                return row
    return -1


@helper
def _find_closing(text: Bytes, at: int, end: int, tag: Bytes) -> tuple[int, int]:
    """The start and end of the first closing tag for `tag` from `at` on, or -1 twice."""
    while True:
        start = find_byte(text, at, end, _LESS)
        if start == end:
            return -1, -1
        at = start + 1
        if starts_with(text, at, "/") and _has_name(text, at + 1, end, tag):
            at += 1 + tag[1]
            while at < end and is_any(text[unsigned(at)], " \t\n"):
                at += 1
            if at < end and text[unsigned(at)] == _GREATER:
                return start, at + 1


@helper
def _skip_comment(text: Bytes, at: int, end: int) -> int:
    for base in range(at, end, WIDTH):
        found = mask_text(text, base, "-->")
        if found:
            return min(base + first_set(found) + 3, end)
    return end


@helper
def _leave_seam(seam: int, out: Bytes, written: int) -> int:
    out[unsigned(written)] = seam
    return written + (seam != NO_SEAM)


@helper
def strip(work: Workspace, at: int, end: int, tables: Tables, seam: int) -> int:
    """Deal with comments and tags, from `raw` to `text`, and return the new length, never more than the old.

    A comment or a tag that vanishes leaves the byte `seam`, unless that is NO_SEAM.
    Each tag with lines that is handed back gets a row of `lined`. Returns UNSURE if that or `stack` is full.
    A row of `stack` describes an enclosing scope: its end, the index at which it goes on, and a set of bits for the
    tags that are known never to close in it.
    """
    (text, out, stack, lined, _), tags = work, tables.tags
    written = depth = lined_count = never_closed = 0
    no_more_brackets = 1 << len(tags)
    while True:
        start = find_byte(text, at, end, _LESS)
        written = copy_span(text, at, start - at, out, written)
        if start == end:
            if not depth:
                return written
            depth -= 1
            end, at, never_closed = stack[depth, 0], stack[depth, 1], stack[depth, 2]
            out[unsigned(written)] = CLOSE
            written += 1
            if never_closed == CAPTION:
                out[unsigned(written)], never_closed = OPEN, 0
                written += 1
            continue
        if start + 4 <= end and starts_with(text, start, "<!--"):
            at = _skip_comment(text, start + 4, end)
            written = _leave_seam(seam, out, written)
            continue
        row = -1 if never_closed & no_more_brackets else _tag_at(text, start + 1, end, tags)
        at = (start if row < 0 else find_byte(text, start, end, _GREATER)) + 1
        if at > end:
            never_closed, row, at = no_more_brackets, -1, start + 1
        content = content_end = at
        if row >= 0 and tags[row, 0] != REMOVED and not starts_with(text, at - 2, "/>"):
            content_end, after = (-1, -1) if never_closed >> row & 1 else _find_closing(text, at, end, tags[row])
            if content_end >= 0 or tags[row, 0] == WITH_CONTENT_REMOVED:
                at = after if content_end >= 0 else end
            else:
                never_closed, row = never_closed | 1 << row, -1
        if row < 0:
            written = copy_span(text, start, at - start, out, written)
        elif tags[row, 0] <= GALLERY:
            if depth == len(stack) or lined_count == len(lined):
                return UNSURE
            kind, top = signed(tags[row, 0]), depth + 1
            if kind == GALLERY:  # It becomes an empty scope, with those of its captions after it.
                top = push_captions(work, start, content, content_end, tables, top)
                kind, content = WITH_LINES if top == UNSURE else WITH_WIKITEXT, content_end
            out[unsigned(written)] = (HIDDEN, OPEN, LINES)[kind]
            written += 1
            if kind == WITH_WIKITEXT:
                stack[depth, 0], stack[depth, 1], stack[depth, 2] = end, at, never_closed
                depth, at, end, never_closed = top, content, content_end, 0
            elif kind == WITH_LINES:
                lined[lined_count, 0], lined[lined_count, 1] = start, at
                lined_count += 1
        else:
            written = _leave_seam(seam, out, written)


@helper
def mark_templates(text: Bytes, size: int, stack: Ints, after_open: int) -> bool:
    """Make a scope of each pair of double braces, in place. False if they nest deeper than `stack`.

    The byte `after_open` replaces the second brace. Brackets matter only inside braces, so most are never looked at.
    """
    depth = taken = braces = 0
    for base in range(0, size, WIDTH):
        tokens = mask_text(text, base, "{{")
        pairs = mask_text(text, base, "}}") | mask_text(text, base, "[[") | mask_text(text, base, "]]")
        tokens = (tokens | pairs if tokens or braces else NONE) & mask_first(max(size - 1 - base, 0))
        tokens |= mask_any(text, base, "\x01\x02") & mask_first(size - base)
        while tokens != NONE:
            at = base + first_set(tokens)
            tokens &= tokens - ONE
            if at < taken:
                continue
            byte = text[unsigned(at)]
            taken = at + (1 if byte <= CLOSE else 2)
            kind = _BRACES if is_any(byte, "{}") else _BRACKETS if is_any(byte, "[]") else _SCOPE
            if kind == _BRACKETS and not braces:
                continue
            if is_any(byte, "{[\x01"):
                if depth == len(stack):
                    return False
                stack[depth, 0], stack[depth, 1] = kind, at
                depth, braces = depth + 1, braces + (kind == _BRACES)
            elif kind == _SCOPE:
                depth -= 1
                while stack[depth, 0] != _SCOPE:
                    depth, braces = depth - 1, braces - (stack[depth, 0] == _BRACES)
            elif depth and stack[depth - 1, 0] == kind:
                depth -= 1
                if kind == _BRACES:
                    start, braces = stack[depth, 1], braces - 1
                    text[start], text[start + 1], text[at], text[at + 1] = OPEN, after_open, _SPACE, CLOSE
    return True
