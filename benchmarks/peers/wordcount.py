"""The 100 most frequent words, as each engine's manual would write it. Usage: ENGINE FILE"""

import importlib
import sys
from operator import add


def order(pair):
    return -pair[1], pair[0]


if __name__ == "__main__":
    engine, path = sys.argv[1:]
    if engine == "dask":
        import dask.bag

        counts = dask.bag.read_text(path, blocksize="25MB").map(str.split).flatten().frequencies()
        top = sorted(counts.topk(1000, key=1).compute(), key=order)[:100]
    else:
        module = importlib.import_module(engine)
        master = {"pyspark": "local[*]", "minispark": "processes[*]"}.get(engine)
        sc = module.SparkContext(master) if master else module.Context()
        counts = sc.textFile(path).flatMap(str.split).map(lambda word: (word, 1)).reduceByKey(add)
        top = counts.takeOrdered(100, order) if master else sorted(counts.collect(), key=order)[:100]
    sys.stdout.buffer.writelines(f"{word}\t{count}\n".encode() for word, count in top)
