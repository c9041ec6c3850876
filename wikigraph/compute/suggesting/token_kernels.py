"""Cuts prose into tokens, and works out the keys of texts.

A *token* is a word, a punctuation mark, or one character of a script that has no spaces. A mention is a run of tokens.

A text's *key* is a hash of its bytes with the first letter in lower case. Its lowest bit says whether that letter was
a capital. The hash has 62 bits, and texts are told apart by it alone. Among the 10^10 runs of words in the English
Wikipedia, the chance is about 1 in 15 that a single one is taken for a text that it is not.
"""

from typing import NamedTuple

import numpy as np

from wikigraph.columns.strings import Spans
from wikigraph.compute.suggesting import characters as kinds
from wikigraph.compute.suggesting.list_kernels import holds
from wikigraph.native.arrays import Bytes, Flags, Ids, Ints, Records
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import first_set, is_any, mask_from, mix, signed, unsigned
from wikigraph.native.spans import NEWLINE, find_byte
from wikigraph.native.utf8 import read_char
from wikigraph.wiki import prose as marks
from wikigraph.wiki.ending_kernels import end_of_ending

# `letters_before` counts the characters of the article's earlier tokens, and `section` its earlier headings.
TOKEN = np.dtype(
    [("start", "i4"), ("end", "i4"), ("letters_before", "i4"), ("flags", "i4"), ("kind", "i2"), ("section", "i2")]
)
# The flags of a token:
BARRED = 1 << 0  # No mention may have it.
CUT_OFF = 1 << 1  # Markup stands before it, so a mention may have it only as its first token.
NO_START = 1 << 2  # No mention may start with it.
NO_END = 1 << 3  # No mention may end with it.
AFTER_SPACE = 1 << 4
AFTER_EDGE = 1 << 5  # It is the first of its line or cell.
AFTER_GAP = 1 << 6  # A template or the like stands before it.
LINKED = 1 << 7  # It is in a link to an article.
BOLD = 1 << 8
ITALIC = 1 << 9
IN_LIST = 1 << 10
IN_TABLE = 1 << 11
# The lowest bit of a key.
IS_CAPITALISED = 1
# The marks of prose are the bytes below this one.
SPACE_BYTE = 0x20

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_CODE = (1 << kinds.KIND_SHIFT) - 1
_LAST_SECTION = 1000
_NO_LEVEL = 0xFF
# After an apostrophe, so many letters can be an ending like that of "Paris's". More are a part of the word.
_LONGEST_CLITIC = 2


class Alphabet(NamedTuple):
    """The `character_table`, and whether each code point can be in a link's ending."""

    characters: Ids
    ending_letters: Flags


@helper
def kind_of(code: int, characters: Ids) -> int:
    return signed(characters[unsigned(code)]) >> kinds.KIND_SHIFT if code < kinds.TABLED else kinds.SYMBOL


@helper
def is_word(kind: int) -> bool:
    return kinds.SMALL <= kind <= kinds.UNSPACED


@helper
def _is_spaced(kind: int) -> bool:
    """Whether it is a character of a word that has spaces around it."""
    return kinds.SMALL <= kind <= kinds.DIGIT


@helper
def continues(token_kind: int, kind: int) -> bool:
    """Whether a character belongs to the token just before it."""
    if kind == kinds.ACCENT:
        return True
    return (_is_spaced(token_kind) and _is_spaced(kind)) or token_kind == kind == kinds.KATAKANA


@helper
def start_hash(text: Bytes, at: int, characters: Ids) -> tuple[np.uint64, int, int]:
    """The hash of a text's first character, the place after that, and whether it is a capital."""
    code, after = read_char(text, at)
    lower_case = signed(characters[unsigned(code)]) & _CODE if code < kinds.TABLED else code
    return unsigned(lower_case) * _MULTIPLIER, after, signed(lower_case != code)


@helper
def extend_hash(state: np.uint64, text: Bytes, start: int, end: int) -> np.uint64:
    """The marks of prose do not count."""
    for at in range(start, end):
        byte = text[unsigned(at)]
        if byte >= SPACE_BYTE:
            state = (state + unsigned(byte)) * _MULTIPLIER
    return state


@helper
def key_of_hash(state: np.uint64) -> int:
    """The key of the text in lower case."""
    return signed(mix(state, _MIXER) >> unsigned(2)) << 1


