"""20,000 tasks that do next to nothing, on threads. Usage: minispark|dask"""

import sys

if sys.argv[1] == "minispark":
    from minispark import SparkContext

    with SparkContext() as sc:
        results = sc.range(20_000, numSlices=20_000).map(abs).collect()
else:
    from dask.threaded import get

    graph = {f"task {k}": (abs, k) for k in range(20_000)}
    results = get(graph, list(graph))
assert list(results) == list(range(20_000))
