"""Checking, decoding and encoding UTF-8, and the few XML entities that MediaWiki writes."""

import numpy as np

from wikigraph.native.arrays import Bytes
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import (
    NONE,
    ONE,
    WIDTH,
    first_set,
    mask_equal,
    mask_first,
    mask_from,
    signed,
    starts_with,
    unsigned,
)

AMPERSAND = ord("&")
_LESS, _GREATER, _QUOTE, _APOSTROPHE = map(ord, "<>\"'")


@helper
def bad_utf8(data: Bytes, at: int, owed: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The mask of the bytes from `at` that break UTF-8.

    `owed` marks the continuation bytes that the vector before still needs; the second result is the same
    for the next vector. No bit is set before the first bad sequence, and one is set in or just after it.
    """
    high = mask_from(data, at, 0x80)
    if not high | owed:
        return NONE, NONE
    two, three, four = mask_from(data, at, 0xC0), mask_from(data, at, 0xE0), mask_from(data, at, 0xF0)
    expected = owed | two << ONE | three << unsigned(2) | four << unsigned(3)
    next_a0, next_90 = mask_from(data, at + 1, 0xA0), mask_from(data, at + 1, 0x90)
    overlong = two & ~mask_from(data, at, 0xC2) | mask_equal(data, at, 0xE0) & ~next_a0
    overlong |= mask_equal(data, at, 0xF0) & ~next_90
    surrogate = mask_equal(data, at, 0xED) & next_a0
    too_large = mask_equal(data, at, 0xF4) & next_90 | mask_from(data, at, 0xF5)
    bad = (expected ^ (high & ~two)) | overlong | surrogate | too_large
    return bad, two >> unsigned(63) | three >> unsigned(62) | four >> unsigned(61)


@kernel
def find_bad_utf8(data: Bytes, size: int) -> int:
    """A place in or just after the first bad sequence, or -1. The data must end with an ASCII byte."""
    owed = NONE
    for at in range(0, size, WIDTH):
        bad, owed = bad_utf8(data, at, owed)
        bad &= mask_first(size - at)
        if bad:
            return at + first_set(bad)
    return -1


@helper
def read_entity(data: Bytes, at: int) -> tuple[int, int]:
    """The character that the entity at `at` stands for, and its end; -1 if MediaWiki does not write it."""
    if starts_with(data, at, "&lt;"):
        return _LESS, at + 4
    if starts_with(data, at, "&gt;"):
        return _GREATER, at + 4
    if starts_with(data, at, "&quot;"):
        return _QUOTE, at + 6
    if starts_with(data, at, "&amp;"):
        return AMPERSAND, at + 5
    if starts_with(data, at, "&#039;") or starts_with(data, at, "&apos;"):
        return _APOSTROPHE, at + 6
    return -1, at + 1


@helper
def read_char(data: Bytes, at: int) -> tuple[int, int]:
    """The code point at `at` in valid UTF-8, and its end."""
    code = signed(data[unsigned(at)])
    if code < 0x80:
        return code, at + 1
    length = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0x7F >> length
    for k in range(1, length):
        code = code << 6 | data[unsigned(at + k)] & 0x3F
    return code, at + length


@helper
def read_escaped_char(data: Bytes, at: int) -> tuple[int, int]:
    """As `read_char`, in plain XML text."""
    return read_entity(data, at) if data[unsigned(at)] == AMPERSAND else read_char(data, at)


@helper
def write_char(code: int, out: Bytes, at: int) -> int:
    """Encode a code point at `at`, and return its end."""
    if code < 0x80:
        out[unsigned(at)] = code
        return at + 1
    length = 2 if code < 0x800 else 3 if code < 0x10000 else 4
    for k in range(length - 1, 0, -1):
        out[unsigned(at + k)] = 0x80 | code & 0x3F
        code >>= 6
    out[unsigned(at)] = 0xFF00 >> length | code
    return at + length
