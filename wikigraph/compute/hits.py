"""Kleinberg's HITS: a good authority is linked to by good hubs, and a good hub links to good authorities."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from minispark import RDD
from wikigraph.compute.summing import add_up, links_to_sum
from wikigraph.engine.protocols import Engine
from wikigraph.errors import WikigraphError
from wikigraph.graph.graph import Graph
from wikigraph.graph.turning import turned
from wikigraph.native.arrays import Floats
from wikigraph.options import HitsOptions


@dataclass(frozen=True)
class HitsScores:
    """Both scores by page id, as they are after so many `rounds`. Each score sums to 1."""

    hubs: Floats
    authorities: Floats
    rounds: int

    def distance_from(self, other: "HitsScores") -> float:
        """The L1 distance, over both scores."""
        return float(np.abs(self.hubs - other.hubs).sum() + np.abs(self.authorities - other.authorities).sum())


def hits(engine: Engine, graph: Graph, options: HitsOptions) -> HitsScores:
    """Run rounds until one changes the scores by less than the tolerance."""
    reversed_graph = turned(engine, graph)
    links_in = links_to_sum(engine, graph)
    links_out = links_to_sum(engine, reversed_graph)
    scores = _equal_scores(graph.partitions.pages)
    for number in range(1, options.iterations + 1):
        engine.report("ranking", number, None, "round")
        previous = scores
        authorities = _neighbours_share(engine, links_in, previous.hubs)
        hubs = _neighbours_share(engine, links_out, authorities)
        scores = HitsScores(hubs, authorities, rounds=number)
        change = scores.distance_from(previous)
        if change < options.tolerance:
            links_out.unpersist()
            reversed_graph.backlinks.unpersist()
            return scores
    raise WikigraphError(
        f"the scores did not converge in {options.iterations} rounds: the last changed them by {change:.3g}. "
        "Allow more `iterations=`, or a larger `tolerance=`."
    )


def _equal_scores(pages: int) -> HitsScores:
    equal = _scaled_to_one(np.ones(pages))
    return HitsScores(hubs=equal, authorities=equal, rounds=0)


def _neighbours_share(engine: Engine, links: RDD, scores: Floats) -> Floats:
    """For each page, the sum of its neighbours' scores, as a share of that sum over all pages."""
    shared = engine.context.broadcast(scores)
    sums = np.concatenate(links.values().map(partial(add_up, shared)).collect())
    shared.destroy()
    return _scaled_to_one(sums)


def _scaled_to_one(scores: Floats) -> Floats:
    total = scores.sum()
    if total == 0:  # No link has any weight, so all pages are alike.
        return np.full(len(scores), 1 / max(1, len(scores)))
    return scores / total
