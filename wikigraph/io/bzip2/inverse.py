"""The inverse Burrows-Wheeler transform.

Following it is a chain of dependent loads that each miss the cache. So the chain is cut at every
STRIDE-th row, LANES pieces are followed at once, and the pieces are put in order afterwards.
"""

from typing import NamedTuple

from wikigraph.io.bzip2 import MAX_BLOCK
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.native.jit import kernel
from wikigraph.native.simd import load_vector, prefetch, signed, store_vector, unsigned
from wikigraph.native.spans import copy_span

LANES = 16
_STRIDE_BITS = 10
_STRIDE = 1 << _STRIDE_BITS
MAX_PIECES = MAX_BLOCK // _STRIDE + 1
# Not a multiple of the page size, so that the lanes do not compete for one set of the cache.
LANE_BYTES = (MAX_BLOCK // 4096 + 2) * 4096 + 192
# The columns of `pieces`.
_START, _END, _BEFORE = range(3)


class Lanes(NamedTuple):
    """Each lane's row and the piece that it is walking, the bytes that all have passed, and the pieces."""

    rows: Ints
    walking: Ints
    passed: Bytes
    pieces: Ints


@kernel
def follow_pieces(column: Ids, firsts: Ids, size: int, origin: int, work: Lanes) -> None:
    """Go back through the text from each row that is `origin` modulo the stride, up to the next such row.

    The row before a row is that of its byte in `firsts`, plus its number among the rows of that byte. A piece's bytes
    go to a span of its lane, from the end down, noted with the piece before it. As that makes a permutation of the
    rows, each piece ends and no two overlap: a lane gets at most `size` bytes.
    """
    rows, walking, lanes, pieces = work
    phase = origin & _STRIDE - 1
    count = size - phase + _STRIDE - 1 >> _STRIDE_BITS
    started = active = min(LANES, count)
    step = size
    for lane in range(LANES):
        walking[lane] = lane if lane < count else -1
        rows[lane] = lane << _STRIDE_BITS | phase if lane < count else origin
        pieces[lane, _END] = lane * LANE_BYTES + step
    while active:
        step -= 1
        for lane in range(LANES):
            entry = signed(column[unsigned(rows[lane])])
            lanes[unsigned(lane * LANE_BYTES + step)] = entry
            row = rows[lane] = signed(firsts[unsigned(entry & 255)]) + (entry >> 8)
            prefetch(column, row)
            if row & _STRIDE - 1 == phase and walking[lane] >= 0:
                start = lane * LANE_BYTES + step
                pieces[walking[lane], _START], pieces[walking[lane], _BEFORE] = start, row >> _STRIDE_BITS
                if started < count:
                    walking[lane], rows[lane], pieces[started, _END] = started, started << _STRIDE_BITS | phase, start
                    started += 1
                else:
                    walking[lane] = -1
                    active -= 1


@kernel
def join_pieces(lanes: Bytes, pieces: Ints, size: int, origin: int, text: Bytes) -> None:
    """Copy pieces from the last to the first, until `text` has `size` bytes. Periodic text goes round one short cycle.

    A copy runs past its end, so what lay there is put back.
    """
    piece, at = origin >> _STRIDE_BITS, size
    while at:
        end, after = pieces[piece, _END], load_vector(text, at)
        length = min(end - pieces[piece, _START], at)
        store_vector(text, copy_span(lanes, end - length, length, text, at - length), after)
        piece, at = pieces[piece, _BEFORE], at - length
