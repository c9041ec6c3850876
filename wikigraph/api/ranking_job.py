"""The steps of the `pagerank` job around the algorithm: loading the graph, ordering the rows, and writing them."""

from dataclasses import dataclass
from functools import partial
from operator import methodcaller

from minispark.fs import Commit
from wikigraph.api.checkpoint_file import RunKind, load_with_checkpoint
from wikigraph.columns.ranks import COLUMNS, Order, RankRows
from wikigraph.compute.ranking import Ranking, RoundObserver, rank_pages
from wikigraph.engine.protocols import Engine
from wikigraph.errors import UsageError
from wikigraph.options import PublishOptions, RankOptions
from wikigraph.read.tables.inputs import Table
from wikigraph.write.destination import Destination
from wikigraph.write.output import stage
from wikigraph.write.result import Form, Result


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
class RankOutput:
    """Where the ranks go, in which order, and how many of them. They appear together with all else in `commit`."""

    engine: Engine
    destination: Destination
    commit: Commit
    sort: Order | None = None
    limit: int | None = None

    def result_of(self, ranking: Ranking) -> Result:
        return ordered_rows(self.engine, ranking, self.sort, self.limit)


def rank_table(table: Table, options: RankOptions, observer: RoundObserver | None = None) -> Ranking:
    """Load the graph in a table and rank its pages, from where any checkpoint left off."""
    kind = RunKind.VERTEX_PROGRAM if options.dynamic else RunKind.PAGERANK_ROUNDS
    graph, checkpoint = load_with_checkpoint(
        table, options, options.checkpoint, kind, keep_repeats=options.count_repeats
    )
    return rank_pages(table.engine, graph, options, checkpoint, observer)


def ordered_rows(engine: Engine, ranking: Ranking, sort: Order | None, limit: int | None) -> Result:
    """The rows `title, rank`. A `limit` without a `sort` keeps the highest ranks."""
    if sort is None and limit is None:
        return Result(COLUMNS, ranking.rows())
    order = sort or "rank"
    keys = engine.sort(ranking.rows().map(methodcaller("to_keys", order)), limit)
    return Result(COLUMNS, keys.map(partial(RankRows.from_keys, order)), limit)


def stage_ranks(
    table: Table, options: RankOptions, output: RankOutput, publishing: PublishOptions
) -> tuple[Ranking, RankSummary]:
    """Rank the graph in a table, and write the rows, which appear when the output's commit ends."""
    publisher = None
    if publishing.every_round:
        _require_rounds_to_publish(options, output.destination)
        publisher = _RoundPublisher(output)
    ranking = rank_table(table, options, publisher)
    result = output.result_of(ranking)
    top = _highest(ranking, publishing.top)
    stage(output.engine, result, output.destination, output.commit)
    summary = RankSummary(
        pages=ranking.graph.partitions.pages,
        links=ranking.graph.link_count,
        rows=result.rows,
        changes=ranking.changes,
        top=top,
        visits=ranking.visits,
    )
    return ranking, summary


def _require_rounds_to_publish(options: RankOptions, destination: Destination) -> None:
    if options.dynamic:
        raise UsageError("`dynamic=True` has no rounds to publish; leave out `every_round=True`")
    if destination.form is Form.STREAM:
        raise UsageError("`every_round=True` replaces its output again and again, so it needs a directory or a file")


@dataclass(frozen=True)
class _RoundPublisher:
    """A `RoundObserver` that replaces the output with each round's ranks, for a watcher to read."""

    output: RankOutput

    def before_rounds(self) -> None:
        """Remove an earlier run's parts, which a watcher would take for this run's."""
        destination = self.output.destination
        if destination.form is Form.PARTS:
            self.output.commit.remove_parts(destination.name, suffix=destination.part_suffix)

    def after_round(self, ranking: Ranking) -> None:
        output = self.output
        staged = stage(output.engine, output.result_of(ranking), output.destination, output.commit, finished=False)
        output.commit.publish(staged)


def _highest(ranking: Ranking, count: int) -> list[tuple[str, float]]:
    """The titles and ranks of the `count` highest pages. Each partition sends no more than that to the driver."""
    if count == 0:
        return []
    candidates = ranking.rows().map(methodcaller("highest", count)).collect()
    return RankRows.concatenate(candidates).highest(count).pairs()
