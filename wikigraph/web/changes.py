"""The comparison with an older index. It can take a while, so it runs in the background while the explorer serves."""

import os
import threading
from concurrent.futures import Future, wait
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from wikigraph.api.index import Index
from wikigraph.web.errors import NotYet

if TYPE_CHECKING:
    from wikigraph.query.compare import Comparison

_PATIENCE_SECONDS = 2


class Compared(NamedTuple):
    comparison: "Comparison"
    kendalls_tau: float


class BackgroundComparison:
    def __init__(self, old: Index, new: Index) -> None:
        self.old = old
        self._new = new
        self._outcome: Future[Compared] = Future()
        self.first_changes = cache(self._first_changes)  # Downloads of one kind share a table.

    def start(self) -> None:
        threading.Thread(target=self._compare, daemon=True).start()

    def describe_old(self) -> str:
        """The old index's directory, wiki and date, as far as they are known."""
        about = self.old.manifest
        directory = os.path.basename(self.old.directory.rstrip("/"))
        return ", ".join(part for part in (directory, about["wiki"], about["date"]) if part)

    def result(self) -> Compared:
        """Waits a little, and raises NotYet if the comparison is still running."""
        if not wait([self._outcome], _PATIENCE_SECONDS).done:
            raise NotYet("The two indexes are still being compared. This page tries again by itself.")
        error = self._outcome.exception()
        if error is not None:
            raise error.with_traceback(None)  # Else it would keep the frames of every request that met it.
        return self._outcome.result()

    def _first_changes(self, limit: int, only: str | None) -> pa.Table:
        return self.result().comparison.table(limit, only, old_titles=True)

    def _compare(self) -> None:
        try:
            from wikigraph.query.compare import compare  # Arrow's functions take a while to import.

            comparison = compare(self.old.ranking(), self._new.ranking())
            self._outcome.set_result(Compared(comparison, comparison.kendalls_tau()))
        except Exception as error:
            self._outcome.set_exception(error)
