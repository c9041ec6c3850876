"""Two rankings side by side: who rose, fell, came and went."""

import logging
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy, number_array, table_of
from wikigraph.explore.related import highest
from wikigraph.native.arrays import Flags, Floats, Ints
from wikigraph.store.store import Store

log = logging.getLogger(__name__)

TOP = 100


@dataclass(frozen=True)
class Ranked:
    """`pages` has a title and a rank for each, the highest first, and may have a page_id and a wikidata."""

    pages: pa.Table
    wiki: str | None = None

    @staticmethod
    def of(store: Store) -> "Ranked":
        pages = store.pages.take(range(len(store.pages)), ["title", "rank", "page_id", "wikidata"])
        return Ranked(pages, store.manifest["wiki"] or store.manifest["address"] or store.manifest["name"])

    def has(self, column: str) -> bool:
        return column in self.pages.column_names and self.pages[column].null_count < len(self.pages)

    def identifies_all_by(self, column: str) -> bool:
        """Dumps that were made by hand, or joined, can give two pages one id."""
        return self.has(column) and pc.count_distinct(self.pages[column]).as_py() == len(self.pages)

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
        self.matched_by = _key(old, new)
        was = _rows_in(old.pages[self.matched_by], new.pages[self.matched_by])
        has_gone = np.ones(len(old.ranks), np.bool_)
        has_gone[was[was >= 0]] = False
        gone = np.flatnonzero(has_gone)
        self._before, self._after = np.append(was, gone), np.append(np.arange(len(was)), np.full(len(gone), -1))
        with np.errstate(invalid="ignore"):
            self.changes = np.nan_to_num(_at(new.ranks, self._after) - _at(old.ranks, self._before))
        self.came, self.went, self.shared = int((was < 0).sum()), len(gone), int((was >= 0).sum())
        self.top = min(TOP, len(old.ranks), len(was))
        self.top_overlap = int(((was[: self.top] >= 0) & (was[: self.top] < self.top)).sum())
        if self.came and self.went and not self.shared:
            log.warning("no page is in both. If they are of one wiki, note that the simple rules lower-case all titles")
        means = sorted(float(each.ranks.mean()) for each in (old, new) if len(each.ranks))
        if means and means[-1] > 10 * means[0] > 0:
            log.warning("the mean ranks are %.3g and %.3g, so the scales differ: go by places, not by changes", *means)

    def kendalls_tau(self) -> float:
        is_shared = (self._before >= 0) & (self._after >= 0)
        return kendalls_tau(self._old.places[self._before[is_shared]], self._new.places[self._after[is_shared]])

    def table(self, limit: int | None = None, only: str | None = None) -> pa.Table:
        """The largest changes first: of all pages, or `only` of those that rose, fell, came or went."""
        rows = np.flatnonzero(self._kinds[only]) if only else np.arange(len(self.changes))
        rows = rows[highest(np.abs(self.changes[rows]), limit)]
        before, after, old, new = self._before[rows], self._after[rows], self._old, self._new
        titles = pa.chunked_array([*new.pages["title"].chunks, *old.pages["title"].chunks], pa.large_string())
        return table_of(
            title=_take(titles, np.where(after >= 0, after, len(new.ranks) + before)),
            old_place=number_array(_at(old.places, before), before >= 0),
            new_place=number_array(_at(new.places, after), after >= 0),
            old_rank=number_array(_at(old.ranks, before), before >= 0),
            new_rank=number_array(_at(new.ranks, after), after >= 0),
            change=number_array(self.changes[rows]),
        )

    def count(self, only: str | None = None) -> int:
        return int(self._kinds[only].sum()) if only else len(self.changes)

    @cached_property
    def _kinds(self) -> dict[str, Flags]:
        came, went = self._before < 0, self._after < 0
        rose, fell = (moved & ~came & ~went for moved in (self.changes > 0, self.changes < 0))
        return {"rose": rose, "fell": fell, "came": came, "went": went}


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


def _key(old: Ranked, new: Ranked) -> str:
    if old.wiki == new.wiki and old.wiki and old.identifies_all_by("page_id") and new.identifies_all_by("page_id"):
        return "page_id"
    return "wikidata" if old.wiki != new.wiki and old.has("wikidata") and new.has("wikidata") else "title"


def _rows_in(old: pa.ChunkedArray, new: pa.ChunkedArray) -> Ints:
    """Each new row's old row, or -1. Of two new rows with one key, only the first has one."""
    found = pc.index_in(new, value_set=old.combine_chunks(), skip_nulls=True).fill_null(
        number_array(np.array([-1], "i4"))[0]
    )
    rows = np.concatenate([np.empty(0, np.int64), *(as_numpy(chunk, np.int32) for chunk in found.chunks)])
    first = np.full(len(old) + 1, len(rows))
    np.minimum.at(first, rows, np.arange(len(rows)))
    return np.where(first[rows] == np.arange(len(rows)), rows, -1)


def _at(values: Any, rows: Ints) -> Any:
    return np.where(rows >= 0, values[rows], 0) if len(values) else np.zeros(len(rows), values.dtype)


def _take(titles: pa.ChunkedArray, rows: Ints) -> pa.Array:
    """Arrow's own `take` first joins all chunks."""
    if 0 < len(rows) < 10_000:
        return pa.concat_arrays([titles.slice(row, 1).combine_chunks() for row in rows.tolist()])
    return titles.take(number_array(rows))
