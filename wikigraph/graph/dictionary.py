"""The distinct titles of a wiki, each with a number, spread over shards by hash.

The number's low bits are its title's shard, and the rest counts through that shard. So it holds while titles are added.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.exchange import Dictionary, Request, in_senders_order, scatter, slots_and_numbers
from wikigraph.columns.exchange_kernels import ABSENT, place_answers
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.native.arrays import Bytes, Ids, Words

MOST_SHARDS = 64
# Arrays that go by these numbers keep the negative ones for other uses.
_MOST_TITLES = (1 << 31) - 64


class TitleDictionary:
    """`shards` has a `(shard, Dictionary)` pair in each of its `count` partitions, a power of two. All numbers are
    below `bound`, and the shards take about `size` bytes.

    Blocks are keyed by their numbers, from 0. Each method pairs what it finds for a block with the same key's record
    in `others`, and gives pair i in partition i.
    """

    def __init__(self, engine: Engine, count: int) -> None:
        self._engine, self.count = engine, count
        self.bound = self.size = 0
        empty = engine.context.parallelize(range(count), 1).map(lambda shard: (shard, Dictionary()))
        self.shards = self._cached = empty.partitionBy(count)

    def add(self, titles: RDD, others: RDD, blocks: int) -> RDD:
        """The Ids of each block's Strings. They must be cached and computed before titles are added again."""
        before, self._cached = self._cached, self._engine.cache(self._asked(titles, add=True))
        self.shards = self._cached.mapValues(itemgetter(0))
        counts, sizes = zip(*self.shards.values().map(_measure).collect(), strict=True)
        before.unpersist()
        self.bound, self.size = self.count * max(counts), sum(sizes)
        if self.bound > _MOST_TITLES:
            raise InputError(f"the dump names {sum(counts):,} titles, and the most is about {_MOST_TITLES:,}")
        return self._numbers(self._cached, others, blocks)

    def find(self, titles: RDD, others: RDD, blocks: int) -> RDD:
        """The Ids of each block's Strings, or ABSENT."""
        return self._numbers(self._asked(titles, add=False), others, blocks)

    def titles_of(self, numbers: RDD, others: RDD, blocks: int) -> RDD:
        """The Spans of each block's Ids."""
        requests = numbers.flatMap(partial(_send_numbers, self.count)).partitionBy(self.count)
        replies = self.shards.cogroup(requests, self.count).values().flatMap(_spell)
        return others.cogroup(replies, blocks).mapValues(_collect_titles)

    def first_bytes(self) -> Bytes:
        """That of each title, by its number."""
        firsts = np.zeros(self.bound, np.uint8)
        for shard, own in self.shards.mapValues(lambda titles: titles.spans().first_bytes()).collect():
            firsts[shard :: self.count][: len(own)] = own
        return firsts

    def unpersist(self) -> None:
        self._cached.unpersist()

    def _asked(self, titles: RDD, *, add: bool) -> RDD:
        requests = titles.flatMap(partial(_send_titles, self.count)).partitionBy(self.count)
        # Partitioned alike, a union has each shard before its requests. Unlike a join, it need not hold those.
        answer = partial(_answer, self._engine.reorder_bytes, add=add)
        return self.shards.union(requests).mapPartitions(answer, preservesPartitioning=True)

    def _numbers(self, asked: RDD, others: RDD, blocks: int) -> RDD:
        replies = asked.values().flatMap(itemgetter(1))
        return others.cogroup(replies, blocks).mapValues(partial(_collect_numbers, self.count))


def _measure(titles: Dictionary) -> tuple[int, int]:
    return titles.size, titles.memory


def _send_titles(shards: int, keyed: tuple[int, Strings]) -> Iterator[tuple[int, Request]]:
    return ((request.shard, request) for request in scatter(keyed[1].spans(), (keyed[0], 0), shards))


def _answer(window: float, records: Iterable[Any], *, add: bool) -> Iterator[tuple[int, tuple[Dictionary, list[Any]]]]:
    """The shard grows in place. A second attempt adds the same titles in the same order, and so answers the same."""
    shard, titles = next(records := iter(records))
    replies = []
    for request in in_senders_order(records, window):
        answers = titles.number(request, add=add)
        answers = answers if add else answers[slots_and_numbers(answers)[1] != ABSENT]
        replies.append((request.sender[0], (request.shard, request.slots, answers)))
    yield shard, (titles, replies)


def _collect_numbers(shards: int, group: tuple[Any, Iterable[tuple[int, int, Words]]]) -> tuple[Any, Ids]:
    (other,), replies = group[0], list(group[1])
    numbers = np.full(replies[0][1] if replies else 0, ABSENT, np.uint32)
    for shard, _, answers in replies:
        place_answers(answers, shard, shards, numbers)
    return other, numbers


def _send_numbers(shards: int, keyed: tuple[int, Ids]) -> Iterator[tuple[int, tuple[int, Ids, Ids]]]:
    block, numbers = keyed
    owners = (numbers & shards - 1).astype(np.uint8)
    slots = np.argsort(owners, kind="stable").astype(np.uint32)
    places, bounds = numbers[slots] // shards, offsets_of(np.bincount(owners)).tolist()
    return ((shard, (block, slots[a:b], places[a:b])) for shard, (a, b) in enumerate(pairwise(bounds)) if a < b)


def _spell(group: tuple[Any, Iterable[tuple[int, Ids, Ids]]]) -> Iterator[tuple[int, tuple[Ids, Strings]]]:
    (titles,), requests = group
    spans = titles.spans()
    return ((block, (slots, spans.select(places).packed())) for block, slots, places in requests)


def _collect_titles(group: tuple[Any, Iterable[tuple[Ids, Strings]]]) -> tuple[Any, Spans]:
    (other,), replies = group[0], list(group[1])
    slots = np.concatenate([np.empty(0, np.uint32), *(slots for slots, _ in replies)])
    order = np.empty(len(slots), np.int64)
    order[slots] = np.arange(len(slots))
    return other, Strings.concatenate([titles for _, titles in replies]).spans().select(order)
