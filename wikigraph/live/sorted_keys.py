"""A long sorted list of keys that can grow and shrink.

The list is cut into *runs* of consecutive keys. They lie on a `Shelf`, which moves them to scratch files when memory is
short, so few are in memory at a time. Each key has an *owner*, a number by which it can be taken out again.
"""

import hashlib
import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from minispark import Shelf, Shelved
from wikigraph.columns.sort import places_among, sorted_order
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Flags, Ids, Ints

RUN_ROWS = 1 << 18
RUN_BYTES = 12 << 20
_RUNS_SORTED_AT_ONCE = 4


class OwnedBlock(NamedTuple):
    """Keys of one owner, in any order, that wait to be added."""

    owner: int
    keys: Shelved[Strings]


@dataclass
class OwnedKeys:
    """Keys, the owner of each, and which were added since the last `keep_only`."""

    keys: Strings
    owners: Ids
    is_new: Flags

    def take(self, which: Ints | Flags | slice) -> "OwnedKeys":
        return OwnedKeys(self.keys.take(which), self.owners[which].copy(), self.is_new[which].copy())


class KeyRun:
    """Some OwnedKeys, at least one and in order, on a shelf.

    Its `first` key and the set of `all_owners` stay in memory. They tell whether a change concerns the run at all.
    """

    def __init__(self, rows: OwnedKeys, shelf: Shelf) -> None:
        self.keys = shelf.put(rows.keys)
        self._owners = shelf.put(rows.owners)
        self.is_new = rows.is_new
        self.first = rows.keys[:1].joined().tobytes()
        self.all_owners = _distinct(rows.owners)

    def __len__(self) -> int:
        return len(self.is_new)

    def rows(self) -> OwnedKeys:
        return OwnedKeys(self.keys.get(), self._owners.get(), self.is_new)


class SortedKeys:
    """The keys of the `runs` ascend from the first to the last."""

    def __init__(self, shelf: Shelf) -> None:
        self.runs: list[KeyRun] = []
        self._shelf = shelf

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    def digest(self) -> bytes:
        """A hash of all the keys, however they are cut into runs."""
        digest = hashlib.sha256()
        for run in self.runs:
            digest.update(run.keys.get().joined())
        return digest.digest()

    def keep_only(self, owners: set[int]) -> list[KeyRun]:
        """Takes out the keys of all other owners, and returns them in order. The keys that stay are new no more."""
        gone = []
        for run in self._taken_runs():
            run.is_new[:] = False
            if run.all_owners <= owners:
                self.runs.append(run)
            elif run.all_owners.isdisjoint(owners):
                gone.append(run)
            else:
                rows = run.rows()
                stays = np.isin(rows.owners, list(owners))
                self.runs.append(KeyRun(rows.take(stays), self._shelf))
                gone.append(KeyRun(rows.take(~stays), self._shelf))
        return gone

    def add(self, blocks: list[OwnedBlock]) -> None:
        """Adds the blocks' keys, and empties the list of blocks, so that each is freed as soon as it is merged.

        It is a merge sort. The blocks are merged with each other first, so that no key is moved more than a few times.
        """
        lists: deque[SortedKeys] = deque()
        while blocks:
            lists.append(self._sorted_batch(blocks))
        while len(lists) > 1:
            merged = lists.popleft()
            merged._absorb(lists.popleft())
            lists.append(merged)
        if lists:
            self._absorb(lists.pop())

    def _sorted_batch(self, blocks: list[OwnedBlock]) -> "SortedKeys":
        """Takes as many blocks out of their list as can be sorted in memory, and sorts them."""
        owners = []
        keys = []
        count = size = 0
        while blocks and _runs_needed(count, size) <= _RUNS_SORTED_AT_ONCE:
            owner, shelved = blocks.pop()
            block = shelved.get()
            keys.append(block)
            owners.append(np.full(len(block), owner, np.uint32))
            count += len(block)
            size += block.size
        rows = OwnedKeys(Strings.concatenate(keys), np.concatenate(owners), np.ones(count, np.bool_))
        del keys  # The blocks are copied, and sorting needs their memory.
        batch = SortedKeys(self._shelf)
        batch._append(rows, sorted_order(rows.keys, count))
        return batch

    def _absorb(self, other: "SortedKeys") -> None:
        """Moves all the keys of another list into this one."""
        if not self.runs:
            self.runs = other.runs
            return
        for run in other._taken_runs():
            self._insert(run.rows())

    def _insert(self, new: OwnedKeys) -> None:
        """Merge sorted rows with the runs among whose keys they fall."""
        firsts = Strings.of(run.first for run in self.runs[1:])
        # Each new key falls in one run, and the keys of run k are those from bounds[k] to bounds[k + 1].
        bounds = np.searchsorted(places_among(firsts, new.keys), np.arange(len(self.runs) + 1))
        for (start, stop), run in zip(pairwise(bounds.tolist()), self._taken_runs(), strict=True):
            if start == stop:
                self.runs.append(run)
            else:
                self._append(*_merged(run.rows(), new.take(slice(start, stop))))

    def _append(self, rows: OwnedKeys, order: Ints) -> None:
        """Puts the rows at the end of the list, in this order, as runs of equal length."""
        count = min(len(order), _runs_needed(len(order), rows.keys.size))
        self.runs += (KeyRun(rows.take(some), self._shelf) for some in np.array_split(order, count))

    def _taken_runs(self) -> Iterator[KeyRun]:
        """Empties the list, and gives its runs one by one. It holds on to none that it has given."""
        taken = deque(self.runs)
        self.runs = []
        return (taken.popleft() for _ in range(len(taken)))


def _runs_needed(count: int, size: int) -> int:
    return max(math.ceil(count / RUN_ROWS), math.ceil(size / RUN_BYTES))


def _distinct(owners: Ids) -> set[int]:
    """Counting is faster than sorting here: owners are numbered as they come, so their numbers lie close together."""
    least = owners.min()
    counts = np.bincount(owners - least)
    return set((least + np.flatnonzero(counts)).tolist())


def _merged(old: OwnedKeys, new: OwnedKeys) -> tuple[OwnedKeys, Ints]:
    """Both runs end to end, and the order that merges them."""
    places = places_among(old.keys, new.keys).astype(np.int64)
    both = OwnedKeys(
        Strings.concatenate([old.keys, new.keys]), np.append(old.owners, new.owners), np.append(old.is_new, new.is_new)
    )
    old_rows = np.arange(len(old.keys))
    new_rows = np.arange(len(old.keys), len(both.keys))
    return both, np.insert(old_rows, places, new_rows)
