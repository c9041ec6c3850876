"""minispark: PySpark's RDD API on one machine, without a JVM."""

import importlib
from typing import TYPE_CHECKING, Any

from minispark.conf import SparkConf
from minispark.errors import PermanentError
from minispark.storage.level import StorageLevel
from minispark.storage.scratch import ScratchError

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
    "ScratchError",
    "Shelf",
    "Shelved",
    "SparkConf",
    "SparkContext",
    "SparkFiles",
    "StorageLevel",
]

# These load on first use, so that a program that wants only `minispark.fs` does not wait for the engine.
_MODULES = {
    "RDD": "rdd",
    "SparkContext": "context",
    "SparkFiles": "engine.files",
    **dict.fromkeys(["Accumulator", "AccumulatorParam", "Broadcast"], "engine.shared"),
    **dict.fromkeys(["Shelf", "Shelved"], "storage.shelf"),
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(importlib.import_module(f"minispark.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'minispark' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
