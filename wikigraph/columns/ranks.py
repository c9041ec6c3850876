"""A block of titles with their ranks, and the keys by which they are sorted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wikigraph.columns import keys
from wikigraph.columns.arrays import concatenated
from wikigraph.columns.blocks import Block, Column
from wikigraph.columns.sort import smallest
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Array, Floats

COLUMNS = {"title": "string", "rank": "double"}
Order = Literal["title", "rank"]
_BY_RANK = keys.KeyLayout(lead=keys.DESCENDING)
_BY_TITLE = keys.KeyLayout(rider=keys.DESCENDING)


@dataclass(frozen=True, slots=True)
class RankRows(Block):
    titles: Strings
    ranks: Floats

    @staticmethod
    def concatenate(blocks: Sequence["RankRows"]) -> "RankRows":
        ranks = concatenated((block.ranks for block in blocks), np.float64)
        return RankRows(Strings.concatenate([block.titles for block in blocks]), ranks)

    def __len__(self) -> int:
        return len(self.ranks)

    def take(self, which: Array | slice) -> "RankRows":
        return RankRows(self.titles.take(which), self.ranks[which])

    def pairs(self) -> list[tuple[str, float]]:
        return [(self.titles.text(k), rank) for k, rank in enumerate(self.ranks.tolist())]

    def columns(self) -> Sequence[Column]:
        return self.titles.spans(), self.ranks

    def highest(self, count: int) -> "RankRows":
        """The first `count` rows by rank descending, then by title."""
        rows = self
        if 0 < count < len(self):
            lowest_kept = np.partition(self.ranks, -count)[-count]
            rows = self.take(self.ranks >= lowest_kept)
        return RankRows.from_keys("rank", smallest(count, rows.to_keys("rank")))

    def to_keys(self, order: Order) -> Strings:
        """Each row as a string, such that the strings' bytes sort in the given `order`."""
        ranks = keys.descending(self.ranks)
        if order == "rank":
            return _BY_RANK.pack(self.titles.spans(), lead=ranks)
        return _BY_TITLE.pack(self.titles.spans(), rider=ranks)

    @staticmethod
    def from_keys(order: Order, strings: Strings) -> "RankRows":
        if order == "rank":
            ranks, titles, _ = _BY_RANK.unpack(strings)
        else:
            _, titles, ranks = _BY_TITLE.unpack(strings)
        return RankRows(titles.packed(), keys.from_descending(ranks))
