"""Kendall's tau, which says how alike two orders of the same pages are: 1 for the same, and -1 for the opposite."""

import math

import numpy as np

from wikigraph.columns.arrays import starts_of_runs
from wikigraph.native.arrays import Ids, Ints


def kendalls_tau(x: Ints, y: Ints) -> float:
    """Tau-b, which allows for ties, of two lists of places. It is NaN if all places in either list are equal."""
    pairs = len(x) * (len(x) - 1) // 2
    # Each number has x in its high half and y in its low half, so this sorts by x and then by y.
    by_x_then_y = np.sort(x << 32 | y)
    untied_in_x = pairs - _tied_pairs(by_x_then_y >> 32)
    untied_in_y = pairs - _tied_pairs(np.sort(y))
    if not untied_in_x or not untied_in_y:
        return math.nan
    discordant = _inversions(by_x_then_y.astype(np.uint32))
    untied_in_both = untied_in_x + untied_in_y - pairs + _tied_pairs(by_x_then_y)
    concordant = untied_in_both - discordant
    return (concordant - discordant) / math.sqrt(untied_in_x * untied_in_y)


def _tied_pairs(ascending: Ints) -> int:
    run_lengths = np.diff(np.flatnonzero(starts_of_runs(ascending)), append=len(ascending))
    return int((run_lengths * (run_lengths - 1) // 2).sum())


def _inversions(values: Ids) -> int:
    """The pairs of values in which the larger one comes first.

    It takes one bit at a time, from the top. Values that agree in all higher bits form a group, and within a group each
    1 that stands before a 0 is such a pair. Then a stable partition by that bit splits every group in two.
    """
    total = 0
    group_starts = np.array([0, len(values)])
    for bit in reversed(range(int(values.max()).bit_length())):
        is_one = (values & (1 << bit)) != 0
        zeros = np.flatnonzero(~is_one)
        zeros_before_group = np.searchsorted(zeros, group_starts)
        ones_before_group = group_starts - zeros_before_group
        # The k-th zero stands at zeros[k], so zeros[k] - k ones stand before it.
        pairs_in_all = int(zeros.sum()) - len(zeros) * (len(zeros) - 1) // 2
        pairs_across_groups = int((ones_before_group[:-1] * np.diff(zeros_before_group)).sum())
        total += pairs_in_all - pairs_across_groups

        values = np.concatenate([values[zeros], values[is_one]])
        group_starts = np.concatenate([zeros_before_group, len(zeros) + ones_before_group])
        group_starts = group_starts[starts_of_runs(group_starts)]
    return total
