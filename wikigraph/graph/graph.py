"""The graph on the engine."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from minispark import RDD
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Floats, Ids, Ints

# Sending a link elsewhere takes several times its own size, so a task does that with no more at once.
LINKS_AT_A_TIME = 1 << 22


class Sums(StrEnum):
    """How the weights of a link with very many rows are added. The two ways can differ in the last digit."""

    EXACT = "exact"
    # From the least weight to the greatest, with all rows in memory. Some stored checkpoints are of such graphs.
    IN_ORDER = "in order"


@dataclass(frozen=True, slots=True)
class Backlinks:
    """`sources[offsets[v]:offsets[v + 1]]` are the ids that link to a partition's page v, ascending."""

    offsets: Ints
    sources: Ids
    weights: Floats | None = None

    def pieces(self) -> Iterator["Backlinks"]:
        """Itself; or if it has very many links, the same pages again and again, each time with some of them."""
        if len(self.sources) <= LINKS_AT_A_TIME:
            yield self
            return
        for start in range(0, len(self.sources), LINKS_AT_A_TIME):
            some = slice(start, start + LINKS_AT_A_TIME)
            offsets = np.clip(self.offsets, some.start, some.stop) - start
            yield Backlinks(offsets, self.sources[some], None if self.weights is None else self.weights[some])


@dataclass(frozen=True)
class Graph:
    """Three cached RDDs that are partitioned alike, so that joins among them shuffle nothing.

    Each has one `(partition, block)` pair a partition, and the block has an entry for each of its pages:

    - `titles`: Strings.
    - `links`: how many links the page has. Where they lead is kept at their other ends, in
    - `backlinks`: Backlinks.

    If links have weights, `strengths` is a fourth, with the sum of those of each page's links, and `sums` says how
    the weights of repeated rows were added.
    A graph of an index has a `page_finder`, which gives the id and the title of the page that a typed title means.
    """

    partitions: Partitions
    titles: RDD
    links: RDD
    backlinks: RDD
    link_count: int
    strengths: RDD | None = None
    page_finder: Callable[[str], tuple[int, str]] | None = None
    sums: Sums = Sums.EXACT

    def out_degrees(self) -> Ids:
        return np.concatenate(self.links.values().collect())
