"""From rows of titles to rows of ids."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wikigraph.columns.exchange import Dictionary, Request, Sender, by_shard, scatter
from wikigraph.columns.exchange_kernels import ABSENT, place_answers
from wikigraph.columns.strings import Strings
from wikigraph.graph.edge_kernels import route_edges
from wikigraph.graph.partitions import SHARDS, Partitions
from wikigraph.native.arrays import Words
from wikigraph.tables.rows import Rows


@dataclass(frozen=True, slots=True)
class Reply:
    """A shard's numbers for the titles of one sender, which has two slots a row."""

    shard: int
    slots: int
    answers: Words


@dataclass(frozen=True, slots=True)
class NumberedBand:
    titles: Strings
    shard_sizes: list[int]
    replies: list[tuple[Sender, Reply]]


def send_titles(partition_count: int, split: int, blocks: Iterable[Rows]) -> Iterator[tuple[int, Request]]:
    for place, rows in enumerate(blocks):
        for request in scatter(rows.links(), (split, place), SHARDS):
            yield request.shard * partition_count // SHARDS, request


def number_partition(
    partition_count: int, partition: int, received: Iterable[Any]
) -> Iterator[tuple[int, NumberedBand]]:
    requests = by_shard(received)
    titles, replies = [], []
    for shard in range(partition * SHARDS // partition_count, (partition + 1) * SHARDS // partition_count):
        dictionary = Dictionary()
        for request in requests.pop(shard, []):
            replies.append((request.sender, Reply(shard, request.slots, dictionary.number(request))))
        titles.append(dictionary.strings())
    yield partition, NumberedBand(Strings.concatenate(titles), list(map(len, titles)), replies)


def send_replies(splits: int, keyed: tuple[int, NumberedBand]) -> Iterator[tuple[int, Reply]]:
    """Keyed by a number for each sender. The factor is odd so that a stream's blocks reach every partition."""
    return ((place * (splits | 1) + split, reply) for (split, place), reply in keyed[1].replies)


def send_edges(partitions: Partitions, keyed: tuple[int, Iterable[Reply]]) -> Iterator[tuple[int, Words]]:
    replies = list(keyed[1])
    ids = np.full(replies[0].slots, ABSENT, np.uint32)
    for reply in replies:
        place_answers(reply.answers, partitions.shard_starts[reply.shard], ids)
    return partitions.route(route_edges, ids, 2, np.uint64)
