"""A Dictionary, which numbers distinct strings, and the requests by which strings reach one.

A string's *slot* is its place in the block that sends it. `sharding.py` spreads dictionaries over the engine.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wikigraph.columns.arrays import offsets_of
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
from wikigraph.native.arrays import Array, Bytes, Ids, Words, new_bytes

# A sender is a block, named by its partition and its place there. Senders sort in the order of the input.
Sender = tuple[int, int]
# An offset, and two slots of a hash table that is half full.
_TABLE_BYTES_A_STRING = 3 * 8


@dataclass(frozen=True, slots=True)
class Request:
    """The `count` strings that one sender, which has `slots` in all, has for one shard.

    The `entries` hold each string with its hash and its slot, as `exchange_kernels` describes.
    """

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
    """A request for each shard that has any of the strings. A link has two slots: its source's, and its target's."""
    if isinstance(strings, Links):
        first, second = strings.source, strings.target
    else:
        first, second = strings, strings.select([])
    slots = len(first.starts) + len(second.starts)
    if max(slots, len(first.data), len(second.data)) >= ABSENT:
        raise WikigraphError("a single block of rows exceeds 4 GB")
    hashes = np.empty(slots, np.uint32)
    sizes = np.zeros(shards, np.int64)
    counts = np.zeros(shards, np.int64)
    measure_requests(first, second, hashes, sizes, counts)
    bounds = offsets_of(sizes + PADDING)
    entries = np.empty(bounds[-1], np.uint8)
    cursors = bounds[:-1].copy()
    fill_requests(first, second, hashes, cursors, entries)
    starts = bounds.tolist()
    for shard, count in enumerate(counts.tolist()):
        if count:
            yield Request(shard, sender, slots, count, entries[starts[shard] : starts[shard + 1]])


class Dictionary:
    """Numbers distinct strings from 0, in the order in which they first come. It has `size` of them."""

    def __init__(self) -> None:
        self.size = 0
        self._table = HashTable(
            slots=np.zeros(1 << 13, np.uint64), pool=new_bytes(1 << 17), offsets=np.zeros(1 << 12, np.int64)
        )

    def number(self, request: Request, *, add: bool = True) -> Words:
        """An answer for each entry, which `slots_and_numbers` takes apart. Without `add`, a new string is ABSENT."""
        answers = np.empty(request.count, np.uint64)
        done = 0
        at = 0
        while True:  # The kernel stops whenever the table must grow.
            count, at, self.size = number_entries(request.entries, at, answers[done:], self._table, self.size, add)
            done += count
            if done == request.count:
                return answers
            self._grow()

    def numbers_of(self, strings: Spans, *, add: bool = True) -> Ids:
        """The number of each string, or ABSENT. Several threads may ask at once if none adds."""
        numbers = np.empty(len(strings.starts), np.uint32)
        for request in scatter(strings, (0, 0), 1):
            _, numbers[:] = slots_and_numbers(self.number(request, add=add))
        return numbers

    def add(self, request: Request) -> tuple[Ids, Ids]:
        """Returns the slots of the strings that come for the first time, and the slots of the repeats."""
        highest_before = self.size - 1
        slots, numbers = slots_and_numbers(self.number(request))
        # Numbers are given in order, so a string is new exactly if its number tops all before it.
        is_repeat = numbers <= np.maximum.accumulate(np.concatenate([[highest_before], numbers[:-1]]))
        return slots[~is_repeat], slots[is_repeat]

    @property
    def memory(self) -> int:
        """About the bytes that it uses."""
        text_bytes = int(self._table.offsets[self.size])
        return text_bytes + _TABLE_BYTES_A_STRING * self.size

    def spans(self) -> Spans:
        offsets = self._table.offsets[: self.size + 1]
        return Spans(self._table.pool, offsets[:-1], offsets[1:])

    def view(self) -> Strings:
        """The strings by number, without a copy. They keep the dictionary's arrays alive."""
        offsets = self._table.offsets[: self.size + 1]
        return Strings(self._table.pool[: offsets[-1] + PADDING], offsets)

    def strings(self) -> Strings:
        """A copy of the strings, by number."""
        view = self.view()
        return Strings(view.data.copy(), view.offsets.copy())

    def _grow(self) -> None:
        slots, pool, offsets = self._table
        has_room_for_offset = self.size + 1 < len(offsets)
        if has_room_for_offset:
            self._table = HashTable(slots, _doubled(pool), offsets)
        else:  # The table stays at most half full.
            self._table = HashTable(np.zeros(2 * len(slots), np.uint64), pool, _doubled(offsets))
            rehash(slots, self._table.slots)


def slots_and_numbers(answers: Words) -> tuple[Ids, Ids]:
    """An answer has its string's slot in its high half, and the string's number in its low half."""
    halves = answers.view(np.uint32)
    return halves[1::2], halves[0::2]


def _doubled(array: Array) -> Array:
    larger = np.empty(2 * len(array), array.dtype)
    larger[: len(array)] = array
    return larger
