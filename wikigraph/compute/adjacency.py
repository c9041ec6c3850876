"""A whole graph in two arrays, for algorithms that go from page to page and so cannot be cut into partitions."""

from typing import NamedTuple

from wikigraph.native.arrays import Array, Ids, Ints


class AdjacencyLists(NamedTuple):
    """`neighbours[offsets[v]:offsets[v + 1]]` are the pages that page v links to, or else those that link to it.

    No list has a page twice. `neighbours` is a mapped file of an index, so it is read-only and needs no memory.
    """

    offsets: Ints
    neighbours: Ids

    @property
    def pages(self) -> int:
        return len(self.offsets) - 1

    def counts_of(self, pages: Array) -> Ints:
        """The length of each of some pages' lists."""
        return self.offsets[1:][pages] - self.offsets[pages]
