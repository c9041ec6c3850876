"""Two rankings side by side: who rose, fell, came and went."""

import logging
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrays import concatenated
from wikigraph.columns.arrow import as_numpy, number_array, table_of, text_array
from wikigraph.native.arrays import NO_ROW, Array, Flags, Floats, Ints
from wikigraph.query.correlation import kendalls_tau
from wikigraph.query.highest import highest
from wikigraph.query.pairing import pair_pages, take_titles, unpaired
from wikigraph.store.store import Store
from wikigraph.wiki.origin import Origin

log = logging.getLogger(__name__)

# The summary says how many of this many top pages the rankings share.
_TOP = 100
# The same shares, added in another order, give a rank that differs by less than this part of it.
_ROUNDING = 1e-11


@dataclass(frozen=True)
class Ranked:
    """One side of a comparison.

    `pages` has the columns `title` and `rank`, the highest rank first. It may also have `page_id` and `wikidata`.
    """

    pages: pa.Table
    origin: Origin = field(default_factory=Origin)

    @staticmethod
    def of(store: Store) -> "Ranked":
        pages = store.pages.take(range(len(store.pages)), ["title", "rank", "page_id", "wikidata"])
        about = store.manifest
        return Ranked(pages, Origin.of(about))

    def __len__(self) -> int:
        return len(self.pages)

    @cached_property
    def ranks(self) -> Floats:
        chunks = [as_numpy(chunk, np.float64) for chunk in self.pages["rank"].chunks]
        return concatenated(chunks, np.float64)

    @cached_property
    def places(self) -> Ints:
        """Each page's place, from 1. Pages of equal rank share a place."""
        return np.searchsorted(-self.ranks, -self.ranks) + 1


def compare(old: Ranked, new: Ranked) -> "Comparison":
    """Matches the pages of two rankings, and warns if the rankings are too unlike for that to mean much."""
    pairing = pair_pages(old.pages, new.pages, old.origin, new.origin)
    gone = unpaired(pairing.old_rows, len(old))
    old_rows = np.append(pairing.old_rows, gone)
    new_rows = np.append(np.arange(len(new)), np.full(len(gone), NO_ROW))
    changes = _changes(_values_at(old.ranks, old_rows), _values_at(new.ranks, new_rows))
    comparison = Comparison(old, new, pairing.column, old_rows, new_rows, changes)
    _warn_if_few_are_shared(comparison)
    _warn_if_scales_differ(old, new)
    return comparison


