"""Builds a Graph from blocks of links, in four passes. Each pass is one shuffle.

1. Every title goes to its shard of a TitleDictionary, which numbers the distinct ones.
2. The numbers come back to their blocks, which turn each link into a pair of ids. These two passes take the
   input in *waves*, so that only a part of its text is held at a time.
3. Each link goes to the partition of its target, which sorts its links into Backlinks.
4. Each link's source goes to its own partition, which counts the links of every page.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import attrgetter
from typing import TypeVar

import numpy as np

from minispark import RDD
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph import weights
from wikigraph.graph.dictionary import AnsweredLinks, TitleDictionary
from wikigraph.graph.edge_kernels import count_pages
from wikigraph.graph.graph import DROP_REPEATS, Backlinks, Graph, RepeatRule
from wikigraph.graph.partitions import SHARDS, Partitions
from wikigraph.graph.sorting import backlinks_of
from wikigraph.native.arrays import Ids, Words

log = logging.getLogger(__name__)

Split = TypeVar("Split")

# A wave has at least so many splits for each worker, and so many times the bytes of the dictionary. A wave of XML has
# fewer splits, because those are longer.
_SPLITS_A_WAVE = 8
_DICTIONARIES_A_WAVE = 2


def build_graph(
    engine: Engine, splits: list[Split], read: Callable[[list[Split]], RDD], count: int, repeats: RepeatRule
) -> Graph:
    """`read` gives the blocks of Links in some of the `splits`. `count` is the number of partitions."""
    engine.report("loading", 0, 2, "step")
    dictionary = TitleDictionary(engine, SHARDS, partitions=count)
    waves = []
    while not _is_last_wave(engine, dictionary, splits):
        length = _wave_length(engine, dictionary)
        waves.append(dictionary.add_links(read(splits[:length])))
        splits = splits[length:]
    numbered = dictionary.add_links_and_close(read(splits))
    partitions = Partitions.of(numbered.shard_sizes, count)
    _log_passed_over(numbered.passed_over, partitions.pages)
    engine.report("loading", 1, 2, "step")

    edges = engine.context.union([*waves, numbered.links]).flatMap(partial(_send_edges, partitions))
    graph = graph_of_edges(engine, partitions, numbered.titles, edges, repeats)
    dictionary.unpersist()
    for wave in waves:
        wave.unpersist()
    engine.report("loading", 2, 2, "step")
    return graph


def _is_last_wave(engine: Engine, dictionary: TitleDictionary, splits_left: list[Split]) -> bool:
    """A short remainder joins the last wave. So does all the rest, once each wave might write the shards to disk."""
    may_spill = dictionary.size > engine.driver_bytes // 2
    return may_spill or len(splits_left) < 2 * _wave_length(engine, dictionary)


def _wave_length(engine: Engine, dictionary: TitleDictionary) -> int:
    """How many splits to number at once. Each wave goes through all the shards, so waves grow as those do."""
    return max(_SPLITS_A_WAVE * engine.workers, _DICTIONARIES_A_WAVE * dictionary.size // engine.block_bytes)


def _log_passed_over(rows: int, pages: int) -> None:
    if not rows:
        return
    message = f"rows that `where=` leaves out: {rows:,}"
    if pages:
        log.info(message)
    else:
        log.warning("%s, which is all. It compares text, and a typed column reads as 1, 0.5 or true", message)


def _send_edges(partitions: Partitions, links: AnsweredLinks) -> Iterator[weights.RoutedEdges]:
    return weights.routed(partitions, links.pairs(partitions.shard_starts), links.weights)


def graph_of_edges(
    engine: Engine, partitions: Partitions, titles: RDD, edges: RDD, repeats: RepeatRule = DROP_REPEATS
) -> Graph:
    """Passes 3 and 4, which are all that is needed if pages come with ids. The `edges` have been routed."""
    lists = _sort_by_rule(edges, partitions, engine.partition_bytes, repeats)
    return graph_of_lists(engine, partitions, titles, lists, repeats)


def graph_of_lists(
    engine: Engine, partitions: Partitions, titles: RDD, lists: RDD, repeats: RepeatRule = DROP_REPEATS
) -> Graph:
    """Pass 4, which is all that is needed if the links come as `(partition, Backlinks)` pairs."""
    backlinks = engine.cache(lists)
    if repeats.weighted:
        totals = engine.cache(weights.sum_by_page(backlinks, partitions))
        links = totals.mapValues(attrgetter("links"))
        strengths = totals.mapValues(attrgetter("strengths"))
    else:
        sources = backlinks.values().flatMap(Backlinks.pieces).map(attrgetter("sources"))
        links = engine.cache(count_by_page(sources, partitions))
        strengths = None
    # The count does not need the titles. The join gets them into the cache, before the caller drops their source.
    link_count = sum(titles.join(links).values().map(_count_links).collect())
    if not partitions.pages:
        log.warning("the graph is empty")
    return Graph(partitions, titles, links, backlinks, link_count, strengths, sums=repeats.sums)


def _count_links(joined: tuple[Strings, Ids]) -> int:
    _, links_by_page = joined
    return int(links_by_page.sum())


def sort_into_lists(
    edges: RDD, partitions: Partitions, room: float, *, keep_repeats: bool, weighted: bool = False
) -> RDD:
    """Pass 3 alone: from routed edges, a `(partition, Backlinks)` pair in each partition.

    A task that has received more than `room` bytes merges the repeats that it has so far.
    """
    return _sort_by_rule(edges, partitions, room, RepeatRule(keep=keep_repeats, weighted=weighted))


def _sort_by_rule(edges: RDD, partitions: Partitions, room: float, repeats: RepeatRule) -> RDD:
    if repeats.weighted:
        sort = partial(weights.sort_weighted, partitions, room, repeats.sums)
    else:
        sort = partial(_sort_edges, partitions, room, keep_repeats=repeats.keep)
    return edges.partitionBy(len(partitions)).mapPartitionsWithIndex(sort, preservesPartitioning=True)


def _sort_edges(
    partitions: Partitions, room: float, partition: int, received: Iterable[tuple[int, Words]], *, keep_repeats: bool
) -> Iterator[tuple[int, Backlinks]]:
    edges = (piece for _, piece in received)
    yield partition, backlinks_of(edges, partitions.span(partition), room, keep_repeats=keep_repeats)


def count_by_page(ids: RDD, partitions: Partitions) -> RDD:
    """Pass 4 alone: from blocks of Ids, a `(partition, Ids)` pair in each partition, with how often each page comes."""
    received = ids.flatMap(partitions.route_pages).partitionBy(len(partitions))
    return received.mapPartitionsWithIndex(partial(_count, partitions), preservesPartitioning=True)


def _count(partitions: Partitions, partition: int, received: Iterable[tuple[int, Ids]]) -> Iterator[tuple[int, Ids]]:
    first_page = partitions.span(partition).start
    counts = np.zeros(partitions.pages_in(partition), np.uint32)
    for _, pages in received:
        count_pages(pages, first_page, counts)
    yield partition, counts
