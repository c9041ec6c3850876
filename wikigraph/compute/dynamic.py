"""PageRank as a vertex program, in which only pages whose input has changed are updated."""

from functools import partial
from typing import Any

import numpy as np

from wikigraph.compute.pagerank import Model, Round
from wikigraph.compute.vertex.program import AllLinks, Pages, Program, Values
from wikigraph.compute.vertex.steps import run_steps
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Flags, Floats, Ids, Ints
from wikigraph.options import RankOptions

_RANK, _SHARE, _ANNOUNCED = range(3)
# Below this, a change is rounding.
_FINEST = 4 * np.finfo(np.float64).eps


class DynamicPageRank(Program):
    """A page activates its neighbours once its rank has moved by a part `threshold` since it last did.

    At the end each page is within twice that of what its neighbours last saw. So the L1 error, over the sum of
    ranks, is at most 2 * threshold * damping / (1 - damping), which is below the tolerance. A rank that is
    negligible, as far from a teleport set, counts as a little more: else the least trickle would travel for ever.
    """

    phases = 4
    defers_sinks = True

    def __init__(self, model: Model, tolerance: float, most_rounds: int) -> None:
        self.damping, self.drop_unlinked = model.damping, model.drop_unlinked
        self.threshold = max(tolerance * model.teleport / 2, float(_FINEST))
        self.max_steps = most_rounds * self.phases
        self._model = model

    def start(self, pages: Pages) -> Values:
        self._degrees = np.maximum(pages.out_degrees, 1)
        self._is_teleport = self._model.teleports_among(slice(0, len(pages)))
        self._negligible = np.float32(self._model.teleport**2 * self._is_teleport.sum() / max(1, len(pages)))
        ranks = ((pages.out_degrees > 0) if self.drop_unlinked else self._is_teleport).astype(np.float64)
        return np.stack([ranks, ranks / self._degrees, ranks])

    def gather(self, values: Values, neighbours: Ids) -> Values:
        return values[_SHARE][neighbours]

    def apply(self, values: Values, pages: Ints, gathered: Values) -> None:
        ranks = self._model.ranks(gathered, self._is_teleport[pages])
        values[_RANK, pages], values[_SHARE, pages] = ranks, ranks / self._degrees[pages]
        moved = np.abs(ranks - values[_ANNOUNCED, pages]) > self.threshold * np.maximum(ranks, self._negligible)
        values[_ANNOUNCED, pages[moved]] = ranks[moved]

    def scatter(self, before: Values, after: Values) -> Flags:
        return before[_ANNOUNCED] != after[_ANNOUNCED]

    def _parameters(self) -> dict[str, Any]:
        return {}  # All that matters is in its simple attributes and its first values.

    def ranks(self, values: Values) -> Floats:
        """Spread rank goes where the 0.15 goes, so at the fixed point it only scales the ranks."""
        ranks = values[_RANK]
        return ranks * (self._is_teleport.sum() / ranks.sum()) if self._model.spread_dangling and len(ranks) else ranks


class WeightedDynamicPageRank(DynamicPageRank):
    """A link's data is its part of its source's weights, so a page's share is its whole rank."""

    def start(self, pages: Pages) -> Values:
        values = super().start(pages)
        values[_SHARE], self._degrees = values[_RANK], np.ones_like(self._degrees)
        return values

    def start_links(self, links: AllLinks) -> Values:
        sums = np.bincount(links.sources, links.weights)[links.sources]
        return np.asarray(links.weights / np.where(sums > 0, sums, 1))

    def gather(self, values: Values, neighbours: Ids, parts: Any = 1) -> Values:
        return np.asarray(values[_SHARE][neighbours] * parts)


def solve(engine: Engine, graph: Graph, model: Model, options: RankOptions, most_rounds: int) -> tuple[Round, int]:
    """The final ranks, in the form of a round, and how often a link was followed."""
    program = (WeightedDynamicPageRank if graph.strengths else DynamicPageRank)(
        model, options.tolerance or 0, most_rounds
    )
    values, steps, visits = run_steps(engine, graph, program, options.checkpoint)
    ranks = program.ranks(values)
    by_partition = graph.links.map(
        partial(_partition_ranks, graph.partitions, engine.context.broadcast(ranks)), preservesPartitioning=True
    )
    return Round(steps, by_partition, float(ranks.sum()), 0.0, None), int(visits.sum())


def _partition_ranks(partitions: Partitions, shared: Any, keyed: tuple[int, Any]) -> tuple[int, Floats]:
    return keyed[0], shared.value[partitions.span(keyed[0])]
