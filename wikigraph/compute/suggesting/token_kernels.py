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
# The flags of a token. No mention has a BARRED token, nor one that is CUT_OFF unless that is its first.
# A LINKED token is in a link to an article. The last four say what kind of prose the token is in.
BARRED, CUT_OFF, NO_START, NO_END, AFTER_SPACE, AFTER_EDGE, LINKED, BOLD, ITALIC, IN_LIST, IN_TABLE = (
    1 << bit for bit in range(11)
)
IS_CAPITALISED = 1
FIRST_VISIBLE = 0x20

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_CODE = (1 << kinds.KIND_SHIFT) - 1
_LAST_SECTION = 1000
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
        if byte >= FIRST_VISIBLE:
            state = (state + unsigned(byte)) * _MULTIPLIER
    return state


@helper
def key_of_hash(state: np.uint64) -> int:
    """The key of the text in lower case."""
    return signed(mix(state, _MIXER) >> unsigned(2)) << 1


@helper
def text_key(text: Bytes, start: int, end: int, characters: Ids) -> int:
    """Spaces and marks at the two ends do not count. A text that has nothing else gets 0."""
    while start < end and text[unsigned(start)] <= FIRST_VISIBLE:
        start += 1
    while start < end and text[unsigned(end - 1)] <= FIRST_VISIBLE:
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
def _glue(tokens: Records, last: int, prose: Bytes, end: int, in_address: bool) -> bool:
    """Keep a mention from starting or ending inside a word, now that the token `last` touches the one before it.

    That goes for `example.org/a` and `1,500` too. Returns whether the tokens look like an address so far.
    """
    token, before = tokens[last], tokens[last - 1]
    if token.kind == kinds.HANGUL and is_word(before.kind):  # Korean has spaces, but joins particles to its links.
        token.flags |= NO_START
    if prose[before.start] == 0x5B:  # A third bracket would spoil the link.
        token.flags |= NO_START
    if prose[token.start] == 0x5D:
        before.flags |= NO_END
    if not _is_spaced(token.kind) or is_word(before.kind):
        return in_address
    before.flags |= NO_END
    if last < 2 or before.flags & (AFTER_SPACE | AFTER_EDGE) or not _is_spaced(tokens[last - 2].kind):
        return in_address
    if before.kind == kinds.APOSTROPHE and _count_ascii_letters(prose, token.start, end) > _LONGEST_CLITIC:
        tokens[last - 2].flags |= NO_END
    is_dot = is_any(prose[before.start], ".")
    is_hyphen = is_any(prose[before.start], "-")
    is_in_number = before.kind == kinds.COMMA and token.kind == tokens[last - 2].kind == kinds.DIGIT
    if is_dot or is_hyphen or is_in_number or in_address:
        token.flags |= NO_START
        # Editors link the first half of "German-born", but not of "Guinea-Bissau".
        if not is_hyphen or token.kind != kinds.SMALL:
            tokens[last - 2].flags |= NO_END
    return in_address or is_dot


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
    is_left_out = in_address = False
    while at < end:
        code, after = read_char(prose, at)
        kind = kind_of(code, alphabet.characters)
        if code > FIRST_VISIBLE and kind != kinds.SPACE and not is_left_out:
            flags = style | (link_flag if at < link_end else 0)
            touches = not pending & (AFTER_SPACE | AFTER_EDGE)
            if touches and continues(tokens[count - 1].kind, kind):
                tokens[count - 1].flags |= flags | (BARRED if pending else 0)
            else:
                token = tokens[count]
                token.start = at
                token.letters_before = letters
                token.kind = kind
                token.section = section
                token.flags = flags | pending | (BARRED if kind >= kinds.BRACKET else 0)
                in_address = touches and _glue(tokens, count, prose, end, in_address)
                count += 1
            plain_letters = _count_ascii_letters(prose, after, end) if _is_spaced(kind) else 0
            after += plain_letters
            tokens[count - 1].end = after
            letters += 1 + plain_letters
            pending = 0
            if after < end and prose[unsigned(after)] == FIRST_VISIBLE:  # A single space is taken at once, too.
                pending = AFTER_SPACE
                after += 1
        elif code == marks.HEADING:
            after = find_byte(prose, at, end, NEWLINE)
            heading = text_key(prose, at, after, alphabet.characters)
            is_left_out = holds(reference_headings, 0, len(reference_headings), heading)
            section = min(section + 1, _LAST_SECTION)
        elif is_left_out or code == marks.CITATION:
            after = find_byte(prose, after, end, NEWLINE) if code != NEWLINE else after
        elif code == marks.LINK_START:
            link_end, link_flag = _link_at(prose, after, end, alphabet, own_keys)
        elif code == marks.SEAM or code == marks.ITALIC or code == marks.BOLD:
            style ^= (code == marks.ITALIC) * ITALIC | (code == marks.BOLD) * BOLD
            pending |= CUT_OFF
        elif code == marks.ENTITY:
            pending |= CUT_OFF | BARRED
        elif code == NEWLINE or code == marks.CELL or code == marks.ITEM:
            style = (code == marks.CELL) * IN_TABLE | (code == marks.ITEM) * IN_LIST
            pending = AFTER_EDGE | CUT_OFF
        elif code == marks.GAP:
            pending |= AFTER_EDGE | CUT_OFF
        elif kind == kinds.SPACE:
            pending = pending & ~BARRED | AFTER_SPACE | (code < FIRST_VISIBLE) * CUT_OFF
        at = after
    tokens[count].letters_before = letters
    tokens[count].flags = BARRED | AFTER_EDGE
    return count
