"""Chooses among a block's links by the numbers of their ends."""

from typing import Any, NamedTuple

from wikigraph.native.arrays import Ids, Ints
from wikigraph.native.jit import kernel
from wikigraph.native.simd import signed, unsigned

_ODD = 0x9E3779B1


class Kept(NamedTuple):
    """For each link that stays, its place among the `links`, its page, and the place of its end in `ends`. For each
    of the distinct `ends`, the `last` page that had it. And how many links were `dropped`, by reason."""

    links: Ids
    sources: Ids
    targets: Ids
    ends: Ids
    last: Ids
    dropped: Ints


@kernel
def keep_links(
    leads: Any, link_counts: Ints, titles: Ids, table: Any, keep_repeats: bool, kept: Kept
) -> tuple[int, int, int]:
    """Returns the counts of the links that stay, of their distinct ends, and of the links to their own page.

    A link that leads to -1 - k is dropped for reason k. `kept` needs room for all others, and `table` must be filled
    with -1 and be a larger power of two. Invariant: unless it is to `keep_repeats`, no page has an end twice.
    """
    links, sources, targets, ends, last, dropped = kept
    count = distinct = to_itself = first = 0
    for page in range(len(titles)):
        for link in range(first, first + link_counts[page]):
            end = signed(leads[unsigned(link)])
            if end < 0:
                dropped[unsigned(-1 - end)] += 1
                continue
            if end == titles[page]:
                to_itself += 1
                continue
            slot = (end * _ODD & 0xFFFFFFFF) * len(table) >> 32
            while table[unsigned(slot)] >= 0 and ends[unsigned(table[unsigned(slot)])] != end:
                slot = slot + 1 & len(table) - 1
            place = signed(table[unsigned(slot)])
            if place < 0:
                place = table[unsigned(slot)] = distinct
                ends[unsigned(place)] = end
                distinct += 1
            elif last[unsigned(place)] == page and not keep_repeats:
                continue
            last[unsigned(place)] = page
            links[unsigned(count)], sources[unsigned(count)], targets[unsigned(count)] = link, page, place
            count += 1
        first += link_counts[page]
    return count, distinct, to_itself
