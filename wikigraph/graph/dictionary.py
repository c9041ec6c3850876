"""The title dictionary: the distinct titles of a wiki or a graph, each with a number, spread over the engine.

Titles fall into shards by hash, and a shard gives each of its titles a *place*, in the order of first appearance.
`columns/sharding.py` has the exchange by which titles reach their shards and the places come back. The functions that
tasks run follow the classes here, in the order of that round trip.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import NamedTuple, TypeVar

import numpy as np

from minispark import RDD
from wikigraph.columns.arrays import concatenated, offsets_of
from wikigraph.columns.blocks import WEIGHT, Links
from wikigraph.columns.exchange import Dictionary, Sender
from wikigraph.columns.sharding import Reply, Sent, Sharding, numbers_from
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.graph.partitions import filled_runs, power_of_two_from
from wikigraph.native.arrays import Bytes, Floats, Ids, Ints

MOST_SHARDS = 64
# Signed 32-bit arrays hold these numbers, and keep the negative values for other uses.
_MOST_TITLES = (1 << 31) - 64
# Replies are stored in lists. Each stored record costs some Python, but its replies stay in memory until it is full.
_REPLIES_A_RECORD = 64
_BYTES_A_RECORD = 8 << 20

Other = TypeVar("Other")


class TitleDictionary:
    """Titles in `count` shards, a power of two. Each shard has its own partition, unless there are fewer `partitions`.

    A title's number is `place * count + shard`, so it stays the same while more titles are added. All numbers are
    below `bound`, and the shards take about `size` bytes.

    `add`, `find` and `titles_of` take an RDD of `(key, block)` pairs, whose keys are distinct integers from 0 up. The
    RDD `others` has a pair for each key too, with whatever the caller wants beside the result. They give
    `(key, (other, result))` pairs, each in partition `key % blocks`.
    """

    def __init__(self, engine: Engine, count: int, partitions: int | None = None) -> None:
        self.count = count
        self.bound = 0
        self.size = 0
        self._engine = engine
        self._sharding = Sharding(count, partitions or count, engine.reorder_bytes)
        # The cached records that `_answer` made when titles were last added: lists of replies, and the shards.
        self._records: RDD | None = None

    @property
    def shards(self) -> RDD:
        """A `(shard, Dictionary)` pair for each shard."""
        is_keyed_by_partition = self.count == self._sharding.partitions
        return self._held_shards().flatMap(_each_shard, preservesPartitioning=is_keyed_by_partition)

    def add(self, titles: RDD, others: RDD, blocks: int) -> RDD:
        """The Ids of each block's Strings. The result must be cached and computed before titles are added again."""
        records = self._grow(self._send(titles))
        if self.bound > _MOST_TITLES:
            raise InputError(f"the dump names about {self.bound:,} titles, and the most is {_MOST_TITLES:,}")
        return self._numbers(records, others, blocks)

    def find(self, titles: RDD, others: RDD, blocks: int) -> RDD:
        """The Ids of each block's Strings, with ABSENT for a title that was never added."""
        return self._numbers(self._ask(self._send(titles), add=False), others, blocks)

    def titles_of(self, numbers: RDD, others: RDD, blocks: int) -> RDD:
        """The Spans of each block's Ids."""
        partitions = self._sharding.partitions
        questions = numbers.flatMap(partial(_send_numbers, self._sharding)).partitionBy(partitions)
        spelled = self._held_shards().cogroup(questions, partitions).values().flatMap(_spell)
        return others.cogroup(spelled, blocks).mapValues(_collect_titles)

    def add_links(self, rows: RDD) -> RDD:
        """Add the titles of a stream of Links, which is read only once. Gives a cached RDD of AnsweredLinks."""
        records = self._grow(self._send_links(rows))
        links = self._engine.cache(self._answered_links(records, rows.getNumPartitions()))
        links.count()
        return links

    def add_links_and_close(self, rows: RDD) -> "ClosedDictionary":
        """Add the titles of a last stream of Links, and give up the hash tables.

        The tables take more memory than the titles do, so each task drops its tables as soon as it has replied. After
        this, only `unpersist` may be called, when the result has been used.
        """
        earlier = self._records
        self._records = self._engine.cache(self._ask(self._send_links(rows), add=True).mapValues(_close))
        closed = self._records.filter(partial(_holds, _ClosedShards))
        titles = self._engine.cache(closed.mapValues(attrgetter("titles")))
        counts = closed.values().map(attrgetter("counts")).collect()
        if earlier is not None:
            earlier.unpersist()
        return ClosedDictionary(
            titles=titles,
            shard_sizes=[size for partition in counts for size in partition.shard_sizes],
            links=self._answered_links(self._records, rows.getNumPartitions()),
            passed_over=sum(partition.passed_over for partition in counts),
        )

    def first_bytes(self) -> Bytes:
        """The first byte of each title, by its number."""
        firsts = np.zeros(self.bound, np.uint8)
        for shard, by_place in self.shards.mapValues(_first_bytes).collect():
            firsts[shard :: self.count][: len(by_place)] = by_place
        return firsts

    def unpersist(self) -> None:
        if self._records is not None:
            self._records.unpersist()

    def _grow(self, requests: RDD) -> RDD:
        """Add the titles of the requests. Returns the new records."""
        earlier = self._records
        self._records = self._engine.cache(self._ask(requests, add=True))
        measures = self.shards.values().map(_measure).collect()
        if earlier is not None:
            earlier.unpersist()
        self.bound = self.count * max(shard.titles for shard in measures)
        self.size = sum(shard.memory for shard in measures)
        return self._records

    def _held_shards(self) -> RDD:
        """A `(partition, _OpenShards)` pair in each partition."""
        if self._records is None:
            nothing = self._engine.context.parallelize([], 1)
            return self._after_shards(nothing)
        return self._records.filter(partial(_holds, _OpenShards))

    def _send(self, titles: RDD) -> RDD:
        return titles.flatMap(partial(_send_titles, self._sharding))

    def _send_links(self, rows: RDD) -> RDD:
        return rows.mapPartitionsWithIndex(partial(_send_links, self._sharding))

    def _answered_links(self, records: RDD, splits: int) -> RDD:
        tasks = power_of_two_from(max(splits, self._sharding.partitions))
        return _replies_to_senders(records, splits).groupByKey(tasks).values().map(_answered_links)

    def _after_shards(self, requests: RDD) -> RDD:
        """Shuffle the requests. Each partition then has its shards as its first record, and its requests after it."""
        received = requests.partitionBy(self._sharding.partitions)
        if self._records is None:
            return received.mapPartitionsWithIndex(partial(_after_empty, self._sharding), preservesPartitioning=True)
        # A union of RDDs that are partitioned alike chains their partitions. A join would hold all the requests.
        return self._held_shards().union(received)

    def _ask(self, requests: RDD, *, add: bool) -> RDD:
        answer = partial(_answer, self._sharding, add=add)
        return self._after_shards(requests).mapPartitions(answer, preservesPartitioning=True)

    def _numbers(self, records: RDD, others: RDD, blocks: int) -> RDD:
        replies = _replies_to_senders(records, blocks)
        return others.cogroup(replies, blocks).mapValues(partial(_collect_numbers, self.count))


