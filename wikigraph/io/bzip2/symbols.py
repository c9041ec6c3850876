"""From Huffman code words to the last column of the Burrows-Wheeler matrix."""

from typing import NamedTuple

from wikigraph.io.bzip2 import DAMAGED, MAX_BLOCK, OUT_OF_INPUT
from wikigraph.io.bzip2.bits import peek
from wikigraph.io.bzip2.header import BASES, FAST_BITS, FRONT, LIMITS, MAX_LENGTH, SYMBOLS, Codes
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import (
    COUNTING,
    WIDTH,
    fill_counting,
    load64,
    load_vector,
    shifted_in,
    signed,
    store_vector,
    swap_bytes,
    unsigned,
)

GROUP = 50
# A group can run this far past the end of the input before that is noticed.
INPUT_SLACK = GROUP * MAX_LENGTH // 8 + 16
# Likewise, the column can grow this far past MAX_BLOCK.
COLUMN_SLACK = (GROUP + 1) * COUNTING


class LastColumn(NamedTuple):
    """Each row has its byte, below the number of earlier rows with that byte. `tops` has the next such entry for each
    byte, and must come as 0 to 255."""

    rows: Ids
    tops: Ids


@helper
def _long_symbol(data: Bytes, bit: int, slow: Ints) -> int:
    """`symbol << 8 | length` for a word of more than FAST_BITS bits; 0 if the bits are no word."""
    for length in range(FAST_BITS + 1, MAX_LENGTH + 1):
        word = peek(data, bit, length)
        if word < slow[LIMITS + length]:
            return slow[SYMBOLS + word - slow[BASES + length]] << 8 | length
    return 0


@helper
def _shift_far(order: Bytes, place: int) -> None:
    """The part of a move to the front that lies beyond the first WIDTH places."""
    end = WIDTH + place
    for at in range(end - 1 & -WIDTH, WIDTH, -WIDTH):
        store_vector(order, at, shifted_in(load_vector(order, at), min(end - at, WIDTH), order[unsigned(at - 1)]))


@kernel
def read_symbols(data: Bytes, bit: int, end_bit: int, codes: Codes, symbols: int, out: LastColumn) -> tuple[int, int]:
    """Decode words, runs and move-to-front, in which the used bytes change their order.

    Returns the bit after the block or an error, and the column's length. Invariant: the length is at most
    MAX_BLOCK, and the rows of each byte are numbered from 0 without a gap.
    """
    (order, selectors, fast, slow), (rows, tops) = codes, out
    size, weight = 0, 1
    # The front byte and the WIDTH behind it stay in registers, so that no move waits for the one before.
    byte, behind = signed(order[FRONT]), load_vector(order, WIDTH)
    for group in range(len(selectors)):
        if bit > end_bit:
            return OUT_OF_INPUT, 0
        if size > MAX_BLOCK:
            return DAMAGED, 0
        table = fast[selectors[group]]
        word = unsigned(peek(data, bit, FAST_BITS))
        for _ in range(GROUP):
            # These bits hold the next word too, and are loaded while this one is looked up.
            ahead = swap_bytes(load64(data, bit >> 3)) << unsigned(bit & 7)
            entry = signed(table[word])
            if not entry:
                entry = _long_symbol(data, bit, slow[selectors[group]])
                if not entry:
                    return OUT_OF_INPUT if bit + MAX_LENGTH > end_bit else DAMAGED, 0
            word = ahead << unsigned(entry & 63) >> unsigned(64 - FAST_BITS)
            bit += entry & 255
            symbol = entry >> 8
            if symbol == symbols - 1:
                return OUT_OF_INPUT if bit > end_bit else DAMAGED if size > MAX_BLOCK else bit, size
            # Symbols 0 and 1 are the digits of a run of the front byte. Treating such a digit as a move of
            # place 0 leaves no branch that depends on the data, which a processor would guess wrongly.
            is_digit = symbol < 2
            run = weight << (symbol & 1) if is_digit else 1
            weight = weight << 1 if is_digit else 1
            place = max(symbol - 1, 0)
            front, byte = byte, signed(order[unsigned(FRONT + place)])
            if place > WIDTH:
                _shift_far(order, place)
                place = WIDTH
            behind = shifted_in(behind, place, front)
            order[FRONT] = byte
            store_vector(order, WIDTH, behind)
            top = signed(tops[unsigned(byte)])
            fill_counting(rows, size, top, 256)
            if run > COUNTING:
                if size + run > MAX_BLOCK:
                    return OUT_OF_INPUT if bit > end_bit else DAMAGED, 0
                done = COUNTING
                while done < run:
                    fill_counting(rows, size + done, top + (done << 8), 256)
                    done += COUNTING
            tops[unsigned(byte)] = top + (run << 8)
            size += run
    return OUT_OF_INPUT if bit > end_bit else DAMAGED, 0
