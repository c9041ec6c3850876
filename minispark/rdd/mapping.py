"""Transformations that work record by record or partition by partition, and so are pipelined."""

from collections.abc import Callable, Iterable
from typing import Any, Self

from minispark.engine.lineage import Kind
from minispark.rdd.core import Core, Function, Records


class Mapping(Core):
    # Generators, not `map`: a StopIteration from a user's function must fail the task, not end it early.

    def map(self, f: Function, preservesPartitioning: bool = False) -> Self:
        return self._narrow("map", lambda _, records: (f(x) for x in records), preservesPartitioning)

    def flatMap(self, f: Callable[[Any], Iterable[Any]], preservesPartitioning: bool = False) -> Self:
        return self._narrow("flatMap", lambda _, records: (y for x in records for y in f(x)), preservesPartitioning)

    def filter(self, f: Function) -> Self:
        return self._narrow("filter", lambda _, records: (x for x in records if f(x)), True, Kind.FILTER)

    def mapPartitions(self, f: Callable[[Records], Iterable[Any]], preservesPartitioning: bool = False) -> Self:
        return self._narrow("mapPartitions", lambda _, records: f(records), preservesPartitioning)

    def mapValues(self, f: Function) -> Self:
        """Keys stay put, so a later join needs no shuffle."""
        return self._narrow("mapValues", lambda _, pairs: ((p[0], f(p[1])) for p in pairs), True)

    def flatMapValues(self, f: Callable[[Any], Iterable[Any]]) -> Self:
        return self._narrow("flatMapValues", lambda _, pairs: ((p[0], x) for p in pairs for x in f(p[1])), True)

    def keyBy(self, f: Function) -> Self:
        return self.map(lambda x: (f(x), x))

    def keys(self) -> Self:
        return self.map(lambda pair: pair[0])

    def values(self) -> Self:
        return self.map(lambda pair: pair[1])

    def glom(self) -> Self:
        """Each partition as one list."""
        return self.mapPartitions(lambda records: [list(records)])
