"""Hubs and authorities."""

from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from minispark.fs import PathLike
from wikigraph.options import HitsOptions, TextOptions, documented
from wikigraph.progress import ProgressCallback

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.read.tables.given import TableInput
    from wikigraph.read.tables.inputs import Table
    from wikigraph.write.result import Result


@documented
@dataclass(frozen=True)
class Hits(HitsOptions):
    """A row `title, hub, authority` for every title in a graph. Each score sums to 1, as in NetworkX.

    Args:
        graph: as for `PageRank`, as are `text` and the methods' `context`.
        {options}

    >>> import pyarrow as pa, wikigraph
    >>> wikigraph.Hits(pa.table({"source": ["a", "b"], "target": ["c", "c"]})).to_table().sort_by("title").to_pydict()
    {'title': ['a', 'b', 'c'], 'hub': [0.5, 0.5, 0.0], 'authority': [0.0, 0.0, 1.0]}
    """

    graph: "TableInput"
    _: KW_ONLY
    text: TextOptions = field(default_factory=TextOptions)

    def to_table(self, context: Any = None) -> "pa.Table":
        """The rows as an Arrow table."""
        from wikigraph.engine.choice import open_engine
        from wikigraph.read.tables.inputs import Table

        with open_engine(context) as engine:
            result, _ = self._score(Table.find(engine, self.graph, "graph", self.text))
            return result.table()

    def write(
        self,
        output: PathLike,
        context: Any = None,
        *,
        format: str | None = None,
        progress: ProgressCallback | None = None,
    ) -> tuple[int, int]:
        """Write the rows as `PageRank.write` does. Returns the number of rows and the number of rounds."""
        from wikigraph.engine.choice import open_engine
        from wikigraph.read.tables.inputs import Table
        from wikigraph.write.destination import Destination
        from wikigraph.write.output import write

        with open_engine(context, progress, output) as engine:
            destination = Destination.at(engine, output).formatted(format, course_step=False)
            table = Table.find(engine, self.graph, "graph", self.text)
            destination.refuse_inputs(engine, table.names)
            result, rounds = self._score(table)
            write(engine, result, destination)
            return result.rows, rounds

    def _score(self, table: "Table") -> "tuple[Result, int]":
        """The rows, and the number of rounds that the scores took."""
        from wikigraph.api.page_columns import rows_with_titles
        from wikigraph.compute.hits import hits
        from wikigraph.read.graphs import load_graph

        graph = load_graph(table, self)
        scores = hits(table.engine, graph, self)
        columns = {"hub": scores.hubs, "authority": scores.authorities}
        return rows_with_titles(table.engine, graph, columns), scores.rounds
