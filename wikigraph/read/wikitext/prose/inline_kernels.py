"""Turns the markup inside a line into the marks of prose: links, bold, tags, entities and addresses.

The text has no comments, templates or footnotes any more. A helper that writes takes the place `at` of its markup in
`text`, and the place `written` in `out`, and returns both as they are after it.
"""

from wikigraph.native.arrays import Bytes, Ints
from wikigraph.native.jit import helper, long_helper
from wikigraph.native.simd import WIDTH, first_set, is_any, mask_any, mask_text, signed, starts_with, unsigned
from wikigraph.native.spans import NEWLINE, find_byte, first_not_below, hash_span, same_span
from wikigraph.native.utf8 import AMPERSAND, write_char
from wikigraph.read.wikitext.mediawiki.kernels.titles import MAX_TARGET_BYTES, NUMBER, Tables, find_prefix
from wikigraph.read.wikitext.prose.tables import TAG_LETTERS, HtmlTables
from wikigraph.wiki.conventions import CATEGORY, FILE
from wikigraph.wiki.prose import BOLD, BREAK, ENTITY, GAP, ITALIC, SEAM

# A link or an element that has not closed after so many bytes is left out, up to the end of the line that is reached
# by then. That keeps the time linear.
_LONGEST_ELEMENT = 1 << 13
_LONGEST_ENTITY = 32
_LONGEST_SCHEME = 10
_NOT_FOUND = -1
_SPACE, _PIPE, _COLON, _LESS, _GREATER, _APOSTROPHE, _SEMICOLON, _BRACKET, _BRACE = map(ord, " |:<>';]}")
_REPLACEMENT_CHARACTER = 0xFFFD


@helper
def put(mark: int, out: Bytes, written: int) -> int:
    out[unsigned(written)] = mark
    return written + 1


@helper
def next_markup(text: Bytes, at: int, end: int) -> int:
    """The first place at which markup may start or the line ends, or else `end`."""
    while at < end:
        found = mask_any(text, at, "\n[<&@|") | mask_text(text, at, "''") | mask_text(text, at, "!!")
        found |= mask_text(text, at, "://") | mask_text(text, at, "__") | mask_text(text, at, "-{")
        found |= mask_text(text, at, "ISBN ") | mask_text(text, at, "PMID ") | mask_text(text, at, "RFC ")
        if found:
            return min(at + first_set(found), end)
        at += WIDTH
    return end


@helper
def _is_letter(byte: int) -> bool:
    return 0x61 <= byte | 0x20 <= 0x7A


@helper
def _is_digit(byte: int) -> bool:
    return 0x30 <= byte <= 0x39


@helper
def _value_in(table: Ints, key: int) -> int:
    place = first_not_below(table[0], 0, table.shape[1], key)
    return table[1, place] if place < table.shape[1] and table[0, place] == key else _NOT_FOUND


@helper
def find_link_end(text: Bytes, at: int, end: int) -> tuple[int, bool]:
    """For the `[[` at `at`: the place after its `]]`, and whether it is a plain link, with no other one inside."""
    limit = min(end, at + _LONGEST_ELEMENT)
    depth = opened = 0
    while at + 1 < limit:
        if starts_with(text, at, "[["):
            depth += 1
            opened += 1
            at += 2
        elif starts_with(text, at, "]]"):
            depth -= 1
            at += 2
            if not depth:
                return at, opened == 1
        else:
            at += 1
    return find_byte(text, limit, end, NEWLINE), False


@helper
def find_label(text: Bytes, start: int, end: int, tables: Tables, scratch: Bytes) -> int:
    """Where the label starts of the link that has `text[start:end]` in its brackets. It is `end` if none is shown.

    Pictures, categories, and links to other languages show none.
    """
    pipe = find_byte(text, start, end, _PIPE)
    colon = find_byte(text, start, pipe, _COLON)
    while start < colon and text[unsigned(start)] == _SPACE:
        start += 1
    has_prefix = start < colon < min(pipe, start + MAX_TARGET_BYTES)
    if has_prefix and find_byte(text, start, colon, AMPERSAND) == colon:
        row = find_prefix(text, start, colon, tables, scratch)
        namespace = tables.prefixes[row, NUMBER]
        if namespace == FILE or namespace == CATEGORY or (row and pipe == end):  # noqa: SIM109
            return end
    return pipe + 1 if pipe < end else start


