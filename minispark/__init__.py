"""minispark: PySpark's RDD API on one machine, without a JVM."""

from minispark.conf import SparkConf
from minispark.context import SparkContext
from minispark.engine.files import SparkFiles
from minispark.engine.shared import Accumulator, AccumulatorParam, Broadcast
from minispark.errors import PermanentError
from minispark.rdd import RDD
from minispark.storage.level import StorageLevel
from minispark.storage.scratch import ScratchError

__all__ = [
    "RDD",
    "Accumulator",
    "AccumulatorParam",
    "Broadcast",
    "PermanentError",
    "ScratchError",
    "SparkConf",
    "SparkContext",
    "SparkFiles",
    "StorageLevel",
]
