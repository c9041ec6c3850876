"""Why a page has its rank."""

from typing import NamedTuple

import numpy as np

from wikigraph.explore.ranked_graph import RankedGraph
from wikigraph.graph.titles import find_page, titles_of


class Contribution(NamedTuple):
    """`amount` is damping * rank / links, for each of its links to the page."""

    title: str
    amount: float
    rank: float
    links: int


class Explanation(NamedTuple):
    """Pages of equal rank share a `place`. `received` sums all contributions, and `contributions` are the largest."""

    title: str
    rank: float
    place: int
    ranked_pages: int
    links_in: int
    links_out: int
    received: float
    contributions: list[Contribution]


def explain(ranked: RankedGraph, typed: str, damping: float, top: int) -> Explanation:
    page, title = find_page(ranked.graph, typed)
    ranks, degrees = ranked.ranks, ranked.out_degrees
    sources, repeats = np.unique(ranked.sources_of(np.array([page]))[page], return_counts=True)
    amounts = np.nan_to_num(damping * ranks[sources] * repeats / degrees[sources])
    largest = np.argsort(-amounts, kind="stable")[:top]
    contributions = [
        Contribution(name, float(amounts[k]), float(ranks[sources[k]]), int(degrees[sources[k]]))
        for k, name in zip(largest, titles_of(ranked.graph, sources[largest]), strict=True)
    ]
    place, total = 1 + int((ranks > ranks[page]).sum()), int((~np.isnan(ranks)).sum())
    return Explanation(
        title,
        float(ranks[page]),
        place,
        total,
        int(repeats.sum()),
        int(degrees[page]),
        float(amounts.sum()),
        contributions,
    )
