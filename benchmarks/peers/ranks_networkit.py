"""Ten rounds in NetworKit, with PyArrow for the titles. Usage: GRAPH.tsv OUT.tsv"""

import sys

import networkit as nk
import numpy as np
from arrow_titles import read_graph, write_ranks

titles, sources, targets = read_graph(sys.argv[1])
edges = np.sort(sources.astype(np.uint64) << 32 | targets.astype(np.uint64))
edges = edges[np.append(True, edges[1:] != edges[:-1])]  # Much faster than Graph.removeMultiEdges.
graph = nk.GraphFromCoo((edges >> 32, edges & 0xFFFFFFFF), len(titles), directed=True)
del sources, targets, edges
pagerank = nk.centrality.PageRank(graph, tol=0)
pagerank.maxIterations = 10
ranks = np.array(pagerank.run().scores())
# NetworKit scales ranks to sum to 1. On our scale, a page that nothing links to has 0.15.
write_ranks(titles, ranks * (0.15 / ranks.min()), sys.argv[2])
