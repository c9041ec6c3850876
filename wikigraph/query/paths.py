"""The shortest chains of links from one page to another, by their titles."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from wikigraph.errors import quoted
from wikigraph.query.breadth_first import shortest_chains
from wikigraph.query.chains import Chains
from wikigraph.store.store import Store

_TITLES_REMEMBERED = 1 << 16


def shortest_paths(store: Store, origin: int, goal: int, most_links: int | None) -> "ShortestPaths":
    chains = shortest_chains(store.links_out, store.links_in, origin, goal, most_links)
    return ShortestPaths(store, origin, goal, chains)


class ShortestPaths:
    """What a search for paths found. The chains are made only as they are taken."""

    def __init__(self, store: Store, origin: int, goal: int, chains: Chains | None) -> None:
        self._store = store
        self._origin = origin
        self._goal = goal
        self._chains = chains

    @property
    def origin(self) -> str:
        """The title of the first page."""
        return self._store.pages.title(self._origin)

    @property
    def goal(self) -> str:
        """The title of the last page."""
        return self._store.pages.title(self._goal)

    @property
    def links(self) -> int | None:
        """How many links each chain has; None if there is no chain."""
        return None if self._chains is None else len(self._chains.steps)

    def count(self) -> int:
        """How many chains there are."""
        with self._store.reading():
            return 0 if self._chains is None else self._chains.count()

    def chains(self, limit: int | None = None, *, offset: int = 0) -> Iterator[list[str]]:
        """Each chain as a list of titles. The very first is one whose weakest page ranks highest."""
        if self._chains is None:
            return
        title_of = lru_cache(_TITLES_REMEMBERED)(self._store.pages.title)
        stop = None if limit is None else offset + limit
        with self._store.reading():
            for chain in islice(self._chains, offset, stop):
                yield list(map(title_of, chain))

    def why_none(self) -> list[str]:
        """The usual causes for there being no chain, as far as they hold here. Each is a clause for a message."""
        if self._chains is not None:
            return []
        causes = []
        with self._store.reading():
            # A link from a page to itself leads nowhere.
            if (self._store.links_out.of(self._origin) == self._origin).all():
                causes.append(self._origin_is_a_dead_end())
            if (self._store.links_in.of(self._goal) == self._goal).all():
                causes.append(f"no other page links to {quoted(self.goal)}")
        return causes

    def _origin_is_a_dead_end(self) -> str:
        cause = f"{quoted(self.origin)} links to no other page"
        row = self._store.pages.take(range(self._origin, self._origin + 1), ["red_links"])
        red_links = row["red_links"][0].as_py()
        if not red_links:
            return cause
        verb = "is" if red_links == 1 else "are"
        return f"{cause}, only to {red_links:,} that {verb} missing"
