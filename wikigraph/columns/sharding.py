"""The one exchange by which tasks ask about strings that are spread over the engine.

Equal strings have equal hashes, so they meet in one *shard*, which is a Dictionary. The exchange has three steps:

1. `Sharding.send`: a block of strings, the *sender*, makes a request for each shard. A shuffle delivers the requests.
2. `Sharding.answer`: each shard looks up its strings, and makes a Reply. A second shuffle takes the replies back.
3. `numbers_from`: the sender puts the replies together, which gives the number of each of its strings.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wikigraph.columns.blocks import Links
from wikigraph.columns.exchange import Dictionary, Request, Sender, scatter, slots_and_numbers
from wikigraph.columns.exchange_kernels import ABSENT, place_answers
from wikigraph.columns.strings import Spans
from wikigraph.native.arrays import Ids, Ints, Words

# A request as it is shuffled, keyed by the partition that has its shard.
Sent = tuple[int, Request]


@dataclass(frozen=True, slots=True)
class Reply:
    """One shard's numbers for the strings of one sender, which has `slots` in all.

    Each of the `answers` has a string's slot in its high half, and the string's place in the shard in its low half.
    """

    sender: Sender
    shard: int
    slots: int
    answers: Words


@dataclass(frozen=True)
class Sharding:
    """So many `shards`, in as many `partitions` or fewer. Each partition has a run of whole shards.

    A shard takes its requests in the order of their senders. To that end, a partition sorts about `reorder_bytes` of
    requests at a time. Where a shuffle delivers in any order, as Spark's does, that must be infinite.
    """

    shards: int
    partitions: int
    reorder_bytes: float

    def partition_of(self, shard: int) -> int:
        return shard * self.partitions // self.shards

    def empty_shards(self, partition: int) -> dict[int, Dictionary]:
        return {shard: Dictionary() for shard in range(self.shards) if self.partition_of(shard) == partition}

    def send(self, strings: Spans | Links, sender: Sender) -> Iterator[Sent]:
        for request in scatter(strings, sender, self.shards):
            yield self.partition_of(request.shard), request

    def answer(self, shards: dict[int, Dictionary], received: Iterable[Sent], *, add: bool) -> Iterator[Reply]:
        """A partition's replies. A string that its shard lacks is added, or without `add` gets no answer."""
        for request in self._in_senders_order(received):
            answers = shards[request.shard].number(request, add=add)
            if not add:
                _, numbers = slots_and_numbers(answers)
                answers = answers[numbers != ABSENT]
            yield Reply(request.sender, request.shard, request.slots, answers)

    def find_repeats(self, shards: dict[int, Dictionary], received: Iterable[Sent]) -> Iterator[tuple[Sender, Ids]]:
        """A shorter answer than numbers: only the slots of the strings that have come before, where there are any."""
        for request in self._in_senders_order(received):
            _, repeats = shards[request.shard].add(request)
            if len(repeats):
                yield request.sender, repeats

    def _in_senders_order(self, received: Iterable[Sent]) -> Iterator[Request]:
        """Requests are sorted by shard first, which keeps a shard's hash table in the processor's cache."""
        held: list[Request] = []
        held_bytes = 0
        for _, request in received:
            held.append(request)
            held_bytes += len(request.entries)
            if held_bytes > self.reorder_bytes:
                yield from _popped_in_order(held)
                held_bytes = 0
        yield from _popped_in_order(held)


def _popped_in_order(requests: list[Request]) -> Iterator[Request]:
    """Empties the list as it goes, so that each request is freed once it is answered."""
    requests.sort(key=Request.order, reverse=True)
    while requests:
        yield requests.pop()


def numbers_from(replies: Sequence[Reply], first_numbers: range | Ints, step: int) -> Ids:
    """The number of each of one sender's strings, or ABSENT for a string that has no answer.

    The strings of shard s are numbered from `first_numbers[s]`, in steps of `step`.
    """
    slots = replies[0].slots if replies else 0
    numbers = np.full(slots, ABSENT, np.uint32)
    for reply in replies:
        place_answers(reply.answers, first_numbers[reply.shard], step, numbers)
    return numbers
