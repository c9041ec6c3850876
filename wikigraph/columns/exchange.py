"""Asking shards about strings: each sender's strings go to shards by hash, and the answers come back.

Numbering titles and finding repeated rows are both this exchange.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.blocks import Links
from wikigraph.columns.exchange_kernels import (
    ABSENT,
    HashTable,
    fill_requests,
    measure_requests,
    number_entries,
    read_slots,
    rehash,
)
from wikigraph.columns.strings import Spans, Strings
from wikigraph.errors import WikigraphError
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, Ids, Words, new_bytes

# A sender is a block: its partition, and its place there. Senders sort in the order of the input.
Sender = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Request:
    """The `count` strings that one sender, which has `slots` in all, has for one shard."""

    shard: int
    sender: Sender
    slots: int
    count: int
    entries: Bytes

    def order(self) -> tuple[int, Sender]:
        return self.shard, self.sender

    def own_slots(self) -> Ids:
        """The slot of each of its strings."""
        slots = np.empty(self.count, np.uint32)
        read_slots(self.entries, slots)
        return slots


def scatter(strings: Spans | Links, sender: Sender, shards: int) -> Iterator[Request]:
    """A request for each shard that has any of the strings. A string's slot is its row; a link's are two."""
    first, second = (strings.source, strings.target) if isinstance(strings, Links) else (strings, strings.select([]))
    slots = len(first.starts) + len(second.starts)
    if max(slots, len(first.data), len(second.data)) >= ABSENT:
        raise WikigraphError("a single block of rows exceeds 4 GB")
    hashes = np.empty(slots, np.uint32)
    sizes, counts = np.zeros((2, shards), np.int64)
    measure_requests(first, second, hashes, sizes, counts)
    bounds = offsets_of(sizes + PADDING)
    entries = np.empty(bounds[-1], np.uint8)
    fill_requests(first, second, hashes, bounds[:-1].copy(), entries)
    starts = bounds.tolist()
    for shard, count in enumerate(counts.tolist()):
        if count:
            yield Request(shard, sender, slots, count, entries[starts[shard] : starts[shard + 1]])


def in_senders_order(received: Iterable[tuple[Any, Request]], window: float) -> Iterator[Request]:
    """What a partition received, each shard's in the order of the input.

    About `window` bytes at a time are sorted by shard, which keeps a shard's table in the cache. Where a shuffle
    delivers in any order, as Spark's does, the window must be infinite.
    """
    held: list[Request] = []
    size = 0
    for _, request in received:
        held.append(request)
        size += len(request.entries)
        if size > window:
            yield from _popped(held)
            size = 0
    yield from _popped(held)


def _popped(requests: list[Request]) -> Iterator[Request]:
    requests.sort(key=Request.order, reverse=True)
    while requests:
        yield requests.pop()


class Dictionary:
    """Numbers distinct strings from 0, in the order in which they first come."""

    def __init__(self) -> None:
        self.size = 0
        self._table = HashTable(np.zeros(1 << 13, np.uint64), new_bytes(1 << 17), np.zeros(1 << 12, np.int64))

    def number(self, request: Request, *, add: bool = True) -> Words:
        """For each entry, its slot in the high half and its string's number, or ABSENT, in the low."""
        answers = np.empty(request.count, np.uint64)
        done = at = 0
        while True:
            count, at, self.size = number_entries(request.entries, at, answers[done:], self._table, self.size, add)
            done += count
            if done == request.count:
                return answers
            self._grow()

    def numbers_of(self, strings: Spans, *, add: bool = True) -> Ids:
        """The number of each string, or ABSENT. Several threads may ask at once if none adds."""
        numbers = np.empty(len(strings.starts), np.uint32)
        for request in scatter(strings, (0, 0), 1):
            numbers[:] = slots_and_numbers(self.number(request, add=add))[1]
        return numbers

    def add(self, request: Request) -> tuple[Ids, Ids]:
        """The slots of the strings that come for the first time, and those of the others."""
        highest_before = self.size - 1
        slots, numbers = slots_and_numbers(self.number(request))
        # Numbers are given in order, so a string is new exactly if its number tops all before it.
        is_repeat = numbers <= np.maximum.accumulate(np.concatenate([[highest_before], numbers[:-1]]))
        return slots[~is_repeat], slots[is_repeat]

    @property
    def memory(self) -> int:
        """About the bytes that it uses."""
        return int(self._table.offsets[self.size]) + 3 * 8 * self.size

    def spans(self) -> Spans:
        offsets = self._table.offsets[: self.size + 1]
        return Spans(self._table.pool, offsets[:-1], offsets[1:])

    def view(self) -> Strings:
        """Its strings, in its own arrays."""
        offsets = self._table.offsets[: self.size + 1]
        return Strings(self._table.pool[: offsets[-1] + PADDING], offsets)

    def strings(self) -> Strings:
        view = self.view()
        return Strings(view.data.copy(), view.offsets.copy())

    def _grow(self) -> None:
        slots, pool, offsets = self._table
        if self.size + 1 < len(offsets):
            self._table = HashTable(slots, _doubled(pool), offsets)
        else:  # The table stays at most half full.
            self._table = HashTable(np.zeros(2 * len(slots), np.uint64), pool, _doubled(offsets))
            rehash(slots, self._table.slots)


def slots_and_numbers(answers: Words) -> tuple[Any, Any]:
    halves = answers.view(np.uint32)
    return halves[1::2], halves[0::2]


def _doubled(array: Any) -> Any:
    larger = np.empty(2 * len(array), array.dtype)
    larger[: len(array)] = array
    return larger
