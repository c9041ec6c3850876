"""bzip2's CRC-32, which takes bits most significant first, sixteen bytes a step."""

from functools import cache

import numpy as np

from wikigraph.native.arrays import Bytes, Ids
from wikigraph.native.jit import kernel
from wikigraph.native.simd import load64, signed, swap_bytes, unsigned

_POLYNOMIAL = 0x04C11DB7
_ALL = 0xFFFFFFFF


@cache
def crc_tables() -> Ids:
    """Entry `256 * k + b` is the remainder of byte b followed by k zero bytes."""
    remainder = np.arange(256, dtype=np.uint32) << 24
    tables = []
    for _ in range(16):
        for _ in range(8):
            remainder = remainder << 1 ^ (remainder >> 31) * np.uint32(_POLYNOMIAL)
        tables.append(remainder)
    return np.concatenate(tables)


@kernel
def crc32(data: Bytes, size: int, tables: Ids) -> int:
    crc = _ALL
    whole = size & -16
    for at in range(0, whole, 16):
        first = signed(swap_bytes(load64(data, at))) ^ crc << 32
        crc = 0
        for k in range(8):
            crc ^= tables[unsigned(256 * k + data[unsigned(at + 15 - k)])]
        for k in range(8):
            crc ^= tables[unsigned(256 * (8 + k) + (first >> 8 * k & 0xFF))]
    for at in range(whole, size):
        crc = crc << 8 & _ALL ^ tables[unsigned(crc >> 24 ^ data[unsigned(at)])]
    return crc ^ _ALL
