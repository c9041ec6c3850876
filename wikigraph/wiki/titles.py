"""All the titles that a wiki names: those of its pages, of its redirects, and of the pages that it lacks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wikigraph.columns.strings import Spans
from wikigraph.graph.dictionary import TitleDictionary
from wikigraph.graph.partitions import Partitions
from wikigraph.native.arrays import Ids
from wikigraph.wiki.ends import LinkEnds

# Turns a dictionary's keys into titles. Each kind of source puts something of its own before a title.
Speller = Callable[[Spans], Spans]


@dataclass(frozen=True)
class MissingOrder:
    """How missing titles are counted: through all of the dictionary's first shard, then its second, and so on.

    The dictionary's own numbers take the shards by turns. In this order a shard is a range instead, like a partition
    of a graph, so red links are sorted by the same code as other links, and arrive where their titles are.
    """

    shards: int
    shard_size: int

    def partitions(self) -> Partitions:
        starts = np.arange(self.shards + 1) * self.shard_size
        return Partitions(starts, starts)

    def all_missing(self) -> LinkEnds:
        """Ends for all titles, by their numbers in the dictionary, as they would be if the wiki had no page."""
        missing = np.arange(self.shards * self.shard_size, dtype=np.int32)
        return LinkEnds.of_missing_titles(missing.reshape(self.shards, self.shard_size).T.ravel())

    def title_numbers(self, missing: Ids) -> Ids:
        """The dictionary's number of each missing title."""
        shards, places = np.divmod(missing, self.shard_size)
        return np.asarray(places * self.shards + shards, np.uint32)


@dataclass(frozen=True)
class WikiTitles:
    dictionary: TitleDictionary
    spell: Speller

    @property
    def missing_order(self) -> MissingOrder:
        return MissingOrder(self.dictionary.count, self.dictionary.bound // self.dictionary.count)