@helper
def text_key(text: Bytes, start: int, end: int, characters: Ids) -> int:
    """Spaces and marks at the two ends do not count. A text that has nothing else gets 0."""
    while start < end and text[unsigned(start)] <= SPACE_BYTE:
        start += 1
    while start < end and text[unsigned(end - 1)] <= SPACE_BYTE:
        end -= 1
    if start == end:
        return 0
    state, after, is_capitalised = start_hash(text, start, characters)
    return key_of_hash(extend_hash(state, text, after, end)) | is_capitalised


@kernel
def write_keys(texts: Spans, characters: Ids, keys: Ints) -> None:
    for row in range(len(keys)):
        keys[row] = text_key(texts.data, texts.starts[row], texts.ends[row], characters)


@kernel
def write_prefix_keys(texts: Spans, characters: Ids, keys: Ints) -> int:
    """The key in lower case of each text up to the end of each of its tokens but the last. Returns their number.

    No text may be empty, and `keys` needs room for one for each byte.
    """
    count = 0
    for row in range(len(texts.starts)):
        first, _ = read_char(texts.data, texts.starts[row])
        token_kind = kind_of(first, characters)
        state, at, _ = start_hash(texts.data, texts.starts[row], characters)
        while at < texts.ends[row]:
            code, after = read_char(texts.data, at)
            kind = kind_of(code, characters)
            if token_kind == kinds.SPACE or not continues(token_kind, kind):
                keys[count] = key_of_hash(state)
                count += token_kind != kinds.SPACE
                token_kind = kind
            state = extend_hash(state, texts.data, at, after)
            at = after
    return count


@helper
def _count_ascii_letters(prose: Bytes, at: int, end: int) -> int:
    """How many of the next bytes are the small letters a to z. They are most of many wikis, and are skipped at once."""
    is_letter = mask_from(prose, at, 0x61) & ~mask_from(prose, at, 0x7B)
    return min(first_set(~is_letter), end - at)


@helper
def _link_at(prose: Bytes, at: int, end: int, alphabet: Alphabet, own_keys: Ints) -> tuple[int, int]:
    """The end of the link whose label starts at `at`, and the flag for its tokens.

    The page's own anchors tell a link to an article from one to a missing page or to another site.
    """
    label_end = find_byte(prose, at, end, marks.LINK_END)
    link_end = end_of_ending(prose, min(label_end + 1, end), end, alphabet.ending_letters)
    is_anchor = holds(own_keys, 0, len(own_keys), text_key(prose, at, link_end, alphabet.characters))
    return link_end, LINKED if is_anchor else BARRED


@helper
def _count_letters(prose: Bytes, at: int, end: int, characters: Ids) -> int:
    """How many characters of a word follow, but at most one more than _LONGEST_CLITIC."""
    count = 0
    while at < end and count <= _LONGEST_CLITIC:
        code, at = read_char(prose, at)
        if not _is_spaced(kind_of(code, characters)):
            break
        count += 1
    return count


@helper
def _forbid_cuts_between(before: np.void, token: np.void, prose: Bytes) -> None:
    """Keep mentions from starting or ending between two tokens that touch, where that would cut a word."""
    if token["kind"] == kinds.HANGUL and is_word(before["kind"]):  # Korean joins particles to its links.
        token["flags"] |= NO_START
    if is_any(prose[before["start"]], "["):  # A third bracket would spoil the link.
        token["flags"] |= NO_START
    if is_any(prose[token["start"]], "]"):
        before["flags"] |= NO_END
    if _is_spaced(token["kind"]) and _is_spaced(before["kind"]):  # Only a template or the like can be between them.
        token["flags"] |= NO_START
        before["flags"] |= NO_END
    if _is_spaced(token["kind"]) and not is_word(before["kind"]):  # "U.S." does not end in "U.S.A."
        before["flags"] |= NO_END


@helper
def _forbid_cuts_around_mark(tokens: Records, last: int, page: tuple[Bytes, int, int], characters: Ids) -> bool:
    """The same for a mark of punctuation between two words, of which `last` is the second.

    Returns whether the three look like the start of an address, as `example.org` and `mailto:x` do.
    """
    prose, _, end = page
    first, mark, second = tokens[last - 2], tokens[last - 1], tokens[last]
    if not _is_spaced(first.kind) or not _is_spaced(second.kind) or mark.flags & (AFTER_SPACE | AFTER_EDGE):
        return False
    is_address = is_any(prose[mark.start], ".:")
    is_number = mark.kind == kinds.COMMA and first.kind == second.kind == kinds.DIGIT
    is_hyphen = is_any(prose[mark.start], "-")
    if is_address or is_number or is_hyphen:
        second.flags |= NO_START
    # Editors link the first half of "German-born", but not of "Guinea-Bissau".
    if is_address or is_number or (is_hyphen and second.kind != kinds.SMALL):
        first.flags |= NO_END
    if mark.kind == kinds.APOSTROPHE and _count_letters(prose, second.start, end, characters) > _LONGEST_CLITIC:
        first.flags |= NO_END
    return is_address


