"""A graph joined with a file of its ranks."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from wikigraph.columns.exchange import Dictionary, Request, scatter, slots_and_numbers
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.errors import InputError
from wikigraph.graph.builder import read_graph
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.graph.partitions import SHARDS, Partitions
from wikigraph.native.arrays import Floats, Ids, Ints
from wikigraph.tables.inputs import Table, read_rows
from wikigraph.tables.rows import Rows

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RankedGraph:
    """The arrays go by page id. A page without a rank has NaN."""

    graph: Graph
    ranks: Floats
    in_degrees: Ints
    out_degrees: Ids

    @staticmethod
    def of(graph: Graph, ranks: Floats) -> "RankedGraph":
        in_degrees = np.concatenate(graph.backlinks.values().map(_in_degrees).collect())
        return RankedGraph(graph, ranks, in_degrees, graph.out_degrees())

    def sources_of(self, pages: Ints, among: Ints | None = None) -> dict[int, Ids]:
        """The pages that link to each of a few `pages`: all of them, or those `among` some others."""
        return dict(
            self.graph.backlinks.flatMap(partial(_sources_in_partition, self.graph.partitions, pages, among)).collect()
        )


def read_ranked(graph_table: Table, ranks_table: Table, *, weighted: bool = False) -> RankedGraph:
    engine = graph_table.engine
    splits = ranks_table.splits(engine.block_bytes)  # First, as a wrong file should not cost a graph's loading.
    graph = read_graph(graph_table, keep_repeats=weighted)
    parsed = read_rows(engine, splits, engine.block_bytes).flatMap(partial(_send_ranks, len(graph.partitions)))
    by_partition = graph.titles.cogroup(parsed, len(graph.partitions)).map(partial(_align, graph.partitions)).collect()
    for problem in sorted(problem for _, _, problems in by_partition for problem in problems):
        log.warning("%s; skipped", problem)
    ranks, strangers = (
        np.concatenate([ranks for ranks, _, _ in by_partition]),
        sum(count for _, count, _ in by_partition),
    )
    if len(ranks) and np.isnan(ranks).all():
        raise InputError("no title of the graph has a rank. Give the graph first, and then the ranks made from it.")
    if strangers:
        log.warning("%s ranked titles are not in the graph, and are left out; are these its ranks?", f"{strangers:,}")
    return RankedGraph.of(graph, ranks)


def _in_degrees(links: Backlinks) -> Ints:
    return np.diff(links.offsets)


def _send_ranks(partition_count: int, rows: Rows) -> Iterator[tuple[int, tuple[Request, Floats] | str]]:
    titles, ranks, problems = rows.ranks()
    yield from ((0, problem) for problem in problems)
    for request in scatter(titles, (0, 0), SHARDS):
        yield request.shard * partition_count // SHARDS, (request, ranks[request.own_slots()])


def _align(partitions: Partitions, group: tuple[int, tuple[Any, Iterable[Any]]]) -> tuple[Floats, int, list[str]]:
    """A partition's ranks, the number of ranked titles that it lacks, and any messages that were sent to it."""
    partition, ((titles,), received) = group
    received = list(received)
    ranks, strangers = np.full(len(titles), np.nan), 0
    for shard, (start, stop) in enumerate(
        pairwise(partitions.shard_bounds(partition)), partition * SHARDS // len(partitions)
    ):
        dictionary = Dictionary()
        for own in scatter(titles[start:stop].spans(), (0, 0), 1):
            dictionary.number(own)
        for request, values in (each for each in received if not isinstance(each, str) and each[0].shard == shard):
            numbers = slots_and_numbers(dictionary.number(request, add=False))[1]
            known = numbers != ABSENT
            np.fmax.at(ranks, start + numbers[known].astype(np.int64), values[known])
            strangers += int((~known).sum())
    return ranks, strangers, [each for each in received if isinstance(each, str)]


def _sources_in_partition(
    partitions: Partitions, pages: Ints, among: Ints | None, keyed: tuple[int, Backlinks]
) -> Iterator[tuple[int, Ids]]:
    span, links = partitions.span(keyed[0]), keyed[1]
    for page in pages[(pages >= span.start) & (pages < span.stop)].tolist():
        sources = links.sources[links.offsets[page - span.start] : links.offsets[page - span.start + 1]]
        yield page, sources if among is None else sources[np.isin(sources, among)]
