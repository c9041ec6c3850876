"""Adds up the weights of a link that comes many times, exactly, so that they can be added in any order and in stages.

An exact sum is kept as parts: doubles of rising size whose bits do not overlap, as in Shewchuk's "Adaptive Precision
Floating-Point Arithmetic" and in `math.fsum`.
"""

import math

from wikigraph.native.arrays import Floats, Words
from wikigraph.native.jit import helper, kernel


@helper
def _into_parts(weights: Floats, start: int, end: int) -> int:
    """Put the parts of the sum of `weights[start:end]` at `start`, and return where they end.

    Invariant: the parts so far add up to exactly the weights so far, and are no more in number.
    """
    parts_end = start
    for i in range(start, end):
        carry, kept_end = weights[i], start
        for k in range(start, parts_end):
            large, small = (carry, weights[k]) if abs(carry) >= abs(weights[k]) else (weights[k], carry)
            carry = large + small
            lost = small - (carry - large)
            if lost != 0:
                weights[kept_end] = lost
                kept_end += 1
        if not math.isfinite(carry):
            weights[start] = math.inf
            return start + 1
        weights[kept_end] = carry
        parts_end = kept_end + (carry != 0)
    return parts_end


@helper
def _rounded(parts: Floats, start: int, end: int) -> float:
    """The double that is nearest to the sum of `parts[start:end]`."""
    total = lost = 0.0
    while end > start and lost == 0:
        end -= 1
        larger = total + parts[end]
        lost = parts[end] - (larger - total)
        total = larger
    # What was lost may be just half a step, and then the smaller parts decide which way that goes.
    if end > start and (lost < 0) == (parts[end - 1] < 0) and (total + 2 * lost) - total == 2 * lost:
        return total + 2 * lost
    return total


@kernel
def condense_frequent(edges: Words, weights: Floats, few_repeats: int, is_final: bool) -> int:
    """Shorten, in place, the run of each frequent link among sorted edges. Returns the rows that remain.

    A link is frequent if it has more than `few_repeats` rows. If `is_final`, its run becomes one row with the rounded
    sum. If not, it becomes the parts of the sum, and zeros.
    Invariant: the link then has the same exact sum as before, and is still frequent.
    """
    count = start = 0
    while start < len(edges):
        edge, end = edges[start], start + 1
        while end < len(edges) and edges[end] == edge:
            end += 1
        kept_end = end
        if end - start > few_repeats:
            parts_end = _into_parts(weights, start, end)
            if is_final:
                weights[start] = _rounded(weights, start, parts_end)
                kept_end = start + 1
            else:
                kept_end = max(parts_end, start + few_repeats + 1)
                for k in range(parts_end, kept_end):
                    weights[k] = 0
        for k in range(start, kept_end):
            edges[count], weights[count] = edge, weights[k]
            count += 1
        start = end
    return count
