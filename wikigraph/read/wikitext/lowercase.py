"""`str.lower` for kernels, in every script. Its table is made by asking Python, so the two always agree.

One rule depends on context: a capital sigma becomes a final sigma at the end of a word. That is where a *cased* letter
comes before it and none after it, with *ignorable* characters such as apostrophes skipped on both sides.
"""

from functools import cache

import numpy as np

from wikigraph.native.arrays import Bytes, Ids
from wikigraph.native.jit import helper
from wikigraph.native.simd import signed, unsigned
from wikigraph.native.utf8 import read_escaped_char, write_char

# An entry of the table has a code point in its low 24 bits, and two flags above them.
_CODE = (1 << 24) - 1
_CASED, _IGNORABLE = 1 << 24, 1 << 25
_SIGMA, _FINAL_SIGMA, _DOTTED_I, _DOT_ABOVE = map(ord, "Σςİ\u0307")
# Past the first two planes, only the tags and variation selectors of plane 14 matter to case.
_TABLED, _TAGS, _TAG_COUNT = 0x20000, 0xE0000, 0x200


@cache
def case_table() -> Ids:
    """An entry for each code point: its lower case, and whether it is cased or ignorable."""
    codes = np.concatenate([np.arange(_TABLED), _TAGS + np.arange(_TAG_COUNT)]).astype(np.uint32)
    codes[0xD800:0xE000] = 0  # Surrogates cannot be decoded.
    codes[_DOTTED_I] = ord("I")  # It is the one letter whose lower case is two. The kernel adds the dot.

    # Python does not say which characters are cased or ignorable, but shows it by what it makes of a sigma after them.
    lower_case, sigma, _ = _lowered(codes, before="", after="Σ ")
    is_cased = sigma == _FINAL_SIGMA
    _, _, sigma_in_word, _ = _lowered(codes, before="A", after="Σ ")
    is_ignorable = (sigma_in_word == _FINAL_SIGMA) & ~is_cased
    return (lower_case + is_cased * _CASED + is_ignorable * _IGNORABLE).astype(np.uint32)


def _lowered(codes: Ids, *, before: str, after: str) -> Ids:
    """For each code point, lower the text `before + character + after`. Row k has character k of every result."""
    columns = [*map(ord, before), codes, *map(ord, after)]
    texts = np.empty((len(codes), len(columns)), "<u4")
    for k, column in enumerate(columns):
        texts[:, k] = column
    lowered = texts.tobytes().decode("utf-32-le").lower()
    return np.frombuffer(lowered.encode("utf-32-le"), "<u4").reshape(texts.shape).T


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
    """Write the plain XML text `data[start:end]` to `out` from `at` on, unescaped and in lower case.

    Returns the index at which the result ends. The result is at most one and a half times as long as the text.
    """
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
