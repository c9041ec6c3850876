"""The threads and the memory with which a map is made."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import DTypeLike

from wikigraph.native.arrays import Array
from wikigraph.progress import Progress, ProgressCallback

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Workshop:
    """`link_array` makes every array that has an entry for each link. Those may have to lie in scratch files."""

    workers: int = 1
    link_array: Callable[[int, DTypeLike], Array] = np.empty
    progress: ProgressCallback | None = None

    def each(self, function: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
        """As `map`, on the threads."""
        threads = ThreadPoolExecutor(self.workers)
        try:
            yield from threads.map(function, tasks)
        finally:
            # After Ctrl-C nobody should wait for a large topic. A task writes only to arrays of its own.
            threads.shutdown(wait=False, cancel_futures=True)

    def report(self, step: str, done: int, total: int | None, unit: str) -> None:
        if self.progress:
            self.progress(Progress(step, done, total, unit))
