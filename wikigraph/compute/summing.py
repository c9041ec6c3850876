"""Adds up, for each page, a value of every page that links to it.

Backlinks read those values at random, and in a large graph each read misses the cache. So a large graph's links
are put in *segments*, each with the links from a short run of sources, and the values are read from first to last.
A page's sources still ascend, so no sum changes.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.compute.summing_kernels import Segments, fill_segments, pull_sums, push_sums
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.native.arrays import Floats

# The values of this many pages stay in a processor's cache.
CACHED_PAGES = 1 << 21
# A segment has the links from 2 ** 7 sources, or from fewer if a link would not fit in 32 bits.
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
    """One partition's links in segments. `all_pages` counts the pages of the whole graph."""
    pages = len(links.offsets) - 1
    weights = _weights_of(links)
    bits = min(_SEGMENT_BITS, 32 - pages.bit_length())
    segment_count = (all_pages >> bits) + 1
    starts = np.zeros(segment_count + 2, np.int64)
    segments = Segments(bits, starts, np.empty_like(links.sources), np.empty_like(weights))
    fill_segments(links.offsets, links.sources, weights, segments)
    return SegmentedLinks(pages, segments)


def add_up(values: Broadcast[Floats], links: Backlinks | SegmentedLinks) -> Floats:
    """For each of a partition's pages, the sum of the `values` of its sources, times any weights."""
    if isinstance(links, SegmentedLinks):
        sums = np.zeros(links.pages)
        push_sums(links.segments, values.value, sums)
    else:
        sums = np.empty(len(links.offsets) - 1)
        pull_sums(links.offsets, links.sources, _weights_of(links), values.value, sums)
    return sums


def _weights_of(links: Backlinks) -> Floats:
    """The kernels take an empty array where links have no weights."""
    return _NO_WEIGHTS if links.weights is None else links.weights
