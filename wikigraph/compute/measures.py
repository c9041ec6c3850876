"""The measures that an index can take as added columns.

A measure takes an index's links and gives one or more columns, each with a value for every page id. To add a measure,
write a function and give it a row in `MEASURES`. The command line lists the measures in its help, so each function
imports its algorithm only when it runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from wikigraph.options import HitsOptions

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.compute.adjacency import AdjacencyLists
    from wikigraph.engine.protocols import Engine
    from wikigraph.graph.graph import Graph
    from wikigraph.native.arrays import Bytes, Floats


class MeasureInput(Protocol):
    """What a measure may ask of an index. The links come in two forms, and each is read when it is first asked for."""

    engine: "Engine"
    # The damping with which the index's pages were ranked.
    damping: float
    # The pages that the user named with `from_titles`.
    start_pages: list[int]

    @property
    def graph(self) -> "Graph":
        """The links in partitions on the engine, with their weights."""

    @property
    def links_in(self) -> "AdjacencyLists":
        """All backlinks on the driver, without weights."""

    @property
    def links_out(self) -> "AdjacencyLists":
        """All links on the driver, without weights."""

    def scratch_bytes(self, size: int) -> "Bytes":
        """An array in a mapped scratch file, for what does not fit in memory."""


@dataclass(frozen=True)
class Measure:
    """`compute` gives an array for each name in `columns`, with one value for each page id of the graph."""

    name: str
    columns: tuple[str, ...]
    description: str
    compute: "Callable[[MeasureInput], dict[str, pa.Array]]"
    # Such a measure follows the driver's lists, in which every link is one click whatever its weight.
    counts_clicks: bool = False
    needs_start_pages: bool = False


def _cheirank(index: MeasureInput) -> "dict[str, pa.Array]":
    from wikigraph.compute.ranking import index_rank_options, rank_pages
    from wikigraph.graph.turning import turned

    reversed_graph = turned(index.engine, index.graph)
    ranks = rank_pages(index.engine, reversed_graph, index_rank_options(index.damping)).as_column()
    reversed_graph.backlinks.unpersist()
    return {"cheirank": _float_column(ranks)}


def _hits(index: MeasureInput) -> "dict[str, pa.Array]":
    from wikigraph.compute.hits import hits

    scores = hits(index.engine, index.graph, HitsOptions())
    return {"hub": _float_column(scores.hubs), "authority": _float_column(scores.authorities)}


def _bow_tie(index: MeasureInput) -> "dict[str, pa.Array]":
    from wikigraph.columns.arrow import number_array, text_array
    from wikigraph.compute.reach import PartOfBowTie, bow_tie

    parts = bow_tie(index.links_in, index.links_out)
    names = text_array([part.name.lower() for part in PartOfBowTie])
    return {"bow_tie": names.take(number_array(parts))}


def _depth(index: MeasureInput) -> "dict[str, pa.Array]":
    from wikigraph.columns.arrow import number_array
    from wikigraph.compute.reach import depths_from
    from wikigraph.compute.search_kernels import UNREACHED

    depths = depths_from(index.links_out, index.start_pages)
    return {"depth": number_array(depths, depths != UNREACHED)}


def _harmonic(index: MeasureInput) -> "dict[str, pa.Array]":
    from wikigraph.compute.harmonic import GROUPS, RunResources, harmonic_centrality

    def report(groups_done: int) -> None:
        index.engine.report("counting distances", groups_done, GROUPS, "run")

    resources = RunResources.of(index.engine, index.links_out.pages, index.scratch_bytes)
    return {"harmonic": _float_column(harmonic_centrality(index.links_out, resources, report))}


def _float_column(values: "Floats") -> "pa.Array":
    """NaN becomes null."""
    import numpy as np

    from wikigraph.columns.arrow import number_array

    return number_array(values, ~np.isnan(values))


MEASURES = {
    measure.name: measure
    for measure in [
        Measure(
            name="bow-tie",
            columns=("bow_tie",),
            description="whether a page is in the core, which is the largest set of pages that all lead to each other. "
            "The values are core, in (leads to the core), out (is reached from it) and other",
            compute=_bow_tie,
            counts_clicks=True,
        ),
        Measure(
            name="cheirank",
            columns=("cheirank",),
            description="PageRank with every link reversed, on the scale of rank; high for pages that lead to many",
            compute=_cheirank,
        ),
        Measure(
            name="depth",
            columns=("depth",),
            description="the fewest clicks from the page that --from names",
            compute=_depth,
            counts_clicks=True,
            needs_start_pages=True,
        ),
        Measure(
            name="harmonic",
            columns=("harmonic",),
            description="the sum of 1 / distance from every other page, estimated; high for pages that are near to all",
            compute=_harmonic,
            counts_clicks=True,
        ),
        Measure(
            name="hits",
            columns=("hub", "authority"),
            description="Kleinberg's scores, each summing to 1; a good hub links to good authorities",
            compute=_hits,
        ),
    ]
}
