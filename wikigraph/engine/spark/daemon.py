"""PySpark's daemon, which forks a machine's Python workers, with Numba loaded first.

Else each worker imports it anew, and after each task PySpark has the garbage collector look at all its objects.
"""

import gc
import importlib
import runpy

if __name__ == "__main__":
    for module in ("wikigraph.columns.blocks", "pyspark.worker"):
        importlib.import_module(module)
    gc.freeze()
    runpy.run_module("pyspark.daemon", run_name="__main__")
