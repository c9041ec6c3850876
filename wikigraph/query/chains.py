"""All shortest chains of links between two pages, held as the links that they take, since there can be trillions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wikigraph.columns.arrays import starts_of_runs
from wikigraph.native.arrays import Ids

# Many chains pass the same few pages again and again.
_FORKS_REMEMBERED = 4096


class ChainStep(NamedTuple):
    """The links that the chains take at one step. Link i leads from `sources[i]` to `targets[i]`."""

    sources: Ids
    targets: Ids

    def turned(self) -> "ChainStep":
        return ChainStep(sources=self.targets, targets=self.sources)


@dataclass(frozen=True)
class Chains:
    """The shortest chains from the page `origin` to one goal. Every link of every step lies on some chain.

    A chain is a list of page numbers. Pages are numbered from the highest rank down, so the *weakest* page of a chain
    is the one with the largest number.
    """

    origin: int
    steps: list[ChainStep]

    def count(self) -> int:
        """The number of chains. It is summed in Python's integers, as it can double with every second step."""
        pages = np.array([self.origin])
        chains_to_page = np.ones(1, object)
        for step in self.steps:
            chains_by_link = chains_to_page[np.searchsorted(pages, step.sources)]
            pages, page_of_link = np.unique(step.targets, return_inverse=True)
            chains_to_page = np.zeros(len(pages), object)
            np.add.at(chains_to_page, page_of_link, chains_by_link)
        return int(chains_to_page[0])

    def __iter__(self) -> Iterator[list[int]]:
        """Every chain in turn. The first is one whose weakest page ranks highest."""
        return _walk(self.origin, _best_links_first(self.steps))


def _best_links_first(steps: list[ChainStep]) -> list[ChainStep]:
    """Sorts each step by source, and each page's links by the weakest page that a chain must pass if it takes them.

    It works back from the goal. For each of the `pages`, `weakest` is the weakest page of the best way from there on.
    """
    if not steps:
        return []
    pages = steps[-1].targets[:1]  # The goal is on every chain, so it does not count.
    weakest = np.zeros(1, np.uint32)
    ordered = []
    for step in reversed(steps):
        cost = weakest[np.searchsorted(pages, step.targets)]
        if len(cost) > 1:
            order = np.lexsort((step.targets, cost, step.sources))
            step = ChainStep(step.sources[order], step.targets[order])
            cost = cost[order]
        is_best_link = starts_of_runs(step.sources)
        pages = step.sources[is_best_link]
        weakest = np.maximum(cost[is_best_link], pages)
        ordered.append(step)
    return ordered[::-1]


def _walk(origin: int, steps: list[ChainStep]) -> Iterator[list[int]]:
    """A depth-first walk along steps that are sorted by source. A chain may be too long for recursion."""

    @lru_cache(_FORKS_REMEMBERED)
    def next_pages(depth: int, page: int) -> list[int]:
        step = steps[depth]
        start, stop = step.sources.searchsorted(np.array([page, page + 1], np.uint32)).tolist()
        return list(step.targets[start:stop].tolist())

    chain: list[int] = []
    untried = [iter([origin])]  # For each depth so far, the pages that have not yet stood there.
    while untried:
        depth = len(untried) - 1
        del chain[depth:]
        page = next(untried[depth], None)
        if page is None:
            untried.pop()
        elif depth == len(steps):
            yield [*chain, page]
        else:
            chain.append(page)
            untried.append(iter(next_pages(depth, page)))
