"""The graph on the engine."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from minispark import RDD
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Floats, Ids, Ints

# Sending a link to another partition takes several times the link's size, so a task sends at most so many at once.
LINKS_AT_A_TIME = 1 << 22


class Sums(StrEnum):
    """How the weights of a link with very many rows are added. The two ways can differ in the last digit."""

    EXACT = "exact"
    # From the least weight to the greatest, with all rows in memory. Some stored checkpoints need this to resume.
    IN_ORDER = "in order"


@dataclass(frozen=True)
class RepeatRule:
    """What becomes of rows that have the same source and target.

    By default they are one link. With `keep`, each row is a link. If rows are `weighted`, they are one link whatever
    `keep` says, and `sums` says how their weights are added.
    """

    keep: bool = False
    weighted: bool = False
    sums: Sums = Sums.EXACT


DROP_REPEATS = RepeatRule()


@dataclass(frozen=True, slots=True)
class Backlinks:
    """`sources[offsets[v]:offsets[v + 1]]` are the ids that link to a partition's page v, ascending."""

    offsets: Ints
    sources: Ids
    weights: Floats | None = None

    def pieces(self) -> Iterator["Backlinks"]:
        """These links in pieces of at most LINKS_AT_A_TIME. Every piece has a list, maybe empty, for every page."""
        if len(self.sources) <= LINKS_AT_A_TIME:
            yield self
            return
        for start in range(0, len(self.sources), LINKS_AT_A_TIME):
            some = slice(start, start + LINKS_AT_A_TIME)
            offsets = np.clip(self.offsets, some.start, some.stop) - start
            weights = None if self.weights is None else self.weights[some]
            yield Backlinks(offsets, self.sources[some], weights)


@dataclass(frozen=True)
class Graph:
    """Three cached RDDs that are partitioned alike, so that joins among them shuffle nothing.

    Each has one `(partition, block)` pair in every partition, and the block has an entry for each of its pages:

    - `titles`: Strings.
    - `links`: Ids, with how many links leave the page. The links themselves are kept at their targets.
    - `backlinks`: Backlinks, with the pages that link to the page.

    If links have weights, a fourth RDD, `strengths`, has the total weight of the links that leave each page, and
    `sums` says how the weights of repeated rows were added.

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

    @property
    def is_weighted(self) -> bool:
        return self.strengths is not None

    def out_degrees(self) -> Ids:
        return np.concatenate(self.links.values().collect())
