"""One round of PageRank. Each page pulls from its in-links, so no two tasks write one place."""

from wikigraph.native.arrays import Floats, Ids, Ints
from wikigraph.native.jit import kernel
from wikigraph.native.simd import prefetch, unsigned

_AHEAD = 32


@kernel
def pull_sums(offsets: Ints, sources: Ids, shares: Floats, sums: Floats) -> None:
    """`sums[v]` is the sum of `shares` over v's in-links, added in their order so that it never varies."""
    last = len(sources) - 1
    for page in range(len(sums)):
        total = 0.0
        for k in range(offsets[page], offsets[page + 1]):
            prefetch(shares, sources[unsigned(min(k + _AHEAD, last))])
            total += shares[sources[unsigned(k)]]
        sums[page] = total


@kernel
def pull_weighted_sums(offsets: Ints, sources: Ids, weights: Floats, shares: Floats, sums: Floats) -> None:
    """As `pull_sums`, with each share times its link's weight."""
    last = len(sources) - 1
    for page in range(len(sums)):
        total = 0.0
        for k in range(offsets[page], offsets[page + 1]):
            prefetch(shares, sources[unsigned(min(k + _AHEAD, last))])
            total += shares[sources[unsigned(k)]] * weights[unsigned(k)]
        sums[page] = total
