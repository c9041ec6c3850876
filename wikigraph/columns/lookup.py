"""A map from strings to strings that is spread over partitions, and bulk look-ups in it.

All RDDs here have one `(i, block)` pair in partition i, and the same number of partitions.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns.exchange import Dictionary, Request, scatter, slots_and_numbers
from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.arrays import Ids


@dataclass(frozen=True, slots=True)
class Shard:
    """The value of the key numbered n is string n. `repeats` counts the entries whose key had come before."""

    keys: Dictionary
    values: Strings
    repeats: int


def build_shards(entries: RDD) -> RDD:
    """Shards from blocks of `(Spans of keys, Strings of values)`. Of two values for one key, the first holds."""
    count = entries.getNumPartitions()
    return (
        entries.flatMap(partial(_send_entries, count))
        .partitionBy(count)
        .mapPartitionsWithIndex(_build, preservesPartitioning=True)
    )


def look_up(shards: RDD, keys: RDD) -> RDD:
    """For each block of Strings in `keys`, the Strings of their values; an empty one where a key is absent."""
    count = shards.getNumPartitions()
    replies = shards.cogroup(keys.flatMap(partial(_send_keys, count)), count).values().flatMap(_answer)
    return replies.partitionBy(count).mapPartitionsWithIndex(_collect, preservesPartitioning=True)


def _send_entries(
    count: int, keyed: tuple[int, tuple[Spans, Strings]]
) -> Iterator[tuple[int, tuple[Request, Strings]]]:
    sender, (keys, values) = keyed
    for request in scatter(keys, (sender, 0), count):
        yield request.shard, (request, values.take(request.own_slots()))


def _build(index: int, received: Iterable[tuple[int, tuple[Request, Strings]]]) -> Iterator[tuple[int, Shard]]:
    pieces = sorted((piece for _, piece in received), key=lambda piece: piece[0].sender)
    keys = Dictionary()
    numbers = np.concatenate([np.empty(0, np.uint32), *(slots_and_numbers(keys.number(p))[1] for p, _ in pieces)])
    firsts = np.unique(numbers, return_index=True)[1]
    yield (
        index,
        Shard(keys, Strings.concatenate([values for _, values in pieces]).take(firsts), len(numbers) - len(firsts)),
    )


def _send_keys(count: int, keyed: tuple[int, Strings]) -> Iterator[tuple[int, Request]]:
    return ((request.shard, request) for request in scatter(keyed[1].spans(), (keyed[0], 0), count))


def _answer(group: tuple[Any, Iterable[Request]]) -> Iterator[tuple[int, tuple[Ids, Strings]]]:
    (shard,), requests = group
    # One more value, an empty one, answers for the absent keys.
    values = Strings(shard.values.data, np.append(shard.values.offsets, shard.values.size))
    for request in requests:
        slots, numbers = slots_and_numbers(shard.keys.number(request, add=False))
        yield request.sender[0], (slots.copy(), values.take(np.minimum(numbers, len(shard.values))))


def _collect(index: int, received: Iterable[tuple[int, tuple[Ids, Strings]]]) -> Iterator[tuple[int, Strings]]:
    replies = [reply for _, reply in received]
    slots = np.concatenate([np.empty(0, np.uint32), *(slots for slots, _ in replies)])
    order = np.empty(len(slots), np.int64)
    order[slots] = np.arange(len(slots))
    yield index, Strings.concatenate([values for _, values in replies]).take(order)
