"""Builds a Graph from blocks of links, in four passes. Each is one shuffle, and its tasks' functions follow it."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns.blocks import WEIGHT, Links
from wikigraph.columns.exchange import Dictionary, Request, Sender, in_senders_order, scatter
from wikigraph.columns.exchange_kernels import ABSENT, place_answers
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph import weights
from wikigraph.graph.edge_kernels import count_pages, route_pages
from wikigraph.graph.graph import Backlinks, Graph, Sums
from wikigraph.graph.partitions import SHARDS, Partitions
from wikigraph.graph.sorting import backlinks_of
from wikigraph.native.arrays import Ids, Words

log = logging.getLogger(__name__)

# Each stored record costs some Python, and its replies are held until it is stored.
_REPLIES_A_RECORD, _BYTES_A_RECORD = 64, 8 << 20


def build_graph(
    engine: Engine, rows: RDD, count: int, *, keep_repeats: bool, weighted: bool = False, sums: Sums = Sums.EXACT
) -> Graph:
    """`rows` are blocks of Links, and `count` is the number of partitions."""
    engine.report("loading", 0, 2, "step")
    numbered = engine.cache(number_titles(rows, count, engine.reorder_bytes))
    by_partition = numbered.filter(lambda keyed: isinstance(keyed[1], Titles))
    titles = engine.cache(by_partition.mapValues(attrgetter("strings")))
    sizes, passed_over = zip(
        *by_partition.values().map(attrgetter("shard_sizes", "passed_over")).collect(), strict=True
    )
    partitions = Partitions.of([size for each in sizes for size in each], count)
    if sum(passed_over):
        advice = (
            "" if partitions.pages else ", which is all. It compares text, and a typed column reads as 1, 0.5 or true"
        )
        log.log(
            logging.WARNING if advice else logging.INFO,
            "rows that `where=` leaves out: %s%s",
            f"{sum(passed_over):,}",
            advice,
        )
    engine.report("loading", 1, 2, "step")

    replies = numbered.values().filter(lambda record: isinstance(record, list))
    edges = pair_up_ids(replies, partitions, rows.getNumPartitions())
    graph = graph_of_edges(engine, partitions, titles, edges, keep_repeats=keep_repeats, weighted=weighted, sums=sums)
    numbered.unpersist()
    engine.report("loading", 2, 2, "step")
    return graph


def graph_of_edges(
    engine: Engine,
    partitions: Partitions,
    titles: RDD,
    edges: RDD,
    *,
    keep_repeats: bool = False,
    weighted: bool = False,
    sums: Sums = Sums.EXACT,
) -> Graph:
    """The last two passes, which are all that pages need if they come with ids."""
    backlinks = engine.cache(
        sort_into_lists(
            edges, partitions, engine.partition_bytes, keep_repeats=keep_repeats, weighted=weighted, sums=sums
        )
    )
    if weighted:
        both = engine.cache(weights.sum_by_page(backlinks, partitions))
        links, strengths = both.mapValues(itemgetter(0)), both.mapValues(itemgetter(1))
    else:
        sources = backlinks.values().flatMap(Backlinks.pieces).map(attrgetter("sources"))
        links, strengths = engine.cache(count_by_page(sources, partitions)), None
    # The join has the titles cached too, before what they come from is dropped.
    link_count = sum(titles.join(links).values().map(lambda joined: int(joined[1].sum())).collect())
    if not partitions.pages:
        log.warning("the graph is empty")
    return Graph(partitions, titles, links, backlinks, link_count, strengths, sums=sums)


@dataclass(frozen=True, slots=True)
class Reply:
    """A shard's numbers for the titles of one block of links, which has `slots`, two for each link."""

    sender: Sender
    shard: int
    slots: int
    answers: Words


@dataclass(frozen=True, slots=True)
class Titles:
    strings: Strings
    shard_sizes: list[int]
    passed_over: int


@dataclass(frozen=True, slots=True)
class Extras:
    """What else a block of links has. It goes along with the block's Replies."""

    sender: Sender
    weights: Any
    passed_over: int


def number_titles(rows: RDD, count: int, reorder_bytes: float) -> RDD:
    """Pass 1: send every title to its shard, which numbers the distinct ones. Each partition gives Replies, and then
    its Titles."""
    requests = rows.mapPartitionsWithIndex(partial(_send_titles, count)).partitionBy(count)
    return requests.mapPartitionsWithIndex(partial(_number, count, reorder_bytes), preservesPartitioning=True)