@dataclass(frozen=True)
class Comparison:
    """Every page of two rankings: first those of the new one, and then those that only the old one has.

    The three arrays have an item for each page: its row in either ranking, or NO_ROW, and the change of its rank. A
    rank that a page lacks counts as 0. `matched_by` names the column by which the pages were matched.
    """

    old: Ranked
    new: Ranked
    matched_by: str
    old_rows: Ints
    new_rows: Ints
    changes: Floats

    @property
    def is_one_wiki(self) -> bool:
        return self.old.origin.is_same_wiki(self.new.origin)

    @cached_property
    def came(self) -> int:
        """How many pages only the new ranking has."""
        return int((self.old_rows == NO_ROW).sum())

    @property
    def went(self) -> int:
        """How many pages only the old ranking has."""
        return len(self.new_rows) - len(self.new)

    @property
    def shared(self) -> int:
        """How many pages both rankings have."""
        return len(self.new) - self.came

    @property
    def top(self) -> int:
        """How many pages of each ranking count as its top."""
        return min(_TOP, len(self.old), len(self.new))

    @property
    def top_overlap(self) -> int:
        """How many pages are in the top of both rankings."""
        old_rows = self.old_rows[: self.top]
        return int(((old_rows != NO_ROW) & (old_rows < self.top)).sum())

    def kendalls_tau(self) -> float:
        """How alike the two orders of the shared pages are."""
        is_shared = (self.old_rows != NO_ROW) & (self.new_rows != NO_ROW)
        return kendalls_tau(self.old.places[self.old_rows[is_shared]], self.new.places[self.new_rows[is_shared]])

    def count(self, only: str | None = None) -> int:
        """How many rows `table` has without a limit."""
        return int(self._pages_that[only].sum()) if only else len(self.changes)

    def table(self, limit: int | None = None, only: str | None = None, *, old_titles: bool = False) -> pa.Table:
        """The largest changes first: of all pages, or `only` of those that rose, fell, came or went.

        With `old_titles`, a last column `old_title` has a page's title in the old ranking, or null if it had no other.
        """
        pages = np.flatnonzero(self._pages_that[only]) if only else np.arange(len(self.changes))
        pages = pages[highest(np.abs(self.changes[pages]), limit)]
        old_rows = self.old_rows[pages]
        new_rows = self.new_rows[pages]
        is_in_old = old_rows != NO_ROW
        is_in_new = new_rows != NO_ROW
        table = table_of(
            title=self._titles(old_rows, new_rows, from_new=is_in_new),
            old_place=number_array(_values_at(self.old.places, old_rows), is_in_old),
            new_place=number_array(_values_at(self.new.places, new_rows), is_in_new),
            old_rank=number_array(_values_at(self.old.ranks, old_rows), is_in_old),
            new_rank=number_array(_values_at(self.new.ranks, new_rows), is_in_new),
            change=number_array(self.changes[pages]),
        )
        if not old_titles:
            return table
        earlier_titles = self._titles(old_rows, new_rows, from_new=~is_in_old)
        is_renamed = pc.not_equal(earlier_titles, table["title"])
        no_title = text_array([None])[0]
        return table.append_column("old_title", pc.if_else(is_renamed, earlier_titles, no_title))

    def _titles(self, old_rows: Ints, new_rows: Ints, from_new: Flags) -> pa.Array:
        """The titles of some pages: in the new ranking where `from_new` is true, and elsewhere in the old one."""
        chunks = [*self.new.pages["title"].chunks, *self.old.pages["title"].chunks]
        new_then_old = pa.chunked_array(chunks, pa.large_string())
        return take_titles(new_then_old, np.where(from_new, new_rows, len(self.new) + old_rows))

    @cached_property
    def _pages_that(self) -> dict[str, Flags]:
        came = self.old_rows == NO_ROW
        went = self.new_rows == NO_ROW
        stayed = ~came & ~went
        return {"rose": stayed & (self.changes > 0), "fell": stayed & (self.changes < 0), "came": came, "went": went}


def _changes(before: Floats, after: Floats) -> Floats:
    """The differences, with 0 for one that only rounding made."""
    with np.errstate(invalid="ignore"):
        changes = np.nan_to_num(after - before)
    changes[np.abs(changes) <= _ROUNDING * np.minimum(np.abs(before), np.abs(after))] = 0
    return changes


def _values_at(values: Array, rows: Ints) -> Array:
    """`values[rows]`, with 0 for NO_ROW."""
    if not len(values):
        return np.zeros(len(rows), values.dtype)
    return np.where(rows != NO_ROW, values[rows], 0)


def _warn_if_few_are_shared(comparison: Comparison) -> None:
    if comparison.matched_by == "title" and 10 * comparison.shared < min(comparison.came, comparison.went):
        log.warning(
            "%s in both. If they are of one wiki, note that the simple rules lower-case all titles. "
            "Two languages can be compared as indexes with Wikidata items",
            "few pages are" if comparison.shared else "no page is",
        )


def _warn_if_scales_differ(old: Ranked, new: Ranked) -> None:
    if not len(old) or not len(new):
        return
    lower, higher = sorted([float(old.ranks.mean()), float(new.ranks.mean())])
    if lower > 0 and higher > 10 * lower:
        log.warning(
            "the mean ranks are %.3g and %.3g, so the scales differ: go by places, not by changes", lower, higher
        )
