"""What a user writes: gather, apply and scatter over arrays."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np

from minispark.formats.files import PathLike
from wikigraph.engine.local import open_engine
from wikigraph.graph.graph import Graph, open_graph
from wikigraph.graph.titles import find_page
from wikigraph.native.arrays import Flags, Ids, Ints
from wikigraph.tables.inputs import TableInput
from wikigraph.tables.layout import TextOptions

if TYPE_CHECKING:
    import pyarrow as pa

Values = np.ndarray[Any, Any]


class Pages:
    """A graph's pages, numbered from 0. `out_degrees` has each one's number of links."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.out_degrees: Ids = graph.out_degrees()

    def __len__(self) -> int:
        return len(self.out_degrees)

    def find(self, title: str) -> int:
        """A page's number. Case and underscores are forgiven."""
        return find_page(self._graph, title)[0]


class VertexProgram(ABC):
    """A computation in which a page's value follows from those of the pages that link to it.

    In each step the active pages gather from their in-links and apply the result, and the pages that `scatter`
    picks activate those that they link to. It ends when no page is active. Every gather of a step sees the
    values as the step before left them. Keep all state in the values: only they are checkpointed.

    Attributes:
        combine: an associative ufunc that joins what is gathered, and `identity` its neutral value, whose type
            is that of the gathered array.
        both_ways: links count in both directions.
        phases: a step takes only the active pages whose number is its own modulo this, so that more of them
            see fresh values.
        defers_sinks: pages without links, which no other page depends on, are updated once, at the end.
        max_steps: to need more is an error.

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

    combine: np.ufunc = np.add
    identity: Any = 0.0
    both_ways = False
    phases = 1
    defers_sinks = False
    max_steps: int | None = None

    @abstractmethod
    def start(self, pages: Pages) -> Values:
        """The first values: an array with an entry for each page, or with several rows of them."""

    def first_active(self, values: Values) -> Flags:
        """Which pages are active in the first step. By default, all."""
        return np.ones(values.shape[-1], np.bool_)

    @abstractmethod
    def gather(self, values: Values, neighbours: Ids) -> Values:
        """What comes along each link from `neighbours`. It runs in the tasks, and must change nothing."""

    @abstractmethod
    def apply(self, values: Values, pages: Ints, gathered: Values) -> None:
        """Update `values` in place, given what each of the active `pages` gathered. It runs in the driver."""

    def scatter(self, before: Values, after: Values) -> Flags:
        """Which pages activate their neighbours after a step. By default, those whose value changed."""
        return np.asarray(np.atleast_2d(before != after).any(axis=0))

    def run(
        self,
        graph: TableInput,
        context: Any = None,
        *,
        checkpoint: PathLike | None = None,
        text: TextOptions | None = None,
    ) -> "pa.Table":
        """The rows `title, value` at the end; of several rows of values, the first. The arguments are PageRank's."""
        import pyarrow as pa

        from wikigraph.compute.vertex.steps import run_steps

        with open_engine(context) as engine:
            loaded = open_graph(engine, graph, text or TextOptions())
            values = run_steps(engine, loaded, self, checkpoint).values
            titles = pa.chunked_array([block.to_arrow() for block in loaded.titles.values().collect()])
        return pa.table({"title": titles.cast(pa.string()), "value": np.atleast_2d(values)[0]})
