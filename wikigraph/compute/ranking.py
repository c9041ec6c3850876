"""One run of PageRank on a graph: which variant the options mean, when it stops, and how it resumes."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from minispark import RDD
from wikigraph.columns.ranks import RankRows
from wikigraph.columns.strings import Strings
from wikigraph.compute.checkpoint import Checkpoint, RunSettings, RunState
from wikigraph.compute.pagerank import Contributions, Model, rounds
from wikigraph.engine.protocols import Engine
from wikigraph.errors import WikigraphError
from wikigraph.graph.graph import Graph
from wikigraph.graph.titles import find_page
from wikigraph.native.arrays import Floats
from wikigraph.options import IndexOptions, RankOptions, each_of

log = logging.getLogger(__name__)

INDEX_TOLERANCE = 1e-9
_DEFAULT_ROUNDS = 10
_DEFAULT_ROUNDS_WITH_TOLERANCE = 1000


@dataclass(frozen=True)
class Ranking:
    """The ranks of a graph's pages. They stay in the partitions, and `rows` and `ranks` give them in two shapes.

    `unscaled` has a `(partition, Floats)` pair a partition, before any normalising, and `total` is the sum of those
    ranks. `changes` has each round's L1 change over the sum of ranks. `visits` counts how often a link was followed.
    """

    graph: Graph
    options: RankOptions
    unscaled: RDD
    total: float
    changes: list[float]
    visits: int

    def rows(self) -> RDD:
        """A block of RankRows a partition. A page without a rank has no row."""
        joined = self.graph.titles.join(self.unscaled).values()
        return joined.map(partial(_rank_rows, self._divisor, drop_unranked=self.options.unlinked == "drop"))

    def ranks(self) -> RDD:
        """A `(partition, Floats)` pair a partition. A page without a rank has NaN."""
        return self.unscaled.mapValues(partial(_scaled, self._divisor, drop_unranked=self.options.unlinked == "drop"))

    def as_column(self) -> Floats:
        """The ranks of all pages in one array on the driver, in the order of their ids."""
        by_partition = dict(self.ranks().collect())
        return np.concatenate([by_partition[partition] for partition in sorted(by_partition)])

    @property
    def _divisor(self) -> float:
        return self.total if self.options.normalize and self.total else 1.0


class RoundObserver(Protocol):
    """Is told of the rounds as they go. Dynamic PageRank has no rounds, and tells it nothing."""

    def before_rounds(self) -> None:
        """The options fit the graph, and the rounds are about to start."""

    def after_round(self, ranking: Ranking) -> None:
        """A round other than the last has ended. Its `ranking` lasts only until this returns."""


def rank_pages(
    engine: Engine,
    graph: Graph,
    options: RankOptions,
    checkpoint: Checkpoint | None = None,
    observer: RoundObserver | None = None,
) -> Ranking:
    """PageRank by the `options`. Those that say how to load the graph, or where a checkpoint is, are the caller's."""
    model = _model_of(graph, options)
    stop = _StoppingRule.of(options)
    if options.dynamic:
        from wikigraph.compute.dynamic import dynamic_ranks  # Vertex programs take a while to import.

        found = dynamic_ranks(engine, graph, model, options.tolerance or 0, stop.most_rounds, checkpoint)
        return Ranking(graph, options, found.ranks, found.total, changes=[], visits=found.visits)
    ranking = _rank_in_rounds(engine, graph, model, options, checkpoint, observer)
    stop.require_convergence(ranking.changes)
    return ranking


def index_rank_options(damping: float) -> RankOptions:
    """The rules by which an index ranks its pages. Its ranks have a mean of 1."""
    most_rounds = IndexOptions(damping=damping).most_rounds
    return RankOptions(damping=damping, dangling="spread", tolerance=INDEX_TOLERANCE, iterations=most_rounds)


def _model_of(graph: Graph, options: RankOptions) -> Model:
    teleport_set = set()
    for typed in each_of(options.from_titles):
        page, _ = find_page(graph, typed)
        teleport_set.add(page)
    return Model(
        options.damping,
        spread_dangling=options.dangling == "spread",
        drop_unlinked=options.unlinked == "drop",
        teleport_set=tuple(sorted(teleport_set)),
    )


