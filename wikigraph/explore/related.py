"""The pages most like one page: those that it reaches in two steps, along links in either direction.

With W = A + Aᵀ and w = W[page], the score is w + W · (w / rowsum(W)). So a page scores for being a neighbour, and for
each neighbour that it shares, the more so the fewer links that one has.
"""

import numpy as np

from wikigraph.native.arrays import Floats, Ids, Ints
from wikigraph.store.store import Store

# The work is bounded: so many neighbours in each direction, the highest first, and of their links so many.
_MOST_NEIGHBOURS, _MOST_LINKS = 50_000, 200_000
HUB_PENALTY = 0.0
OWN = 1.0


def related(store: Store, page: int, limit: int | None) -> tuple[Ids, Floats]:
    both = store.links_out, store.links_in
    neighbours, weights = np.unique(
        np.concatenate([each.of(page)[:_MOST_NEIGHBOURS] for each in both]), return_counts=True
    )
    degrees = np.maximum(sum(each.counts[neighbours].astype(np.int64) for each in both), 1)
    order = np.argsort(degrees, kind="stable")
    followed = np.sort(order[degrees[order].cumsum() <= _MOST_LINKS])
    pages, amounts = [neighbours], [OWN * weights.astype(np.float64)]
    for each in both:
        reached, ends = each.gather(neighbours[followed])
        pages.append(reached)
        amounts.append(np.repeat((weights / degrees)[followed], np.diff(ends, prepend=0)))
    found, places = np.unique(np.concatenate(pages), return_inverse=True)
    scores = np.bincount(places, np.concatenate(amounts), len(found))
    scores = scores / np.maximum(sum(each.counts[found].astype(np.int64) for each in both), 1) ** HUB_PENALTY
    found, scores = found[found != page], scores[found != page]
    best = highest(scores, limit)
    return found[best], scores[best]


def highest(values: Floats, count: int | None) -> Ints:
    """The places of the highest values, in order. Of equal ones the earlier comes first."""
    places = np.arange(len(values))
    if count and count < len(values):
        places = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return places[np.argsort(-values[places], kind="stable")[:count]]
