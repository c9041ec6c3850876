"""Adds up, for each page, a value of every page that links to it.

Backlinks read those values at random, and in a large graph each read misses the cache. So its links are put in
segments by source, which read the values from first to last. A page's sources still ascend, so no sum changes.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.compute.summing_kernels import Segments, fill_segments, pull_sums, push_sums
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.native.arrays import Floats

# The values of this many pages stay in a processor's cache.
CACHED_PAGES = 1 << 21
_SEGMENT_BITS = 7
_NO_WEIGHTS = np.empty(0)


@dataclass(frozen=True, slots=True)
class SegmentedLinks:
    """The links to a partition, which has so many `pages`."""

    pages: int
    segments: Segments


def links_to_sum(engine: Engine, graph: Graph) -> RDD:
    """A block for `add_up` in each partition, in the layout that suits the graph's size."""
    if graph.partitions.pages <= CACHED_PAGES:
        return graph.backlinks
    return engine.cache(graph.backlinks.mapValues(partial(segmented, graph.partitions.pages)))


def segmented(all_pages: int, links: Backlinks) -> SegmentedLinks:
    pages, weights = len(links.offsets) - 1, _NO_WEIGHTS if links.weights is None else links.weights
    bits = min(_SEGMENT_BITS, 32 - pages.bit_length())
    starts = np.zeros((all_pages >> bits) + 3, np.int64)
    segments = Segments(bits, starts, np.empty_like(links.sources), np.empty_like(weights))
    fill_segments(links.offsets, links.sources, weights, segments)
    return SegmentedLinks(pages, segments)


def add_up(values: Any, links: Backlinks | SegmentedLinks) -> Floats:
    """For each of a partition's pages, the sum of the broadcast `values` of its sources, times any weights."""
    if isinstance(links, SegmentedLinks):
        push_sums(links.segments, values.value, sums := np.zeros(links.pages))
    else:
        weights, sums = _NO_WEIGHTS if links.weights is None else links.weights, np.empty(len(links.offsets) - 1)
        pull_sums(links.offsets, links.sources, weights, values.value, sums)
    return sums
