"""Copying, searching, comparing and hashing spans of arrays."""

import numpy as np

from wikigraph.native.arrays import Array, Bytes
from wikigraph.native.jit import helper
from wikigraph.native.simd import (
    WIDTH,
    copy_vector,
    first_set,
    is_any,
    load64,
    mask_different,
    mask_equal,
    mask_first,
    mix,
    signed,
    unsigned,
)

TAB, NEWLINE = 9, 10

_LEADING_ONES = np.array([0xFF] * 32 + [0] * 32, np.uint8)
# The fractional digits of the square roots of 2, 3, 5 and 7. Titles get their ids from this hash, so a
# change to it changes the order of unsorted output and the meaning of checkpoints.
_K0, _K1, _K2, _K3 = map(np.uint64, (0x6A09E667F3BCC909, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1))


@helper
def copy_span(data: Bytes, start: int, length: int, out: Bytes, at: int) -> int:
    """Returns the copy's end in `out`. Up to WIDTH bytes after that are overwritten too."""
    copy_vector(data, start, out, at)
    done = WIDTH
    while done < length:
        copy_vector(data, start + done, out, at + done)
        done += WIDTH
    return at + length


@helper
def first_difference(data: Bytes, start: int, other: Bytes, other_start: int, length: int) -> int:
    """How many leading bytes two spans of one length share."""
    done = 0
    while True:
        different = mask_different(data, start + done, other, other_start + done) & mask_first(length - done)
        if different:
            return done + first_set(different)
        done += WIDTH
        if done >= length:
            return length


@helper
def same_span(data: Bytes, start: int, other: Bytes, other_start: int, length: int) -> bool:
    return first_difference(data, start, other, other_start, length) == length


@helper
def find_byte(data: Bytes, start: int, end: int, byte: int) -> int:
    """The first place of `byte` in the span, or else `end`."""
    while start < end:
        found = mask_equal(data, start, byte)
        if found:
            return min(end, start + first_set(found))
        start += WIDTH
    return end


@helper
def first_not_below(ascending: Array, start: int, end: int, value: int) -> int:
    """The first place from `start` to `end` whose number is at least `value`, or else `end`."""
    while start < end:
        middle = start + end >> 1
        if signed(ascending[unsigned(middle)]) < value:
            start = middle + 1
        else:
            end = middle
    return start


@helper
def trimmed(data: Bytes, start: int, end: int) -> tuple[int, int]:
    """The span without the spaces, tabs and line ends around it."""
    while start < end and is_any(data[unsigned(start)], " \t\r\n"):
        start += 1
    while start < end and is_any(data[unsigned(end - 1)], " \t\r\n"):
        end -= 1
    return start, end


@helper
def hex_digit(character: int) -> int:
    """The value of a hexadecimal digit, or -1."""
    byte = signed(character)
    if 48 <= byte <= 57:
        return byte - 48
    return (byte | 0x20) - 87 if 97 <= byte | 0x20 <= 102 else -1


@helper
def leading_bytes(data: Bytes, start: int, count: int) -> int:
    """Up to eight bytes as a little-endian number."""
    return load64(data, start) & load64(_LEADING_ONES, 32 - count)


@helper
def hash_span(data: Bytes, start: int, length: int) -> int:
    """32 bits that depend on the span's bytes alone. Titles of up to 32 bytes take no branch."""
    state = unsigned(length)
    while True:
        unused = 32 - min(length, 32)
        a = load64(data, start) & load64(_LEADING_ONES, unused)
        b = load64(data, start + 8) & load64(_LEADING_ONES, unused + 8)
        c = load64(data, start + 16) & load64(_LEADING_ONES, unused + 16)
        d = load64(data, start + 24) & load64(_LEADING_ONES, unused + 24)
        state = mix(state ^ mix(a ^ _K0, b ^ _K1) ^ mix(c ^ _K2, d ^ _K3), _K1)
        if length <= 32:
            return signed(state >> unsigned(32))
        start += 32
        length -= 32
