"""minispark: PySpark's RDD API on one machine, without a JVM."""

from minispark.conf import SparkConf
from minispark.context import SparkContext
from minispark.errors import PermanentError
from minispark.rdd import RDD
from minispark.shared import Accumulator, AccumulatorParam, Broadcast
from minispark.storage.level import StorageLevel

__all__ = [
    "RDD",
    "Accumulator",
    "AccumulatorParam",
    "Broadcast",
    "PermanentError",
    "SparkConf",
    "SparkContext",
    "StorageLevel",
]
