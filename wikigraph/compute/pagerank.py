"""The rounds of PageRank, as joins on the engine.

Every page needs the share of any page that links to it, so a round's shares are gathered into one array and
broadcast. A round's ranks then depend on the links and that broadcast alone: the lineage never grows.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.compute.pagerank_kernels import pull_sums
from wikigraph.engine.local import Engine
from wikigraph.graph.graph import Graph, InLinks
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Flags, Floats, Ids


@dataclass(frozen=True)
class Model:
    """The variant of PageRank. With `drop_unlinked`, a rank of 0 stands for no rank.

    `teleport_set` are the pages that start at 1 and get the floor and any spread rank; if there are none, all do.
    """

    damping: float
    spread_dangling: bool
    drop_unlinked: bool
    teleport_set: tuple[int, ...] = ()

    @property
    def floor(self) -> float:
        """1 - damping in decimal, so that 0.85 leaves exactly 0.15."""
        return float(1 - Decimal(repr(float(self.damping))))

    def teleports_among(self, span: slice) -> Flags:
        is_teleport = np.full(span.stop - span.start, not self.teleport_set)
        is_teleport[[page - span.start for page in self.teleport_set if span.start <= page < span.stop]] = True
        return is_teleport

    def ranks(self, received: Floats, is_teleport: Flags | bool) -> Floats:
        ranks = self.floor * is_teleport + self.damping * received
        return ranks * (received > 0) if self.drop_unlinked else ranks


class Inflow(NamedTuple):
    """All that a round's ranks follow from: a broadcast of the pages' shares, and what a home gets of dangling rank."""

    shares: Any
    spread: float


class Round(NamedTuple):
    """`ranks` has a `(partition, Floats)` pair a partition, and like the `inflow` lasts until the next round is made.
    `change` is the L1 distance from the ranks before, over their `total`."""

    number: int
    ranks: RDD
    total: float
    change: float
    inflow: Inflow | None


class _Outflow(NamedTuple):
    """What each link of a partition's pages carries, and sums by shard."""

    shares: Floats
    totals: list[float]
    dangling: list[float]


def rounds(
    engine: Engine, graph: Graph, model: Model, number: int = 0, inflow: Inflow | None = None
) -> Iterator[Round]:
    """One round after another without end: from round 0, the start, or from a later one whose inflow is given.

    The first has no ranks before it, so its change reads 0.
    """

    def pulled(inflow: Inflow) -> RDD:
        return engine.cache(graph.links.map(partial(_pull, graph.partitions, model, inflow), True))

    started = graph.degrees.map(partial(_start, graph.partitions, model), True)
    ranks = previous = pulled(inflow) if inflow else engine.cache(started)
    previous_inflow: Inflow | None = None
    while True:
        outflows = ranks.join(graph.degrees).map(partial(_outflow, graph.partitions), True)
        changes = ranks.join(previous).map(partial(_change, graph.partitions), True)
        by_partition = [value for _, value in sorted(outflows.join(changes).collect(), key=lambda keyed: keyed[0])]
        total = math.fsum(x for outflow, _ in by_partition for x in outflow.totals)
        dangling = math.fsum(x for outflow, _ in by_partition for x in outflow.dangling)
        moved = math.fsum(x for _, change in by_partition for x in change)
        if previous is not ranks:
            previous.unpersist()
        if previous_inflow:  # Now, so that no more than three arrays of shares are ever held.
            previous_inflow.shares.destroy()
        yield Round(number, ranks, total, moved / total if total else math.inf if moved else 0.0, inflow)
        shares = engine.context.broadcast(np.concatenate([outflow.shares for outflow, _ in by_partition]))
        del by_partition
        spread = (
            dangling / (len(model.teleport_set) or graph.partitions.pages)
            if model.spread_dangling and dangling
            else 0.0
        )
        previous_inflow, inflow = inflow, Inflow(shares, spread)
        previous, ranks = ranks, pulled(inflow)
        number += 1


def _start(partitions: Partitions, model: Model, keyed: tuple[int, Ids]) -> tuple[int, Floats]:
    partition, degrees = keyed
    return partition, (
        (degrees > 0) if model.drop_unlinked else model.teleports_among(partitions.span(partition))
    ).astype(np.float64)


def _outflow(partitions: Partitions, joined: tuple[int, tuple[Floats, Ids]]) -> tuple[int, _Outflow]:
    partition, (ranks, degrees) = joined
    shares = ranks / np.maximum(degrees, 1)  # Nothing reads the share of a page without links.
    return partition, _Outflow(
        shares, partitions.shard_sums(partition, ranks), partitions.shard_sums(partition, ranks * (degrees == 0))
    )


def _change(partitions: Partitions, joined: tuple[int, tuple[Floats, Floats]]) -> tuple[int, list[float]]:
    partition, (ranks, previous) = joined
    return partition, partitions.shard_sums(partition, np.abs(ranks - previous))


def _pull(partitions: Partitions, model: Model, inflow: Inflow, keyed: tuple[int, InLinks]) -> tuple[int, Floats]:
    partition, links = keyed
    received = np.empty(len(links.offsets) - 1)
    pull_sums(links.offsets, links.sources, inflow.shares.value, received)
    is_teleport = model.teleports_among(partitions.span(partition)) if model.teleport_set else True
    received += inflow.spread * is_teleport
    return partition, model.ranks(received, is_teleport)
