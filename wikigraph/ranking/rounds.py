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
from wikigraph.graph.bands import Bands
from wikigraph.graph.graph import Graph, InLinks
from wikigraph.kernels.arrays import Flags, Floats, Ids
from wikigraph.kernels.pull import pull_sums
from wikigraph.runner import Runner


@dataclass(frozen=True)
class Model:
    """The variant of PageRank. With `drop_unlinked`, a rank of 0 stands for no rank.

    `homes` are the pages that start at 1 and get the floor and any spread rank; if there are none, all do.
    """

    damping: float
    spread_dangling: bool
    drop_unlinked: bool
    homes: tuple[int, ...] = ()

    @property
    def floor(self) -> float:
        """1 - damping in decimal, so that 0.85 leaves exactly 0.15."""
        return float(1 - Decimal(repr(float(self.damping))))

    def homes_among(self, span: slice) -> Flags:
        is_home = np.full(span.stop - span.start, not self.homes)
        is_home[[page - span.start for page in self.homes if span.start <= page < span.stop]] = True
        return is_home

    def ranks(self, received: Floats, is_home: Flags | bool) -> Floats:
        ranks = self.floor * is_home + self.damping * received
        return ranks * (received > 0) if self.drop_unlinked else ranks


class Inflow(NamedTuple):
    """All that a round's ranks follow from: a broadcast of the pages' shares, and what a home gets of dangling rank."""

    shares: Any
    spread: float


class Round(NamedTuple):
    """`ranks` has a `(band, Floats)` pair a partition, and like the `inflow` lasts until the next round is made.
    `change` is the L1 distance from the ranks before, over their `total`."""

    number: int
    ranks: RDD
    total: float
    change: float
    inflow: Inflow | None


class _Outflow(NamedTuple):
    """What each link of a band's pages carries, and sums by shard."""

    shares: Floats
    totals: list[float]
    dangling: list[float]


def rounds(
    runner: Runner, graph: Graph, model: Model, number: int = 0, inflow: Inflow | None = None
) -> Iterator[Round]:
    """One round after another without end: from round 0, the start, or from a later one whose inflow is given.

    The first has no ranks before it, so its change reads 0.
    """

    def pulled(inflow: Inflow) -> RDD:
        return runner.cache(graph.links.map(partial(_pull, graph.bands, model, inflow), True))

    started = graph.degrees.map(partial(_start, graph.bands, model), True)
    ranks = previous = pulled(inflow) if inflow else runner.cache(started)
    previous_inflow: Inflow | None = None
    while True:
        outflows = ranks.join(graph.degrees).map(partial(_outflow, graph.bands), True)
        changes = ranks.join(previous).map(partial(_change, graph.bands), True)
        by_band = [value for _, value in sorted(outflows.join(changes).collect(), key=lambda keyed: keyed[0])]
        total = math.fsum(x for outflow, _ in by_band for x in outflow.totals)
        dangling = math.fsum(x for outflow, _ in by_band for x in outflow.dangling)
        moved = math.fsum(x for _, change in by_band for x in change)
        if previous is not ranks:
            previous.unpersist()
        if previous_inflow:  # Now, so that no more than three arrays of shares are ever held.
            previous_inflow.shares.destroy()
        yield Round(number, ranks, total, moved / total if total else math.inf if moved else 0.0, inflow)
        shares = runner.context.broadcast(np.concatenate([outflow.shares for outflow, _ in by_band]))
        del by_band
        spread = dangling / (len(model.homes) or graph.bands.pages) if model.spread_dangling and dangling else 0.0
        previous_inflow, inflow = inflow, Inflow(shares, spread)
        previous, ranks = ranks, pulled(inflow)
        number += 1


def _start(bands: Bands, model: Model, keyed: tuple[int, Ids]) -> tuple[int, Floats]:
    band, degrees = keyed
    return band, ((degrees > 0) if model.drop_unlinked else model.homes_among(bands.span(band))).astype(np.float64)


def _outflow(bands: Bands, joined: tuple[int, tuple[Floats, Ids]]) -> tuple[int, _Outflow]:
    band, (ranks, degrees) = joined
    shares = ranks / np.maximum(degrees, 1)  # Nothing reads the share of a page without links.
    return band, _Outflow(shares, bands.shard_sums(band, ranks), bands.shard_sums(band, ranks * (degrees == 0)))


def _change(bands: Bands, joined: tuple[int, tuple[Floats, Floats]]) -> tuple[int, list[float]]:
    band, (ranks, previous) = joined
    return band, bands.shard_sums(band, np.abs(ranks - previous))


def _pull(bands: Bands, model: Model, inflow: Inflow, keyed: tuple[int, InLinks]) -> tuple[int, Floats]:
    band, links = keyed
    received = np.empty(len(links.offsets) - 1)
    pull_sums(links.offsets, links.sources, inflow.shares.value, received)
    is_home = model.homes_among(bands.span(band)) if model.homes else True
    received += inflow.spread * is_home
    return band, model.ranks(received, is_home)
