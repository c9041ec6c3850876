"""A block's header: the bytes it uses, its Huffman codes, and which code each group of 50 symbols takes.

Each function reads a bounded number of bits between two tests of `end_bit`, far fewer than the padding.
"""

from typing import NamedTuple

from wikigraph.io.bzip2 import DAMAGED, MAX_BLOCK, OUT_OF_INPUT, RANDOMISED
from wikigraph.io.bzip2.bits import peek
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import WIDTH

MAX_CODES, MAX_SYMBOLS, MAX_LENGTH, MAX_SELECTORS = 6, 258, 20, 1 << 15
# Codes of up to this many bits are looked up at once, as `symbol << 8 | length`; 0 stands for a longer one.
FAST_BITS = 10
# A code's row of `slow`: for each length, the first code word that is too large and what to subtract from
# a word to get its place among the symbols; then the symbols in the order of their words, and their lengths.
LIMITS, BASES, SYMBOLS, _LENGTHS = 0, MAX_LENGTH + 1, 2 * (MAX_LENGTH + 1), 2 * (MAX_LENGTH + 1) + MAX_SYMBOLS
SLOW_COLUMNS = _LENGTHS + MAX_SYMBOLS
# Where the list of used bytes starts: all but the first of them lie in whole vectors.
FRONT = WIDTH - 1


class Codes(NamedTuple):
    """The byte values that a block uses, which code each group of symbols takes, and a row of tables for each code."""

    used: Bytes
    selectors: Bytes
    fast: Ids
    slow: Ints


@helper
def _read_used_bytes(data: Bytes, bit: int, used: Bytes) -> tuple[int, int]:
    """List the byte values that occur, ascending. Returns the next bit and their count."""
    ranges, count = peek(data, bit, 16), 0
    bit += 16
    for high in range(16):
        if ranges >> 15 - high & 1:
            for low in range(16):
                used[FRONT + count] = 16 * high + low
                count += peek(data, bit + low, 1)
            bit += 16
    return bit, count


@helper
def _read_selectors(data: Bytes, bit: int, end_bit: int, codes: int, count: int, selectors: Bytes) -> int:
    """Undo the selectors' unary and move-to-front coding. Invariant: each is below `codes`."""
    order = 0x543210
    for i in range(count):
        if bit > end_bit:
            return OUT_OF_INPUT
        place = 0
        while peek(data, bit + place, 1):
            place += 1
            if place == codes:
                return DAMAGED
        bit += place + 1
        selectors[i] = code = order >> 4 * place & 15
        order = order >> 4 * place + 4 << 4 * place + 4 | (order & (1 << 4 * place) - 1) << 4 | code
    return bit


@helper
def _read_lengths(data: Bytes, bit: int, end_bit: int, symbols: int, slow: Ints) -> int:
    """Undo the delta coding of one code's lengths. Invariant: each is 1 to MAX_LENGTH."""
    length = peek(data, bit, 5)
    bit += 5
    for symbol in range(symbols):
        while True:
            if bit > end_bit:
                return OUT_OF_INPUT
            if not 1 <= length <= MAX_LENGTH:
                return DAMAGED
            if not peek(data, bit, 1):
                break
            length += 1 - 2 * peek(data, bit + 1, 1)
            bit += 2
        bit += 1
        slow[_LENGTHS + symbol] = length
    return bit


@helper
def _build_code(symbols: int, fast: Ids, slow: Ints) -> None:
    """Give out canonical code words. If the lengths ask for more words than exist, the excess gets none."""
    for i in range(len(fast)):
        fast[i] = 0
    word = placed = 0
    for length in range(1, MAX_LENGTH + 1):
        slow[BASES + length] = word - placed
        for symbol in range(symbols):
            if slow[_LENGTHS + symbol] == length and word < 1 << length:
                if length <= FAST_BITS:
                    for i in range(word << FAST_BITS - length, word + 1 << FAST_BITS - length):
                        fast[i] = symbol << 8 | length
                slow[SYMBOLS + placed] = symbol
                placed += 1
                word += 1
        slow[LIMITS + length] = word
        word <<= 1


@kernel
def read_header(data: Bytes, bit: int, end_bit: int, tables: Codes) -> tuple[int, int, int, int]:
    """Read the header that follows a block's magic and checksum at `bit`.

    Returns the first bit of the symbols or an error; the row at which the text starts; and the numbers of
    symbols and of selectors.
    """
    used, selectors, fast, slow = tables
    randomised, origin = peek(data, bit, 1), peek(data, bit + 1, 24)
    bit, used_count = _read_used_bytes(data, bit + 25, used)
    codes, selector_count = peek(data, bit, 3), peek(data, bit + 3, 15)
    bit += 18
    if bit > end_bit:
        return OUT_OF_INPUT, 0, 0, 0
    if origin >= MAX_BLOCK or not used_count or not 2 <= codes <= MAX_CODES or not selector_count:
        return DAMAGED, 0, 0, 0
    bit = _read_selectors(data, bit, end_bit, codes, selector_count, selectors)
    for code in range(codes):
        if bit >= 0:
            bit = _read_lengths(data, bit, end_bit, used_count + 2, slow[code])
        if bit < 0:
            return bit, 0, 0, 0
        _build_code(used_count + 2, fast[code], slow[code])
    return RANDOMISED if randomised else bit, origin, used_count + 2, selector_count
