"""The outer run-length code: four equal bytes are followed by the number of further copies."""

from wikigraph.io.bzip2 import DAMAGED, MAX_BLOCK
from wikigraph.native.arrays import Bytes
from wikigraph.native.jit import kernel
from wikigraph.native.simd import WIDTH, copy_vector, fill_vector, first_set, mask_different, mask_first, unsigned

MAX_EXPANDED = MAX_BLOCK // 5 * 259


@kernel
def expand_runs(text: Bytes, size: int, out: Bytes) -> int:
    """Returns the length written, at most MAX_EXPANDED, or DAMAGED if the last run lacks its count."""
    at = written = 0
    while at < size:
        unequal = mask_different(text, at, text, at + 1) | mask_different(text, at, text, at + 2)
        runs = ~(unequal | mask_different(text, at, text, at + 3)) & mask_first(max(size - at - 3, 0))
        copy_vector(text, at, out, written)
        literal = min(first_set(runs), size - at)
        at += literal
        written += literal
        if runs:
            if at + 4 == size:
                return DAMAGED
            length = 4 + text[unsigned(at + 4)]
            for k in range(0, length, WIDTH):
                fill_vector(out, written + k, text[unsigned(at)])
            at += 5
            written += length
    return written
