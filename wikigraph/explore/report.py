"""One self-contained HTML page about a ranked graph."""

from importlib import resources
from typing import Any

import jinja2
import numpy as np

from wikigraph.engine.result import Form
from wikigraph.errors import UsageError
from wikigraph.explore import charts
from wikigraph.explore.ranked_graph import RankedGraph, read_ranked
from wikigraph.graph.titles import titles_of
from wikigraph.io.destination import Destination
from wikigraph.io.output import committing, open_file
from wikigraph.tables.inputs import Table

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


def write_report(graph: Table, ranks: Table, output: str, threshold: float) -> None:
    if output != "-" and not output.lower().endswith((".html", ".htm")):
        raise UsageError(f"the report is one HTML file, so end {output} in .html")
    destination = Destination.at(graph.engine, output, Form.TEXT)
    destination.refuse_inputs(graph.engine, graph.names + ranks.names)
    html = render(read_ranked(graph, ranks), threshold, [])
    with committing(graph.engine, destination) as commit, open_file(destination, commit) as file:
        file.write(html.encode())


def _shortened(title: str) -> str:
    return title if len(title) <= _TITLE_CHARACTERS else title[: _TITLE_CHARACTERS - 1] + "…"
