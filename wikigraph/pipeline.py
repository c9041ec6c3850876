"""The three steps and the report in one run, whose results appear together."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from minispark.fs import Commit, Paths, without_file_scheme
from wikigraph.api.index import Index
from wikigraph.api.ranking_job import RankOutput, RankSummary, stage_ranks
from wikigraph.columns.ranks import RankRows
from wikigraph.compute.ranking import Ranking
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

GRAPH = "graph.tsv"
RANKS = "ranks/"
LIST = "important.tsv"
REPORT = "report.html"


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    """From `dumps` to a `directory` with the graph, its ranks, the pages above the `threshold`, and a report."""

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
        """Run all steps, and tell the callbacks as the first two end. Returns the length of the list."""
        graph_destination = Destination.at(engine, self.path(GRAPH))
        ranks_destination = Destination.at(engine, self.path(RANKS))
        list_destination = Destination.at(engine, self.path(LIST))
        files = find_wiki(engine, self.dumps)
        graph_destination.refuse_inputs(engine, files.names)
        with committing(engine, Destination.at(engine, self.directory, Form.PARTS)) as commit:
            commit.claim_parts(ranks_destination.name)

            links = extract_links(engine, files, self.links)
            staged_graph = stage(engine, links.result, graph_destination, commit)
            on_links(links.summary())
            about = links.about()

            table = Table.find(engine, staged_graph, "graph", TextOptions(header=False, sep="\t"))
            rank_output = RankOutput(engine, ranks_destination, commit)
            ranking, summary = stage_ranks(table, self.ranks, rank_output, self.publishing)
            on_ranks(summary)

            listing = self._list_important_pages(engine, ranking)
            stage(engine, listing.result(), list_destination, commit)

            self._stage_report(table, ranking, about, commit)
        return listing.change.listed

    def _list_important_pages(self, engine: Engine, ranking: Ranking) -> Listing:
        listing = Listing(engine)
        for filtered in ranking.rows().map(partial(_above_threshold, self.threshold)).toLocalIterator():
            listing.add(filtered)
        listing.settle()
        listing.hint_at_scale()
        return listing

    def _stage_report(self, table: Table, ranking: Ranking, about: dict[str, Any], commit: Commit) -> None:
        """The report is made from a temporary index. `about` is what that index's manifest says of the dump."""
        engine = table.engine
        # The report counts distinct links. Repeats make no difference to the pages' ids, so the ranks still fit.
        graph = load_graph(table, self.ranks) if self.ranks.count_repeats else ranking.graph
        about = about | {"rules": about["rules"] | self._rules(), "changes": ranking.changes}
        index_path = temporary_index(engine, graph, ranking.ranks(), about)
        with open_file(Destination.at(engine, self.path(REPORT), Form.TEXT), commit) as file:
            file.write(render(Index(index_path), self.threshold).encode())

    def _rules(self) -> dict[str, object]:
        """The options that decide what the report's numbers mean."""
        return {
            "damping": self.ranks.damping,
            "reverse": self.ranks.reverse,
            "undirected": self.ranks.undirected,
            "dangling": self.ranks.dangling,
            "unlinked": self.ranks.unlinked,
            "normalize": self.ranks.normalize,
            "from": each_of(self.ranks.from_titles),
            "repeats_count": self.ranks.count_repeats,
            "redirects": self.links.redirects,
            "ids": self.links.ids,
        }


def _above_threshold(threshold: float, rows: RankRows) -> Filtered:
    return Filtered.of(threshold, "", rows.titles.spans(), rows.ranks, [])
