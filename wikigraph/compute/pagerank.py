"""The rounds of PageRank. In Spark's textbook example, with a record for each page, a round is

    contribs = links.join(ranks).flatMap(lambda page: [(to, rank / len(targets)) for to in targets])
    ranks = contribs.reduceByKey(add).mapValues(lambda total: 0.15 + 0.85 * total)

`rounds` does the same with a record for each partition of pages, and one change. All links of a page carry the same
contribution, so that is not copied for each link and shuffled: it is broadcast once, and each page adds up those of
its backlinks. A round's ranks then depend on the links and that broadcast alone, so the lineage never grows.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.compute.summing import add_up, links_to_sum
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Flags, Floats, Ids


@dataclass(frozen=True)
class Model:
    """The variant of PageRank. With `drop_unlinked`, a rank of 0 stands for no rank.

    The pages of the `teleport_set` start at 1, and get the 0.15 and any spread rank. If it is empty, all do.
    """

    damping: float
    spread_dangling: bool
    drop_unlinked: bool
    teleport_set: tuple[int, ...] = ()

    @property
    def teleport(self) -> float:
        """1 - damping in decimal, so that 0.85 leaves exactly 0.15."""
        return float(1 - Decimal(repr(float(self.damping))))

    def teleports_among(self, span: slice) -> Flags:
        is_teleport = np.full(span.stop - span.start, not self.teleport_set)
        is_teleport[[page - span.start for page in self.teleport_set if span.start <= page < span.stop]] = True
        return is_teleport

    def ranks(self, received: Floats, is_teleport: Flags | bool) -> Floats:
        ranks = self.damping * received
        ranks += self.teleport * is_teleport
        return ranks * (received > 0) if self.drop_unlinked else ranks


class Contributions(NamedTuple):
    """`shares` has what each page gives along a link. `spread` is the dangling rank that each teleport page gets."""

    shares: Broadcast[Floats]
    spread: float


class Round(NamedTuple):
    """`ranks` has a `(partition, Floats)` pair a partition, and follows from the `contribs`. Both last only until the
    next round is made. `change` is the L1 distance from the ranks before, over the `total` of the new ranks."""

    number: int
    ranks: RDD
    total: float
    change: float
    contribs: Contributions | None


def rounds(
    engine: Engine, graph: Graph, model: Model, number: int = 0, given: Contributions | None = None
) -> Iterator[Round]:
    """One round after another without end: from round 0, the start, or from a later one's `given` contributions."""
    links = graph.strengths or graph.links  # With weights, a page's links count by their sum.
    backlinks = links_to_sum(engine, graph)
    partitions = graph.partitions
    start = links.map(partial(_start, partitions, model), preservesPartitioning=True)
    ranks = previous = engine.cache(_reduce_and_damp(backlinks, partitions, model, given) if given else start)
    spent = None
    while True:
        contribs = links.join(ranks).map(partial(_divide, partitions, model), preservesPartitioning=True)
        changes = ranks.join(previous).map(partial(_distance, partitions), preservesPartitioning=True)
        collected = _Collected.of(contribs.join(changes))
        _free(previous if previous is not ranks else None, spent)
        yield Round(number, ranks, collected.total, collected.change, given)

        spent = given
        given = collected.broadcast(engine, model)
        previous = ranks
        ranks = engine.cache(_reduce_and_damp(backlinks, partitions, model, given))
        number += 1


def _reduce_and_damp(backlinks: RDD, partitions: Partitions, model: Model, contribs: Contributions) -> RDD:
    totals = backlinks.mapValues(partial(add_up, contribs.shares))  # The textbook's reduceByKey(add).
    return totals.map(partial(_damp, partitions, model, contribs.spread), preservesPartitioning=True)


def _start(partitions: Partitions, model: Model, keyed: tuple[int, Ids]) -> tuple[int, Floats]:
    partition, links = keyed
    starts_at_one = (links > 0) if model.drop_unlinked else model.teleports_among(partitions.span(partition))
    return partition, starts_at_one.astype(np.float64)


class _Divided(NamedTuple):
    """The `shares` of a partition's pages. By shard, the sums of all their ranks and of those that are to be spread."""

    shares: Floats
    rank_sums: list[float]
    dangling_sums: list[float]


def _divide(partitions: Partitions, model: Model, joined: tuple[int, tuple[Ids, Floats]]) -> tuple[int, _Divided]:
    partition, (links, ranks) = joined
    dangling_sums = partitions.shard_sums(partition, ranks * (links == 0)) if model.spread_dangling else []
    shares = ranks / (links + (links == 0))  # A dangling page's share is never read, so it is divided by 1.
    return partition, _Divided(shares, partitions.shard_sums(partition, ranks), dangling_sums)


def _damp(partitions: Partitions, model: Model, spread: float, keyed: tuple[int, Floats]) -> tuple[int, Floats]:
    partition, totals = keyed
    is_teleport = model.teleports_among(partitions.span(partition)) if model.teleport_set else True
    totals += spread * is_teleport
    return partition, model.ranks(totals, is_teleport)


def _distance(partitions: Partitions, joined: tuple[int, tuple[Floats, Floats]]) -> tuple[int, list[float]]:
    partition, (ranks, previous) = joined
    moved = ranks - previous
    return partition, partitions.shard_sums(partition, np.abs(moved, out=moved))


@dataclass
class _Collected:
    """What a round's one job brings to the driver."""

    shares: list[Floats]
    total: float
    dangling: float
    change: float

    @staticmethod
    def of(joined: RDD) -> "_Collected":
        shares: list[Floats] = []
        rank_sums: list[float] = []
        dangling_sums: list[float] = []
        distances: list[float] = []
        by_partition = dict(joined.collect())
        for partition in sorted(by_partition):
            divided, shard_distances = by_partition[partition]
            shares.append(divided.shares)
            rank_sums += divided.rank_sums
            dangling_sums += divided.dangling_sums
            distances += shard_distances
        total = math.fsum(rank_sums)
        return _Collected(shares, total, math.fsum(dangling_sums), _relative(math.fsum(distances), total))

    def broadcast(self, engine: Engine, model: Model) -> Contributions:
        shares = np.concatenate(self.shares)
        self.shares = []  # This frees the pieces.
        teleport_pages = len(model.teleport_set) or len(shares)
        spread = self.dangling / teleport_pages if self.dangling else 0.0
        return Contributions(engine.context.broadcast(shares), spread)


def _relative(distance: float, total: float) -> float:
    if total:
        return distance / total
    return math.inf if distance else 0.0


def _free(ranks: RDD | None, contribs: Contributions | None) -> None:
    """Drop a round's data as soon as the next is made, so that at most three arrays of contributions are held."""
    if ranks:
        ranks.unpersist()
    if contribs:
        contribs.shares.destroy()
