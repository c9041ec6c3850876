"""Standard PageRank to a tolerance of 1e-9, in one process, on a graph that each program has loaded already."""

import statistics
import sys
import time

import numpy as np

from minispark import SparkContext
from wikigraph.compute.ranking import rank_pages
from wikigraph.engine.choice import open_engine
from wikigraph.options import RankOptions, TextOptions
from wikigraph.read.graphs import read_graph
from wikigraph.read.tables.inputs import Table

TOLERANCE = 1e-9
RUNS = 3


def report_converged(path):
    import igraph
    import networkit

    print("| Program | Seconds | Ratio | Distance from ours |\n| --- | --- | --- | --- |")
    with SparkContext() as context, open_engine(context, None) as engine:
        graph = read_graph(Table.find(engine, str(path), "graph", TextOptions()))
        options = RankOptions(dangling="spread", tolerance=TOLERANCE, normalize=True)

        def solve():
            return rank_pages(engine, graph, options).as_column()

        solve()  # Loads the kernels.
        ours = _timed("wikigraph", solve)
        lists = graph.backlinks.values().collect()
    counts = np.concatenate([np.diff(each.offsets) for each in lists])
    sources, targets = np.concatenate([each.sources for each in lists]), np.repeat(np.arange(len(counts)), counts)
    del lists

    loaded = networkit.GraphFromCoo((sources.astype(np.uint64), targets.view(np.uint64)), len(counts), directed=True)

    def by_networkit():
        sinks = networkit.centrality.SinkHandling.DistributeSinks
        pagerank = networkit.centrality.PageRank(loaded, tol=TOLERANCE, distributeSinks=sinks)
        pagerank.norm = networkit.centrality.Norm.L1_NORM
        return pagerank.run().scores()

    _timed("NetworKit", by_networkit, ours)
    loaded = igraph.Graph(len(counts), directed=True)
    loaded.add_edges(np.column_stack([sources, targets]))
    _timed("igraph, whose tolerance is fixed", loaded.pagerank, ours)


def _timed(name, solve, ours=None):
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        ranks = solve()
        times.append(time.perf_counter() - start)
    result = statistics.median(times), np.asarray(ranks)
    seconds, expected = ours or result
    distance = np.abs(result[1] - expected).sum()
    print(f"| {name} | {result[0]:.2f} | {result[0] / seconds:.1f} | {distance:.1g} |", flush=True)
    if distance > 10 * TOLERANCE:
        sys.exit(f"{name} disagrees on the ranks")
    return result
