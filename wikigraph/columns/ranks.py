"""A block of titles with their ranks, and the keys by which they are sorted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from wikigraph.columns import keys
from wikigraph.columns.blocks import Block, Column
from wikigraph.columns.sort import smallest
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Floats

COLUMNS = {"title": "string", "rank": "double"}
Order = Literal["title", "rank"]


@dataclass(frozen=True, slots=True)
class RankRows(Block):
    titles: Strings
    ranks: Floats

    @staticmethod
    def concatenate(blocks: Sequence["RankRows"]) -> "RankRows":
        ranks = np.concatenate([np.empty(0), *(block.ranks for block in blocks)])
        return RankRows(Strings.concatenate([block.titles for block in blocks]), ranks)

    def __len__(self) -> int:
        return len(self.ranks)

    def take(self, which: Any) -> "RankRows":
        return RankRows(self.titles.take(which), self.ranks[which])

    def pairs(self) -> list[tuple[str, float]]:
        return [(self.titles.text(k), rank) for k, rank in enumerate(self.ranks.tolist())]

    def columns(self) -> Sequence[Column]:
        return self.titles.spans(), self.ranks

    def highest(self, count: int) -> "RankRows":
        """The first `count` rows by rank descending, then by title."""
        rows = self
        if 0 < count < len(self):
            rows = self.take(self.ranks >= np.partition(self.ranks, -count)[-count])
        return RankRows.from_keys("rank", smallest(count, rows.to_keys("rank")))

    def to_keys(self, order: Order) -> Strings:
        """Each row as a string, such that byte order is `order`: rank and title, or title, a zero and rank."""
        ranks, titles = keys.descending(self.ranks), self.titles.spans()
        return keys.joined(ranks, titles) if order == "rank" else keys.joined(titles, np.zeros(len(self), "u1"), ranks)

    @staticmethod
    def from_keys(order: Order, strings: Strings) -> "RankRows":
        if order == "rank":
            ranks, titles = keys.head(strings.spans(), ">u8")
        else:
            titles, ranks = keys.tail(strings.spans(), ">u8")
            titles = titles._replace(ends=titles.ends - 1)
        return RankRows(titles.packed(), keys.from_descending(ranks))
