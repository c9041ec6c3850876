"""Which pages lead to which: the depth of each page below some others, and the bow tie. Both take linear time."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.search_kernels import (
    UNREACHED,
    DepthFirstState,
    lowest_of_largest_component,
    search_breadth_first,
    search_depth_first,
)
from wikigraph.native.arrays import Bytes, Ids, Ints


class PartOfBowTie(IntEnum):
    # The largest strongly connected component: each of its pages leads to every other.
    CORE = 0
    # The page leads to the core, but the core does not lead to it.
    IN = 1
    # The core leads to the page, but the page does not lead back.
    OUT = 2
    OTHER = 3


def depths_from(links: AdjacencyLists, start_pages: Sequence[int]) -> Ints:
    """For each page, the fewest steps along the lists from any of the `start_pages`, or UNREACHED."""
    starts = sorted(set(start_pages))
    queue = np.empty(links.pages, np.uint32)
    queue[: len(starts)] = starts
    depths = np.full(links.pages, UNREACHED, np.int64)
    search_breadth_first(links, queue, len(starts), depths)
    return depths


def bow_tie(links_in: AdjacencyLists, links_out: AdjacencyLists) -> Bytes:
    """Each page's PartOfBowTie. Of several largest components, the core is the one with the lowest id."""
    if not links_in.pages:
        return np.empty(0, np.uint8)
    core_page = _page_of_the_core(links_in, links_out)
    leads_to_core = depths_from(links_in, [core_page]) != UNREACHED
    is_reached_from_core = depths_from(links_out, [core_page]) != UNREACHED
    parts = np.full(links_in.pages, PartOfBowTie.OTHER, np.uint8)
    parts[leads_to_core] = PartOfBowTie.IN
    parts[is_reached_from_core] = PartOfBowTie.OUT
    parts[leads_to_core & is_reached_from_core] = PartOfBowTie.CORE
    return parts


def finishing_order(links: AdjacencyLists) -> Ids:
    """All pages, in the order in which a depth-first search leaves them."""
    state = DepthFirstState(
        path=np.empty(links.pages, np.uint32),
        next_link=np.full(links.pages, UNREACHED, np.int64),
        finished=np.empty(links.pages, np.uint32),
    )
    search_depth_first(links, state)
    return state.finished


def _page_of_the_core(links_in: AdjacencyLists, links_out: AdjacencyLists) -> int:
    finished = finishing_order(links_out)
    queue = np.empty(links_in.pages, np.uint32)
    depths = np.full(links_in.pages, UNREACHED, np.int64)
    return lowest_of_largest_component(links_in, finished, queue, depths)
