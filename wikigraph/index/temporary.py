"""An index in scratch space, by which a graph and a file of its ranks answer questions as an index does."""

import logging
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD, Broadcast
from minispark.fs import LocalFileSystem
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.graph.dictionary import TitleDictionary
from wikigraph.graph.graph import Graph
from wikigraph.graph.partitions import Partitions
from wikigraph.index.contents import Contents
from wikigraph.index.storing import write_index
from wikigraph.native.arrays import Floats, Ids
from wikigraph.options import RankOptions
from wikigraph.read.describing import files_read
from wikigraph.read.graphs import load_graph, read_graph
from wikigraph.read.tables.inputs import Table, read_rows
from wikigraph.read.tables.rows import Rows
from wikigraph.store.writing import StoreWriter
from wikigraph.write.output import writing

log = logging.getLogger(__name__)


def temporary_index(engine: Engine, graph: Graph, ranks: RDD, about: dict[str, Any] | None = None) -> str:
    """Returns the index's directory, which lasts as long as the engine's context."""
    with writing("scratch space"):
        directory = engine.scratch_directory()
        writer = StoreWriter(directory, LocalFileSystem().create)
        write_index(engine, Contents(graph, about or {}), ranks, writer)
    return directory


def unranked(table: Table) -> str:
    """A temporary index of a graph alone. Its pages keep the order of their ids."""
    graph = read_graph(table)
    ranks = graph.links.map(partial(_falling_ranks, graph.partitions), preservesPartitioning=True)
    return temporary_index(table.engine, graph, ranks)


def _falling_ranks(partitions: Partitions, keyed: tuple[int, Ids]) -> tuple[int, Floats]:
    partition, _ = keyed
    span = partitions.span(partition)
    return partition, -1.0 - np.arange(span.start, span.stop)


def ranked(graph_table: Table, ranks_table: Table, options: RankOptions) -> str:
    """A temporary index of a graph and a file of its ranks. A page that the file lacks has no rank."""
    engine = graph_table.engine
    splits = ranks_table.splits(engine.block_bytes)  # First, as a wrong file should not cost a graph's loading.
    graph = load_graph(graph_table, options, keep_repeats=options.count_repeats)
    ranks = _ranks_of_pages(engine, graph, read_rows(engine, splits, engine.block_bytes))
    return temporary_index(engine, graph, ranks, {"sources": files_read(engine)})


class _RankBlock(NamedTuple):
    """The good rows of a block of a rank file, and messages about the bad ones."""

    titles: Strings
    ranks: Floats
    problems: list[str]


def _ranks_of_pages(engine: Engine, graph: Graph, rows: RDD) -> RDD:
    """A `(partition, Floats)` pair in each of the graph's partitions. Pages meet `rows` by the titles' numbers."""
    blocks = engine.cache(rows.zipWithUniqueId().map(_parse))
    for problem in sorted(blocks.values().flatMap(attrgetter("problems")).collect()):
        log.warning("%s; skipped", problem)

    count = len(graph.partitions)
    dictionary = TitleDictionary(engine, count)
    page_numbers = engine.cache(dictionary.add(graph.titles, graph.links, count).mapValues(_without_links))
    page_numbers.count()  # This fills the cache, so that the dictionary can go before the index is written.
    found = dictionary.find(blocks.mapValues(attrgetter("titles")), blocks.mapValues(attrgetter("ranks")), count)
    ranks = engine.context.broadcast(_ranks_by_number(found, dictionary.bound))
    dictionary.unpersist()
    blocks.unpersist()
    return page_numbers.mapValues(partial(_look_up, ranks))


def _parse(numbered: tuple[Rows, int]) -> tuple[int, _RankBlock]:
    rows, key = numbered
    parsed = rows.ranks()
    return key, _RankBlock(parsed.titles.packed(), parsed.ranks, parsed.problems)


def _without_links(added: tuple[Ids, Ids]) -> Ids:
    _, numbers = added
    return numbers


def _ranks_by_number(found: RDD, bound: int) -> Floats:
    """For each title's number, the highest rank that the file gives the title, or NaN."""
    by_number = np.full(bound, np.nan)
    strangers = 0
    for ranks, numbers in found.values().toLocalIterator(prefetchPartitions=True):
        is_known = numbers != ABSENT
        np.fmax.at(by_number, numbers[is_known], ranks[is_known])
        strangers += int(np.count_nonzero(~is_known))
    if bound and np.isnan(by_number).all():
        raise InputError("no title of the graph has a rank. Give the graph first, and then the ranks made from it.")
    if strangers:
        log.warning("%s ranked titles are not in the graph, and are left out; are these its ranks?", f"{strangers:,}")
    return by_number


def _look_up(ranks_by_number: Broadcast[Floats], numbers: Ids) -> Floats:
    return ranks_by_number.value[numbers]