@helper
def _starts_an_address(text: Bytes, at: int, end: int) -> bool:
    """Whether `//` or a scheme such as `https:` starts at `at`, or a template, which may well give one."""
    if at < end and (text[at] == GAP or text[at] == SEAM):
        return True
    colon = at
    while colon < min(end, at + _LONGEST_SCHEME) and _is_letter(text[unsigned(colon)]):
        colon += 1
    if colon + 1 >= end:
        return False
    return starts_with(text, at, "//") or (colon > at and text[colon] == _COLON and text[colon + 1] != _SPACE)


@helper
def _end_of_word(text: Bytes, at: int, end: int) -> int:
    """An address goes on after a template or a comment in it."""
    while at < end and not is_any(text[unsigned(at)], ' \t\n<>[]"|'):
        at += 1
    return at


@helper
def _hide_address(text: Bytes, at: int, end: int, out: Bytes, written: int) -> tuple[int, int]:
    """`at` is inside the address, whose start has been written already. Every line starts with a line feed."""
    while _SPACE < out[unsigned(written - 1)] < 0x80:
        written -= 1
    return _end_of_word(text, at, end), put(GAP, out, written)


@helper
def _write_emphasis(text: Bytes, at: int, end: int, out: Bytes, written: int) -> tuple[int, int]:
    start = at
    while at < end and text[unsigned(at)] == _APOSTROPHE:
        at += 1
    count = at - start
    if count == 1 or count == 4 or count > 5:
        written = put(_APOSTROPHE, out, written)
    if count >= 3:
        written = put(BOLD, out, written)
    if count == 2 or count >= 5:
        written = put(ITALIC, out, written)
    return at, written


@helper
def _code_of_number(text: Bytes, start: int, end: int) -> int:
    """The code point that `233` or `xE9` stands for. Control characters become spaces, as they could pass for marks."""
    is_hexadecimal = is_any(text[start], "xX")
    code = 0
    for at in range(start + is_hexadecimal, end):
        digit = text[at] - 0x30 if _is_digit(text[at]) else (text[at] | 0x20) - 0x61 + 10
        code = min(code * (16 if is_hexadecimal else 10) + signed(digit), 1 << 24)
    is_valid = 0 <= code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF
    return max(code, _SPACE) if is_valid else _REPLACEMENT_CHARACTER


@helper
def _write_entity(text: Bytes, at: int, end: int, html: HtmlTables, out: Bytes, written: int) -> tuple[int, int]:
    is_number = starts_with(text, at, "&#")
    name = stop = at + 1 + is_number
    while stop < min(end, at + _LONGEST_ENTITY) and (_is_letter(text[stop]) or _is_digit(text[stop])):
        stop += 1
    if stop == name or stop >= end or text[stop] != _SEMICOLON:
        return at + 1, put(AMPERSAND, out, written)
    if is_number:
        code = _code_of_number(text, name, stop)
    else:
        code = _value_in(html.entities, hash_span(text, name, stop - name))
    if code == _NOT_FOUND:
        return stop + 1, put(GAP, out, written)
    return stop + 1, write_char(max(code, _SPACE), out, put(ENTITY, out, written))


@helper
def _after_next(text: Bytes, at: int, end: int, closing: int) -> int:
    """The place after the next byte `closing`, or the end of the line if that comes first."""
    while at < end and text[unsigned(at)] != NEWLINE:
        at += 1
        if text[unsigned(at - 1)] == closing:
            break
    return at


