"""One self-contained HTML page about a ranked graph."""

from collections.abc import Sequence
from importlib import resources
from typing import Any

import jinja2
import numpy as np

from wikigraph.explore import charts
from wikigraph.explore.ranked_graph import RankedGraph
from wikigraph.graph.titles import titles_of
from wikigraph.io.destination import Destination
from wikigraph.io.output import open_text, writing
from wikigraph.io.paths import is_url

# A row takes at most 1.5 kB, if its title is all quote marks, so the page stays under 2 MB.
_TABLE_ROWS, _TITLE_CHARACTERS = 1000, 255
_PICTURED = 30


def render(ranked: RankedGraph, threshold: float, changes: list[float]) -> str:
    ranks = ranked.ranks
    top = np.flatnonzero(~np.isnan(ranks))
    if len(top) > _TABLE_ROWS:
        top = top[np.argsort(-ranks[top], kind="stable")[:_TABLE_ROWS]]
    named = sorted(zip((-ranks[top]).tolist(), titles_of(ranked.graph, top), top.tolist(), strict=True))
    rows: list[Any] = [
        (_shortened(title), -negated, int(ranked.in_degrees[page]), int(ranked.out_degrees[page]))
        for negated, title, page in named
    ]
    pictured = {page: k for k, (_, _, page) in enumerate(named[:_PICTURED])}
    ids = np.array(list(pictured), np.int64)
    links = [
        (pictured[source], pictured[target])
        for target, sources in ranked.sources_of(ids, among=ids).items()
        for source in sources.tolist()
        if source != target
    ]
    totals = {
        "pages": len(ranks),
        "links": ranked.graph.link_count,
        f"pages above {threshold:g}": int((ranks > threshold).sum()),
        "pages that link nowhere": int((ranked.out_degrees == 0).sum()),
        "pages that nothing links to": int((ranked.in_degrees == 0).sum()),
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
            in_degrees=charts.histogram(ranked.in_degrees),
            changes=charts.convergence(changes),
        )
    )


def write_report(
    ranked: RankedGraph, destination: Destination, threshold: float, changes: Sequence[float] = ()
) -> None:
    html = render(ranked, threshold, list(changes))
    if is_url(destination.name):
        from wikigraph.engine.spark.hadoop import HadoopPath

        target = HadoopPath(destination.name)
        with (staged := target.parent / ".report.tmp").open("wb") as stream:
            stream.write(html.encode())
        staged.replace(target)
    else:
        with writing(destination.name), open_text(destination) as file:
            file.write(html.encode())


def _shortened(title: str) -> str:
    return title if len(title) <= _TITLE_CHARACTERS else title[: _TITLE_CHARACTERS - 1] + "…"
