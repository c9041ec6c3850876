"""Step two: from links to ranks."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Literal

from minispark import RDD
from wikigraph.blocks.result import Result
from wikigraph.blocks.sort import sort
from wikigraph.blocks.strings import Strings
from wikigraph.errors import UsageError, WikigraphError
from wikigraph.files.destination import Destination, Form
from wikigraph.files.source import PathLike, as_list
from wikigraph.graph.checkpoint import Checkpoint
from wikigraph.graph.graph import Graph, open_graph
from wikigraph.graph.titles import find_page
from wikigraph.kernels.arrays import Floats
from wikigraph.ranking.rounds import Inflow, Model, Round, rounds
from wikigraph.ranking.rows import COLUMNS, RankRows
from wikigraph.runner import ProgressCallback, Runner, running
from wikigraph.tables.inputs import TableInput, find_files
from wikigraph.tables.layout import TextOptions

if TYPE_CHECKING:
    import pyarrow as pa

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


@dataclass(frozen=True)
class PageRank:
    """The rank of every title in a graph: a row `title, rank` for each.

    Every page starts at 1. In a round, a page gives rank / neighbours to each of its distinct neighbours, and
    a page's new rank is (1 - damping) + damping * what it got. Nothing is read before `to_table` or `write`,
    which take a `context` as those of `LinkGraph` do.

    Args:
        graph: a file or a directory of parts, a list of these, or an Arrow table or DataFrame of two columns.
        iterations: the number of rounds, by default 10. With `tolerance`, the most rounds, by default 1000;
            to reach that is an error.
        damping: the part of a rank that travels along links.
        tolerance: run until a round's L1 change, over the sum of ranks, is below this.
        dangling: the rank of a page without links is lost (`drop`), or shared evenly (`spread`).
        unlinked: with `drop`, only sources start at 1, and a page that gets nothing in a round has no rank
            after it, as in Apache Spark's example.
        weighted: a repeated row counts each time.
        normalize: scale the ranks to sum to 1. With `dangling="spread"`, that is the PageRank of igraph and
            NetworkX.
        sort: by `title`, or by `rank` descending and then title. By default the order is fixed but arbitrary.
        limit: keep only the first so many rows; without `sort`, the highest.
        from_titles: personalise. These pages alone start at 1, and get the 1 - damping and any spread rank.
        dynamic: with `tolerance`, update only the pages whose input has changed.
        checkpoint: a directory in which each round is saved, and from which the same run resumes.
        text: how to read text files where they do not make it plain.

    >>> import pyarrow as pa, wikigraph
    >>> graph = pa.table({"source": ["a"], "target": ["b"]})
    >>> wikigraph.PageRank(graph, sort="title").to_table().to_pydict()
    {'title': ['a', 'b'], 'rank': [0.15, 0.27749999999999997]}
    """

    graph: TableInput
    _: KW_ONLY
    iterations: int | None = None
    damping: float = 0.85
    tolerance: float | None = None
    dangling: Literal["drop", "spread"] = "drop"
    unlinked: Literal["keep", "drop"] = "keep"
    weighted: bool = False
    normalize: bool = False
    sort: Literal["title", "rank"] | None = None
    limit: int | None = None
    from_titles: str | Sequence[str] = ()
    dynamic: bool = False
    checkpoint: PathLike | None = None
    text: TextOptions = field(default_factory=TextOptions)

    def __post_init__(self) -> None:
        checks = {
            "iterations": (
                self.iterations is None or (self.iterations % 1 == 0 and self.iterations >= bool(self.tolerance)),
                "a count of rounds",
            ),
            "damping": (0 <= self.damping <= 1, "from 0 to 1"),
            "tolerance": (self.tolerance is None or 0 < self.tolerance < math.inf, "above 0"),
            "dangling": (self.dangling in ("drop", "spread"), "drop or spread"),
            "unlinked": (self.unlinked in ("keep", "drop"), "keep or drop"),
            "sort": (self.sort in (None, "title", "rank"), "title or rank"),
            "limit": (self.limit is None or self.limit >= 0, "0 or more"),
        }
        for name, (is_valid, wanted) in checks.items():
            if not is_valid:
                raise UsageError(f"{name} must be {wanted}, not {getattr(self, name)!r}")
        if self.from_titles and self.unlinked == "drop":
            raise UsageError("--from cannot be combined with --unlinked drop")
        if self.dynamic and (self.tolerance is None or self.damping == 1):
            raise UsageError("--dynamic needs a --tolerance, and a damping below 1")
        if self.dynamic and (self.unlinked, self.dangling) == ("drop", "spread"):
            raise UsageError("--dynamic takes --unlinked drop or --dangling spread, but not both")

    def to_table(self, context: Any = None) -> "pa.Table":
        """The rows as an Arrow table."""
        with running(context) as runner:
            graph = self._load(runner, find_files(self.graph))
            last, _, _ = self._solve(runner, graph)
            return self._result(runner, self._rows(graph, last)).table()

    def write(
        self,
        output: PathLike,
        context: Any = None,
        *,
        top: int = 10,
        every_round: bool = False,
        progress: ProgressCallback | None = None,
    ) -> RankSummary:
        """Write the rows to a text file, a Parquet file, a directory of parts or `-`, whole or not at all.

        With `every_round`, the ranks are published after each round, and `_SUCCESS` only after the last.
        """
        destination, files = Destination.at(output), find_files(self.graph)
        destination.refuse_inputs(files and files + as_list(self.graph))
        if every_round and self.dynamic:
            raise UsageError("--dynamic has no rounds to publish; leave out --every-round")
        if every_round and destination.form is Form.STREAM:
            raise UsageError("--every-round replaces its output again and again, so it needs a directory or a file")
        with running(context, progress) as runner:
            graph = self._load(runner, files)

            def publish(current: Round) -> None:
                if every_round and current.number:
                    runner.write(self._result(runner, self._rows(graph, current)), destination, finished=False)

            if every_round:
                runner.clear(destination)
            last, changes, visits = self._solve(runner, graph, publish)
            rows = self._rows(graph, last)
            highest = RankRows.concatenate(rows.map(methodcaller("highest", top)).collect() if top else [])
            result = self._result(runner, rows)
            runner.write(result, destination)
        return RankSummary(
            graph.bands.pages, graph.link_count, result.rows, changes, highest.highest(top).pairs(), visits
        )

    def _load(self, runner: Runner, files: list[str]) -> Graph:
        return open_graph(runner, self.graph, self.text, self.weighted, files)

    def _solve(
        self, runner: Runner, graph: Graph, between_rounds: Callable[[Round], None] = lambda _: None
    ) -> tuple[Round, list[float], int]:
        """The last round, the change that each round made, and how often a link was followed."""
        typed = [self.from_titles] if isinstance(self.from_titles, str) else self.from_titles
        homes = tuple(sorted({find_page(graph, title)[0] for title in typed}))
        model = Model(self.damping, self.dangling == "spread", self.unlinked == "drop", homes)
        if self.dynamic:
            from wikigraph.ranking.dynamic import solve

            last, visits = solve(runner, graph, model, self.tolerance or 0, self._most_rounds, self.checkpoint)
            return last, [], visits
        last, changes = self._iterate(runner, graph, model, between_rounds)
        return last, changes, len(changes) * graph.link_count

    def _resume(self, checkpoint: Checkpoint | None) -> tuple[list[float], Inflow | None]:
        if not checkpoint or not (saved := checkpoint.load()):
            return [], None
        changes = saved["changes"]
        if any(self._is_last(changes[:count]) for count in range(len(changes))):
            raise checkpoint.unfit(f"is of round {len(changes)}, past where these flags stop")
        log.info("resuming after round %d, from %s", len(changes), checkpoint.path)
        return changes, Inflow(saved["shares"], saved["spread"])

    def _iterate(
        self, runner: Runner, graph: Graph, model: Model, between_rounds: Callable[[Round], None]
    ) -> tuple[Round, list[float]]:
        settings = {name: getattr(self, name) for name in ("damping", "dangling", "unlinked", "weighted")}
        settings["from"] = list(model.homes) or None
        checkpoint = None if self.checkpoint is None else Checkpoint(self.checkpoint, "pagerank", graph, settings)
        changes, inflow = self._resume(checkpoint)
        for current in rounds(runner, graph, model, len(changes), inflow):
            runner.report("ranking", current.number, self._most_rounds if self.tolerance is None else None, "round")
            if current.number > len(changes):
                changes.append(current.change)
                if checkpoint and current.inflow:
                    checkpoint.save(
                        {"changes": changes, "spread": current.inflow.spread}, {"shares": current.inflow.shares}
                    )
            if self._is_last(changes):
                break
            between_rounds(current)
        if self.tolerance is not None and changes[-1] >= self.tolerance:
            raise WikigraphError(
                f"the ranks did not converge in {len(changes)} rounds: the last changed them by {changes[-1]:.3g}, "
                f"and the tolerance is {self.tolerance:g}. Allow more --iterations, or a larger --tolerance."
            )
        return current, changes

    @property
    def _most_rounds(self) -> int:
        default = _ROUNDS if self.tolerance is None else _ROUNDS_WITH_TOLERANCE
        return default if self.iterations is None else self.iterations

    def _is_last(self, changes: list[float]) -> bool:
        return len(changes) == self._most_rounds or (bool(changes) and changes[-1] < (self.tolerance or 0))

    def _rows(self, graph: Graph, last: Round) -> RDD:
        divisor = last.total if self.normalize and last.total else 1.0
        return graph.titles.join(last.ranks).values().map(partial(_rank_rows, divisor, self.unlinked == "drop"))

    def _result(self, runner: Runner, rows: RDD) -> Result:
        if order := self.sort or (None if self.limit is None else "rank"):
            keys = sort(runner, rows.map(methodcaller("to_keys", order)), self.limit)
            rows = keys.map(partial(RankRows.from_keys, order))
        return Result(COLUMNS, rows, self.limit)


def _rank_rows(divisor: float, drop_unranked: bool, joined: tuple[Strings, Floats]) -> RankRows:
    titles, ranks = joined
    rows = RankRows(titles, ranks / divisor)
    return rows.take(ranks > 0) if drop_unranked else rows
