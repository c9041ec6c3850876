"""The rank list: the rows above a threshold, in order, each remembering which file it came from."""

import itertools
import logging
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from tempfile import mkdtemp
from typing import NamedTuple

import numpy as np

from minispark import Shelf
from wikigraph.columns.ranks import COLUMNS, RankRows
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.live.same_titles import Marked, count_marked, repeated_title, unmark_common_titles
from wikigraph.live.sorted_keys import KeyRun, OwnedBlock, SortedKeys
from wikigraph.native.arrays import Floats
from wikigraph.write.result import Result

log = logging.getLogger(__name__)

_ROWS_NAMED = 200


@dataclass(frozen=True)
class ListChange:
    """The state of the list, and how it differs from the state before. Rows are pairs of a title and a rank.

    Attributes:
        listed: how many rows are above the threshold.
        seen: how many rows there are in all.
        came_count: how many titles entered the list. A title whose rank only changed is not counted.
        went_count: how many titles left it.
        came: the highest rows that entered, at most 200.
        went: the highest rows that left, at most 200.
        top: the first rows of the list, at most 200.
    """

    listed: int
    seen: int
    came_count: int
    went_count: int
    came: list[tuple[str, float]]
    went: list[tuple[str, float]]
    top: list[tuple[str, float]]


class Filtered(NamedTuple):
    """A block of an origin's rows, after the threshold.

    Attributes:
        keys: the rows above the threshold. A key is a row as one string, whose byte order is the order of the list.
        seen: how many good rows the block has.
        total: the sum of their ranks.
        problems: messages about its bad rows.
    """

    origin: str
    keys: Strings
    seen: int
    total: float
    problems: list[str]

    @staticmethod
    def of(threshold: float, origin: str, titles: Spans, ranks: Floats, problems: list[str]) -> "Filtered":
        above = np.flatnonzero(ranks > threshold)  # Never true of NaN.
        keys = RankRows(titles.select(above).packed(), ranks[above]).to_keys("rank")
        total = float(ranks.sum(where=np.isfinite(ranks)))
        return Filtered(origin, keys, len(ranks), total, problems)


@dataclass
class _Origin:
    """`number` is the owner of the origin's keys. An origin that is withdrawn and comes again gets a new number."""

    number: int
    seen: int = 0
    total: float = 0.0


class Listing:
    """Changes are collected by `withdraw` and `add`, and take effect in `settle`.

    With an `engine`, the rows beyond what its driver may hold go to scratch files. Only a few bytes for each such row
    stay in memory.
    """

    def __init__(self, engine: Engine | None = None) -> None:
        self._shelf = Shelf(engine.driver_bytes, engine.scratch_directory) if engine else Shelf(sys.maxsize, mkdtemp)
        self._sorted = SortedKeys(self._shelf)
        self._digest = self._sorted.digest()
        self._numbers = itertools.count()
        self._origins: dict[str, _Origin] = {}
        self._added: list[OwnedBlock] = []
        self.change = self.unchanged()

    @property
    def seen(self) -> int:
        return sum(origin.seen for origin in self._origins.values())

    @property
    def total(self) -> float:
        return sum(origin.total for origin in self._origins.values())

    def seen_in(self, name: str) -> int:
        return self._origins[name].seen if name in self._origins else 0

    def withdraw(self, name: str) -> None:
        """Forget all the rows of an origin."""
        self._origins.pop(name, None)

    def add(self, filtered: Filtered) -> None:
        if filtered.origin not in self._origins:
            self._origins[filtered.origin] = _Origin(next(self._numbers))
        origin = self._origins[filtered.origin]
        origin.seen += filtered.seen
        origin.total += filtered.total
        if len(filtered.keys):
            self._added.append(OwnedBlock(origin.number, self._shelf.put(filtered.keys)))

    def settle(self) -> bool:
        """Apply the collected changes, and say whether the list is another for them. `change` then tells how."""
        present = {origin.number for origin in self._origins.values()}
        self._added = [block for block in self._added if block.owner in present]
        digest_before = self._digest
        gone = self._sorted.keep_only(present)
        if gone or self._added:
            self._sorted.add(self._added)
            self._digest = self._sorted.digest()
        if self._digest == digest_before:  # A file may have been replaced by one with the same rows.
            self.change = self.unchanged()
            return False
        runs = self._sorted.runs
        title = repeated_title(runs)
        if title is not None:
            log.warning("%r is listed more than once: two files or rows have it", title)
        came = [Marked(run, run.is_new.copy()) for run in runs]
        went = list(_marked_whole(gone))
        unmark_common_titles(came, went, self._shelf)
        self.change = self._describe(came, went)
        return True

    def unchanged(self) -> ListChange:
        """The state of the list, with nothing that came or went."""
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
    """The highest of the marked rows. A run is fetched from the shelf only if it has one of them."""
    rows: list[tuple[str, float]] = []
    for run, marks in marked:
        chosen = np.flatnonzero(marks)[: _ROWS_NAMED - len(rows)]
        if len(chosen):
            rows += RankRows.from_keys("rank", run.keys.get().take(chosen)).pairs()
        if len(rows) == _ROWS_NAMED:
            break
    return rows
