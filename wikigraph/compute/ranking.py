"""One run of PageRank on a graph: stopping, resuming, and the rows that come of it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

import numpy as np

from minispark import RDD
from minispark.fs import Commit
from wikigraph.columns.ranks import COLUMNS, Order, RankRows
from wikigraph.columns.strings import Strings
from wikigraph.compute import dynamic
from wikigraph.compute.checkpoint import OF_ROUNDS, OF_STEPS, Checkpoint, sums_to_resume
from wikigraph.compute.pagerank import Contributions, Model, rounds
from wikigraph.engine.protocols import Engine
from wikigraph.errors import UsageError, WikigraphError
from wikigraph.graph.graph import Graph
from wikigraph.graph.titles import find_page
from wikigraph.native.arrays import Floats
from wikigraph.options import IndexOptions, PublishOptions, RankOptions
from wikigraph.read.graphs import load_graph
from wikigraph.read.tables.inputs import Table
from wikigraph.write.destination import Destination
from wikigraph.write.output import stage
from wikigraph.write.result import Form, Result

log = logging.getLogger(__name__)

_ROUNDS, _ROUNDS_WITH_TOLERANCE = 10, 1000
INDEX_TOLERANCE = 1e-9


@dataclass(frozen=True)
class RankSummary:
    """The graph's `pages` and `links`, the `rows` written, each round's L1 change over the sum of ranks, and the
    `top` titles with their ranks. `visits` counts how often a link was followed."""

    pages: int
    links: int
    rows: int
    changes: list[float]
    top: list[tuple[str, float]]
    visits: int


class Ranking:
    """After `solve` or `stage`, `graph` is the loaded graph, `changes` has each round's, and `rows` and `ranks` give
    the last round's ranks."""

    def __init__(
        self, engine: Engine, options: RankOptions, sort: Order | None = None, limit: int | None = None
    ) -> None:
        self._engine, self._options, self._sort, self._limit = engine, options, sort, limit
        default = _ROUNDS if options.tolerance is None else _ROUNDS_WITH_TOLERANCE
        self._most_rounds = default if options.iterations is None else options.iterations
        self.changes: list[float] = []

    def solve(self, graph: Table | Graph, on_round: Callable[[int], None] = lambda _: None) -> Result:
        """`on_round` gets the number of each round but the last, from 0 when the graph is loaded."""
        options = self._options
        self.graph = graph if isinstance(graph, Graph) else self._load(graph)
        typed = [options.from_titles] if isinstance(options.from_titles, str) else options.from_titles
        model = Model(
            options.damping,
            spread_dangling=options.dangling == "spread",
            drop_unlinked=options.unlinked == "drop",
            teleport_set=tuple(sorted({find_page(self.graph, title)[0] for title in typed})),
        )
        if options.dynamic:
            self._last, self._visits = dynamic.solve(self._engine, self.graph, model, options, self._most_rounds)
        else:
            on_round(0)
            self._iterate(model, on_round)
            self._visits = len(self.changes) * self.graph.link_count
        return self._result()

    def stage(self, table: Table, destination: Destination, commit: Commit, publishing: PublishOptions) -> RankSummary:
        """Solve, and write the ranks to appear with all else in `commit`."""
        if publishing.every_round and self._options.dynamic:
            raise UsageError("`dynamic=True` has no rounds to publish; leave out `every_round=True`")
        if publishing.every_round and destination.form is Form.STREAM:
            raise UsageError(
                "`every_round=True` replaces its output again and again, so it needs a directory or a file"
            )
        result = self.solve(
            table, partial(self._publish, destination, commit) if publishing.every_round else lambda _: None
        )
        top = publishing.top
        highest = RankRows.concatenate(self.rows().map(methodcaller("highest", top)).collect() if top else []).highest(
            top
        )
        stage(self._engine, result, destination, commit)
        pages, links = self.graph.partitions.pages, self.graph.link_count
        return RankSummary(pages, links, result.rows, self.changes, highest.pairs(), self._visits)

    def rows(self) -> RDD:
        """Blocks of RankRows."""
        joined = self.graph.titles.join(self._last.ranks).values()
        return joined.map(partial(_rank_rows, self._divisor(), drop_unranked=self._options.unlinked == "drop"))

    def ranks(self) -> RDD:
        """`(partition, Floats)` pairs. A page without a rank has NaN."""
        return self._last.ranks.mapValues(partial(_scaled, self._divisor(), self._options.unlinked))

    def _load(self, table: Table) -> Graph:
        options = self._options
        sums = sums_to_resume(self._engine, options.checkpoint, OF_STEPS if options.dynamic else OF_ROUNDS)
        return load_graph(table, options, keep_repeats=options.count_repeats, sums=sums)

    def _publish(self, destination: Destination, commit: Commit, number: int) -> None:
        if number:
            commit.publish(stage(self._engine, self._result(), destination, commit, finished=False))
        elif destination.form is Form.PARTS:
            commit.remove_parts(destination.name, suffix=destination.part_suffix)

    def _iterate(self, model: Model, on_round: Callable[[int], None]) -> None:
        tolerance, checkpoint = self._options.tolerance, self._checkpoint(model)
        changes, given = self._resume(checkpoint)
        self.changes = changes
        for current in rounds(self._engine, self.graph, model, len(changes), given):
            self._last = current
            self._engine.report("ranking", current.number, self._most_rounds if tolerance is None else None, "round")
            if current.number > len(changes):
                changes.append(current.change)
                if checkpoint and (contribs := current.contribs):
                    checkpoint.save({"changes": changes, "spread": contribs.spread}, {"shares": contribs.shares.value})
            if self._is_last(changes):
                break
            if current.number:
                on_round(current.number)
        if tolerance is not None and changes[-1] >= tolerance:
            raise WikigraphError(
                f"the ranks did not converge in {len(changes)} rounds: the last changed them by {changes[-1]:.3g}, "
                f"and the tolerance is {tolerance:g}. Allow more `iterations=`, or a larger `tolerance=`."
            )

    def _checkpoint(self, model: Model) -> Checkpoint | None:
        if self._options.checkpoint is None:
            return None
        settings = {name: getattr(self._options, name) for name in ("damping", "dangling", "unlinked")}
        settings["weighted"] = self._options.count_repeats  # That is its key in the stored format.
        settings["from"] = list(model.teleport_set) or None
        return Checkpoint(self._engine, self._options.checkpoint, OF_ROUNDS, self.graph, settings)

    def _resume(self, checkpoint: Checkpoint | None) -> tuple[list[float], Contributions | None]:
        if not checkpoint or not (saved := checkpoint.load()):
            return [], None
        changes = saved["changes"]
        if any(self._is_last(changes[:count]) for count in range(len(changes))):
            raise checkpoint.unfit(f"is of round {len(changes)}, past where these flags stop")
        log.info("resuming after round %d, from %s", len(changes), checkpoint.path)
        return changes, Contributions(self._engine.context.broadcast(saved["shares"]), saved["spread"])

    def _is_last(self, changes: list[float]) -> bool:
        return len(changes) == self._most_rounds or (bool(changes) and changes[-1] < (self._options.tolerance or 0))

    def _divisor(self) -> float:
        return self._last.total if self._options.normalize and self._last.total else 1.0

    def _result(self) -> Result:
        rows = self.rows()
        if order := self._sort or (None if self._limit is None else "rank"):
            keys = self._engine.sort(rows.map(methodcaller("to_keys", order)), self._limit)
            rows = keys.map(partial(RankRows.from_keys, order))
        return Result(COLUMNS, rows, self._limit)


def _rank_rows(divisor: float, joined: tuple[Strings, Floats], *, drop_unranked: bool) -> RankRows:
    titles, ranks = joined
    rows = RankRows(titles, ranks / divisor)
    return rows.take(ranks > 0) if drop_unranked else rows


def _scaled(divisor: float, unlinked: str, ranks: Floats) -> Floats:
    return np.where((ranks > 0) | (unlinked == "keep"), ranks / divisor, np.nan)


def converged_ranks(engine: Engine, graph: Graph, options: RankOptions) -> tuple[RDD, list[float]]:
    """`(partition, Floats)` pairs with each page's rank, and each round's change."""
    ranking = Ranking(engine, options)
    ranking.solve(graph)
    return ranking.ranks(), ranking.changes


def index_rank_options(damping: float) -> RankOptions:
    """The rules by which an index ranks its pages. Its ranks have a mean of 1."""
    most_rounds = IndexOptions(damping=damping).most_rounds
    return RankOptions(damping=damping, dangling="spread", tolerance=INDEX_TOLERANCE, iterations=most_rounds)
