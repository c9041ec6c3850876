"""A block of titles with their ranks, and the keys by which they are sorted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from wikigraph.columns.blocks import Block, Column
from wikigraph.columns.sort import smallest
from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.arrays import Floats, padded

COLUMNS = {"title": "string", "rank": "double"}
Order = Literal["title", "rank"]
_SIGN = np.uint64(1 << 63)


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
        count, width = len(self), 8 if order == "rank" else 9
        fixed = np.zeros((count, width), np.uint8)
        fixed[:, -8:] = _flip(self.ranks.view(np.uint64)).astype(">u8").view(np.uint8).reshape(count, 8)
        both = Strings.concatenate([Strings(padded(fixed.ravel()), np.arange(count + 1) * width), self.titles])
        pieces = np.arange(2 * count).reshape(2, count).T
        joined = both.take((pieces if order == "rank" else pieces[:, ::-1]).ravel())
        return Strings(joined.data, joined.offsets[::2].copy())

    @staticmethod
    def from_keys(order: Order, keys: Strings) -> "RankRows":
        data, starts, ends = keys.spans()
        if order == "rank":
            titles, fixed = Spans(data, starts + 8, ends), Spans(data, starts, starts + 8)
        else:
            titles, fixed = Spans(data, starts, ends - 9), Spans(data, ends - 8, ends)
        bits = fixed.packed().data[: 8 * len(keys)].view(">u8").astype(np.uint64)
        return RankRows(titles.packed(), _flip(bits).view(np.float64))


def _flip(bits: Any) -> Any:
    """Maps the bits of doubles to integers that ascend as the doubles descend, and back."""
    return np.where(bits & _SIGN, bits, bits ^ ~_SIGN)
