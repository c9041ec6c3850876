"""Asking shards about strings: each sender's strings go to shards by hash, and the answers come back.

Numbering titles, finding repeated rows and resolving redirects are all this exchange.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wikigraph.columns.exchange_kernels import ABSENT, fill_requests, measure_requests, number_entries, rehash
from wikigraph.columns.strings import Spans, Strings, offsets_of
from wikigraph.errors import WikigraphError
from wikigraph.native import PADDING
from wikigraph.native.arrays import Bytes, Words, new_bytes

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


def scatter(spans: Spans, sender: Sender, shards: int, skip_repeated_sources: bool = False) -> Iterator[Request]:
    """A request for each shard that has any of the strings. A string's slot is its number in `spans`."""
    slots = len(spans.starts)
    if slots >= ABSENT or len(spans.data) >= ABSENT:
        raise WikigraphError("a single block of rows exceeds 4 GB")
    hashes = np.empty(slots, np.uint32)
    sizes, counts = np.zeros((2, shards), np.int64)
    measure_requests(*spans, skip_repeated_sources, hashes, sizes, counts)
    bounds = offsets_of(sizes + PADDING)
    entries = np.empty(bounds[-1], np.uint8)
    fill_requests(*spans, hashes, bounds[:-1].copy(), entries)
    starts = bounds.tolist()
    for shard, count in enumerate(counts.tolist()):
        if count:
            yield Request(shard, sender, slots, count, entries[starts[shard] : starts[shard + 1]])


def by_shard(keyed_requests: Iterable[tuple[Any, Request]]) -> dict[int, list[Request]]:
    """What a partition received, sorted: Spark delivers a shuffle in any order."""
    shards: dict[int, list[Request]] = {}
    for request in sorted((request for _, request in keyed_requests), key=Request.order):
        shards.setdefault(request.shard, []).append(request)
    return shards


class Dictionary:
    """Numbers distinct strings from 0, in the order in which they first come."""

    def __init__(self) -> None:
        self.size = 0
        self._table = np.zeros(1 << 13, np.uint64)
        self._offsets = np.zeros(len(self._table) // 2, np.int64)
        self._pool = new_bytes(1 << 17)

    def number(self, request: Request, add: bool = True) -> Words:
        """For each entry, its slot in the high half and its string's number, or ABSENT, in the low."""
        answers = np.empty(request.count, np.uint64)
        done = at = 0
        while True:
            count, at, self.size = number_entries(
                request.entries, at, answers[done:], add, self._table, self._pool, self._offsets, self.size
            )
            done += count
            if done == request.count:
                return answers
            self._grow()

    def strings(self) -> Strings:
        offsets = self._offsets[: self.size + 1].copy()
        return Strings(self._pool[: offsets[-1] + PADDING].copy(), offsets)

    def _grow(self) -> None:
        if self.size + 1 < len(self._offsets):
            self._pool = _doubled(self._pool)
        else:  # The table stays at most half full.
            old, self._table = self._table, np.zeros(2 * len(self._table), np.uint64)
            rehash(old, self._table)
            self._offsets = _doubled(self._offsets)


def slots_and_numbers(answers: Words) -> tuple[Any, Any]:
    halves = answers.view(np.uint32)
    return halves[1::2], halves[0::2]


def _doubled(array: Any) -> Any:
    larger = np.empty(2 * len(array), array.dtype)
    larger[: len(array)] = array
    return larger
