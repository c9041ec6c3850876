"""igraph's Leiden on the links of an index, without their direction. It prints its own time. Usage: INDEX"""

import sys
import time

import igraph
import numpy as np
import pyarrow as pa

index = sys.argv[1]
counts = pa.ipc.open_file(pa.memory_map(f"{index}/pages.arrow")).read_all()["links_out"].to_numpy()
sources = np.repeat(np.arange(len(counts)), counts)
targets = np.fromfile(f"{index}/links_out.uint32", np.uint32)
graph = igraph.Graph(len(counts), np.column_stack([sources, targets])).simplify()
del sources, targets

start = time.perf_counter()
topics = graph.community_leiden("modularity")
seconds = time.perf_counter() - start
print(f"igraph's Leiden alone: {seconds:.1f} s, for {len(topics)} topics and a modularity of {topics.modularity:.4f}")
