"""Decodes one bzip2 block by running the kernels in turn."""

import numpy as np

from wikigraph.io.bzip2 import DAMAGED, MAX_BLOCK, header, inverse
from wikigraph.io.bzip2.checksum import crc32, crc_tables
from wikigraph.io.bzip2.runs import MAX_EXPANDED, expand_runs
from wikigraph.io.bzip2.symbols import COLUMN_SLACK, INPUT_SLACK, LastColumn, read_symbols
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, new_bytes

INPUT_PADDING = INPUT_SLACK + PADDING
# The most that an encoder can make of a block: every symbol at its longest, and the tables.
MAX_COMPRESSED = MAX_BLOCK * header.MAX_LENGTH // 8 + (1 << 16)


class BlockDecoder:
    """Working memory for one thread. Most of it is sized for the worst case and never touched."""

    def __init__(self) -> None:
        order = new_bytes(512)
        self._codes = header.Codes(
            used=order[-order.ctypes.data % 64 :],  # Aligned, as it is stored and loaded for every symbol.
            selectors=new_bytes(header.MAX_SELECTORS),
            fast=np.empty((header.MAX_CODES, 1 << header.FAST_BITS), np.uint32),
            slow=np.empty((header.MAX_CODES, header.SLOW_COLUMNS), np.int64),
        )
        # For an array of 4 MB or more, NumPy asks the system for huge pages.
        self._column = np.empty(max(MAX_BLOCK + COLUMN_SLACK, 1 << 20), np.uint32)
        self._text = new_bytes(MAX_BLOCK)
        rows, walking = np.empty((2, inverse.LANES), np.int64)
        pieces = np.empty((inverse.MAX_PIECES, 3), np.int64)
        self._lanes = inverse.Lanes(rows, walking, new_bytes(inverse.LANES * inverse.LANE_BYTES), pieces)
        self._out = new_bytes(MAX_EXPANDED)

    def decode(self, data: Bytes, bit: int, end_bit: int, checksum: int) -> tuple[int, Bytes]:
        """Decode the block whose header starts at `bit`. `data` needs INPUT_PADDING bytes after `end_bit`.

        Returns the bit after the block, or an error, and the block's bytes, valid until the next call.
        """
        nothing = self._out[:0]
        bit, origin, symbols, selectors = header.read_header(data, bit, end_bit, self._codes)
        if bit < 0:
            return bit, nothing
        codes = self._codes._replace(selectors=self._codes.selectors[:selectors])
        column = LastColumn(self._column, np.arange(256, dtype=np.uint32))
        bit, size = read_symbols(data, bit, end_bit, codes, symbols, column)
        if bit < 0:
            return bit, nothing
        if origin >= size:
            return DAMAGED, nothing
        counts = column.tops >> 8
        first_rows = counts.cumsum(dtype=np.uint32) - counts  # Where each byte starts in the sorted block.
        inverse.follow_pieces(column.rows, first_rows, size, origin, self._lanes)
        inverse.join_pieces(self._lanes.passed, self._lanes.pieces, size, origin, self._text)
        size = expand_runs(self._text, size, self._out)
        if size < 0 or crc32(self._out, size, crc_tables()) != checksum:
            return DAMAGED, nothing
        return bit, self._out[:size]
