"""The three steps and the report in one run, whose results appear together."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from minispark.fs import Paths, without_file_scheme
from wikigraph.api.index import Index
from wikigraph.columns.ranks import RankRows
from wikigraph.compute.ranking import Ranking, RankSummary
from wikigraph.engine.protocols import Engine
from wikigraph.errors import UsageError
from wikigraph.index.temporary import temporary_index
from wikigraph.live.listing import Filtered, Listing
from wikigraph.options import LinkOptions, PublishOptions, RankOptions, TextOptions, each_of
from wikigraph.read.extraction import LinkSummary, extract_links
from wikigraph.read.finding import find_wiki
from wikigraph.read.graphs import load_graph
from wikigraph.read.tables.inputs import Table
from wikigraph.web.report import render
from wikigraph.write.destination import Destination
from wikigraph.write.output import committing, open_file, stage
from wikigraph.write.result import Form

GRAPH, RANKS, LIST, REPORT = "graph.tsv", "ranks/", "important.tsv", "report.html"
_RANK_RULES = "damping", "reverse", "undirected", "dangling", "unlinked", "normalize"


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    dumps: Paths
    directory: str
    links: LinkOptions
    ranks: RankOptions
    publishing: PublishOptions
    threshold: float

    def __post_init__(self) -> None:
        if self.links.labels or self.ranks.weights is not None or self.ranks.where:
            raise UsageError(
                "the pipeline's graph has two columns, so it takes no `labels=True`, `weights=` or `where=`"
            )
        if self.directory == "-" or (os.path.exists(self.directory) and not os.path.isdir(self.directory)):
            raise UsageError(f"the pipeline writes several files, so {self.directory} must be a directory")

    def path(self, name: str) -> str:
        return f"{without_file_scheme(self.directory).rstrip('/')}/{name}"

    def run(
        self, engine: Engine, on_links: Callable[[LinkSummary], None], on_ranks: Callable[[RankSummary], None]
    ) -> int:
        """Returns the length of the list."""
        graph, ranks, listed = (Destination.at(engine, self.path(name)) for name in (GRAPH, RANKS, LIST))
        graph.refuse_inputs(engine, (files := find_wiki(engine, self.dumps)).names)
        with committing(engine, Destination.at(engine, self.directory, Form.PARTS)) as commit:
            commit.claim_parts(ranks.name)
            links = extract_links(engine, files, self.links)
            staged = stage(engine, links.result, graph, commit)
            on_links(links.summary())
            about = links.about()
            about["rules"] |= self._rules()

            table = Table.find(engine, staged, "graph", TextOptions(header=False, sep="\t"))
            ranking = Ranking(engine, self.ranks)
            on_ranks(summary := ranking.stage(table, ranks, commit, self.publishing))

            listing = Listing(engine)
            for filtered in ranking.rows().map(partial(_filter, self.threshold)).toLocalIterator():
                listing.add(filtered)
            listing.settle()
            listing.hint_at_scale()
            stage(engine, listing.result(), listed, commit)

            # The report counts distinct links. Repeats make no difference to the pages' ids.
            distinct = load_graph(table, self.ranks) if self.ranks.count_repeats else ranking.graph
            index_path = temporary_index(engine, distinct, ranking.ranks(), about | {"changes": summary.changes})
            with open_file(Destination.at(engine, self.path(REPORT), Form.TEXT), commit) as file:
                file.write(render(Index(index_path), self.threshold).encode())
        return listing.change.listed

    def _rules(self) -> dict[str, object]:
        """The options that decide what the report's numbers mean."""
        chosen = {name: getattr(self.ranks, name) for name in _RANK_RULES}
        chosen |= {"from": each_of(self.ranks.from_titles), "repeats_count": self.ranks.count_repeats}
        return chosen | {name: getattr(self.links, name) for name in ("redirects", "ids")}


def _filter(threshold: float, rows: RankRows) -> Filtered:
    return Filtered.of(threshold, "", rows.titles.spans(), rows.ranks, [])
