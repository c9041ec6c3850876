"""minispark: PySpark's RDD API on one machine, without a JVM.

Start with `context`, which makes RDDs, and `rdd`, which has their methods. They are built on these packages:

- `operators`: the functions that the methods of an RDD run in tasks.
- `engine`: turns an RDD's lineage into stages and tasks, and runs them.
- `storage`: keeps cached partitions and shuffle output, in memory or in scratch files.
- `formats`: cuts files into splits, and reads their records.
- `fs`: finds input files, and commits outputs.

`streaming` makes RDDs of a growing directory or of a socket. `mapreduce` is a plain MapReduce that needs no context.
`sql` lets a program get its context from a `SparkSession`, and has no DataFrames.
"""

import importlib
from typing import TYPE_CHECKING, Any

from minispark.conf import SparkConf
from minispark.errors import PermanentError
from minispark.resources import parse_size, usable_cores
from minispark.storage.level import StorageLevel
from minispark.storage.scratch import Scratch, ScratchError

if TYPE_CHECKING:
    from minispark.context import SparkContext
    from minispark.engine.files import SparkFiles
    from minispark.engine.shared import Accumulator, AccumulatorParam, Broadcast
    from minispark.rdd import RDD
    from minispark.storage.shelf import Shelf, Shelved

__all__ = [
    "RDD",
    "Accumulator",
    "AccumulatorParam",
    "Broadcast",
    "PermanentError",
    "Scratch",
    "ScratchError",
    "Shelf",
    "Shelved",
    "SparkConf",
    "SparkContext",
    "SparkFiles",
    "StorageLevel",
    "parse_size",
    "usable_cores",
]

# These load on first use, so that a program that wants only `minispark.fs` does not wait for the engine.
_MODULES = {
    "RDD": "rdd",
    "SparkContext": "context",
    "SparkFiles": "engine.files",
    "Accumulator": "engine.shared",
    "AccumulatorParam": "engine.shared",
    "Broadcast": "engine.shared",
    "Shelf": "storage.shelf",
    "Shelved": "storage.shelf",
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(importlib.import_module(f"minispark.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'minispark' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
