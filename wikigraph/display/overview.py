"""What the report and the explorer's first page both show of a whole index."""

from dataclasses import dataclass
from typing import Any

from wikigraph.display import charts
from wikigraph.store.store import Store

_IN_THE_RING = 30


@dataclass(frozen=True)
class Overview:
    """`ties` counts the pages past the `top` that have its last rank. `links` are those among the `ring`'s pages."""

    top: list[dict[str, Any]]
    ties: int
    above: int
    ring: list[charts.Node]
    links: list[tuple[int, int]]
    ranks: charts.Chart | None
    in_degrees: charts.Chart | None
    changes: charts.Chart | None

    @staticmethod
    def of(store: Store, rows: int, threshold: float) -> "Overview":
        ranks, ranked = store.pages.numbers("rank").all(), store.manifest["totals"]["ranked_pages"]
        top = store.pages.take(
            range(min(rows, ranked)), ["title", "place", "rank", "links_in", "links_out"]
        ).to_pylist()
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
            ring=ring,
            links=links,
            ranks=charts.histogram(ranks, threshold),
            in_degrees=charts.histogram(store.links_in.counts.all()),
            changes=charts.convergence(store.manifest["changes"]),
        )
