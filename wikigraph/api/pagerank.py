"""Step two: from links to ranks."""

from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from minispark.fs import PathLike
from wikigraph.options import PublishOptions, RankOptions, TextOptions, count, documented, option
from wikigraph.progress import ProgressCallback

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.api.ranking_job import RankSummary
    from wikigraph.read.tables.given import TableInput


@documented
@dataclass(frozen=True)
class PageRank(RankOptions):
    """The rank of every title in a graph: a row `title, rank` for each.

    Every page starts at 1. In a round, a page gives rank / neighbours to each of its distinct neighbours, and
    a page's new rank is (1 - damping) + damping * what it got. Nothing is read before `to_table` or `write`,
    which take a `context` as those of `LinkGraph` do.

    Args:
        graph: a file or a directory of parts, a list of these, or an Arrow table or DataFrame of two columns.
        {options}
        text: how to read text files where they do not make it plain.

    >>> import pyarrow as pa, wikigraph
    >>> graph = pa.table({"source": ["a"], "target": ["b"]})
    >>> wikigraph.PageRank(graph, sort="title").to_table().to_pydict()
    {'title': ['a', 'b'], 'rank': [0.15, 0.27749999999999997]}
    """

    graph: "TableInput"
    _: KW_ONLY
    sort: Literal["title", "rank"] | None = option(
        None,
        "sort the rows by title, or by rank with the highest first. By default their order is fixed but arbitrary",
        choices=("title", "rank"),
    )
    limit: int | None = count(None, "keep only the first so many rows; without `sort=`, the highest")
    text: TextOptions = field(default_factory=TextOptions)

    def to_table(self, context: Any = None) -> "pa.Table":
        """The rows as an Arrow table."""
        from wikigraph.api.ranking_job import ordered_rows, rank_table
        from wikigraph.engine.choice import open_engine
        from wikigraph.read.tables.inputs import Table

        with open_engine(context) as engine:
            table = Table.find(engine, self.graph, "graph", self.text)
            return ordered_rows(engine, rank_table(table, self), self.sort, self.limit).table()

    def write(
        self,
        output: PathLike,
        context: Any = None,
        *,
        format: str | None = None,
        top: int = PublishOptions.top,
        every_round: bool = False,
        progress: ProgressCallback | None = None,
    ) -> "RankSummary":
        """Write the rows to a text file, a Parquet file, a directory of parts or `-`, whole or not at all.

        The `format` of text is tsv, csv or jsonl. With `every_round`, the ranks are published after each round, and
        `_SUCCESS` only after the last.
        """
        from wikigraph.api.ranking_job import RankOutput, stage_ranks
        from wikigraph.engine.choice import open_engine
        from wikigraph.read.tables.inputs import Table
        from wikigraph.write.destination import Destination
        from wikigraph.write.output import committing

        publishing = PublishOptions(top=top, every_round=every_round)
        with open_engine(context, progress, output) as engine:
            destination = Destination.at(engine, output).formatted(format, course_step=True)
            table = Table.find(engine, self.graph, "graph", self.text)
            destination.refuse_inputs(engine, table.names)
            with committing(engine, destination) as commit:
                rank_output = RankOutput(engine, destination, commit, self.sort, self.limit)
                _, summary = stage_ranks(table, self, rank_output, publishing)
            return summary
