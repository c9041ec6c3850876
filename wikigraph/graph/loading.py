"""The Graph of a table, with its links chosen, weighted and turned as the options say."""

from dataclasses import replace

import numpy as np

from wikigraph.errors import UsageError
from wikigraph.graph.builder import graph_of_edges, read_graph
from wikigraph.graph.graph import Graph, Sums
from wikigraph.graph.moving import renumbered_edges
from wikigraph.options import DirectionOptions, GraphText, WeightOptions, declared
from wikigraph.tables.inputs import Table


def load_graph(table: Table, options: WeightOptions, *, keep_repeats: bool = False, sums: Sums = Sums.EXACT) -> Graph:
    if options.weights is not None or options.where:
        if table.index or table.options.adjacency:
            raise UsageError("`weights=` and `where=` name columns, and an index or an adjacency list has none")
        text = {name: getattr(table.options, name) for name in declared(table.options)}
        table = replace(table, options=GraphText(**text, attributes=options))
    graph = read_graph(table, keep_repeats=keep_repeats, sums=sums)
    if isinstance(options, DirectionOptions) and (options.undirected or options.reverse):
        turned_graph = turned(table, graph, both_ways=options.undirected, keep_repeats=keep_repeats)
        graph.backlinks.unpersist()
        return turned_graph
    return graph


def turned(table: Table, graph: Graph, *, both_ways: bool = False, keep_repeats: bool = False) -> Graph:
    """The same pages with the same ids, and each link the other way or both ways."""
    engine, partitions = table.engine, graph.partitions
    same = engine.context.broadcast(np.arange(partitions.pages, dtype=np.uint32))
    edges = renumbered_edges(graph, same, partitions, reverse=True)
    if both_ways:
        edges = edges.union(renumbered_edges(graph, same, partitions, reverse=False))
    weighted = graph.strengths is not None
    made = graph_of_edges(
        engine, partitions, graph.titles, edges, keep_repeats=keep_repeats, weighted=weighted, sums=graph.sums
    )
    return replace(made, index=graph.index)
