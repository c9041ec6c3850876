"""Graphs for the tests of the measures that count clicks, as igraph has them and as the kernels do."""

import numpy as np
from hypothesis import strategies as st

from wikigraph.compute.adjacency import AdjacencyLists


@st.composite
def small_graphs(draw, most_pages=40):
    """A count of pages, and some distinct links among them. A page may link to itself."""
    pages = draw(st.integers(1, most_pages))
    page = st.integers(0, pages - 1)
    count = draw(st.integers(0, 3 * pages))
    return pages, sorted(set(draw(st.lists(st.tuples(page, page), min_size=count, max_size=count))))


def lists_of(pages, links, reverse=False):
    """Each page's links out, or in if `reverse`. They are read-only, as those of an index are."""
    pairs = np.array(links, np.int64).reshape(-1, 2)
    owners, neighbours = pairs[:, ::-1].T if reverse else pairs.T
    order = np.lexsort((neighbours, owners))
    items = neighbours[order].astype(np.uint32)
    items.flags.writeable = False
    return AdjacencyLists(np.searchsorted(owners[order], np.arange(pages + 1)), items)


def chain_of(pages):
    return np.column_stack([np.arange(pages - 1), np.arange(1, pages)])


def bow_tie_by_igraph(graph):
    core = min(graph.connected_components("strong"), key=lambda pages: (-len(pages), min(pages)))
    parts = ["other"] * graph.vcount()
    for part in ("in", "out"):
        for page in graph.subcomponent(core[0], part):
            parts[page] = part
    for page in core:
        parts[page] = "core"
    return parts


def depths_by_igraph(graph, starts):
    nearest = np.min(graph.distances(sorted(set(starts)), mode="out"), axis=0)
    return [None if np.isinf(depth) else int(depth) for depth in nearest]


def harmonic_by_igraph(graph):
    return np.array(graph.harmonic_centrality(mode="in", normalized=False))


def relative_errors(estimates, exact):
    """Of the pages that some other page links to. The rest must have exactly 0."""
    assert not estimates[exact == 0].any()
    return np.abs(estimates[exact > 0] / exact[exact > 0] - 1)
