"""The inverse Burrows-Wheeler transform.

Following it is a chain of dependent loads that each miss the cache. So the chain is cut at every
STRIDE-th row, LANES pieces are followed at once, and the pieces are put in order afterwards.
"""

from typing import NamedTuple

from wikigraph.io.bzip2 import MAX_BLOCK
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.native.jit import kernel
from wikigraph.native.simd import prefetch, signed, unsigned
from wikigraph.native.spans import copy_span

LANES = 16
_STRIDE_BITS = 10
_STRIDE = 1 << _STRIDE_BITS
MAX_PIECES = MAX_BLOCK // _STRIDE + 1
# Not a multiple of the page size, so that the lanes do not compete for one set of the cache.
LANE_BYTES = (MAX_BLOCK // 4096 + 2) * 4096 + 192
# The columns of `pieces`.
_START, _END, _NEXT = range(3)


class Lanes(NamedTuple):
    """Each lane's row and the piece that it is walking, the bytes that all have passed, and the pieces."""

    rows: Ints
    walking: Ints
    passed: Bytes
    pieces: Ints


@kernel
def link_rows(column: Bytes, size: int, counts: Ids, links: Ids) -> None:
    """`links[r]` gets the row that follows row r in the text, above the byte that r starts with.

    Invariant: the rows in `links[:size]` are a permutation, whatever `column` holds.
    """
    total = 0
    for byte in range(256):
        total, counts[byte] = total + counts[byte], total
    for row in range(size):
        byte = column[row]
        place = counts[byte]
        counts[byte] = place + 1
        links[place] = row << 8 | byte


@kernel
def follow_pieces(links: Ids, size: int, origin: int, work: Lanes) -> None:
    """Follow the links from each row that is `origin` modulo the stride, up to the next such row.

    A piece's bytes go to a span of its lane, noted with the piece that comes next. As the links
    are a permutation, each piece ends and no two overlap: a lane gets at most `size` bytes.
    """
    rows, walking, lanes, pieces = work
    phase = origin & _STRIDE - 1
    count = size - phase + _STRIDE - 1 >> _STRIDE_BITS
    started = active = min(LANES, count)
    for lane in range(LANES):
        walking[lane] = lane if lane < count else -1
        rows[lane] = lane << _STRIDE_BITS | phase if lane < count else origin
        pieces[lane, _START] = lane * LANE_BYTES
    step = 0
    while active:
        for lane in range(LANES):
            link = signed(links[unsigned(rows[lane])])
            lanes[unsigned(lane * LANE_BYTES + step)] = link
            row = rows[lane] = link >> 8
            prefetch(links, row)
            if row & _STRIDE - 1 == phase and walking[lane] >= 0:
                end = lane * LANE_BYTES + step + 1
                pieces[walking[lane], _END], pieces[walking[lane], _NEXT] = end, row >> _STRIDE_BITS
                if started < count:
                    walking[lane], rows[lane], pieces[started, _START] = started, started << _STRIDE_BITS | phase, end
                    started += 1
                else:
                    walking[lane] = -1
                    active -= 1
        step += 1


@kernel
def join_pieces(lanes: Bytes, pieces: Ints, size: int, origin: int, text: Bytes) -> None:
    """Copy pieces in order until `text` has `size` bytes. Periodic text goes round one short cycle."""
    piece, at = origin >> _STRIDE_BITS, 0
    while at < size:
        start = pieces[piece, _START]
        at = copy_span(lanes, start, min(pieces[piece, _END] - start, size - at), text, at)
        piece = pieces[piece, _NEXT]
