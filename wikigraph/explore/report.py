"""One self-contained HTML page about a ranked graph."""

from importlib import resources
from typing import Any

import jinja2

from wikigraph.explore import charts
from wikigraph.store.store import Store

# A row takes at most 1.5 kB, if its title is all quote marks, so the page stays under 2 MB.
_TABLE_ROWS, _TITLE_CHARACTERS = 1000, 255
_PICTURED = 30


def render(store: Store, threshold: float) -> str:
    manifest, ranks = store.manifest, store.pages.numbers("rank").all()
    top = store.pages.take(
        range(min(_TABLE_ROWS, manifest["totals"]["ranked_pages"])), ["title", "rank", "links_in", "links_out"]
    )
    rows: list[Any] = [(_shortened(title), *rest) for title, *rest in map(dict.values, top.to_pylist())]
    pictured = min(len(rows), _PICTURED)
    links = [
        (source, target)
        for target in range(pictured)
        for source in store.links_in.of(target)[:pictured].tolist()
        if target != source < pictured
    ]
    totals = {
        "pages": len(ranks),
        "links": manifest["totals"]["links"],
        f"pages above {threshold:g}": int((ranks > threshold).sum()),
        "pages that link nowhere": manifest["totals"]["dead_ends"],
        "pages that nothing links to": manifest["totals"]["orphans"],
    }
    source = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    return (
        jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        .from_string(source)
        .render(
            totals=totals,
            rows=rows,
            threshold=f"{threshold:g}",
            layout=charts,
            links=sorted(links),
            nodes=charts.ring([rank for _, rank, _, _ in rows[:_PICTURED]]),
            ranks=charts.histogram(ranks, threshold),
            in_degrees=charts.histogram(store.links_in.counts.all()),
            changes=charts.convergence(manifest["changes"]),
        )
    )


def _shortened(title: str) -> str:
    return title if len(title) <= _TITLE_CHARACTERS else title[: _TITLE_CHARACTERS - 1] + "…"
