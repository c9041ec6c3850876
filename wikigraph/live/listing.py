"""The rank list: the rows above a threshold, in order, each remembering which file it came from."""

import itertools
import logging
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikigraph.columns.arrow import as_numpy
from wikigraph.columns.ranks import COLUMNS, RankRows
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.result import Result
from wikigraph.live.sorted_keys import RUN_ROWS, SortedKeys
from wikigraph.native.arrays import Flags, Floats

log = logging.getLogger(__name__)

_ROWS_NAMED = 200
# Runs of keys, each with flags for those that are meant.
Marked = list[tuple[Strings, Flags]]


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
    """Changes are collected by `withdraw` and `add`, and take effect in `settle`."""

    def __init__(self) -> None:
        self._sorted = SortedKeys()
        self._digest = self._sorted.digest()
        numbers = itertools.count()
        self._origins: defaultdict[str, _Origin] = defaultdict(lambda: _Origin(next(numbers)))
        self._added: list[tuple[int, Strings]] = []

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
            self._added.append((origin.number, filtered.keys))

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
        if (title := _repeated_title([run.keys for run in runs])) is not None:
            log.warning("%r is listed more than once: two files or rows have it", title)
        came, went = (
            [(run.keys, run.is_new.copy()) for run in runs],
            [(keys, np.ones(len(keys), np.bool_)) for keys in gone],
        )
        _unmark_common_titles(came, went)
        self.change = self._describe(came, went)
        return True

    def unchanged(self) -> ListChange:
        return self._describe([], [])

    def result(self) -> Result:
        return Result(COLUMNS, (RankRows.from_keys("rank", run.keys) for run in self._sorted.runs))

    def hint_at_scale(self) -> None:
        """Say why the list is empty, if the ranks' sum tells."""
        if not len(self._sorted) and self.seen > 1 and abs(self.total - 1) < 1e-3:
            log.warning(
                "the list is empty: these ranks sum to 1, as with `normalize=True`. On that scale the average page "
                "has %.3g, so try `threshold=%.3g`",
                1 / self.seen,
                0.5 / self.seen,
            )

    def _describe(self, came: Marked, went: Marked) -> ListChange:
        counts = (sum(int(marks.sum()) for _, marks in each) for each in (came, went))
        top = [(run.keys, np.ones(len(run.keys), np.bool_)) for run in self._sorted.runs[:_ROWS_NAMED]]
        return ListChange(len(self._sorted), self.seen, *counts, *map(_first_rows, (came, went, top)))  # type: ignore[arg-type]


def _first_rows(marked: Marked) -> list[tuple[str, float]]:
    rows: list[tuple[str, float]] = []
    for keys, marks in marked:
        if len(rows) < _ROWS_NAMED:
            rows += RankRows.from_keys("rank", keys.take(np.flatnonzero(marks)[: _ROWS_NAMED - len(rows)])).pairs()
    return rows


def _titles(keys: Strings) -> Spans:
    return Spans(keys.data, keys.offsets[:-1] + 8, keys.offsets[1:])


def _repeated_title(runs: list[Strings]) -> str | None:
    """A title that is listed more than once, if there is one."""
    hashes = np.sort(np.concatenate([np.empty(0, np.uint32), *(_titles(keys).hashes() for keys in runs)]))
    suspects, seen = hashes[1:][hashes[1:] == hashes[:-1]], set()
    for titles in map(_titles, runs if len(suspects) else []):
        chosen = titles.select(np.isin(titles.hashes(), suspects)).packed()
        for title in map(chosen.text, range(len(chosen))):
            if title in seen:
                return title
            seen.add(title)
    return None


def _unmark_common_titles(came: Marked, went: Marked) -> None:
    """A title whose rank has changed neither came nor went. Titles are compared a share at a time, for memory."""
    if not (count := min(sum(int(marks.sum()) for _, marks in each) for each in (came, went))):
        return
    import pyarrow.compute as pc

    passes = min(64, count // (2 * RUN_ROWS) + 1)
    shares = [[(_titles(keys).hashes() % passes).astype(np.uint8) for keys, _ in side] for side in (came, went)]
    for share in range(passes):
        rows = [
            [np.flatnonzero(marks & (own == share)) for (_, marks), own in zip(*side, strict=True)]
            for side in zip((came, went), shares, strict=True)
        ]
        titles = [
            Strings.concatenate(
                [_titles(keys).select(own).packed() for (keys, _), own in zip(*side, strict=True)]
            ).to_arrow()
            for side in zip((came, went), rows, strict=True)
        ]
        for side, places, ours, theirs in zip((came, went), rows, titles, titles[::-1], strict=True):
            is_alone = np.split(~as_numpy(pc.is_in(ours, theirs), np.bool_), np.cumsum(list(map(len, places))))
            for (_, marks), own, alone in zip(side, places, is_alone, strict=False):
                marks[own] = alone