@dataclass(frozen=True)
class ClosedDictionary:
    """What is left of a TitleDictionary that takes no more titles, and so can be numbered without gaps.

    - `titles`: a cached `(partition, Strings)` pair in each partition, with one shard's titles after another's.
    - `shard_sizes`: how many titles each shard has.
    - `links`: an RDD of AnsweredLinks, one for each block of the last stream that has any links.
    - `passed_over`: how many rows the readers of all streams left out.
    """

    titles: RDD
    shard_sizes: list[int]
    links: RDD
    passed_over: int


@dataclass(frozen=True, slots=True)
class AnsweredLinks:
    """A block of links whose titles have been replaced by the shards' replies."""

    replies: list[Reply]
    weights: Floats | None

    def pairs(self, shard_starts: Ints) -> Ids:
        """The links as `Partitions.route_links` takes them. An id is a title's place plus the start of its shard."""
        return numbers_from(self.replies, shard_starts, 1)


# From the senders to the shards.


@dataclass(frozen=True, slots=True)
class _LinkExtras:
    """What a block of links has besides titles. The block is not kept, so this travels with its requests."""

    sender: Sender
    weights: Floats | None
    passed_over: int


def _send_titles(sharding: Sharding, keyed: tuple[int, Strings]) -> Iterator[Sent]:
    key, titles = keyed
    return sharding.send(titles.spans(), (key, 0))


