"""Breadth-first and depth-first search. Each visits a page once, and keeps its queue or stack in an array."""

from typing import NamedTuple

from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.native.arrays import Ids, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import signed

# What a search has for a page until it comes to that page.
UNREACHED = -1


class DepthFirstState(NamedTuple):
    """Each array has room for every page."""

    # The pages from the root to the one that is being visited.
    path: Ids
    # For each page, the place in `neighbours` of the next link to try. It must come as UNREACHED.
    next_link: Ints
    # The pages whose links have all been tried, in that order.
    finished: Ids


@kernel
def search_breadth_first(links: AdjacencyLists, queue: Ids, starts: int, depths: Ints) -> int:
    """Give a depth to each UNREACHED page that can be reached from `queue[:starts]`, which must be distinct.

    Returns how many pages `queue` then has. Invariant: the depths along the queue never fall, so a page is first
    reached by a shortest path.
    """
    for place in range(starts):
        depths[queue[place]] = 0
    visited = 0
    reached = starts
    while visited < reached:
        page = queue[visited]
        visited += 1
        for link in range(links.offsets[page], links.offsets[page + 1]):
            neighbour = links.neighbours[link]
            if depths[neighbour] == UNREACHED:
                depths[neighbour] = depths[page] + 1
                queue[reached] = neighbour
                reached += 1
    return reached


@kernel
def search_depth_first(links: AdjacencyLists, state: DepthFirstState) -> None:
    """Fill `state.finished` with all pages.

    Invariant: if one strongly connected component links to another, its last page finishes after all of the other's.
    """
    finished = 0
    for root in range(len(state.finished)):
        if state.next_link[root] == UNREACHED:
            finished = _finish_all_from(links, root, state, finished)


@helper
def _finish_all_from(links: AdjacencyLists, root: int, state: DepthFirstState, finished: int) -> int:
    """Returns the new count of finished pages. Invariant: each page of the path links to the next."""
    state.path[0] = root
    state.next_link[root] = links.offsets[root]
    length = 1
    while length:
        page = state.path[length - 1]
        link = state.next_link[page]
        if link == links.offsets[page + 1]:
            state.finished[finished] = page
            finished += 1
            length -= 1
            continue
        state.next_link[page] = link + 1
        neighbour = links.neighbours[link]
        if state.next_link[neighbour] == UNREACHED:
            state.next_link[neighbour] = links.offsets[neighbour]
            state.path[length] = neighbour
            length += 1
    return finished


@kernel
def lowest_of_largest_component(links_in: AdjacencyLists, finished: Ids, queue: Ids, depths: Ints) -> int:
    """The lowest id that is in a largest strongly connected component. `depths` must come as UNREACHED.

    This is the second half of Kosaraju's algorithm: `finished` is from a depth-first search along the links out.
    Invariant: all components that link to a root's have been reached before it, so a search from the root against
    the links reaches just its own component.
    """
    best_size = 0
    best_page = 0
    for place in range(len(finished) - 1, -1, -1):
        root = finished[place]
        if depths[root] != UNREACHED:
            continue
        queue[0] = root
        size = search_breadth_first(links_in, queue, 1, depths)
        lowest = signed(root)
        for member in range(size):
            lowest = min(lowest, signed(queue[member]))
        if size > best_size or (size == best_size and lowest < best_page):
            best_size = size
            best_page = lowest
    return best_page
