"""Finds equal titles in runs of keys, which are in the order of their ranks and need not fit in memory."""

from typing import NamedTuple

import numpy as np

from minispark import Shelf, Shelved
from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.exchange import Dictionary, Request, scatter, slots_and_numbers
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Spans
from wikigraph.live.sorted_keys import KeyRun
from wikigraph.native.arrays import Flags, Ids

_RUNS_A_SHARD, _MOST_SHARDS = 4, 256


class Marked(NamedTuple):
    """A run, with flags for those of its keys that are meant."""

    run: KeyRun
    marks: Flags


def count_marked(marked: list[Marked]) -> int:
    return sum(int(np.count_nonzero(marks)) for _, marks in marked)


def _titles(run: KeyRun) -> Spans:
    keys = run.keys.get()
    return Spans(keys.data, keys.offsets[:-1] + 8, keys.offsets[1:])


def repeated_title(runs: list[KeyRun]) -> str | None:
    """A title that is listed more than once, if there is one."""
    suspects, seen = _repeated_hashes(runs), set()
    for titles in map(_titles, runs if len(suspects) else []):
        chosen = titles.select(np.isin(titles.hashes(), suspects)).packed()
        for title in map(chosen.text, range(len(chosen))):
            if title in seen:
                return title
            seen.add(title)
    return None


def _repeated_hashes(runs: list[KeyRun]) -> Ids:
    starts = offsets_of(list(map(len, runs)))
    hashes = np.empty(starts[-1], np.uint32)
    for run, start in zip(runs, starts, strict=False):
        hashes[start : start + len(run)] = _titles(run).hashes()
    hashes.sort()
    is_second = hashes[1:] == hashes[:-1]
    is_second[1:] &= ~is_second[:-1]
    return hashes[1:][is_second]


def unmark_common_titles(came: list[Marked], went: list[Marked], shelf: Shelf) -> None:
    """A title whose rank has changed neither came nor went. Titles are compared a shard at a time, for memory."""
    if not count_marked(came) or not count_marked(went):
        return
    runs = sum(np.count_nonzero(marks) / len(run) for run, marks in came + went)
    shards = min(_MOST_SHARDS, int(runs) // _RUNS_A_SHARD + 1)
    for new, old in zip(_in_shards(came, shards, shelf), _in_shards(went, shards, shelf), strict=True):
        titles = Dictionary()
        for piece in new:
            titles.number(piece.request.get())
        is_common = np.zeros(titles.size, np.bool_)
        for piece in old:
            rows, numbers = piece.look_up(titles)
            is_found = numbers != ABSENT
            piece.marks[rows[is_found]] = False
            is_common[numbers[is_found]] = True
        for piece in new:
            rows, numbers = piece.look_up(titles)
            piece.marks[rows[is_common[numbers]]] = False


class _Piece(NamedTuple):
    """Those of a run's marked titles that fall in one shard, with their `rows` in the run."""

    marks: Flags
    rows: Shelved[Ids]
    request: Shelved[Request]

    def look_up(self, titles: Dictionary) -> tuple[Ids, Ids]:
        """The titles' rows, and their numbers or ABSENT."""
        return self.rows.get(), slots_and_numbers(titles.number(self.request.get(), add=False))[1]


def _in_shards(marked: list[Marked], count: int, shelf: Shelf) -> list[list[_Piece]]:
    shards: list[list[_Piece]] = [[] for _ in range(count)]
    for run, marks in marked:
        rows = np.flatnonzero(marks).astype(np.uint32)
        for request in scatter(_titles(run).select(rows), (0, 0), count) if len(rows) else ():
            shards[request.shard].append(_Piece(marks, shelf.put(rows[request.own_slots()]), shelf.put(request)))
    return shards
