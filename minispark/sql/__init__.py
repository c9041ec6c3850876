"""`SparkSession`, for programs that start with one and then use its RDDs.

Every other name of Spark SQL, here and in `functions`, `types` and `window`, is a stand-in from `absent`. It can be
imported, and raises an error when it is called.
"""

from collections.abc import Mapping
from typing import Any, Self

from minispark.conf import SparkConf
from minispark.context import SparkContext
from minispark.sql.absent import Absent, absent

__all__ = ["SparkSession"]
__getattr__ = absent


class Builder:
    def __init__(self) -> None:
        self._conf = SparkConf()

    def config(
        self,
        key: str | None = None,
        value: object = None,
        conf: SparkConf | None = None,
        *,
        map: Mapping[str, object] | None = None,
    ) -> Self:
        if conf:
            self._conf.setAll(conf.getAll())
        elif map:
            self._conf.setAll(map.items())
        else:
            self._conf.set(key, value)  # type: ignore[arg-type]
        return self

    def master(self, master: str) -> Self:
        return self.config("spark.master", master)

    def appName(self, name: str) -> Self:
        return self.config("spark.app.name", name)

    def getOrCreate(self) -> "SparkSession":
        return SparkSession(SparkContext.getOrCreate(self._conf))


class _NewBuilder:
    """Makes `SparkSession.builder` a new builder each time that it is read."""

    def __get__(self, *_: object) -> Builder:
        return Builder()


class SparkSession:
    """
    >>> with SparkSession.builder.appName("count").getOrCreate() as spark:
    ...     spark.sparkContext.range(4).count()
    4
    """

    builder = _NewBuilder()

    def __init__(self, sparkContext: SparkContext) -> None:
        self.sparkContext = sparkContext
        self.version = sparkContext.version
        self.conf = sparkContext.getConf()

    def stop(self) -> None:
        self.sparkContext.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: Any) -> None:
        self.sparkContext.__exit__(*failure)

    def __getattr__(self, name: str) -> Absent:
        return absent(name, "SparkSession.")
