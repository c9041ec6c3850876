"""Finds equal titles in runs of keys, which are in the order of their ranks and need not fit in memory."""

from typing import NamedTuple

import numpy as np

from minispark import Shelf, Shelved
from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.exchange import Dictionary, Request, scatter, slots_and_numbers
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Spans
from wikigraph.live.sorted_keys import KeyRun
from wikigraph.native.arrays import Flags, Ids

_RUNS_A_SHARD = 4
_MOST_SHARDS = 256
# A key is a rank of this size, and then a title.
_RANK_BYTES = 8


class Marked(NamedTuple):
    """A run, with a flag for each key. The marked keys are those that came to the list, or those that went."""

    run: KeyRun
    marks: Flags


def count_marked(marked: list[Marked]) -> int:
    return sum(int(np.count_nonzero(marks)) for _, marks in marked)


def _titles(run: KeyRun) -> Spans:
    keys = run.keys.get()
    return Spans(keys.data, keys.offsets[:-1] + _RANK_BYTES, keys.offsets[1:])


def repeated_title(runs: list[KeyRun]) -> str | None:
    """A title that is listed more than once, if there is one. Only titles with equal hashes are compared."""
    suspects = _repeated_hashes(runs)
    if not len(suspects):
        return None
    seen = set()
    for run in runs:
        titles = _titles(run)
        chosen = titles.select(np.isin(titles.hashes(), suspects)).packed()
        for title in map(chosen.text, range(len(chosen))):
            if title in seen:
                return title
            seen.add(title)
    return None


def _repeated_hashes(runs: list[KeyRun]) -> Ids:
    """Each hash that two titles or more have, once."""
    starts = offsets_of([len(run) for run in runs])
    hashes = np.empty(starts[-1], np.uint32)
    for run, start in zip(runs, starts, strict=False):
        hashes[start : start + len(run)] = _titles(run).hashes()
    hashes.sort()
    is_second = hashes[1:] == hashes[:-1]
    is_second[1:] &= ~is_second[:-1]  # A third of the same hash is not wanted.
    return hashes[1:][is_second]


def unmark_common_titles(came: list[Marked], went: list[Marked], shelf: Shelf) -> None:
    """Takes the marks off each title that both came and went: only its rank has changed.

    The titles are spread over shards by their hashes, and compared a shard at a time, so that few are in memory.
    """
    if not count_marked(came) or not count_marked(went):
        return
    runs_worth = sum(np.count_nonzero(marks) / len(run) for run, marks in came + went)
    shards = min(_MOST_SHARDS, int(runs_worth) // _RUNS_A_SHARD + 1)
    for new, old in zip(_in_shards(came, shards, shelf), _in_shards(went, shards, shelf), strict=True):
        _unmark_in_shard(new, old)


class _ShardPiece(NamedTuple):
    """The marked titles of one run that fall in one shard: their `rows` in the run, and the titles as a `request`."""

    marks: Flags
    rows: Shelved[Ids]
    request: Shelved[Request]

    def numbers_in(self, titles: Dictionary) -> Ids:
        """The number that each of its titles has in the dictionary, or ABSENT."""
        numbers: Ids
        _, numbers = slots_and_numbers(titles.number(self.request.get(), add=False))
        return numbers

    def unmark(self, which: Flags) -> None:
        self.marks[self.rows.get()[which]] = False


def _unmark_in_shard(new: list[_ShardPiece], old: list[_ShardPiece]) -> None:
    new_titles = Dictionary()
    for piece in new:
        new_titles.number(piece.request.get())
    is_common = np.zeros(new_titles.size, np.bool_)
    for piece in old:
        numbers = piece.numbers_in(new_titles)
        is_found = numbers != ABSENT
        piece.unmark(is_found)
        is_common[numbers[is_found]] = True
    for piece in new:
        piece.unmark(is_common[piece.numbers_in(new_titles)])


def _in_shards(marked: list[Marked], count: int, shelf: Shelf) -> list[list[_ShardPiece]]:
    """The pieces of each shard."""
    shards: list[list[_ShardPiece]] = [[] for _ in range(count)]
    for run, marks in marked:
        rows = np.flatnonzero(marks).astype(np.uint32)
        if not len(rows):
            continue
        for request in scatter(_titles(run).select(rows), (0, 0), count):
            piece = _ShardPiece(marks, shelf.put(rows[request.own_slots()]), shelf.put(request))
            shards[request.shard].append(piece)
    return shards
