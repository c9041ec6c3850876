"""Loads a graph into three cached RDDs that are partitioned alike, so that joins among them shuffle nothing."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

import numpy as np

from minispark import RDD
from wikigraph.engine.local import Engine
from wikigraph.errors import UsageError
from wikigraph.graph import numbering
from wikigraph.graph.edge_kernels import compress_edges, count_pages, route_pages
from wikigraph.graph.partitions import Partitions, choose_partition_count
from wikigraph.native.arrays import Ids, Ints, Words
from wikigraph.tables.inputs import TableInput, TableSplit, find_files, plan_splits
from wikigraph.tables.layout import TextOptions

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class InLinks:
    """`sources[offsets[v]:offsets[v + 1]]` are the ids that link to a partition's page v, ascending."""

    offsets: Ints
    sources: Ids


@dataclass(frozen=True)
class Graph:
    """Each RDD has one `(partition, block)` pair a partition: the Strings, InLinks and out-degrees of its pages."""

    partitions: Partitions
    titles: RDD
    links: RDD
    degrees: RDD
    link_count: int

    def out_degrees(self) -> Ids:
        return np.concatenate(self.degrees.values().collect())


def open_graph(
    engine: Engine, given: TableInput, text: TextOptions, keep_repeats: bool = False, files: list[str] | None = None
) -> Graph:
    """`files` are those of `given`, if they have been found already."""
    files = find_files(given) if files is None else files
    if "-" in files and not engine.is_local:
        raise UsageError("Spark's tasks cannot read standard input; give a file")
    graph = _load(engine, plan_splits(given, files, "graph", text, engine.block_bytes), keep_repeats)
    if not graph.partitions.pages:
        log.warning("the graph is empty")
    return graph


def _load(engine: Engine, splits: list[TableSplit], keep_repeats: bool) -> Graph:
    sizes = [split.size for split in splits]
    count = choose_partition_count(
        None if None in sizes else sum(filter(None, sizes)), engine.block_bytes, engine.workers
    )
    engine.report("loading", 0, 2, "step")
    lines = engine.read_rows(splits, engine.block_bytes)
    requests = lines.mapPartitionsWithIndex(partial(numbering.send_titles, count)).partitionBy(count)
    numbered = engine.cache(requests.mapPartitionsWithIndex(partial(numbering.number_partition, count), True))
    titles = engine.cache(numbered.mapValues(attrgetter("titles")))
    partitions = Partitions.of(numbered.values().flatMap(attrgetter("shard_sizes")).collect(), count)
    engine.report("loading", 1, 2, "step")

    senders = 1 << (max(lines.getNumPartitions(), count) - 1).bit_length()
    replies = numbered.flatMap(partial(numbering.send_replies, lines.getNumPartitions())).groupByKey(senders)
    edges = replies.flatMap(partial(numbering.send_edges, partitions)).partitionBy(count)
    links = engine.cache(edges.mapPartitionsWithIndex(partial(collect_links, partitions, keep_repeats), True))
    sources = links.values().flatMap(partial(_send_sources, partitions)).partitionBy(count)
    degrees = engine.cache(sources.mapPartitionsWithIndex(partial(_count_degrees, partitions), True))
    link_count = sum(titles.join(degrees).map(lambda keyed: int(keyed[1][1].sum())).collect())
    numbered.unpersist()
    engine.report("loading", 2, 2, "step")
    return Graph(partitions, titles, links, degrees, link_count)


def collect_links(
    partitions: Partitions, keep_repeats: bool, partition: int, received: Iterable[tuple[int, Words]]
) -> Iterator[tuple[int, InLinks]]:
    edges = np.concatenate([np.empty(0, np.uint64), *(piece for _, piece in received)])
    edges.sort()
    span = partitions.span(partition)
    offsets, sources = np.zeros(span.stop - span.start + 1, np.int64), np.empty(len(edges), np.uint32)
    count = compress_edges(edges, span.start, keep_repeats, offsets, sources)
    yield partition, InLinks(offsets, sources[:count])


def _send_sources(partitions: Partitions, links: InLinks) -> Iterator[tuple[int, Ids]]:
    return partitions.route(route_pages, links.sources, 1, np.uint32)


def _count_degrees(
    partitions: Partitions, partition: int, received: Iterable[tuple[int, Ids]]
) -> Iterator[tuple[int, Ids]]:
    span = partitions.span(partition)
    degrees = np.zeros(span.stop - span.start, np.uint32)
    for _, pages in received:
        count_pages(pages, span.start, degrees)
    yield partition, degrees