@dataclass(frozen=True)
class _StoppingRule:
    """A run stops after `most_rounds`, or sooner if a round's change is below the `tolerance`."""

    most_rounds: int
    tolerance: float | None

    @staticmethod
    def of(options: RankOptions) -> "_StoppingRule":
        if options.iterations is not None:
            return _StoppingRule(options.iterations, options.tolerance)
        if options.tolerance is not None:
            return _StoppingRule(_DEFAULT_ROUNDS_WITH_TOLERANCE, options.tolerance)
        return _StoppingRule(_DEFAULT_ROUNDS, None)

    @property
    def known_rounds(self) -> int | None:
        """How many rounds the run will take, if that is known beforehand."""
        return self.most_rounds if self.tolerance is None else None

    def stops_after(self, changes: list[float]) -> bool:
        if len(changes) == self.most_rounds:
            return True
        if self.tolerance is None or not changes:
            return False
        return changes[-1] < self.tolerance

    def stops_before_end_of(self, changes: list[float]) -> bool:
        return any(self.stops_after(changes[:count]) for count in range(len(changes)))

    def require_convergence(self, changes: list[float]) -> None:
        if self.tolerance is not None and changes[-1] >= self.tolerance:
            raise WikigraphError(
                f"the ranks did not converge in {len(changes)} rounds: the last changed them by {changes[-1]:.3g}, "
                f"and the tolerance is {self.tolerance:g}. Allow more `iterations=`, or a larger `tolerance=`."
            )


def _rank_in_rounds(
    engine: Engine,
    graph: Graph,
    model: Model,
    options: RankOptions,
    checkpoint: Checkpoint | None,
    observer: RoundObserver | None,
) -> Ranking:
    stop = _StoppingRule.of(options)
    settings = _checkpoint_settings(options, model)
    if observer:
        observer.before_rounds()
    changes, contributions = _resume(engine, checkpoint, settings, stop)
    all_rounds = rounds(engine, graph, model, len(changes), contributions)
    while True:
        current = next(all_rounds)
        engine.report("ranking", current.number, stop.known_rounds, "round")
        # The first to come is round 0 or the round that was saved, and neither has a change to record.
        if current.number > len(changes):
            changes.append(current.change)
            if checkpoint and current.contribs:
                checkpoint.save(settings, _state_of(changes, current.contribs))
        visits = len(changes) * graph.link_count
        ranking = Ranking(graph, options, current.ranks, current.total, changes, visits)
        if stop.stops_after(changes):
            return ranking
        if observer and current.number > 0:
            observer.after_round(ranking)


def _checkpoint_settings(options: RankOptions, model: Model) -> RunSettings:
    """The keys are those of stored checkpoints, which is why `count_repeats` is called "weighted"."""
    return {
        "damping": options.damping,
        "dangling": options.dangling,
        "unlinked": options.unlinked,
        "weighted": options.count_repeats,
        "from": list(model.teleport_set) or None,
    }


def _state_of(changes: list[float], contributions: Contributions) -> RunState:
    return RunState({"changes": changes, "spread": contributions.spread}, {"shares": contributions.shares.value})


def _resume(
    engine: Engine, checkpoint: Checkpoint | None, settings: RunSettings, stop: _StoppingRule
) -> tuple[list[float], Contributions | None]:
    """The changes of the rounds that were saved, and the contributions from which the last of them follows."""
    if checkpoint is None:
        return [], None
    saved = checkpoint.resume(settings)
    if saved is None:
        return [], None
    changes = saved.numbers["changes"]
    if stop.stops_before_end_of(changes):
        raise checkpoint.unfit(f"is of round {len(changes)}, past where these flags stop")
    log.info("resuming after round %d, from %s", len(changes), checkpoint.name)
    shares = engine.context.broadcast(saved.arrays["shares"])
    return changes, Contributions(shares, saved.numbers["spread"])


def _rank_rows(divisor: float, joined: tuple[Strings, Floats], *, drop_unranked: bool) -> RankRows:
    titles, ranks = joined
    rows = RankRows(titles, ranks / divisor)
    return rows.take(ranks > 0) if drop_unranked else rows


def _scaled(divisor: float, ranks: Floats, *, drop_unranked: bool) -> Floats:
    scaled = ranks / divisor
    return np.where(ranks > 0, scaled, np.nan) if drop_unranked else scaled
