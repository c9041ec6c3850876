"""Rows of a text with a page that it can mean, and how they are added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wikigraph.columns.arrays import concatenated, starts_of_groups
from wikigraph.columns.strings import Strings
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.native.arrays import Array, Int32s, Ints

# What a text is to its target. Where several hold, the highest counts.
LINK_TEXT, SHORT_NAME, REDIRECT, TITLE = range(4)
KEY_BITS = 63


@dataclass(frozen=True, slots=True)
class AnchorRows:
    """`links` counts the pages that link the text to the target. It is 0 for a name that no link shows."""

    keys: Ints
    targets: Int32s
    links: Int32s
    kinds: Array
    texts: Strings

    @staticmethod
    def of(articles: Articles) -> "AnchorRows":
        anchors = articles.anchors
        count = len(anchors.keys)
        links = np.ones(count, np.int32)
        kinds = np.full(count, LINK_TEXT, np.int8)
        rows = AnchorRows(anchors.keys, anchors.targets, links, kinds, anchors.texts.unpacked())
        return rows.take(np.flatnonzero(anchors.keys))  # A picture's link has no text.

    @staticmethod
    def merged(blocks: Sequence["AnchorRows"]) -> "AnchorRows":
        """One row for each text and target, in the order of their keys and then their targets."""
        rows = AnchorRows(
            keys=concatenated((block.keys for block in blocks), np.int64),
            targets=concatenated((block.targets for block in blocks), np.int32),
            links=concatenated((block.links for block in blocks), np.int32),
            kinds=concatenated((block.kinds for block in blocks), np.int8),
            texts=Strings.concatenate([block.texts for block in blocks]),
        )
        order = np.lexsort((rows.targets, rows.keys))
        firsts = np.flatnonzero(starts_of_groups(rows.keys[order], rows.targets[order]))
        links = np.add.reduceat(rows.links[order], firsts, dtype=np.int32)
        return replace(rows.take(order[firsts]), links=links, kinds=np.maximum.reduceat(rows.kinds[order], firsts))

    def take(self, rows: Ints) -> "AnchorRows":
        return AnchorRows(
            self.keys[rows], self.targets[rows], self.links[rows], self.kinds[rows], self.texts.take(rows)
        )

    def in_ranges(self, count: int) -> Iterator[tuple[int, "AnchorRows"]]:
        """Cuts merged rows into `count` equal ranges of keys. A text's two cases fall into the same range."""
        width = ((1 << KEY_BITS) // count + 1) & ~1
        first_keys = np.array([number * width for number in range(count)], np.int64)
        bounds = [*np.searchsorted(self.keys, first_keys).tolist(), len(self.keys)]
        for number, (start, stop) in enumerate(pairwise(bounds)):
            if start < stop:
                yield number, self.take(np.arange(start, stop))
