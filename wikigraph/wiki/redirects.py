"""Works out where a link to each title ends. The driver does so once, and a link then needs a single lookup."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.native.arrays import Array, Flags, Ids, Int32s
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.ends import LinkEnds
from wikigraph.wiki.titles import MissingOrder


class Redirects(NamedTuple):
    """The titles of the redirects that are followed, and the title that each one names."""

    titles: Ids
    targets: Ids


def resolve_titles(
    order: MissingOrder,
    page_titles: Ids,
    redirects: Redirects,
    unusable: Iterable[tuple[Array, Drop]],
    *,
    keeps_red_links: bool,
) -> LinkEnds:
    """The end of a link to each title. Titles are given by their numbers in the dictionary.

    `page_titles` has the title of each page of the graph, by its id. `unusable` has titles at which no link may end,
    with the reason to drop a link that would; of two reasons, the later counts. Every other title is missing.
    """
    ends = order.all_missing()
    ends.lead_to_pages(page_titles, np.arange(len(page_titles), dtype=np.int32))
    # Only a chain that runs into a loop stops on a redirect.
    ends.drop(redirects.titles, Drop.LOOP)
    for titles, reason in unusable:
        ends.drop(titles, reason)
    ends.lead_like(redirects.titles, _last_titles(redirects, len(ends)))
    if not keeps_red_links:
        ends.drop(ends.reach_a_missing_title(), Drop.RED_LINK)
    return ends


def concern_the_graph(redirects: Redirects, are_wanted: Flags, ends: LinkEnds) -> Flags:
    """Whether each redirect is in a namespace that is wanted, reaches a page, or is a step in the chain of such a one.

    The others, such as those between talk pages, would only pass for broken. A target may be ABSENT here.
    `ends` is what `resolve_titles` gives.
    """
    concerns = are_wanted | ends.take(redirects.titles).reach_a_page()
    others = np.flatnonzero(~concerns)
    # For the title of each redirect that has not been met in a chain, its place among the redirects. Else -1.
    unmet = np.full(len(ends), -1, np.int32)
    unmet[redirects.titles[others]] = others
    targets = redirects.targets[concerns]
    while len(targets):
        places = unmet[targets[targets != ABSENT]]
        met = np.unique(places[places >= 0])
        concerns[met] = True
        unmet[redirects.titles[met]] = -1
        targets = redirects.targets[met]
    return concerns


def _last_titles(redirects: Redirects, title_count: int) -> Int32s:
    """The title on which the chain of each redirect stops."""
    leads = np.arange(title_count, dtype=np.int32)
    leads[redirects.titles] = redirects.targets
    is_redirect = np.zeros(title_count, np.bool_)
    is_redirect[redirects.titles] = True
    follow_chains(leads, is_redirect)
    return leads[redirects.titles]


def follow_chains(leads: Int32s, is_redirect: Flags) -> None:
    """Advance each title's lead to the end of its chain. A title that still leads to a redirect runs into a loop.

    In each round a redirect takes over the lead of its target, so the distance covered doubles.
    """
    pending = np.flatnonzero(is_redirect)
    for _ in range(len(pending).bit_length()):
        pending = pending[is_redirect[leads[pending]]]
        leads[pending] = leads[leads[pending]]