def _send_links(sharding: Sharding, split: int, blocks: Iterable[Links]) -> Iterator[Sent | tuple[int, _LinkExtras]]:
    for place, links in enumerate(blocks):
        sender = (split, place)
        if links.more or links.passed_over:
            weights = links.more.get(WEIGHT)
            assert not isinstance(weights, Spans)
            any_partition = (split + place) % sharding.partitions
            yield any_partition, _LinkExtras(sender, weights, links.passed_over)
        yield from sharding.send(links, sender)


# At the shards.


@dataclass(frozen=True, slots=True)
class _OpenShards:
    """The shards of one partition, by their numbers, and the sum of all `passed_over` that has come there."""

    dictionaries: dict[int, Dictionary]
    passed_over: int


class _PartitionCounts(NamedTuple):
    shard_sizes: list[int]
    passed_over: int


@dataclass(frozen=True, slots=True)
class _ClosedShards:
    titles: Strings
    counts: _PartitionCounts


class _ShardMeasure(NamedTuple):
    titles: int
    memory: int


# The weights of links go back to their senders as the replies do.
_Record = list[Reply] | list[_LinkExtras] | _OpenShards
_Received = tuple[int, _OpenShards] | tuple[int, _LinkExtras] | Sent


def _after_empty(sharding: Sharding, partition: int, received: Iterable[_Received]) -> Iterator[_Received]:
    yield partition, _OpenShards(sharding.empty_shards(partition), 0)
    yield from received


def _answer(sharding: Sharding, records: Iterable[_Received], *, add: bool) -> Iterator[tuple[int, _Record]]:
    """Gives a partition's replies as they are made, so that they can spill, and then its shards.

    The shards grow in place. A second attempt adds the same titles in the same order, and so answers the same.
    """
    received = iter(records)
    partition, shards = next(received)
    assert isinstance(shards, _OpenShards)
    extras: list[_LinkExtras] = []
    replies = sharding.answer(shards.dictionaries, _set_extras_aside(received, extras), add=add)
    while record := _next_record(replies):
        yield partition, record
    yield partition, [each for each in extras if each.weights is not None and len(each.weights)]
    yield partition, _OpenShards(shards.dictionaries, shards.passed_over + sum(each.passed_over for each in extras))


def _set_extras_aside(received: Iterable[_Received], extras: list[_LinkExtras]) -> Iterator[Sent]:
    for partition, message in received:
        if isinstance(message, _LinkExtras):
            extras.append(message)
        else:
            assert not isinstance(message, _OpenShards)
            yield partition, message


def _next_record(replies: Iterator[Reply]) -> list[Reply]:
    record = []
    record_bytes = 0
    for reply in replies:
        record.append(reply)
        record_bytes += reply.answers.nbytes
        if len(record) == _REPLIES_A_RECORD or record_bytes >= _BYTES_A_RECORD:
            break
    return record


