"""A long sorted list of keys that can grow and shrink. It lies on a shelf in runs, and few are in memory at a time."""

import hashlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from minispark import Shelf, Shelved
from wikigraph.columns.sort import places_among, sorted_order
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Flags, Ids, Ints

RUN_ROWS = 1 << 18
RUN_BYTES = 12 << 20
_RUNS_SORTED_AT_ONCE = 4


@dataclass
class OwnedKeys:
    """Keys, the number of the origin of each, and which are new."""

    keys: Strings
    owners: Ids
    is_new: Flags

    def take(self, which: Ints | Flags | slice) -> "OwnedKeys":
        return OwnedKeys(self.keys.take(which), self.owners[which].copy(), self.is_new[which].copy())


class KeyRun:
    """OwnedKeys, at least one and in order, on a shelf. What is needed to pass it by stays in memory."""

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
        digest = hashlib.sha256()
        for run in self.runs:
            digest.update(run.keys.get().joined())
        return digest.digest()

    def keep_only(self, owners: set[int]) -> list[KeyRun]:
        """Returns the keys that go, in order. Those that stay are new no more."""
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

    def add(self, blocks: list[tuple[int, Shelved[Strings]]]) -> None:
        """Takes the blocks, each with its owner, out of their list. It is a merge sort, in which they are merged with
        each other first, so that no key is moved more than a few times."""
        lists: deque[SortedKeys] = deque()
        while blocks:
            lists.append(self._sorted_batch(blocks))
        while len(lists) > 1:
            merged = lists.popleft()
            merged._absorb(lists.popleft())
            lists.append(merged)
        if lists:
            self._absorb(lists.pop())

    def _sorted_batch(self, blocks: list[tuple[int, Shelved[Strings]]]) -> "SortedKeys":
        """Takes as many blocks out of their list as are sorted in memory."""
        owners, keys = [], []
        count = size = 0
        while blocks and _runs_needed(count, size) <= _RUNS_SORTED_AT_ONCE:
            owner, shelved = blocks.pop()
            keys.append(block := shelved.get())
            owners.append(np.full(len(block), owner, np.uint32))
            count += len(block)
            size += block.size
        rows = OwnedKeys(Strings.concatenate(keys), np.concatenate(owners), np.ones(count, np.bool_))
        del keys
        batch = SortedKeys(self._shelf)
        batch._append(rows, sorted_order(rows.keys, count))
        return batch

    def _absorb(self, other: "SortedKeys") -> None:
        if not self.runs:
            self.runs = other.runs
            return
        for run in other._taken_runs():
            self._insert(run.rows())

    def _insert(self, new: OwnedKeys) -> None:
        """Merge sorted rows with the runs among whose keys they fall."""
        firsts = Strings.of(run.first for run in self.runs[1:])
        bounds = np.searchsorted(places_among(firsts, new.keys), np.arange(len(self.runs) + 1))
        for (start, stop), run in zip(pairwise(bounds.tolist()), self._taken_runs(), strict=True):
            if start == stop:
                self.runs.append(run)
            else:
                self._append(*_merged(run.rows(), new.take(slice(start, stop))))

    def _append(self, rows: OwnedKeys, order: Ints) -> None:
        count = min(len(order), _runs_needed(len(order), rows.keys.size))
        self.runs += (KeyRun(rows.take(some), self._shelf) for some in np.array_split(order, count))

    def _taken_runs(self) -> Iterator[KeyRun]:
        """Empties the list, and holds on to no run that it has given out."""
        taken = deque(self.runs)
        self.runs = []
        return (taken.popleft() for _ in range(len(taken)))


def _runs_needed(count: int, size: int) -> int:
    return max(-(-count // RUN_ROWS), -(-size // RUN_BYTES))


def _distinct(owners: Ids) -> set[int]:
    """Owners are numbered as they come, so those that are present lie close together."""
    least = owners.min()
    return set((np.flatnonzero(np.bincount(owners - least)) + least).tolist())


def _merged(old: OwnedKeys, new: OwnedKeys) -> tuple[OwnedKeys, Ints]:
    """Both runs end to end, and the order that merges them."""
    places, count = places_among(old.keys, new.keys).astype(np.int64), len(old.keys)
    both = OwnedKeys(
        Strings.concatenate([old.keys, new.keys]), np.append(old.owners, new.owners), np.append(old.is_new, new.is_new)
    )
    return both, np.insert(np.arange(count), places, np.arange(count, len(both.keys)))
