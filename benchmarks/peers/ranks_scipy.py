"""Ten rounds in SciPy, with PyArrow for the titles. Usage: GRAPH.tsv OUT.tsv"""

import sys

import numpy as np
import scipy.sparse
from arrow_titles import read_graph, write_ranks

titles, sources, targets = read_graph(sys.argv[1])
links = scipy.sparse.csr_array((np.ones(len(sources)), (targets, sources)), shape=(len(titles), len(titles)))
links.data[:] = 1
degrees = np.maximum(np.bincount(links.indices, minlength=len(titles)), 1)
ranks = np.ones(len(titles))
for _ in range(10):
    ranks = 0.15 + 0.85 * (links @ (ranks / degrees))
write_ranks(titles, ranks, sys.argv[2])