@helper
def _end_of_external_link(text: Bytes, at: int, end: int) -> int:
    """Its label can hold a link to a page, whose brackets do not close it."""
    at = _after_next(text, at, end, _BRACKET)
    while at < end and text[at] == _BRACKET:
        at = _after_next(text, at + 1, end, _BRACKET)
    return at


@helper
def _skip_content(text: Bytes, at: int, end: int, name: int, length: int) -> int:
    """The place after the closing tag of the element whose name has this place and length."""
    limit = min(end, at + _LONGEST_ELEMENT)
    while at < limit:
        at = find_byte(text, at, limit, _LESS) + 1
        if at + length < end and starts_with(text, at, "/") and same_span(text, at + 1, text, name, length):
            return _after_next(text, at, end, _GREATER)
    return find_byte(text, limit, end, NEWLINE)


@helper
def _write_tag(text: Bytes, at: int, end: int, html: HtmlTables, out: Bytes, written: int) -> tuple[int, int]:
    is_closing = starts_with(text, at, "</")
    name = name_end = at + 1 + is_closing
    number = 0
    while name_end < end and (_is_letter(text[name_end]) or _is_digit(text[name_end])):
        if name_end < name + TAG_LETTERS:
            number = number << 8 | text[name_end] | 0x20
        name_end += 1
    tag_end = name_end
    while tag_end < end and not is_any(text[unsigned(tag_end)], "<>"):
        tag_end += 1
    if tag_end >= end or text[tag_end] == _LESS or not _is_letter(text[name]):
        return at + 1, put(_LESS, out, written)
    replacement = _value_in(html.tags, number)
    if replacement != _NOT_FOUND:
        return tag_end + 1, put(replacement, out, written)
    if is_closing or starts_with(text, tag_end - 1, "/"):
        return tag_end + 1, put(SEAM, out, written)
    return _skip_content(text, tag_end + 1, end, name, name_end - name), put(GAP, out, written)


@helper
def _end_of_switch(text: Bytes, at: int, end: int) -> int:
    """The place after a switch such as `__TOC__`, or `at` if the two underscores there start none."""
    for stop in range(at + 3, min(end - 1, at + 2 * _LONGEST_ENTITY)):
        if starts_with(text, stop, "__"):
            return stop + 2
        if text[stop] <= _SPACE:
            break
    return at


@long_helper
def write_markup(text: Bytes, at: int, end: int, html: HtmlTables, out: Bytes, written: int) -> tuple[int, int, bool]:
    """Deal with what `next_markup` has found, unless that is a link, a new cell or the line's end.

    The third result says whether it was an address or the number of a publication.
    """
    byte = text[unsigned(at)]
    if byte == _APOSTROPHE:
        at, written = _write_emphasis(text, at, end, out, written)
    elif byte == AMPERSAND:
        at, written = _write_entity(text, at, end, html, out, written)
    elif byte == _LESS:
        at, written = _write_tag(text, at, end, html, out, written)
    elif is_any(byte, "[") and _starts_an_address(text, at + 1, end):
        return _end_of_external_link(text, at, end), put(GAP, out, written), True
    elif is_any(byte, ":@"):
        at, written = _hide_address(text, at, end, out, written)
        return at, written, True
    elif is_any(byte, "IPR") and at + 5 < end and (_is_digit(text[at + 4]) or _is_digit(text[at + 5])):
        return _end_of_word(text, at + 5, end), put(GAP, out, written), True  # MediaWiki makes a link of `ISBN 1`.
    elif is_any(byte, "-"):  # `-{...}-` has rules for converting between scripts.
        at = _after_next(text, at, end, _BRACE)
        return at + (at < end and is_any(text[at], "-")), put(GAP, out, written), False
    elif is_any(byte, "_") and _end_of_switch(text, at, end) > at:
        return _end_of_switch(text, at, end), put(SEAM, out, written), False
    else:
        return at + 1, put(BREAK if byte == NEWLINE else byte, out, written), False
    return at, written, False
