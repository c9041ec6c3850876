"""The same graph with its links the other way, or both ways."""

from dataclasses import replace

import numpy as np

from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import graph_of_edges
from wikigraph.graph.graph import Graph, RepeatRule
from wikigraph.graph.moving import renumbered_edges


def turned(engine: Engine, graph: Graph, *, both_ways: bool = False, keep_repeats: bool = False) -> Graph:
    """The same pages with the same ids, and each link the other way or both ways."""
    partitions = graph.partitions
    same_ids = engine.context.broadcast(np.arange(partitions.pages, dtype=np.uint32))
    edges = renumbered_edges(graph, same_ids, partitions, reverse=True)
    if both_ways:
        edges = edges.union(renumbered_edges(graph, same_ids, partitions, reverse=False))
    repeats = RepeatRule(keep=keep_repeats, weighted=graph.is_weighted, sums=graph.sums)
    result = graph_of_edges(engine, partitions, graph.titles, edges, repeats)
    return replace(result, page_finder=graph.page_finder)
