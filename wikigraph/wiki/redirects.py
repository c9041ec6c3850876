"""Follows redirects. The driver does so once for each title, so that a link then needs a single lookup."""

import numpy as np

from wikigraph.native.arrays import Flags, Ids, Int32s
from wikigraph.wiki.ends import LinkEnds


def follow_redirects(ends: LinkEnds, redirects: Ids, targets: Ids) -> None:
    """Let a link to each of the `redirects` end where its chain of redirects does.

    `redirects` and their `targets` are titles' numbers, and `ends` goes by those numbers too. A chain that runs into a
    loop stops on a redirect. So beforehand, the end of each redirect must be the reason to drop such a link.
    """
    leads = np.arange(len(ends), dtype=np.int32)
    leads[redirects] = targets
    is_redirect = np.zeros(len(ends), np.bool_)
    is_redirect[redirects] = True
    follow_chains(leads, is_redirect)
    ends.lead_like(redirects, leads[redirects])


def follow_chains(leads: Int32s, is_redirect: Flags) -> None:
    """Advance each title's lead to the end of its chain. A title that still leads to a redirect runs into a loop.

    In each round a redirect takes over the lead of its target, so the distance covered doubles.
    """
    pending = np.flatnonzero(is_redirect)
    for _ in range(len(pending).bit_length()):
        pending = pending[is_redirect[leads[pending]]]
        leads[pending] = leads[leads[pending]]
