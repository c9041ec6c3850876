"""Variables that the driver and its tasks share: broadcasts and accumulators."""

import itertools
import operator
import pickle
import threading
import weakref
from functools import lru_cache
from typing import Any, Generic, Self, TypeVar

import cloudpickle

from minispark.engine.task import running_task
from minispark.storage.scratch import Scratch, remove_file

T = TypeVar("T")

_accumulator_ids = itertools.count()
_accumulators: "weakref.WeakValueDictionary[int, Accumulator[Any]]" = weakref.WeakValueDictionary()


class Broadcast(Generic[T]):
    """A read-only value. Threads share the object; a worker process reads it once from a scratch file."""

    def __init__(self, value: T, scratch: Scratch | None = None) -> None:
        self._value = [value]  # `destroy` empties the list. None could not mark that, as it is a valid value.
        self._scratch = scratch
        self._path: str | None = None
        self._lock = threading.Lock()

    @property
    def value(self) -> T:
        if not self._value:
            raise RuntimeError("this broadcast has been destroyed")
        return self._value[0]

    def unpersist(self, blocking: bool = False) -> None:
        """Remove the copy made for worker processes. It is made again if it is needed."""
        with self._lock:
            if self._path:
                remove_file(self._path)
            self._path = None

    def destroy(self, blocking: bool = False) -> None:
        """Free the value for good."""
        self.unpersist()
        self._value.clear()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._scratch is None:
            return Broadcast, (self.value,)
        with self._lock:
            if self._path is None:
                path = self._scratch.new_path()
                with self._scratch.appending(path) as file:
                    cloudpickle.dump(self.value, file, protocol=5)
                self._path = path
                weakref.finalize(self, remove_file, path)
            return _load_broadcast, (self._path,)


@lru_cache(maxsize=8)
def _load_broadcast(path: str) -> Broadcast[Any]:
    with open(path, "rb") as file:
        return Broadcast(pickle.load(file))


class AccumulatorParam(Generic[T]):
    """How an accumulator adds. The default serves numbers; override both methods for another type."""

    def zero(self, value: T) -> T:
        return type(value)()

    def addInPlace(self, value1: T, value2: T) -> T:
        return operator.iadd(value1, value2)


class Accumulator(Generic[T]):
    """A total that tasks add to and the driver reads. Only a task's successful attempt counts."""

    def __init__(self, value: T, param: AccumulatorParam[T], number: int | None = None) -> None:
        """A copy in a worker process is given the `number` of the driver's accumulator."""
        self._value = value
        self._param = param
        self._number = next(_accumulator_ids) if number is None else number
        if number is None:
            _accumulators[self._number] = self

    @property
    def value(self) -> T:
        if running_task():
            raise RuntimeError("an accumulator's value cannot be read inside a task")
        return self._value

    @value.setter
    def value(self, value: T) -> None:
        if running_task():
            raise RuntimeError("an accumulator's value cannot be set inside a task")
        self._value = value

    def add(self, term: T) -> None:
        if task := running_task():
            sums = task.outcome.accumulated
            so_far = sums[self._number] if self._number in sums else self._param.zero(self._value)
            sums[self._number] = self._param.addInPlace(so_far, term)
        else:
            self._value = self._param.addInPlace(self._value, term)

    def __iadd__(self, term: T) -> Self:
        self.add(term)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Accumulator, (self._param.zero(self._value), self._param, self._number)

    def __str__(self) -> str:
        return str(self._value)

    def __repr__(self) -> str:
        return f"Accumulator<id={self._number}, value={self._value}>"


def merge_accumulated(sums: dict[int, Any]) -> None:
    """Add one task's updates to the driver's accumulators."""
    for number, term in sums.items():
        if accumulator := _accumulators.get(number):
            accumulator.add(term)
