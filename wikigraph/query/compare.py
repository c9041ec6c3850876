"""Two rankings side by side: who rose, fell, came and went."""

import logging
import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy, number_array, table_of, text_array
from wikigraph.native.arrays import Flags, Floats, Ints
from wikigraph.query.pairing import NO_ROW, Origin, pair_pages, take_titles, unpaired
from wikigraph.query.related import highest
from wikigraph.store.store import Store

log = logging.getLogger(__name__)

TOP = 100
# The same shares, added in another order, give a rank that differs by less than this part of it.
_ROUNDING = 1e-11


@dataclass(frozen=True)
class Ranked:
    """`pages` has a title and a rank for each, the highest first, and may have a page_id and a wikidata."""

    pages: pa.Table
    origin: Origin = field(default_factory=Origin)

    @staticmethod
    def of(store: Store) -> "Ranked":
        pages = store.pages.take(range(len(store.pages)), ["title", "rank", "page_id", "wikidata"])
        about = store.manifest
        return Ranked(pages, Origin(about["wiki"], about["address"], about["name"], about["language"]))

    @cached_property
    def ranks(self) -> Floats:
        return np.concatenate([np.empty(0), *(as_numpy(chunk, np.float64) for chunk in self.pages["rank"].chunks)])

    @cached_property
    def places(self) -> Ints:
        return np.searchsorted(-self.ranks, -self.ranks) + 1


class Comparison:
    """Its rows are the new ranking's pages, and then those that only the old one has. A missing rank counts as 0."""

    def __init__(self, old: Ranked, new: Ranked) -> None:
        self._old, self._new = old, new
        self.matched_by, old_rows = pair_pages(old.pages, new.pages, old.origin, new.origin)
        gone = unpaired(old_rows, len(old.ranks))
        self._before = np.append(old_rows, gone)
        self._after = np.append(np.arange(len(old_rows)), np.full(len(gone), NO_ROW))
        self.changes = _changes(_at(old.ranks, self._before), _at(new.ranks, self._after))
        self.came = int((old_rows == NO_ROW).sum())
        self.went = len(gone)
        self.shared = len(old_rows) - self.came
        self.top = min(TOP, len(old.ranks), len(new.ranks))
        top_rows = old_rows[: self.top]
        self.top_overlap = int(((top_rows != NO_ROW) & (top_rows < self.top)).sum())
        self._warn_if_unlike()

    @property
    def is_one_wiki(self) -> bool:
        return self._old.origin.is_same_wiki(self._new.origin)

    def kendalls_tau(self) -> float:
        is_shared = (self._before >= 0) & (self._after >= 0)
        return kendalls_tau(self._old.places[self._before[is_shared]], self._new.places[self._after[is_shared]])

    def table(self, limit: int | None = None, only: str | None = None, *, old_titles: bool = False) -> pa.Table:
        """The largest changes first: of all pages, or `only` of those that rose, fell, came or went.

        With `old_titles`, a last column `old_title` has a page's title in the old ranking, or null if it had no other.
        """
        rows = np.flatnonzero(self._kinds[only]) if only else np.arange(len(self.changes))
        rows = rows[highest(np.abs(self.changes[rows]), limit)]
        before, after, old, new = self._before[rows], self._after[rows], self._old, self._new
        both = pa.chunked_array([*new.pages["title"].chunks, *old.pages["title"].chunks], pa.large_string())
        before_in_both = len(new.ranks) + before
        table = table_of(
            title=take_titles(both, np.where(after >= 0, after, before_in_both)),
            old_place=number_array(_at(old.places, before), before >= 0),
            new_place=number_array(_at(new.places, after), after >= 0),
            old_rank=number_array(_at(old.ranks, before), before >= 0),
            new_rank=number_array(_at(new.ranks, after), after >= 0),
            change=number_array(self.changes[rows]),
        )
        if not old_titles:
            return table
        earlier = take_titles(both, np.where(before >= 0, before_in_both, after))
        is_renamed = pc.not_equal(earlier, table["title"])
        return table.append_column("old_title", pc.if_else(is_renamed, earlier, text_array([None])[0]))

    def count(self, only: str | None = None) -> int:
        return int(self._kinds[only].sum()) if only else len(self.changes)

    @cached_property
    def _kinds(self) -> dict[str, Flags]:
        came, went = self._before < 0, self._after < 0
        rose, fell = (moved & ~came & ~went for moved in (self.changes > 0, self.changes < 0))
        return {"rose": rose, "fell": fell, "came": came, "went": went}

    def _warn_if_unlike(self) -> None:
        if self.matched_by == "title" and 10 * self.shared < min(self.came, self.went):
            log.warning(
                "%s in both. If they are of one wiki, note that the simple rules lower-case all titles. "
                "Two languages can be compared as indexes with Wikidata items",
                "few pages are" if self.shared else "no page is",
            )
        means = sorted(float(each.ranks.mean()) for each in (self._old, self._new) if len(each.ranks))
        if means and means[-1] > 10 * means[0] > 0:
            log.warning("the mean ranks are %.3g and %.3g, so the scales differ: go by places, not by changes", *means)


def _changes(before: Floats, after: Floats) -> Floats:
    """The differences, with 0 for one that only rounding made."""
    with np.errstate(invalid="ignore"):
        changes = np.nan_to_num(after - before)
    changes[np.abs(changes) <= _ROUNDING * np.minimum(np.abs(before), np.abs(after))] = 0
    return changes


def kendalls_tau(x: Ints, y: Ints) -> float:
    """Tau-b, which allows for ties, of two lists of places. NaN if either has no two that differ."""
    pairs, both = len(x) * (len(x) - 1) // 2, np.sort(x << 32 | y)
    untied_x, untied_y = pairs - _tied_pairs(both >> 32), pairs - _tied_pairs(np.sort(y))
    if not untied_x or not untied_y:
        return math.nan
    discordant = _inversions(both.astype(np.uint32))
    return (untied_x + untied_y - pairs + _tied_pairs(both) - 2 * discordant) / math.sqrt(untied_x * untied_y)


def _tied_pairs(ascending: Ints) -> int:
    runs = np.diff(np.flatnonzero(np.concatenate([[True], ascending[1:] != ascending[:-1], [True]])))
    return int((runs * (runs - 1) // 2).sum())


def _inversions(values: Any) -> int:
    """Bit by bit from the top: among values that agree so far, each 1 before a 0 is a pair in the wrong order."""
    total, starts = 0, np.array([0, len(values)])
    for bit in reversed(range(int(values.max()).bit_length())):
        is_one = values & 1 << bit != 0
        zeros = np.flatnonzero(~is_one)
        zero_starts = np.searchsorted(zeros, starts)
        one_starts = starts - zero_starts
        ones_before = int(zeros.sum()) - len(zeros) * (len(zeros) - 1) // 2
        total += ones_before - int((one_starts[:-1] * np.diff(zero_starts)).sum())
        values = np.concatenate([values[zeros], values[is_one]])
        starts = np.concatenate([zero_starts, len(zeros) + one_starts])
        starts = starts[np.append(np.True_, starts[1:] != starts[:-1])]
    return total


def _at(values: Any, rows: Ints) -> Any:
    return np.where(rows >= 0, values[rows], 0) if len(values) else np.zeros(len(rows), values.dtype)
