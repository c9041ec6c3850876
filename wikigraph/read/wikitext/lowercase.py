"""`str.lower` for every script, from a table that is read off Python's own."""

from functools import cache

import numpy as np

from wikigraph.native.arrays import Bytes, Ids
from wikigraph.native.jit import helper
from wikigraph.native.simd import signed, unsigned
from wikigraph.native.utf8 import read_escaped_char, write_char

_CODE = (1 << 24) - 1
_CASED, _IGNORABLE = 1 << 24, 1 << 25
_SIGMA, _FINAL_SIGMA, _DOTTED_I, _DOT_ABOVE = map(ord, "Σςİ\u0307")
# Past the first two planes, only the tags and variation selectors of plane 14 matter to case.
_TABLED, _TAGS, _TAG_COUNT = 0x20000, 0xE0000, 0x200


@cache
def case_table() -> Ids:
    """For each code point: its lower case, and whether the final-sigma rule finds it cased or skips it."""
    codes = np.concatenate([np.arange(_TABLED), _TAGS + np.arange(_TAG_COUNT)]).astype(np.uint32)
    codes[0xD800:0xE000] = 0
    codes[_DOTTED_I] = ord("I")  # The one letter whose lower case is two; the kernel adds the dot.

    def lowered(*columns: Ids | str) -> Ids:
        rows = np.empty((len(codes), len(columns)), "<u4")
        for k, column in enumerate(columns):
            rows[:, k] = ord(column) if isinstance(column, str) else column
        text = rows.tobytes().decode("utf-32-le").lower()
        return np.frombuffer(text.encode("utf-32-le"), "<u4").reshape(rows.shape)

    alone = lowered(codes, "Σ", " ")
    cased = alone[:, 1] == _FINAL_SIGMA
    ignorable = (lowered("A", codes, "Σ", " ")[:, 2] == _FINAL_SIGMA) & ~cased
    return (alone[:, 0] + cased * _CASED + ignorable * _IGNORABLE).astype(np.uint32)


@helper
def _look_up(code: int, table: Ids) -> int:
    if code < _TABLED:
        return signed(table[unsigned(code)])
    return signed(table[unsigned(code - _TAGS + _TABLED)]) if _TAGS <= code < _TAGS + _TAG_COUNT else code


@helper
def _cased_letter_follows(data: Bytes, at: int, end: int, table: Ids) -> bool:
    while at < end:
        code, at = read_escaped_char(data, at)
        entry = _look_up(code, table)
        if not entry & _IGNORABLE:
            return entry & _CASED != 0
    return False


@helper
def copy_lowered(data: Bytes, start: int, end: int, table: Ids, out: Bytes, at: int) -> int:
    """Unescape a span of plain XML text and lower its case. The result, whose end is returned, is at most
    one and a half times as long."""
    after_cased = False
    while start < end:
        code, start = read_escaped_char(data, start)
        entry = _look_up(code, table)
        is_final = code == _SIGMA and after_cased and not _cased_letter_follows(data, start, end, table)
        at = write_char(_FINAL_SIGMA if is_final else entry & _CODE, out, at)
        if code == _DOTTED_I:
            at = write_char(_DOT_ABOVE, out, at)
        if not entry & _IGNORABLE:
            after_cased = entry & _CASED != 0
    return at
