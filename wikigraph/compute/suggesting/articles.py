"""A block of articles, as it waits in the engine's cache between the passes over all prose."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import starts_of_groups
from wikigraph.columns.strings import Spans, Strings
from wikigraph.compute.suggesting.characters import character_table
from wikigraph.compute.suggesting.list_kernels import offsets_of_owners, owners_of_items, places_in_lists
from wikigraph.compute.suggesting.token_kernels import write_keys
from wikigraph.native.arrays import Bytes, Flags, Int32s, Ints, padded

_CODEC = "lz4"


@dataclass(frozen=True, slots=True)
class CompressedStrings:
    """Strings that take less room, for the prose of a large wiki waits in scratch files."""

    data: Bytes
    offsets: Ints

    @staticmethod
    def of(strings: Strings) -> "CompressedStrings":
        compressed = pa.Codec(_CODEC).compress(strings.joined())
        return CompressedStrings(np.frombuffer(compressed, np.uint8).copy(), strings.offsets)

    def unpacked(self) -> Strings:
        size = int(self.offsets[-1])
        return Strings(padded(memoryview(pa.Codec(_CODEC).decompress(self.data, size))), self.offsets)


@dataclass(frozen=True, slots=True)
class PageAnchors:
    """The distinct anchors of each of some articles. Those of article i lie from `offsets[i]` on, by ascending keys."""

    offsets: Ints
    keys: Ints
    targets: Int32s
    texts: CompressedStrings

    @staticmethod
    def of(articles: Ints, texts: Spans, targets: Int32s, article_count: int) -> "PageAnchors":
        """From the article, the text and the target of each link."""
        keys = keys_of(texts)
        order = np.lexsort((targets, keys, articles))
        order = order[starts_of_groups(articles[order], keys[order], targets[order])]
        offsets = offsets_of_owners(articles[order], article_count)
        return PageAnchors(offsets, keys[order], targets[order], CompressedStrings.of(texts.select(order).packed()))

    def articles(self) -> Ints:
        """The article of each anchor."""
        return owners_of_items(self.offsets)


@dataclass(frozen=True, slots=True)
class Articles:
    """An *article* is known by its place in the block. `pages` has the row of each in the index's page table."""

    pages: Int32s
    prose: CompressedStrings
    anchors: PageAnchors

    @property
    def size(self) -> int:
        anchors = self.anchors
        large_arrays = self.prose.data, anchors.keys, anchors.targets, anchors.texts.data, anchors.texts.offsets
        return sum(array.nbytes for array in large_arrays)

    def pieces(self, most_bytes: int) -> list["Articles"]:
        """The block is never cut, as it is smaller than its pages were."""
        return [self]

    def only(self, is_kept: Flags) -> "Articles":
        if is_kept.all():
            return self
        kept = np.flatnonzero(is_kept)
        owners, places = places_in_lists(self.anchors.offsets, kept)
        anchors = replace(
            self.anchors,
            offsets=offsets_of_owners(owners, len(kept)),
            keys=self.anchors.keys[places],
            targets=self.anchors.targets[places],
            texts=CompressedStrings.of(self.anchors.texts.unpacked().take(places)),
        )
        return Articles(self.pages[kept], CompressedStrings.of(self.prose.unpacked().take(kept)), anchors)


def keys_of(texts: Spans) -> Ints:
    """The key of each text, as `token_kernels` defines it."""
    keys = np.empty(len(texts.starts), np.int64)
    write_keys(texts, character_table(), keys)
    return keys
