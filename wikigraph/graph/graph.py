"""Loads a graph into three cached RDDs that are partitioned alike, so that joins among them shuffle nothing."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

import numpy as np

from minispark import RDD
from wikigraph.errors import UsageError
from wikigraph.graph import numbering
from wikigraph.graph.bands import Bands, choose_band_count
from wikigraph.kernels.arrays import Ids, Ints, Words
from wikigraph.kernels.edges import compress_edges, count_pages, route_pages
from wikigraph.runner import Runner
from wikigraph.tables.inputs import TableInput, TableSplit, find_files, plan_splits
from wikigraph.tables.layout import TextOptions

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class InLinks:
    """`sources[offsets[v]:offsets[v + 1]]` are the ids that link to a band's page v, ascending."""

    offsets: Ints
    sources: Ids


@dataclass(frozen=True)
class Graph:
    """Each RDD has one `(band, block)` pair a partition: the Strings, InLinks and out-degrees of its pages."""

    bands: Bands
    titles: RDD
    links: RDD
    degrees: RDD
    link_count: int

    def out_degrees(self) -> Ids:
        return np.concatenate(self.degrees.values().collect())


def open_graph(
    runner: Runner, given: TableInput, text: TextOptions, keep_repeats: bool = False, files: list[str] | None = None
) -> Graph:
    """`files` are those of `given`, if they have been found already."""
    files = find_files(given) if files is None else files
    if "-" in files and not runner.is_local:
        raise UsageError("Spark's tasks cannot read standard input; give a file")
    graph = _load(runner, plan_splits(given, files, "graph", text, runner.block_bytes), keep_repeats)
    if not graph.bands.pages:
        log.warning("the graph is empty")
    return graph


def _load(runner: Runner, splits: list[TableSplit], keep_repeats: bool) -> Graph:
    sizes = [split.size for split in splits]
    count = choose_band_count(None if None in sizes else sum(filter(None, sizes)), runner.block_bytes, runner.workers)
    runner.report("loading", 0, 2, "step")
    lines = runner.read_lines(splits, runner.block_bytes)
    parcels = lines.mapPartitionsWithIndex(partial(numbering.send_titles, count)).partitionBy(count)
    numbered = runner.cache(parcels.mapPartitionsWithIndex(partial(numbering.number_band, count), True))
    titles = runner.cache(numbered.mapValues(attrgetter("titles")))
    bands = Bands.of(numbered.values().flatMap(attrgetter("shard_sizes")).collect(), count)
    runner.report("loading", 1, 2, "step")

    senders = 1 << (max(lines.getNumPartitions(), count) - 1).bit_length()
    replies = numbered.flatMap(partial(numbering.send_replies, lines.getNumPartitions())).groupByKey(senders)
    edges = replies.flatMap(partial(numbering.send_edges, bands)).partitionBy(count)
    links = runner.cache(edges.mapPartitionsWithIndex(partial(collect_links, bands, keep_repeats), True))
    sources = links.values().flatMap(partial(_send_sources, bands)).partitionBy(count)
    degrees = runner.cache(sources.mapPartitionsWithIndex(partial(_count_degrees, bands), True))
    link_count = sum(titles.join(degrees).map(lambda keyed: int(keyed[1][1].sum())).collect())
    numbered.unpersist()
    runner.report("loading", 2, 2, "step")
    return Graph(bands, titles, links, degrees, link_count)


def collect_links(
    bands: Bands, keep_repeats: bool, band: int, received: Iterable[tuple[int, Words]]
) -> Iterator[tuple[int, InLinks]]:
    edges = np.concatenate([np.empty(0, np.uint64), *(piece for _, piece in received)])
    edges.sort()
    span = bands.span(band)
    offsets, sources = np.zeros(span.stop - span.start + 1, np.int64), np.empty(len(edges), np.uint32)
    count = compress_edges(edges, span.start, keep_repeats, offsets, sources)
    yield band, InLinks(offsets, sources[:count])


def _send_sources(bands: Bands, links: InLinks) -> Iterator[tuple[int, Ids]]:
    return bands.route(route_pages, links.sources, 1, np.uint32)


def _count_degrees(bands: Bands, band: int, received: Iterable[tuple[int, Ids]]) -> Iterator[tuple[int, Ids]]:
    span = bands.span(band)
    degrees = np.zeros(span.stop - span.start, np.uint32)
    for _, pages in received:
        count_pages(pages, span.start, degrees)
    yield band, degrees
