"""The plain cases of a target with percent codes, entities, odd spaces or marks of writing direction.

Such a target is decoded, and then read as any other. Whatever stays encoded makes `write_title` hand it back.
"""

import numpy as np

from wikigraph.native.arrays import Bytes
from wikigraph.native.jit import helper, long_helper
from wikigraph.native.simd import is_any, signed, starts_with, unsigned
from wikigraph.native.spans import first_not_below, hex_digit
from wikigraph.native.utf8 import AMPERSAND, read_char, write_char
from wikigraph.read.wikitext.mediawiki.kernels import UNSURE
from wikigraph.read.wikitext.mediawiki.kernels.titles import MAX_TARGET_BYTES, Span

# MediaWiki normalises a target once it has decoded an entity. A text that has only characters of these ranges, each
# given by its first code and the code after its last, is in normal form (NFC) already.
NORMAL_RANGES = np.ravel(
    [
        (0x20, 0x7F),  # ASCII
        (0xA0, 0x300),  # Latin
        (0x388, 0x483),  # Greek and Cyrillic
        (0x5D0, 0x5EB),  # Hebrew
        (0x621, 0x64B),  # Arabic
        (0x1E00, 0x1F00),  # Latin with further accents, as in Vietnamese
        (0x2002, 0x2060),  # Punctuation
        (0x3041, 0x3097),  # Hiragana
        (0x30A1, 0x3100),  # Katakana
        (0x4E00, 0xA000),  # Han
        (0xAC00, 0xD7A4),  # Hangul
    ]
)
_PERCENT, _SPACE = map(ord, "% ")
_NO_BREAK_SPACE, _WIDE_SPACE, _EN_DASH, _LEFT_TO_RIGHT, _RIGHT_TO_LEFT = map(ord, "\u00a0\u3000\u2013\u200e\u200f")
# No entity of a character in those ranges needs more.
_MOST_DIGITS = 5


@helper
def _read_percent_code(text: Bytes, at: int, end: int) -> int:
    """The byte that a code such as `%2C` stands for, or a negative number if there is none at `at`."""
    if at + 3 > end or text[unsigned(at)] != _PERCENT:
        return UNSURE
    return hex_digit(text[unsigned(at + 1)]) << 4 | hex_digit(text[unsigned(at + 2)])


@helper
def _read_percent_codes(text: Bytes, at: int, end: int) -> tuple[int, int]:
    """The character whose one to three bytes of UTF-8 are written as percent codes, or UNSURE; and their end."""
    code = _read_percent_code(text, at, end)
    if code < 0x80:
        return code, at + 3
    if not 0xC2 <= code < 0xF0:
        return UNSURE, at
    length = 2 if code < 0xE0 else 3
    code &= 0x7F >> length
    for k in range(1, length):
        byte = _read_percent_code(text, at + 3 * k, end)
        if not 0x80 <= byte < 0xC0:
            return UNSURE, at
        code = code << 6 | byte & 0x3F
    is_overlong = length == 3 and code < 0x800
    return UNSURE if is_overlong else code, at + 3 * length


@helper
def _read_entity(text: Bytes, at: int, end: int) -> tuple[int, int]:
    """The character of a decimal entity or of a common named one, and its end. Any other `&` stands for itself."""
    code, stop = AMPERSAND, at + 1
    if starts_with(text, at, "&amp;"):
        stop = at + 5
    elif starts_with(text, at, "&nbsp;"):
        code, stop = _NO_BREAK_SPACE, at + 6
    elif starts_with(text, at, "&ndash;"):
        code, stop = _EN_DASH, at + 7
    elif starts_with(text, at, "&#"):
        code, stop = 0, at + 2
        while stop < at + 2 + _MOST_DIGITS and 48 <= text[unsigned(stop)] <= 57:
            code = 10 * code + signed(text[unsigned(stop)]) - 48
            stop += 1
        code = code if starts_with(text, stop, ";") else UNSURE
        stop += 1
    return code if stop <= end else UNSURE, stop


@helper
def _is_in_normal_ranges(code: int) -> bool:
    """Inside a range, an odd number of bounds are at or below the code. UNSURE lies below all, and so outside."""
    return first_not_below(NORMAL_RANGES, 0, len(NORMAL_RANGES), code + 1) % 2 == 1


@long_helper
def decode_target(target: Span, out: Bytes) -> int:
    """Write the decoded target to `out`, and return its length or UNSURE. It is never longer than it was.

    Invariant: the rules give the same link for both forms, unless `write_title` hands the decoded one back.
    """
    text, at, end = target
    if end - at > MAX_TARGET_BYTES:
        return UNSURE
    had_leading_colon = starts_with(text, at, ":")
    length = 0
    while at < end:
        if text[unsigned(at)] == _PERCENT:
            code, at = _read_percent_codes(text, at, end)
        elif text[unsigned(at)] == AMPERSAND:
            code, at = _read_entity(text, at, end)
        else:
            code, at = read_char(text, at)
        if code == _NO_BREAK_SPACE or code == _WIDE_SPACE:  # noqa: SIM109
            code = _SPACE
        if not _is_in_normal_ranges(code) or is_any(code, "|"):
            return UNSURE
        if code != _LEFT_TO_RIGHT and code != _RIGHT_TO_LEFT:
            length = write_char(code, out, length)
    return length if length and starts_with(out, 0, ":") == had_leading_colon else UNSURE
