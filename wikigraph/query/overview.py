"""A whole index at a glance: its top pages, the links among them, and how ranks and links are spread."""

from dataclasses import dataclass
from typing import Any

from wikigraph.native.arrays import Floats, Int32s
from wikigraph.query.explain import amount_to_itself, damping_of
from wikigraph.store.store import Store

# The highest pages are called the leaders. There are few enough to draw the links among them.
_LEADERS = 30
_COLUMNS = ["title", "namespace", "place", "rank", "links_in", "links_out"]
# The values of the column `bow_tie`, in the order in which links lead through them.
_BOW_TIE_PARTS = "in", "core", "out", "other"


@dataclass(frozen=True)
class Overview:
    """The top of an index's ranking."""

    # The main columns of the highest pages, and for each whether it `links_to_itself`.
    top: list[dict[str, Any]]
    # How many pages below the top have the same rank as its last page.
    ties: int
    # How many of the top pages are leaders: 30, or all if there are fewer.
    leaders: int
    # Each link from one leader to another, as two positions in `top`.
    links: list[tuple[int, int]]
    # How many leaders would not be among them without a link to themselves.
    lifted: int
    # The rank of every page, the highest first. It is NaN for a page without one.
    ranks: Floats
    # How many pages are `in`, `core`, `out` and `other`. It is None until `measure bow-tie` has been run.
    bow_tie: dict[str, int] | None
    _store: Store

    def in_degrees(self) -> Int32s:
        """The count of links into every page, in the order of `ranks`."""
        with self._store.reading():
            counts: Int32s = self._store.links_in.counts.all()
        return counts


def overview(store: Store, top_pages: int) -> Overview:
    ranks = store.pages.numbers("rank").all()
    top = _top_rows(store, top_pages)
    leaders = top[:_LEADERS]
    return Overview(
        top=top,
        ties=_count_ties(ranks, len(top)),
        leaders=len(leaders),
        links=_links_among_first(store, len(leaders)),
        lifted=_count_lifted(store, leaders, ranks),
        ranks=ranks,
        bow_tie=_count_bow_tie(store),
        _store=store,
    )


def _top_rows(store: Store, count: int) -> list[dict[str, Any]]:
    pages = range(min(count, store.manifest["totals"]["ranked_pages"]))
    rows: list[dict[str, Any]] = store.pages.take(pages, _COLUMNS).to_pylist()
    for page, row in enumerate(rows):
        row["links_to_itself"] = page in store.links_out.of(page)
    return rows


def _count_ties(ranks: Floats, shown: int) -> int:
    if not shown:
        return 0
    return int((ranks[shown:] == ranks[shown - 1]).sum())


def _links_among_first(store: Store, count: int) -> list[tuple[int, int]]:
    links = []
    for source in range(count):
        # A page's links ascend, so any to the first pages are at the start.
        targets = store.links_out.of(source)[:count].tolist()
        links += [(source, target) for target in targets if target < count and target != source]
    return links


def _count_lifted(store: Store, leaders: list[dict[str, Any]], ranks: Floats) -> int:
    """The leaders whose rank, less what they give themselves, is below that of the first page that is no leader."""
    if len(leaders) >= store.manifest["totals"]["ranked_pages"]:
        return 0
    next_rank = ranks[len(leaders)]
    damping = damping_of(store)
    looped = [page for page, row in enumerate(leaders) if row["links_to_itself"]]
    return sum(1 for page in looped if ranks[page] - amount_to_itself(store, page, damping) < next_rank)


def _count_bow_tie(store: Store) -> dict[str, int] | None:
    # A user's own column of that name could hold anything.
    if not any(column.name == "bow_tie" and not column.is_attached for column in store.added_columns):
        return None
    counted = store.pages.whole("bow_tie").value_counts().to_pylist()
    counts = {row["values"]: row["counts"] for row in counted}
    return {part: counts.get(part, 0) for part in _BOW_TIE_PARTS}
