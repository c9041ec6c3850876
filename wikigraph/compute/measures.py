"""The measures that an index can take as added columns.

A measure takes a graph and gives one or more columns, each with a value for every page id. To add a measure, write a
function and give it a row in `MEASURES`. The command line lists the measures in its help, so each function imports
its algorithm only when it runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wikigraph.options import HitsOptions

if TYPE_CHECKING:
    from wikigraph.engine.protocols import Engine
    from wikigraph.graph.graph import Graph
    from wikigraph.native.arrays import Array


@dataclass(frozen=True)
class MeasureSettings:
    """What a measure may need to know of the index: the `damping` with which its pages were ranked."""

    damping: float


@dataclass(frozen=True)
class Measure:
    """`compute` gives an array for each name in `columns`, with one value for each page id of the graph."""

    name: str
    columns: tuple[str, ...]
    description: str
    compute: "Callable[[Engine, Graph, MeasureSettings], dict[str, Array]]"


def _cheirank(engine: "Engine", graph: "Graph", settings: MeasureSettings) -> "dict[str, Array]":
    from wikigraph.compute.ranking import index_rank_options, rank_pages
    from wikigraph.graph.turning import turned

    reversed_graph = turned(engine, graph)
    ranks = rank_pages(engine, reversed_graph, index_rank_options(settings.damping)).as_column()
    reversed_graph.backlinks.unpersist()
    return {"cheirank": ranks}


def _hits(engine: "Engine", graph: "Graph", _settings: MeasureSettings) -> "dict[str, Array]":
    from wikigraph.compute.hits import hits

    scores = hits(engine, graph, HitsOptions())
    return {"hub": scores.hubs, "authority": scores.authorities}


MEASURES = {
    measure.name: measure
    for measure in [
        Measure(
            name="cheirank",
            columns=("cheirank",),
            description="PageRank with every link reversed, on the scale of rank; high for pages that lead to many",
            compute=_cheirank,
        ),
        Measure(
            name="hits",
            columns=("hub", "authority"),
            description="Kleinberg's scores, each summing to 1; a good hub links to good authorities",
            compute=_hits,
        ),
    ]
}
