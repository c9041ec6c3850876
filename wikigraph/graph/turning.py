"""The same graph with its links the other way, or both ways."""

from dataclasses import replace

import numpy as np

from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import graph_of_edges
from wikigraph.graph.graph import Graph
from wikigraph.graph.moving import renumbered_edges


def turned(engine: Engine, graph: Graph, *, both_ways: bool = False, keep_repeats: bool = False) -> Graph:
    """The same pages with the same ids, and each link the other way or both ways."""
    partitions = graph.partitions
    same = engine.context.broadcast(np.arange(partitions.pages, dtype=np.uint32))
    edges = renumbered_edges(graph, same, partitions, reverse=True)
    if both_ways:
        edges = edges.union(renumbered_edges(graph, same, partitions, reverse=False))
    weighted = graph.strengths is not None
    made = graph_of_edges(
        engine, partitions, graph.titles, edges, keep_repeats=keep_repeats, weighted=weighted, sums=graph.sums
    )
    return replace(made, page_finder=graph.page_finder)
