"""An index's overview, laid out for the report and for the explorer's first page."""

from dataclasses import dataclass
from typing import Any

from wikigraph.api.index import Index
from wikigraph.web import charts
from wikigraph.web.bow_tie import BowTie, bow_tie


@dataclass(frozen=True)
class FrontPage:
    """`top`, `ties`, `lifted` and `links` are those of an `Overview`. `above` counts the ranks over the threshold."""

    top: list[dict[str, Any]]
    ties: int
    above: int
    lifted: int
    ring: list[charts.RingNode]
    links: list[tuple[int, int]]
    ranks: charts.Chart | None
    in_degrees: charts.Chart | None
    changes: charts.Chart | None
    bow_tie: BowTie | None


def front_page(wiki: Index, top_pages: int, threshold: float) -> FrontPage:
    overview = wiki.overview(top_pages)
    return FrontPage(
        top=overview.top,
        ties=overview.ties,
        above=int((overview.ranks > threshold).sum()),
        lifted=overview.lifted,
        ring=charts.ring([row["rank"] for row in overview.top[: overview.leaders]]),
        links=overview.links,
        ranks=charts.histogram(overview.ranks, mark=threshold),
        in_degrees=charts.histogram(overview.in_degrees()),
        changes=charts.convergence(wiki.manifest["changes"]),
        bow_tie=bow_tie(overview.bow_tie),
    )
