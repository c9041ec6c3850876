"""Shortest paths between random pages in one process, on graphs that are loaded already."""

import statistics
import sys
import time
import warnings

import numpy as np

import wikigraph

PAIRS = 100


def report_paths(index):
    warnings.filterwarnings("ignore", "Couldn't reach")
    import igraph
    import networkit

    wiki, rng = wikigraph.Index(index), np.random.default_rng(1)
    links = wiki.to_scipy().tocoo()
    # A pair at random from pages that have links, since the others are answered without a search.
    pairs = np.column_stack([rng.choice(np.flatnonzero(np.bincount(ends)), PAIRS) for ends in links.coords]).tolist()
    titles = {page: wiki.pages["title"][page].as_py() for pair in pairs for page in pair}
    print("| Program | Median, ms | Mean, ms | Ratio of means |\n| --- | --- | --- | --- |")
    lengths, ours = _timed("wikigraph, by title", pairs, lambda a, b: len(wiki.path(titles[a], titles[b]) or ()))

    graph = networkit.GraphFromCoo((links.row.astype(np.uint64), links.col.astype(np.uint64)), len(wiki), directed=True)

    def both_ways(a, b):
        # A new search for each pair: one that is given new ends and run again does not finish.
        distance = networkit.distance.BidirectionalBFS(graph, a, b, True).run().getDistance()
        return int(distance) + 1 if distance < len(wiki) else 0

    answers = [_timed("NetworKit, bidirectional", pairs, both_ways, ours)[0]]
    graph = igraph.Graph(len(wiki), directed=True)
    graph.add_edges(np.column_stack(links.coords))
    answers.append(_timed("igraph", pairs[:30], lambda a, b: len(graph.get_shortest_path(a, b)), ours)[0])
    if any(theirs != lengths[: len(theirs)] for theirs in answers):
        sys.exit("the lengths of the paths disagree")


def _timed(name, pairs, length, ours=None):
    lengths, times = [], []
    for pair in pairs:
        start = time.perf_counter()
        lengths.append(length(*pair))
        times.append(1000 * (time.perf_counter() - start))
    mean = statistics.mean(times)
    print(f"| {name} | {statistics.median(times):.2f} | {mean:.2f} | {mean / (ours or mean):.1f} |", flush=True)
    return lengths, mean
