"""PageRank as a vertex program, in which only pages whose input has changed are updated."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.compute.checkpoint import Checkpoint
from wikigraph.compute.pagerank import Model
from wikigraph.compute.vertex.program import AllLinks, Pages, Program, Values
from wikigraph.compute.vertex.steps import run_steps
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Flags, Floats, Ids, Ints

# The values have three rows: a page's rank, what it gives along each link, and its rank when it last activated others.
_RANK, _SHARE, _ANNOUNCED = range(3)
# A relative change below this is rounding.
_FINEST = 4 * float(np.finfo(np.float64).eps)


class DynamicPageRank(Program):
    """A page activates its neighbours once its rank has moved by a part `threshold` since it last did.

    At the end, each rank is within twice that part of what the page's neighbours last saw. So the L1 error, over the
    sum of ranks, is at most 2 * threshold * damping / (1 - damping), which is below the tolerance. A negligible rank,
    as far from a teleport set, counts as a little more than it is, or the least trickle would travel for ever.

    Stored checkpoints name this class, and each of its attributes that is a Python number or a string.
    """

    phases = 4
    defers_sinks = True

    # `start` sets these, since that is where a vertex program first sees the graph.
    _degrees: Ids
    _is_teleport: Flags
    _negligible: np.float32

    def __init__(self, model: Model, tolerance: float, most_rounds: int) -> None:
        self.damping = model.damping
        self.drop_unlinked = model.drop_unlinked
        self.threshold = max(tolerance * model.teleport / 2, _FINEST)
        self.max_steps = most_rounds * self.phases
        self._model = model

    def start(self, pages: Pages) -> Values:
        self._degrees = np.maximum(pages.out_degrees, 1)
        self._is_teleport = self._model.teleports_among(slice(0, len(pages)))
        self._negligible = np.float32(self._model.teleport**2 * self._is_teleport.sum() / max(1, len(pages)))
        starts_at_one = (pages.out_degrees > 0) if self.drop_unlinked else self._is_teleport
        ranks = starts_at_one.astype(np.float64)
        return np.stack([ranks, ranks / self._degrees, ranks])

    def gather(self, values: Values, neighbours: Ids) -> Values:
        return values[_SHARE][neighbours]

    def apply(self, values: Values, pages: Ints, gathered: Values) -> None:
        ranks = self._model.ranks(gathered, self._is_teleport[pages])
        values[_RANK, pages] = ranks
        values[_SHARE, pages] = ranks / self._degrees[pages]
        has_moved = np.abs(ranks - values[_ANNOUNCED, pages]) > self.threshold * np.maximum(ranks, self._negligible)
        values[_ANNOUNCED, pages[has_moved]] = ranks[has_moved]

    def scatter(self, before: Values, after: Values) -> Flags:
        return before[_ANNOUNCED] != after[_ANNOUNCED]

    def _parameters(self) -> dict[str, Any]:
        return {}  # Its numbers and its first values, which a checkpoint records anyway, are all that matters.

    def ranks(self, values: Values) -> Floats:
        """The steps drop dangling rank. Spread, it would go where the 0.15 goes, so it only scales the final ranks."""
        ranks = values[_RANK]
        if self._model.spread_dangling and len(ranks):
            return ranks * (self._is_teleport.sum() / ranks.sum())
        return ranks


class WeightedDynamicPageRank(DynamicPageRank):
    """A link's data is its part of the weight of all its source's links, so a page's share is its whole rank."""

    def start(self, pages: Pages) -> Values:
        values = super().start(pages)
        values[_SHARE] = values[_RANK]
        self._degrees = np.ones_like(self._degrees)
        return values

    def start_links(self, links: AllLinks) -> Values:
        source_totals = np.bincount(links.sources, links.weights)[links.sources]
        return np.asarray(links.weights / np.where(source_totals > 0, source_totals, 1))

    def gather(self, values: Values, neighbours: Ids, parts: Floats | float = 1) -> Values:
        return np.asarray(values[_SHARE][neighbours] * parts)


@dataclass(frozen=True)
class DynamicRanks:
    """`ranks` has a `(partition, Floats)` pair a partition, and `total` is their sum. `visits` counts how often a
    link was followed."""

    ranks: RDD
    total: float
    visits: int


def dynamic_ranks(
    engine: Engine, graph: Graph, model: Model, tolerance: float, most_rounds: int, checkpoint: Checkpoint | None
) -> DynamicRanks:
    program_class = DynamicPageRank if graph.strengths is None else WeightedDynamicPageRank
    program = program_class(model, tolerance, most_rounds)
    finished = run_steps(engine, graph, program, checkpoint)
    ranks = program.ranks(finished.values)
    shared = engine.context.broadcast(ranks)
    by_partition = graph.links.map(partial(_partition_ranks, graph.partitions, shared), preservesPartitioning=True)
    return DynamicRanks(by_partition, float(ranks.sum()), int(finished.visits.sum()))


def _partition_ranks(partitions: Partitions, ranks: Broadcast[Floats], keyed: tuple[int, Ids]) -> tuple[int, Floats]:
    partition, _ = keyed
    return partition, ranks.value[partitions.span(partition)]
