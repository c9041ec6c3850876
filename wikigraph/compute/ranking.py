"""One run of a PageRank: loading, stopping, resuming, and the rows that come of it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from operator import methodcaller
from typing import TYPE_CHECKING

from minispark import RDD
from wikigraph.columns.ranks import COLUMNS, RankRows
from wikigraph.columns.sort import sort
from wikigraph.columns.strings import Strings
from wikigraph.compute.checkpoint import Checkpoint
from wikigraph.compute.pagerank import Inflow, Model, Round, rounds
from wikigraph.engine.local import Engine
from wikigraph.engine.result import Result
from wikigraph.errors import UsageError, WikigraphError
from wikigraph.graph.graph import Graph, open_graph
from wikigraph.graph.titles import find_page
from wikigraph.io.destination import Destination, Form
from wikigraph.io.paths import as_list
from wikigraph.native.arrays import Floats
from wikigraph.tables.inputs import find_files

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.api.pagerank import PageRank

log = logging.getLogger(__name__)

_ROUNDS, _ROUNDS_WITH_TOLERANCE = 10, 1000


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
    def __init__(self, options: "PageRank", engine: Engine) -> None:
        self._options, self._engine = options, engine
        self._files = find_files(options.graph)
        default = _ROUNDS if options.tolerance is None else _ROUNDS_WITH_TOLERANCE
        self._most_rounds = default if options.iterations is None else options.iterations

    @cached_property
    def graph(self) -> Graph:
        """Loaded at first use, and cached for as long as the engine lives."""
        options = self._options
        return open_graph(self._engine, options.graph, options.text, options.weighted, self._files)

    def table(self) -> "pa.Table":
        last, _, _ = self._solve()
        return self._result(self._rows(last)).table()

    def write(self, destination: Destination, top: int, every_round: bool) -> RankSummary:
        destination.refuse_inputs(self._files and self._files + as_list(self._options.graph))
        if every_round and self._options.dynamic:
            raise UsageError("--dynamic has no rounds to publish; leave out --every-round")
        if every_round and destination.form is Form.STREAM:
            raise UsageError("--every-round replaces its output again and again, so it needs a directory or a file")
        graph, engine = self.graph, self._engine

        def publish(current: Round) -> None:
            if every_round and current.number:
                engine.write(self._result(self._rows(current)), destination, finished=False)

        if every_round:
            engine.clear(destination)
        last, changes, visits = self._solve(publish)
        rows = self._rows(last)
        highest = RankRows.concatenate(rows.map(methodcaller("highest", top)).collect() if top else []).highest(top)
        result = self._result(rows)
        engine.write(result, destination)
        return RankSummary(graph.partitions.pages, graph.link_count, result.rows, changes, highest.pairs(), visits)

    def _solve(self, between_rounds: Callable[[Round], None] = lambda _: None) -> tuple[Round, list[float], int]:
        """The last round, the change that each round made, and how often a link was followed."""
        options = self._options
        typed = [options.from_titles] if isinstance(options.from_titles, str) else options.from_titles
        teleport_set = tuple(sorted({find_page(self.graph, title)[0] for title in typed}))
        model = Model(options.damping, options.dangling == "spread", options.unlinked == "drop", teleport_set)
        if options.dynamic:
            from wikigraph.compute.dynamic import solve

            tolerance = options.tolerance or 0
            last, visits = solve(self._engine, self.graph, model, tolerance, self._most_rounds, options.checkpoint)
            return last, [], visits
        last, changes = self._iterate(model, between_rounds)
        return last, changes, len(changes) * self.graph.link_count

    def _iterate(self, model: Model, between_rounds: Callable[[Round], None]) -> tuple[Round, list[float]]:
        tolerance, checkpoint = self._options.tolerance, self._checkpoint(model)
        changes, inflow = self._resume(checkpoint)
        for current in rounds(self._engine, self.graph, model, len(changes), inflow):
            self._engine.report("ranking", current.number, self._most_rounds if tolerance is None else None, "round")
            if current.number > len(changes):
                changes.append(current.change)
                if checkpoint and (inflow := current.inflow):
                    checkpoint.save({"changes": changes, "spread": inflow.spread}, {"shares": inflow.shares.value})
            if self._is_last(changes):
                break
            between_rounds(current)
        if tolerance is not None and changes[-1] >= tolerance:
            raise WikigraphError(
                f"the ranks did not converge in {len(changes)} rounds: the last changed them by {changes[-1]:.3g}, "
                f"and the tolerance is {tolerance:g}. Allow more --iterations, or a larger --tolerance."
            )
        return current, changes

    def _checkpoint(self, model: Model) -> Checkpoint | None:
        if self._options.checkpoint is None:
            return None
        settings = {name: getattr(self._options, name) for name in ("damping", "dangling", "unlinked", "weighted")}
        settings["from"] = list(model.teleport_set) or None
        return Checkpoint(self._options.checkpoint, "pagerank", self.graph, settings)

    def _resume(self, checkpoint: Checkpoint | None) -> tuple[list[float], Inflow | None]:
        if not checkpoint or not (saved := checkpoint.load()):
            return [], None
        changes = saved["changes"]
        if any(self._is_last(changes[:count]) for count in range(len(changes))):
            raise checkpoint.unfit(f"is of round {len(changes)}, past where these flags stop")
        log.info("resuming after round %d, from %s", len(changes), checkpoint.path)
        return changes, Inflow(self._engine.context.broadcast(saved["shares"]), saved["spread"])

    def _is_last(self, changes: list[float]) -> bool:
        return len(changes) == self._most_rounds or (bool(changes) and changes[-1] < (self._options.tolerance or 0))

    def _rows(self, last: Round) -> RDD:
        divisor = last.total if self._options.normalize and last.total else 1.0
        joined = self.graph.titles.join(last.ranks).values()
        return joined.map(partial(_rank_rows, divisor, self._options.unlinked == "drop"))

    def _result(self, rows: RDD) -> Result:
        limit = self._options.limit
        if order := self._options.sort or (None if limit is None else "rank"):
            keys = sort(self._engine, rows.map(methodcaller("to_keys", order)), limit)
            rows = keys.map(partial(RankRows.from_keys, order))
        return Result(COLUMNS, rows, limit)


def _rank_rows(divisor: float, drop_unranked: bool, joined: tuple[Strings, Floats]) -> RankRows:
    titles, ranks = joined
    rows = RankRows(titles, ranks / divisor)
    return rows.take(ranks > 0) if drop_unranked else rows
