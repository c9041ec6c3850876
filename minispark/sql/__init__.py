"""`SparkSession`, for programs that start with one and then use its RDDs. The rest of SQL says that it is absent."""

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
        self, key: str | None = None, value: Any = None, conf: SparkConf | None = None, *, map: Any = None
    ) -> Self:
        self._conf.setAll(conf.getAll() if conf else map.items() if map else [(key, value)])  # type: ignore[list-item]
        return self

    def master(self, master: str) -> Self:
        return self.config("spark.master", master)

    def appName(self, name: str) -> Self:
        return self.config("spark.app.name", name)

    def getOrCreate(self) -> "SparkSession":
        return SparkSession(SparkContext.getOrCreate(self._conf))


class _NewBuilder:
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
        self.sparkContext, self.version = sparkContext, sparkContext.version
        self.conf = sparkContext.getConf()

    def stop(self) -> None:
        self.sparkContext.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: Any) -> None:
        self.sparkContext.__exit__(*failure)

    def __getattr__(self, name: str) -> Absent:
        return absent(name, "SparkSession.")
