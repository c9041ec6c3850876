"""A long sorted list of keys that can grow and shrink without ever being held twice."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wikigraph.columns.sort import places_among, sorted_order
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Flags, Ids, Ints

RUN_ROWS = 1 << 18


@dataclass
class Run:
    """Keys in order, the number of the origin of each, and which are new."""

    keys: Strings
    owners: Ids
    is_new: Flags

    def take(self, which: object) -> "Run":
        return Run(self.keys.take(which), self.owners[which].copy(), self.is_new[which].copy())  # type: ignore[call-overload]


class SortedKeys:
    """The keys of the `runs`, none of which is empty, ascend from the first to the last."""

    def __init__(self) -> None:
        self.runs: list[Run] = []

    def __len__(self) -> int:
        return sum(len(run.keys) for run in self.runs)

    def digest(self) -> bytes:
        digest = hashlib.sha256()
        for run in self.runs:
            digest.update(run.keys.joined())
        return digest.digest()

    def keep_only(self, owners: Collection[int]) -> list[Strings]:
        """Returns the keys that go, in order. Those that stay are new no more."""
        gone = []
        for place, run in enumerate(self.runs):
            run.is_new[:] = False
            if not (stays := np.isin(run.owners, list(owners))).all():
                gone.append(run.keys.take(~stays))
                self.runs[place] = run.take(stays)
        self.runs = [run for run in self.runs if len(run.keys)]
        return gone

    def add(self, blocks: list[tuple[int, Strings]]) -> None:
        """Takes the blocks, each with its owner, out of their list: a quarter as many keys at a time as there are."""
        while blocks:
            some, room = [], max(4 * RUN_ROWS, len(self) // 4)
            while blocks and room > 0:
                some.append(blocks.pop())
                room -= len(some[-1][1])
            owners = np.repeat(np.array([owner for owner, _ in some], np.uint32), [len(keys) for _, keys in some])
            new = Run(Strings.concatenate([keys for _, keys in some]), owners, np.ones(len(owners), np.bool_))
            del some
            self._insert(new, sorted_order(new.keys, len(owners)))

    def _insert(self, new: Run, order: Ints) -> None:
        firsts = Strings.of(run.keys[:1].joined().tobytes() for run in self.runs[1:])
        bounds = np.searchsorted(places_among(firsts, new.keys)[order], np.arange(len(firsts) + 2))
        old, self.runs = self.runs[::-1], []
        for start, stop in pairwise(bounds.tolist()):
            if start == stop:
                self.runs.append(old.pop())
                continue
            run, sequence = _merged(old.pop(), new.take(order[start:stop])) if old else (new, order)
            self.runs += map(run.take, np.array_split(sequence, -(-len(sequence) // RUN_ROWS)))


def _merged(old: Run, new: Run) -> tuple[Run, Ints]:
    """Both runs end to end, and the order that merges them."""
    places, count = places_among(old.keys, new.keys).astype(np.int64), len(old.keys)
    both = Run(
        Strings.concatenate([old.keys, new.keys]), np.append(old.owners, new.owners), np.append(old.is_new, new.is_new)
    )
    return both, np.insert(np.arange(count), places, np.arange(count, len(both.keys)))
