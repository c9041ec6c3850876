"""PySpark's daemon, which forks a machine's Python workers, with Numba loaded first.

Without this, each worker imports Numba anew, and after each task PySpark has the garbage collector look at all
of Numba's objects.
"""

import gc
import importlib
import os
import runpy
from collections.abc import Callable
from functools import partial
from typing import BinaryIO


def _work(main: Callable[[BinaryIO, BinaryIO], None], from_spark: BinaryIO, to_spark: BinaryIO) -> None:
    """As Spark stops, it hangs up on idle workers. PySpark would print a traceback, though all went well."""
    try:
        main(from_spark, to_spark)
    finally:
        try:
            to_spark.flush()
        except ConnectionError:
            os._exit(1)


if __name__ == "__main__":
    importlib.import_module("wikigraph.columns.blocks")
    worker = importlib.import_module("pyspark.worker")
    vars(worker)["main"] = partial(_work, worker.main)
    gc.freeze()
    runpy.run_module("pyspark.daemon", run_name="__main__")
