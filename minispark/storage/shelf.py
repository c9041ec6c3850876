"""Where the driver keeps more than may fit in its memory."""

import os
import pickle
import weakref
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import Any, Generic, TypeVar

from minispark.storage.budget import Budget
from minispark.storage.scratch import ScratchError, remove_file
from minispark.storage.sizes import Footprint, footprint

T = TypeVar("T")


class Shelved(Generic[T]):
    """`get()` gives the value, which must not be changed. Its memory or its file is freed with this object."""

    def __init__(self, get: Callable[[], T]) -> None:
        self.get = get


class Shelf:
    """Holds values in memory up to `room` bytes, and the others in files.

    `new_directory` is called once, when the first value does not fit.
    """

    def __init__(self, room: int, new_directory: Callable[[], str]) -> None:
        self._budget = Budget(room)
        self._directory = cache(new_directory)
        # A finalizer may run at any moment, also while the budget is locked, so it only leaves a note here.
        self._freed: deque[Footprint] = deque()

    def put(self, value: T) -> Shelved[T]:
        while self._freed:
            self._budget.release(self._freed.pop())
        size = footprint([value])
        if self._budget.reserve(size):
            shelved = Shelved(lambda: value)
            weakref.finalize(shelved, self._freed.append, size)
        else:
            path = self._save(value)
            shelved = Shelved(partial(_load, path))
            weakref.finalize(shelved, remove_file, path)
        return shelved

    def _save(self, value: object) -> str:
        try:
            path = os.path.join(self._directory(), os.urandom(8).hex())
        except OSError as error:
            raise ScratchError(error.errno, error.strerror, error.filename) from error
        try:
            with open(path, "wb") as file:
                pickle.dump(value, file, protocol=5)
        except OSError as error:
            raise ScratchError(error.errno, error.strerror, self._directory()) from error
        return path


def _load(path: str) -> Any:
    with open(path, "rb") as file:
        return pickle.load(file)
