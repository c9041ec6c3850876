"""The rank list: the rows above a threshold, in order, each remembering which file it came from."""

import itertools
import logging
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikigraph.columns.blocks import as_numpy
from wikigraph.columns.ranks import COLUMNS, RankRows
from wikigraph.columns.sort import places_among, sorted_order
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.result import Result
from wikigraph.native.arrays import Flags, Floats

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
    """Changes are collected by `withdraw` and `add`, and take effect in `settle`."""

    def __init__(self) -> None:
        self.rows = RankRows.concatenate([])
        self._keys = Strings.of([])
        self._owners = np.empty(0, np.int64)
        numbers = itertools.count()
        self._origins: defaultdict[str, _Origin] = defaultdict(lambda: _Origin(next(numbers)))
        self._added: list[tuple[int, Strings]] = []

    @property
    def seen(self) -> int:
        return sum(origin.seen for origin in self._origins.values())

    @property
    def total(self) -> float:
        return sum(origin.total for origin in self._origins.values())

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
        moved = self._merge()
        if moved and (title := self._repeated_title()) is not None:
            log.warning("%r is listed more than once: two files or rows have it", title)
        self.change = self._describe(*moved) if moved else self.unchanged()
        return bool(moved)

    def unchanged(self) -> ListChange:
        return self._describe(RankRows.concatenate([]), RankRows.concatenate([]))

    def result(self) -> Result:
        return Result(COLUMNS, [self.rows])

    def hint_at_scale(self) -> None:
        """Say why the list is empty, if the ranks' sum tells."""
        if not len(self.rows) and self.seen > 1 and abs(self.total - 1) < 1e-3:
            log.warning(
                "the list is empty: these ranks sum to 1, as with `normalize=True`. On that scale the average page "
                "has %.3g, so try `threshold=%.3g`",
                1 / self.seen,
                0.5 / self.seen,
            )

    def _describe(self, came: RankRows, went: RankRows) -> ListChange:
        named = (rows.take(slice(_ROWS_NAMED)).pairs() for rows in (came, went, self.rows))
        return ListChange(len(self.rows), self.seen, len(came), len(went), *named)

    def _merge(self) -> tuple[RankRows, RankRows] | None:
        """Returns the rows whose titles came and went, or None if the list is as it was."""
        present = {origin.number for origin in self._origins.values()}
        added, self._added = [(number, keys) for number, keys in self._added if number in present], []
        stays = np.isin(self._owners, list(present))
        if not added and stays.all():
            return None
        new = Strings.concatenate([keys for _, keys in added])
        order = sorted_order(new, len(new))
        owners = np.repeat([number for number, _ in added], [len(keys) for _, keys in added]).astype(np.int64)[order]
        before, kept, new = self._keys, self._keys.take(stays), new.take(order)
        # Only the new rows are sorted; they are merged into those that stay.
        places = places_among(kept, new).astype(np.int64)
        merged = np.insert(np.arange(len(kept)), places, np.arange(len(kept), len(kept) + len(new)))
        self._keys = Strings.concatenate([kept, new]).take(merged) if len(kept) else new
        self._owners = np.concatenate([self._owners[stays], owners])[merged]
        if before.joined() == self._keys.joined():
            return None
        gone, self.rows = self.rows.take(~stays), RankRows.from_keys("rank", self._keys)
        come = self.rows.take(merged >= len(kept)) if len(kept) else self.rows
        if not len(come) or not len(gone):
            return come, gone
        return come.take(~_among(come.titles, gone.titles)), gone.take(~_among(gone.titles, come.titles))

    def _repeated_title(self) -> str | None:
        """A title that is listed more than once, if there is one."""
        titles = self.rows.titles
        hashes = titles.spans().hashes()
        ordered = np.sort(hashes.astype(np.uint64) << 32 | np.arange(len(titles), dtype=np.uint64))
        seen = set()
        for place in np.flatnonzero(ordered[1:] >> 32 == ordered[:-1] >> 32):
            earlier, later = (titles.text(int(row) & 0xFFFFFFFF) for row in ordered[place : place + 2])
            seen.add(earlier)
            if later in seen:
                return later
        return None


def _among(titles: Strings, others: Strings) -> Flags:
    import pyarrow.compute as pc

    return as_numpy(pc.is_in(titles.to_arrow(), others.to_arrow()), np.bool_)
