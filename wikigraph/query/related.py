"""The pages most like one page: those that it reaches in two steps, along links in either direction or a category.

Each neighbour of the page, and each of its categories, has one vote to share among its own neighbours or members. A
page's score is the votes that it gets, and a little for a link of its own, over the fourth root of its count of links,
which keeps the hubs down. The constants were fitted to the benchmark `related`.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wikigraph.native.arrays import Floats, Ids, Ints
from wikigraph.store.lists import Lists
from wikigraph.store.store import Store

_FOR_A_LINK_OUT, _FOR_A_LINK_IN, _HUB_POWER = 0.1, 0.3, 0.25
# The work is bounded. The highest neighbours are taken, and of those the ones with the fewest links are followed.
_MOST_NEIGHBOURS, _MOST_CATEGORIES, _MOST_LINKS = 10_000, 100, 150_000


def related(store: Store, page: int, limit: int | None) -> tuple[Ids, Floats]:
    both = [store.links_out, store.links_in]
    ahead, behind = (each.of(page)[:_MOST_NEIGHBOURS] for each in both)
    neighbours, votes = _totals([(ahead, np.ones(len(ahead))), (behind, np.ones(len(behind)))])
    categories = store.categories_of(page, _MOST_CATEGORIES)
    found, scores = _totals(
        [
            (ahead, np.full(len(ahead), _FOR_A_LINK_OUT)),
            (behind, np.full(len(behind), _FOR_A_LINK_IN)),
            *_shared(both, neighbours, votes),
            *_shared([store.members], categories, np.ones(len(categories))),
        ]
    )
    found, scores = found[found != page], scores[found != page]
    scores /= _sizes(both, found) ** _HUB_POWER
    best = highest(scores, limit)
    return found[best], scores[best]


def highest(values: Floats, count: int | None) -> Ints:
    """The places of the highest values, in order. Of equal ones the earlier comes first."""
    places = np.arange(len(values))
    if count and count < len(values):
        places = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return places[np.argsort(-values[places], kind="stable")[:count]]


def _shared(lists: list[Lists], voters: Any, votes: Floats) -> Iterator[tuple[Ids, Floats]]:
    sizes = _sizes(lists, voters)
    order = np.argsort(sizes, kind="stable")
    followed = np.sort(order[sizes[order].cumsum() <= _MOST_LINKS])
    for each in lists:
        reached, ends = each.gather(voters[followed])
        yield reached, np.repeat((votes / sizes)[followed], np.diff(ends, prepend=0))


def _sizes(lists: list[Lists], rows: Any) -> Ints:
    return np.maximum(sum(each.counts[rows].astype(np.int64) for each in lists), 1)


def _totals(parts: list[tuple[Ids, Floats]]) -> tuple[Ids, Floats]:
    """The distinct pages, ascending, and the sum of each one's amounts in the order given."""
    pages, amounts = map(np.concatenate, zip(*parts, strict=True))
    keys = np.sort(pages.astype(np.int64) << 32 | np.arange(len(pages)))
    starts = np.flatnonzero(np.diff(keys >> 32, prepend=-1))
    return (keys[starts] >> 32).astype(np.uint32), np.add.reduceat(amounts[keys & 0xFFFFFFFF], starts)
