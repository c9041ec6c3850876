"""An index in scratch space, by which a graph and a file of its ranks answer questions as an index does."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from minispark import RDD
from minispark.fs import LocalFileSystem
from wikigraph.columns.exchange import Dictionary, Request, scatter, slots_and_numbers
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.graph.graph import Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.index.contents import Contents
from wikigraph.index.storing import write_index
from wikigraph.native.arrays import Floats
from wikigraph.options import RankOptions
from wikigraph.read.describing import files_read
from wikigraph.read.graphs import load_graph, read_graph
from wikigraph.read.tables.inputs import Table, read_rows
from wikigraph.read.tables.rows import Rows
from wikigraph.store.writing import StoreWriter
from wikigraph.write.output import writing

log = logging.getLogger(__name__)


def temporary_index(engine: Engine, graph: Graph, ranks: RDD, about: dict[str, Any] | None = None) -> str:
    """Returns its directory, which lasts as long as the engine's context."""
    with writing("scratch space"):
        directory = engine.scratch_directory()
        write_index(
            engine, Contents(graph, about or {}), ranks, StoreWriter(LocalFileSystem(), directory, is_lasting=False)
        )
    return directory


def unranked(table: Table) -> str:
    """Its pages keep the order of their ids."""
    graph = read_graph(table)
    ranks = graph.links.map(partial(_falling, graph.partitions), preservesPartitioning=True)
    return temporary_index(table.engine, graph, ranks)


def ranked(graph_table: Table, ranks_table: Table, options: RankOptions) -> str:
    engine = graph_table.engine
    splits = ranks_table.splits(engine.block_bytes)  # First, as a wrong file should not cost a graph's loading.
    graph = load_graph(graph_table, options, keep_repeats=options.count_repeats)
    count = len(graph.partitions)
    rows = read_rows(engine, splits, engine.block_bytes).flatMap(partial(_send_ranks, count))
    matched = engine.cache(rows.cogroup(graph.titles.flatMap(partial(_send_titles, count)), count).values().map(_match))
    problems, strangers, found = zip(([], 0, 0), *matched.map(lambda shard: shard[1:]).collect(), strict=True)
    for problem in sorted(problem for each in problems for problem in each):
        log.warning("%s; skipped", problem)
    if graph.partitions.pages and not sum(found):
        raise InputError("no title of the graph has a rank. Give the graph first, and then the ranks made from it.")
    if sum(strangers):
        log.warning(
            "%s ranked titles are not in the graph, and are left out; are these its ranks?", f"{sum(strangers):,}"
        )
    ranks = graph.links.cogroup(matched.flatMap(lambda shard: shard[0]), count).mapValues(_align)
    return temporary_index(engine, graph, ranks, {"sources": files_read(engine)})


def _falling(partitions: Partitions, keyed: tuple[int, Any]) -> tuple[int, Floats]:
    span = partitions.span(keyed[0])
    return keyed[0], -1.0 - np.arange(span.start, span.stop)


def _send_ranks(shards: int, rows: Rows) -> Iterator[tuple[int, tuple[Request, Floats] | str]]:
    titles, ranks, problems = rows.ranks()
    yield from ((0, problem) for problem in problems)
    for request in scatter(titles, (0, 0), shards):
        yield request.shard, (request, ranks[request.own_slots()])


def _send_titles(shards: int, keyed: tuple[int, Strings]) -> Iterator[tuple[int, Request]]:
    return ((request.shard, request) for request in scatter(keyed[1].spans(), (keyed[0], 0), shards))


def _match(group: tuple[Iterable[Any], Iterable[Request]]) -> tuple[list[Any], list[str], int, int]:
    """Each partition's ranks; any messages; and how many titles the graph lacks, and how many of its own are ranked."""
    titles, problems, strangers = Dictionary(), [], 0
    asked = [(request.sender[0], *slots_and_numbers(titles.number(request))) for request in group[1]]
    ranks = np.full(titles.size, np.nan)
    for received in group[0]:
        if isinstance(received, str):
            problems.append(received)
            continue
        numbers = slots_and_numbers(titles.number(received[0], add=False))[1]
        is_known = numbers != ABSENT
        np.fmax.at(ranks, numbers[is_known], received[1][is_known])
        strangers += int((~is_known).sum())
    replies = [(partition, (slots.copy(), ranks[numbers])) for partition, slots, numbers in asked]
    return replies, problems, strangers, int((~np.isnan(ranks)).sum())


def _align(group: tuple[Any, Iterable[Any]]) -> Floats:
    (links,), replies = group
    ranks = np.empty(len(links))
    for slots, values in replies:
        ranks[slots] = values
    return ranks
