"""Finds the shortest chains of links by a breadth-first search from both ends."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikigraph.columns.arrays import starts_of_runs
from wikigraph.errors import UsageError
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.query.chains import Chains, ChainStep
from wikigraph.store.lists import Lists

# Both ends share one byte for each page, which has one of these marks.
_UNSEEN, _SEEN_FROM_ORIGIN, _SEEN_FROM_GOAL, _ON_A_CHAIN = range(4)
# However few links a level has, it takes as long as this many do.
_LINKS_A_LEVEL = 10_000


def shortest_chains(
    links_out: Lists, links_in: Lists, origin: int, goal: int, most_links: int | None = None
) -> Chains | None:
    """None if no chain leads from `origin` to `goal`. A search that would follow over `most_links` links raises.

    In each round, the end that has fewer links to follow advances by one level.
    """
    if origin == goal:
        return Chains(origin, [])
    marks = np.zeros(len(links_out.counts), np.uint8)
    marks[origin] = _SEEN_FROM_ORIGIN
    marks[goal] = _SEEN_FROM_GOAL
    forward = _SearchEnd(links_out, origin, marks, own_mark=_SEEN_FROM_ORIGIN, other_mark=_SEEN_FROM_GOAL)
    backward = _SearchEnd(links_in, goal, marks, own_mark=_SEEN_FROM_GOAL, other_mark=_SEEN_FROM_ORIGIN)
    links_followed = 0
    while forward.links_ahead and backward.links_ahead:
        end = forward if forward.links_ahead <= backward.links_ahead else backward
        links_followed += end.links_ahead + _LINKS_A_LEVEL
        if most_links is not None and links_followed > most_links:
            raise UsageError(
                "these pages are too far apart for a bounded search; the command `wikigraph path` has no bound"
            )
        meeting = end.advance()
        if len(meeting):
            marks[meeting] = _ON_A_CHAIN
            first_half = list(forward.retrace())[::-1]
            second_half = [step.turned() for step in backward.retrace()]
            return Chains(origin, first_half + second_half)
    return None


class _SearchLevel(NamedTuple):
    """Some `pages` at one distance from an end. `reached` has their lists end to end, which stop at `list_ends`."""

    pages: Ids
    reached: Ids
    list_ends: Ints


class _SearchEnd:
    """The search from one end. Its frontier is the pages that it found last, which have `links_ahead` links in all."""

    def __init__(self, lists: Lists, start: int, marks: Bytes, *, own_mark: int, other_mark: int) -> None:
        self._lists = lists
        self._marks = marks
        self._own_mark = own_mark
        self._other_mark = other_mark
        self._levels: list[_SearchLevel] = []
        self._frontier: Ids = np.array([start], np.uint32)
        self.links_ahead = self._count_links_ahead()

    def advance(self) -> Ids:
        """Follows the frontier's links. Returns the pages among their targets that the other end has seen."""
        reached, list_ends = self._lists.gather(self._frontier)
        self._levels.append(_SearchLevel(self._frontier, reached, list_ends))
        marks = self._marks[reached]
        meeting = reached[marks == self._other_mark]
        if not len(meeting):
            new = reached[marks == _UNSEEN]
            self._marks[new] = self._own_mark
            new.sort()
            self._frontier = new[starts_of_runs(new)]
            self.links_ahead = self._count_links_ahead()
        return meeting

    def retrace(self) -> Iterator[ChainStep]:
        """The steps from the meeting back to the start. A page that links to a page on a chain is on a chain too."""
        for level in reversed(self._levels):
            links = np.flatnonzero(self._marks[level.reached] == _ON_A_CHAIN)
            sources = level.pages[level.list_ends.searchsorted(links, "right")]
            self._marks[sources] = _ON_A_CHAIN
            yield ChainStep(sources, level.reached[links])

    def _count_links_ahead(self) -> int:
        return int(self._lists.counts[self._frontier].sum())
