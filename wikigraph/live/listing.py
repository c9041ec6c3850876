"""The rank list: the rows above a threshold, in order, each remembering which file it came from."""

import itertools
import logging
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from tempfile import mkdtemp
from typing import NamedTuple

import numpy as np

from minispark import Shelf, Shelved
from wikigraph.columns.ranks import COLUMNS, RankRows
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.live.same_titles import Marked, count_marked, repeated_title, unmark_common_titles
from wikigraph.live.sorted_keys import KeyRun, SortedKeys
from wikigraph.native.arrays import Floats
from wikigraph.write.result import Result

log = logging.getLogger(__name__)

_ROWS_NAMED = 200


@dataclass(frozen=True)
class ListChange:
    """The list now has `listed` of the `seen` rows. `came` and `went` name at most the 200 highest of the
    `came_count` titles that entered it and the `went_count` that left, and `top` as many of its first rows."""

    listed: int
    seen: int
    came_count: int
    went_count: int
    came: list[tuple[str, float]]
    went: list[tuple[str, float]]
    top: list[tuple[str, float]]


class Filtered(NamedTuple):
    """Of `seen` rows whose ranks sum to `total`, the sort keys of those above the threshold."""

    origin: str
    keys: Strings
    seen: int
    total: float
    problems: list[str]

    @staticmethod
    def of(threshold: float, origin: str, titles: Spans, ranks: Floats, problems: list[str]) -> "Filtered":
        above = np.flatnonzero(ranks > threshold)  # Never true of NaN.
        keys = RankRows(titles.select(above).packed(), ranks[above]).to_keys("rank")
        return Filtered(origin, keys, len(ranks), float(ranks.sum(where=np.isfinite(ranks))), problems)


@dataclass
class _Origin:
    number: int
    seen: int = 0
    total: float = 0.0


class Listing:
    """Changes are collected by `withdraw` and `add`, and take effect in `settle`.

    With an `engine`, the rows that its driver may not hold lie in scratch files, and only a few bytes for each do not.
    """

    def __init__(self, engine: Engine | None = None) -> None:
        self._shelf = Shelf(engine.driver_bytes, engine.scratch_directory) if engine else Shelf(sys.maxsize, mkdtemp)
        self._sorted = SortedKeys(self._shelf)
        self._digest = self._sorted.digest()
        numbers = itertools.count()
        self._origins: defaultdict[str, _Origin] = defaultdict(lambda: _Origin(next(numbers)))
        self._added: list[tuple[int, Shelved[Strings]]] = []

    @property
    def seen(self) -> int:
        return sum(origin.seen for origin in self._origins.values())

    @property
    def total(self) -> float:
        return sum(origin.total for origin in self._origins.values())

    def seen_in(self, name: str) -> int:
        return self._origins[name].seen

    def withdraw(self, name: str) -> None:
        self._origins.pop(name, None)

    def add(self, filtered: Filtered) -> None:
        origin = self._origins[filtered.origin]
        origin.seen += filtered.seen
        origin.total += filtered.total
        if len(filtered.keys):
            self._added.append((origin.number, self._shelf.put(filtered.keys)))

    def settle(self) -> bool:
        """Whether the list has changed. `change` then tells how."""
        present = {origin.number for origin in self._origins.values()}
        self._added = [(number, keys) for number, keys in self._added if number in present]
        before, gone = self._digest, self._sorted.keep_only(present)
        if gone or self._added:
            self._sorted.add(self._added)
            self._digest = self._sorted.digest()
        if self._digest == before:
            self.change = self.unchanged()
            return False
        runs = self._sorted.runs
        if (title := repeated_title(runs)) is not None:
            log.warning("%r is listed more than once: two files or rows have it", title)
        came = [Marked(run, run.is_new.copy()) for run in runs]
        went = list(_marked_whole(gone))
        unmark_common_titles(came, went, self._shelf)
        self.change = self._describe(came, went)
        return True

    def unchanged(self) -> ListChange:
        return self._describe([], [])

    def result(self) -> Result:
        return Result(COLUMNS, (RankRows.from_keys("rank", run.keys.get()) for run in self._sorted.runs))

    def hint_at_scale(self) -> None:
        """Say why the list is empty, if the ranks' sum tells."""
        if not len(self._sorted) and self.seen > 1 and abs(self.total - 1) < 1e-3:
            log.warning(
                "the list is empty: these ranks sum to 1, as with `normalize=True`. On that scale the average page "
                "has %.3g, so try `threshold=%.3g`",
                1 / self.seen,
                0.5 / self.seen,
            )

    def _describe(self, came: list[Marked], went: list[Marked]) -> ListChange:
        return ListChange(
            listed=len(self._sorted),
            seen=self.seen,
            came_count=count_marked(came),
            went_count=count_marked(went),
            came=_first_rows(came),
            went=_first_rows(went),
            top=_first_rows(_marked_whole(self._sorted.runs)),
        )


def _marked_whole(runs: list[KeyRun]) -> Iterator[Marked]:
    return (Marked(run, np.ones(len(run), np.bool_)) for run in runs)


def _first_rows(marked: Iterable[Marked]) -> list[tuple[str, float]]:
    rows: list[tuple[str, float]] = []
    for run, marks in marked:
        if len(chosen := np.flatnonzero(marks)[: _ROWS_NAMED - len(rows)]):
            rows += RankRows.from_keys("rank", run.keys.get().take(chosen)).pairs()
        if len(rows) == _ROWS_NAMED:
            break
    return rows