def _close(record: _Record) -> _Record | _ClosedShards:
    """Shards give way to their titles. Other records pass as they are."""
    if not isinstance(record, _OpenShards):
        return record
    titles = [dictionary.view() for dictionary in record.dictionaries.values()]
    counts = _PartitionCounts(list(map(len, titles)), record.passed_over)
    nothing = Strings.of([])  # With it the result is always a copy, which does not keep a shard's arrays alive.
    return _ClosedShards(Strings.concatenate([nothing, *titles]), counts)


def _holds(kind: type, keyed: tuple[int, object]) -> bool:
    _, record = keyed
    return isinstance(record, kind)


def _each_shard(keyed: tuple[int, _OpenShards]) -> Iterable[tuple[int, Dictionary]]:
    _, shards = keyed
    return shards.dictionaries.items()


def _measure(titles: Dictionary) -> _ShardMeasure:
    return _ShardMeasure(titles.size, titles.memory)


def _first_bytes(titles: Dictionary) -> Bytes:
    return titles.spans().first_bytes()


# From the shards back to the senders.


def _replies_to_senders(records: RDD, splits: int) -> RDD:
    return records.filter(partial(_holds, list)).values().flatMap(partial(_key_by_sender, splits))


def _key_by_sender(splits: int, record: list[Reply | _LinkExtras]) -> Iterator[tuple[int, Reply | _LinkExtras]]:
    """A block that came with a key was sent as `(key, 0)`, and so gets its key again.

    The blocks of a stream get distinct keys. The step between a split's keys is odd, and the number of tasks is a power
    of two, so even the blocks of a single split reach every task.
    """
    odd_step = splits | 1
    for message in record:
        split, place = message.sender
        yield split + place * odd_step, message


def _collect_numbers(shards: int, group: tuple[Iterable[Other], Iterable[Reply]]) -> tuple[Other, Ids]:
    (other,), replies = group
    return other, numbers_from(list(replies), range(shards), shards)


def _answered_links(messages: Iterable[Reply | _LinkExtras]) -> AnsweredLinks:
    replies = []
    weights = None
    for message in messages:
        if isinstance(message, Reply):
            replies.append(message)
        else:
            weights = message.weights
    return AnsweredLinks(replies, weights)


# The other way, from numbers to titles.


class _WantedTitles(NamedTuple):
    """The block with this `key` wants, for some of its `slots`, the titles at some `places` of a shard."""

    key: int
    shard: int
    slots: Ids
    places: Ids


class _SpelledTitles(NamedTuple):
    slots: Ids
    titles: Strings


def _send_numbers(sharding: Sharding, keyed: tuple[int, Ids]) -> Iterator[tuple[int, _WantedTitles]]:
    key, numbers = keyed
    shard_of_slot = (numbers & (sharding.shards - 1)).astype(np.uint8)  # NumPy sorts narrow integers by radix.
    slots = np.argsort(shard_of_slot, kind="stable").astype(np.uint32)
    places = numbers[slots] // sharding.shards
    runs = filled_runs(offsets_of(np.bincount(shard_of_slot)))
    return ((sharding.partition_of(shard), _WantedTitles(key, shard, slots[run], places[run])) for shard, run in runs)


def _spell(group: tuple[Iterable[_OpenShards], Iterable[_WantedTitles]]) -> Iterator[tuple[int, _SpelledTitles]]:
    (shards,), questions = group
    for wanted in questions:
        titles = shards.dictionaries[wanted.shard].spans().select(wanted.places).packed()
        yield wanted.key, _SpelledTitles(wanted.slots, titles)


def _collect_titles(group: tuple[Iterable[Other], Iterable[_SpelledTitles]]) -> tuple[Other, Spans]:
    (other,), spelled = group
    pieces = list(spelled)
    slots = concatenated((piece.slots for piece in pieces), np.uint32)
    row_of_slot = np.empty(len(slots), np.int64)
    row_of_slot[slots] = np.arange(len(slots))
    titles = Strings.concatenate([piece.titles for piece in pieces])
    return other, titles.spans().select(row_of_slot)
