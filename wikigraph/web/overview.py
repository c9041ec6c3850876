"""What the report and the explorer's first page both show of a whole index."""

from dataclasses import dataclass
from typing import Any

from wikigraph.native.arrays import Floats
from wikigraph.options import RankOptions
from wikigraph.query.explain import amount_to_itself
from wikigraph.store.store import Store
from wikigraph.web import charts

_IN_THE_RING = 30


@dataclass(frozen=True)
class Overview:
    """`ties` counts the pages past the `top` that have its last rank. `links` are those among the `ring`'s pages.

    `lifted` counts the pages of the ring that are there only by a link to themselves.
    """

    top: list[dict[str, Any]]
    ties: int
    above: int
    lifted: int
    ring: list[charts.RingNode]
    links: list[tuple[int, int]]
    ranks: charts.Chart | None
    in_degrees: charts.Chart | None
    changes: charts.Chart | None

    @staticmethod
    def of(store: Store, rows: int, threshold: float) -> "Overview":
        ranks, ranked = store.pages.numbers("rank").all(), store.manifest["totals"]["ranked_pages"]
        top = store.pages.take(
            range(min(rows, ranked)), ["title", "namespace", "place", "rank", "links_in", "links_out"]
        ).to_pylist()
        for page, row in enumerate(top):
            row["links_to_itself"] = page in store.links_out.of(page)
        ring = charts.ring([row["rank"] for row in top[:_IN_THE_RING]])
        links = [
            (source, target)
            for source in range(len(ring))
            for target in store.links_out.of(source)[: len(ring)].tolist()
            if source != target < len(ring)
        ]
        return Overview(
            top,
            ties=int((ranks[len(top) :] == ranks[len(top) - 1]).sum()) if top else 0,
            above=int((ranks > threshold).sum()),
            lifted=_count_lifted(store, top[: len(ring)], ranks),
            ring=ring,
            links=links,
            ranks=charts.histogram(ranks, threshold),
            in_degrees=charts.histogram(store.links_in.counts.all()),
            changes=charts.convergence(store.manifest["changes"]),
        )


def _count_lifted(store: Store, top: list[dict[str, Any]], ranks: Floats) -> int:
    """The top pages that, less what they give themselves, would lie below the next page."""
    if len(top) >= store.manifest["totals"]["ranked_pages"]:
        return 0
    # A file of ranks does not say what its damping was.
    damping = store.manifest["rules"].get("damping", RankOptions.damping)
    looped = (page for page, row in enumerate(top) if row["links_to_itself"])
    return sum(bool(ranks[page] - amount_to_itself(store, page, damping) < ranks[len(top)]) for page in looped)
