"""Graph algorithms of the user's own."""

from typing import Any

import numpy as np
import pyarrow as pa

from minispark.fs import PathLike
from wikigraph.api.checkpoint_file import RunKind, load_with_checkpoint
from wikigraph.api.page_columns import title_rows
from wikigraph.compute.vertex.program import Program
from wikigraph.compute.vertex.steps import run_steps
from wikigraph.engine.choice import open_engine
from wikigraph.options import DirectionOptions, TextOptions
from wikigraph.read.tables.given import TableInput
from wikigraph.read.tables.inputs import Table


class VertexProgram(Program):
    """A computation in which a page's value follows from those of the pages that link to it.

    In each step the active pages gather from their in-links and apply the result, and the pages that `scatter`
    picks activate those that they link to. It ends when no page is active. Every gather of a step sees the
    values as the step before left them. Keep all state in the values and the links' data: only they are checkpointed.

    Attributes:
        combine: an associative ufunc that joins what is gathered, and `identity` its neutral value, whose type
            is that of the gathered array. To gather several values, give a row for each, a tuple as `identity`,
            and one ufunc or a tuple of them.
        both_ways: links count in both directions. If two pages link to each other, each sees the other twice.
        consistency: with "edge", no two neighbours are updated together; with "full", no two pages that have a
            common neighbour either. "vertex" is the same as the default, "synchronous".
        fixed_steps: run so many steps, with every page active in each.
        synced: what `sync_values` gave before this step.
        phases: step s takes only the active pages whose number equals s modulo this, so that more pages see
            fresh values.
        defers_sinks: pages without links, which no other page depends on, are updated once, at the end.
        max_steps: a run that needs more steps ends with an error.

    >>> import pyarrow as pa, wikigraph
    >>> class Hops(wikigraph.VertexProgram):
    ...     combine, identity = np.minimum, np.inf
    ...     def start(self, pages):
    ...         return np.where(np.arange(len(pages)) == pages.find("a"), 0, np.inf)
    ...     def gather(self, values, neighbours):
    ...         return values[neighbours] + 1
    ...     def apply(self, values, pages, gathered):
    ...         values[pages] = np.minimum(values[pages], gathered)
    >>> Hops().run(pa.table({"source": ["a", "b"], "target": ["b", "c"]})).sort_by("title")["value"].to_pylist()
    [0.0, 1.0, 2.0]
    """

    def run(
        self,
        graph: TableInput,
        context: Any = None,
        *,
        checkpoint: PathLike | None = None,
        text: TextOptions | None = None,
        **links: Any,
    ) -> pa.Table:
        """The rows `title, value` at the end. If the values have several rows, `value` is from the first.

        The arguments are as for `PageRank`. The options for the `links` are `weights`, `where`, `undirected` and
        `reverse`.
        """
        with open_engine(context) as engine:
            table = Table.find(engine, graph, "graph", text or TextOptions())
            options = DirectionOptions(**links)
            loaded, opened_checkpoint = load_with_checkpoint(table, options, checkpoint, RunKind.VERTEX_PROGRAM)
            values = run_steps(engine, loaded, self, opened_checkpoint).values
            titles = title_rows(loaded).table()["title"]
        return pa.table({"title": titles, "value": np.atleast_2d(values)[0]})