def _send_titles(count: int, split: int, blocks: Iterable[Links]) -> Iterator[tuple[int, Request | Extras]]:
    for place, links in enumerate(blocks):
        if links.more or links.passed_over:
            yield (split + place) % count, Extras((split, place), links.more.get(WEIGHT), links.passed_over)
        for request in scatter(links, (split, place), SHARDS):
            yield request.shard * count // SHARDS, request


def _number(count: int, window: float, partition: int, received: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    shards = {shard: Dictionary() for shard in range(partition * SHARDS // count, (partition + 1) * SHARDS // count)}
    extras: list[Extras] = []
    replies = (
        Reply(request.sender, request.shard, request.slots, shards[request.shard].number(request))
        for request in in_senders_order(_without_extras(received, extras), window)
    )
    while some := _next_record(replies):
        yield partition, some
    strings = [dictionary.strings() for dictionary in shards.values()]
    yield partition, [each for each in extras if each.weights is not None and len(each.weights)]
    yield (
        partition,
        Titles(Strings.concatenate(strings), list(map(len, strings)), sum(each.passed_over for each in extras)),
    )


def _next_record(replies: Iterator[Reply]) -> list[Reply]:
    record, size = [], 0
    for reply in replies:
        record.append(reply)
        size += reply.answers.nbytes
        if len(record) == _REPLIES_A_RECORD or size >= _BYTES_A_RECORD:
            break
    return record


def _without_extras(received: Iterable[Any], extras: list[Extras]) -> Iterator[tuple[int, Request]]:
    for keyed in received:
        if isinstance(keyed[1], Extras):
            extras.append(keyed[1])
        else:
            yield keyed


def pair_up_ids(replies: RDD, partitions: Partitions, splits: int) -> RDD:
    """Pass 2: bring each block's replies together, which gives its links as ids, keyed by the target's partition."""
    tasks = 1 << (max(splits, len(partitions)) - 1).bit_length()
    by_block = replies.flatMap(partial(_send_replies, splits)).groupByKey(tasks)
    return by_block.values().flatMap(partial(_send_edges, partitions))


def _send_replies(splits: int, replies: list[Reply]) -> Iterator[tuple[int, Reply]]:
    """Keyed by a number for each block. The factor is odd so that a stream's blocks reach every task."""
    return ((reply.sender[1] * (splits | 1) + reply.sender[0], reply) for reply in replies)


def _send_edges(partitions: Partitions, received: Iterable[Reply | Extras]) -> Iterator[tuple[int, Any]]:
    received = list(received)
    replies = [each for each in received if isinstance(each, Reply)]
    ids = np.full(replies[0].slots, ABSENT, np.uint32)
    for reply in replies:
        place_answers(reply.answers, partitions.shard_starts[reply.shard], 1, ids)
    return weights.routed(partitions, ids, next((each.weights for each in received if isinstance(each, Extras)), None))


def sort_into_lists(
    edges: RDD,
    partitions: Partitions,
    room: float,
    *,
    keep_repeats: bool,
    weighted: bool = False,
    sums: Sums = Sums.EXACT,
) -> RDD:
    """Pass 3: sort each partition's edges by target, drop the repeats, and keep the sources as Backlinks."""
    plain = partial(_sort_edges, partitions, room, keep_repeats=keep_repeats)
    sort: Any = partial(weights.sort_weighted, partitions, room, sums) if weighted else plain
    return edges.partitionBy(len(partitions)).mapPartitionsWithIndex(sort, preservesPartitioning=True)


def _sort_edges(
    partitions: Partitions, room: float, partition: int, received: Iterable[tuple[int, Words]], *, keep_repeats: bool
) -> Iterator[tuple[int, Backlinks]]:
    edges, span = (piece for _, piece in received), partitions.span(partition)
    yield partition, backlinks_of(edges, span, room, keep_repeats=keep_repeats)


def count_by_page(ids: RDD, partitions: Partitions) -> RDD:
    """Pass 4: send each link's source to its own partition, which counts how often each page comes."""
    sources = ids.flatMap(partial(_send_sources, partitions)).partitionBy(len(partitions))
    return sources.mapPartitionsWithIndex(partial(_count, partitions), preservesPartitioning=True)


def _send_sources(partitions: Partitions, sources: Ids) -> Iterator[tuple[int, Ids]]:
    return partitions.route(route_pages, sources, 1, np.uint32)


def _count(partitions: Partitions, partition: int, received: Iterable[tuple[int, Ids]]) -> Iterator[tuple[int, Ids]]:
    span = partitions.span(partition)
    counts = np.zeros(span.stop - span.start, np.uint32)
    for _, pages in received:
        count_pages(pages, span.start, counts)
    yield partition, counts