@helper
def _style_after(mark: int, style: int) -> int:
    """The flags that say what kind of prose follows a mark."""
    if mark == marks.ITALIC:
        return style ^ ITALIC
    if mark == marks.BOLD:
        return style ^ BOLD
    if mark == marks.CELL:
        return IN_TABLE
    if mark == marks.ITEM:
        return IN_LIST
    return 0 if mark == NEWLINE else style


@helper
def _flags_after(mark: int) -> int:
    """What a mark, or a tab, means for the token after it."""
    if mark == marks.LINK_END:
        return 0
    if mark == marks.ENTITY:
        return CUT_OFF | BARRED
    if mark == marks.GAP:
        return CUT_OFF | AFTER_GAP
    if mark == marks.SEAM or mark == marks.ITALIC or mark == marks.BOLD:
        return CUT_OFF
    return CUT_OFF | AFTER_EDGE


@helper
def cut_into_tokens(
    page: tuple[Bytes, int, int], alphabet: Alphabet, own_keys: Ints, reference_headings: Ints, tokens: Records
) -> int:
    """Returns the number of tokens. There must be room for one for each byte, and for one that marks the end.

    `own_keys` are those of the page's anchors, and `reference_headings` those of the headings whose sections are left
    out. Both ascend. Invariant: a link's marks change nothing but the flag LINKED, so a page with its links looks to
    the model just as it would without them.
    """
    prose, at, end = page
    count = letters = section = style = link_flag = link_end = 0
    pending = AFTER_EDGE  # The flags that the next character gets from what stands before it.
    left_out_from_level = _NO_LEVEL  # The level of the heading whose section and subsections are being left out.
    in_address = False
    while at < end:
        code, after = read_char(prose, at)
        kind = kind_of(code, alphabet.characters)
        if code > SPACE_BYTE and kind != kinds.SPACE and left_out_from_level == _NO_LEVEL:
            flags = style | (link_flag if at < link_end else 0)
            touches = not pending & (AFTER_SPACE | AFTER_EDGE)
            if touches and not pending & AFTER_GAP and continues(tokens[count - 1].kind, kind):
                tokens[count - 1].flags |= flags | (BARRED if pending else 0)
            else:
                token = tokens[count]
                token.start = at
                token.letters_before = letters
                token.kind = kind
                token.section = section
                token.flags = flags | pending | (BARRED if kind >= kinds.BRACKET else 0)
                in_address = in_address and touches and (_is_spaced(kind) or not is_word(kind))
                if in_address:
                    token.flags |= NO_START
                if touches:
                    _forbid_cuts_between(tokens[count - 1], token, prose)
                if touches and count > 1:
                    in_address |= _forbid_cuts_around_mark(tokens, count, page, alphabet.characters)
                count += 1
            plain_letters = _count_ascii_letters(prose, after, end) if _is_spaced(kind) else 0
            after += plain_letters
            tokens[count - 1].end = after
            letters += 1 + plain_letters
            pending = 0
            if after < end and prose[unsigned(after)] == SPACE_BYTE:  # A single space is taken at once, too.
                pending = AFTER_SPACE
                after += 1
        elif code == marks.HEADING:
            level = signed(prose[after])
            after = find_byte(prose, at, end, NEWLINE)
            if level <= left_out_from_level:
                heading = text_key(prose, at + 2, after, alphabet.characters)
                lists_sources = holds(reference_headings, 0, len(reference_headings), heading)
                left_out_from_level = level if lists_sources else _NO_LEVEL
            section = min(section + 1, _LAST_SECTION)
        elif code != NEWLINE and (code == marks.CITATION or left_out_from_level != _NO_LEVEL):
            after = find_byte(prose, after, end, NEWLINE)
        elif code == marks.LINK_START:
            link_end, link_flag = _link_at(prose, after, end, alphabet, own_keys)
        elif code < SPACE_BYTE:
            style = _style_after(code, style)
            pending |= _flags_after(code)
        else:
            pending = pending & ~BARRED | AFTER_SPACE
        at = after
    tokens[count].letters_before = letters
    tokens[count].flags = BARRED | AFTER_EDGE
    return count
