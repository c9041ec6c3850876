"""Shortest chains of links, by breadth-first search from both ends."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from wikigraph.errors import UsageError, quoted
from wikigraph.native.arrays import Bytes, Ids
from wikigraph.store.lists import Lists
from wikigraph.store.store import Store

_AHEAD, _BEHIND, _ON_A_CHAIN = 1, 2, 3
# A level takes as long as so many links, however few it has.
_LINKS_A_LEVEL = 10_000
# Many chains pass the same few pages again and again.
_FORKS_REMEMBERED = 4096


class Level(NamedTuple):
    """The links that chains take from one layer of pages to the next."""

    sources: Ids
    targets: Ids


@dataclass(frozen=True)
class Chains:
    """All shortest chains from `origin`, as layers. Every link of a step lies on some chain."""

    origin: int
    steps: list[Level]

    def count(self) -> int:
        """In Python's integers, as the count can double with every second step."""
        pages, counts = np.array([self.origin]), np.ones(1, object)
        for sources, targets in self.steps:
            arriving = counts[np.searchsorted(pages, sources)]
            pages, places = np.unique(targets, return_inverse=True)
            np.add.at(counts := np.zeros(len(pages), object), places, arriving)
        return int(counts[0])

    def __iter__(self) -> Iterator[list[int]]:
        """The first is a chain whose weakest page ranks highest. Pages are numbered from the highest down."""
        return self._walk(self._best_first())

    def by_number(self) -> Iterator[list[int]]:
        return self._walk([_sorted(step, step.targets) for step in self.steps])

    def _best_first(self) -> list[Level]:
        """Each page's links in the order of the weakest page that a chain must pass if it goes that way."""
        steps, pages, weakest = [], None, np.zeros(1, np.uint32)
        for step in reversed(self.steps):
            cost = weakest[np.searchsorted(pages, step.targets)] if pages is not None else np.zeros_like(step.targets)
            if len(cost) > 1:
                order = np.lexsort((step.targets, cost, step.sources))
                step, cost = Level(step.sources[order], step.targets[order]), cost[order]
            is_first = _firsts(step.sources)
            pages = step.sources[is_first]
            weakest = np.maximum(cost[is_first], pages)
            steps.append(step)
        return steps[::-1]

    def _walk(self, steps: list[Level]) -> Iterator[list[int]]:
        """Depth first, along steps that are sorted by source."""

        @lru_cache(_FORKS_REMEMBERED)
        def ways_on(depth: int, page: int) -> list[int]:
            sources, targets = steps[depth]
            start, stop = sources.searchsorted(np.array([page, page + 1], np.uint32)).tolist()
            return list(targets[start:stop].tolist())

        chain: list[int] = []
        choices = [iter([self.origin])]
        while choices:
            del chain[len(choices) - 1 :]
            if (page := next(choices[-1], None)) is None:
                choices.pop()
            elif len(chain) == len(steps):
                yield [*chain, page]
            else:
                choices.append(iter(ways_on(len(chain), page)))
                chain.append(page)


def shortest_chains(
    ahead: Lists, behind: Lists, origin: int, goal: int, most_links: int | None = None
) -> Chains | None:
    """`ahead` has each page's links, and `behind` its backlinks. The end that has fewer to follow goes on."""
    if origin == goal:
        return Chains(origin, [])
    marks = np.zeros(len(ahead.counts), np.uint8)
    ends = _End(ahead, _AHEAD, marks, origin), _End(behind, _BEHIND, marks, goal)
    spent = 0
    while (end := min(ends, key=_End.cost)).cost():
        if most_links is not None and (spent := spent + end.cost() + _LINKS_A_LEVEL) > most_links:
            raise UsageError(
                "these pages are too far apart for a bounded search; the command `wikigraph path` has no bound"
            )
        if len(met := end.advance()):
            marks[met] = _ON_A_CHAIN
            before, after = (list(each.retrace()) for each in ends)
            return Chains(origin, before[::-1] + [Level(targets, sources) for sources, targets in after])
    return None


def why_no_chain(store: Store, origin: int, goal: int) -> list[str]:
    """The usual causes, those that hold here, each as a clause. A link of a page to itself leads nowhere."""
    causes = []
    if (store.links_out.of(origin) == origin).all():
        cause = f"{quoted(store.pages.title(origin))} links to no other page"
        if red_links := store.pages.take(range(origin, origin + 1), ["red_links"])[0][0].as_py():
            cause += f", only to {red_links:,} that {'is' if red_links == 1 else 'are'} missing"
        causes.append(cause)
    if (store.links_in.of(goal) == goal).all():
        causes.append(f"no other page links to {quoted(store.pages.title(goal))}")
    return causes


@dataclass
class _End:
    """One end's search. For each level it keeps the pages, their lists end to end, and where each list ends."""

    lists: Lists
    mark: int
    marks: Bytes
    start: int
    levels: list[tuple[Ids, Ids, Any]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.marks[self.start] = self.mark
        self._reach(np.array([self.start], np.uint32))

    def cost(self) -> int:
        return self._cost

    def advance(self) -> Ids:
        """Take one step. Returns the pages at which it meets the other end's, if it does."""
        reached, ends = self.lists.gather(self._frontier)
        self.levels.append((self._frontier, reached, ends))
        seen = self.marks[reached]
        if len(met := reached[seen == _AHEAD + _BEHIND - self.mark]):
            return met
        new = reached[seen == 0]
        self.marks[new] = self.mark
        new.sort()
        self._reach(new[_firsts(new)])
        return met

    def retrace(self) -> Iterator[Level]:
        """From the meeting back to the start: the links that lead to a chain's pages, whose sources then join those."""
        for pages, reached, ends in reversed(self.levels):
            hits = np.flatnonzero(self.marks[reached] == _ON_A_CHAIN)
            step = Level(pages[ends.searchsorted(hits, "right")], reached[hits])
            self.marks[step.sources] = _ON_A_CHAIN
            yield step

    def _reach(self, frontier: Ids) -> None:
        self._frontier, self._cost = frontier, int(self.lists.counts[frontier].sum())


def _firsts(ascending: Ids) -> Any:
    is_first = np.ones(len(ascending), np.bool_)
    np.not_equal(ascending[1:], ascending[:-1], out=is_first[1:])
    return is_first


def _sorted(step: Level, by: Ids) -> Level:
    order = np.lexsort((by, step.sources))
    return Level(step.sources[order], step.targets[order])
