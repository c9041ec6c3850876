"""Depths and the bow tie, against igraph."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.click_graphs import bow_tie_by_igraph, chain_of, depths_by_igraph, lists_of, small_graphs
from wikigraph.compute.reach import PartOfBowTie, bow_tie, depths_from, finishing_order
from wikigraph.compute.search_kernels import UNREACHED


def parts_of(pages, links):
    parts = bow_tie(lists_of(pages, links, reverse=True), lists_of(pages, links))
    return np.array([part.name.lower() for part in PartOfBowTie])[parts].tolist()


@given(small_graphs())
def test_the_bow_tie(package, graph):
    assert parts_of(*graph) == bow_tie_by_igraph(package("igraph").Graph(*graph, directed=True))


@given(small_graphs(), st.lists(st.integers(0, 99), min_size=1, max_size=4))
def test_depths(package, graph, numbers):
    starts = [number % graph[0] for number in numbers]
    depths = [None if depth == UNREACHED else depth for depth in depths_from(lists_of(*graph), starts)]
    assert depths == depths_by_igraph(package("igraph").Graph(*graph, directed=True), starts)


@given(small_graphs())
def test_pages_finish_as_in_a_recursive_search(graph):
    pages, links = graph
    seen, finished = set(), []

    def visit(page):
        if page not in seen:
            seen.add(page)
            for target in (target for source, target in links if source == page):
                visit(target)
            finished.append(page)

    for page in range(pages):
        visit(page)
    assert finishing_order(lists_of(pages, links)).tolist() == finished


@pytest.mark.parametrize(("bridge", "loser"), [((3, 2), "out"), ((2, 3), "in")])
def test_of_equal_components_the_core_has_the_first_page(bridge, loser):
    assert parts_of(4, [(0, 3), (3, 0), (1, 2), (2, 1), bridge]) == ["core", loser, loser, "core"]


def test_a_chain_and_a_cycle_of_a_million_pages():
    pages = 1_000_000
    chain = chain_of(pages)
    assert np.array_equal(depths_from(lists_of(pages, chain), [0]), np.arange(pages))
    assert parts_of(pages, chain) == ["core"] + ["out"] * (pages - 1)
    assert parts_of(pages, np.vstack([chain, [pages - 1, 0]])) == ["core"] * pages
