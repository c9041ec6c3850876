"""From Huffman code words to the last column of the Burrows-Wheeler matrix."""

from typing import NamedTuple

from wikigraph.io.bzip2 import DAMAGED, MAX_BLOCK, OUT_OF_INPUT
from wikigraph.io.bzip2.bits import peek
from wikigraph.io.bzip2.header import BASES, FAST_BITS, LIMITS, MAX_LENGTH, SYMBOLS, Codes
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import WIDTH, fill_vector, shift_in, signed, unsigned

GROUP = 50
# A group can run this far past the end of the input before that is noticed.
INPUT_SLACK = GROUP * MAX_LENGTH // 8 + 16
# Likewise, the column can grow this far past MAX_BLOCK.
COLUMN_SLACK = GROUP * WIDTH


class LastColumn(NamedTuple):
    """Its bytes, and how often each value occurs in them."""

    column: Bytes
    counts: Ids


@helper
def _long_symbol(data: Bytes, bit: int, slow: Ints) -> int:
    """`symbol << 5 | length` for a word of more than FAST_BITS bits; 0 if the bits are no word."""
    for length in range(FAST_BITS + 1, MAX_LENGTH + 1):
        word = peek(data, bit, length)
        if word < slow[LIMITS + length]:
            return slow[SYMBOLS + word - slow[BASES + length]] << 5 | length
    return 0


@helper
def _move_to_front(order: Bytes, place: int) -> int:
    byte = signed(order[unsigned(place)])
    at = place & -WIDTH
    while at:
        shift_in(order, at, min(place - at, WIDTH - 1), order[unsigned(at - 1)])
        at -= WIDTH
    shift_in(order, 0, min(place, WIDTH - 1), byte)
    return byte


@kernel
def read_symbols(data: Bytes, bit: int, end_bit: int, codes: Codes, symbols: int, out: LastColumn) -> tuple[int, int]:
    """Decode words, runs and move-to-front, in which the used bytes change their order.

    Returns the bit after the block or an error, and the column's length. Invariant: the length is at most
    MAX_BLOCK and is the sum of the counts.
    """
    (order, selectors, fast, slow), (column, counts) = codes, out
    size, weight, byte = 0, 1, signed(order[0])
    for group in range(len(selectors)):
        if bit > end_bit:
            return OUT_OF_INPUT, 0
        if size > MAX_BLOCK:
            return DAMAGED, 0
        table = fast[selectors[group]]
        for _ in range(GROUP):
            entry = signed(table[unsigned(peek(data, bit, FAST_BITS))])
            if not entry:
                entry = _long_symbol(data, bit, slow[selectors[group]])
                if not entry:
                    return OUT_OF_INPUT if bit + MAX_LENGTH > end_bit else DAMAGED, 0
            bit += entry & 31
            symbol = entry >> 5
            if symbol == symbols - 1:
                return OUT_OF_INPUT if bit > end_bit else DAMAGED if size > MAX_BLOCK else bit, size
            # Symbols 0 and 1 are the digits of a run of the front byte. Treating such a digit as a move of
            # place 0 leaves no branch that depends on the data, which a processor would guess wrongly.
            is_digit = symbol < 2
            run = weight << symbol if is_digit else 1
            weight = weight << 1 if is_digit else 1
            byte = _move_to_front(order, max(symbol - 1, 0))
            fill_vector(column, size, byte)
            if run > WIDTH:
                if size + run > MAX_BLOCK:
                    return OUT_OF_INPUT if bit > end_bit else DAMAGED, 0
                for at in range(size + WIDTH, size + run, WIDTH):
                    fill_vector(column, at, byte)
            counts[unsigned(byte)] += run
            size += run
    return OUT_OF_INPUT if bit > end_bit else DAMAGED, 0
