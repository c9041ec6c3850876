"""HyperBall against igraph's exact sums, and its kernels against plain NumPy."""

import math
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.click_graphs import chain_of, harmonic_by_igraph, lists_of, relative_errors, small_graphs
from wikigraph.compute.harmonic import RunResources, harmonic_centrality, new_balls
from wikigraph.compute.harmonic_kernels import count_links_from_others, estimate_size, grow_balls

IN_MEMORY = RunResources()


def estimated(pages, links, resources=IN_MEMORY, report=lambda done: None):
    return harmonic_centrality(lists_of(pages, links), resources, report)


def counter_of(pages, rng):
    counter = np.zeros(64, np.uint8)
    np.maximum.at(counter, rng.integers(0, 64, pages), rng.geometric(0.5, pages).astype(np.uint8))
    return counter


@pytest.mark.slow
@given(small_graphs(most_pages=100))
def test_random_graphs(package, graph):
    errors = relative_errors(estimated(*graph), harmonic_by_igraph(package("igraph").Graph(*graph, directed=True)))
    # In so small a graph every page has a register of its own, so even the worst estimate is close.
    assert errors.max(initial=0) < 0.05


@given(small_graphs())
def test_links_from_others(graph):
    pages, links = graph
    counts = np.zeros(pages)
    count_links_from_others(lists_of(pages, links), counts)
    assert counts.tolist() == [sum(source != target == page for source, target in links) for page in range(pages)]


@given(st.lists(st.integers(1, 31), min_size=64, max_size=64))
def test_a_full_counter_has_the_estimate_of_flajolet(levels):
    expected = 0.709 * 64**2 / sum(2.0**-level for level in levels)
    assert estimate_size(np.array([0] * 64 + levels, np.uint8), 1) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("pages", [0, 1, 5, 30, 100, 200, 1000])
def test_the_estimate_has_no_bias(pages):
    rng = np.random.default_rng(pages)
    estimates = [estimate_size(counter_of(pages, rng), 0) for _ in range(3000)]
    assert np.mean(estimates) == pytest.approx(pages, rel=0.01)


@given(small_graphs(), st.sampled_from([0, 1000]))
def test_rounds_that_skip_unchanged_counters_equal_plain_ones(graph, most_pages):
    pages, links = graph
    rng = np.random.default_rng(len(links))
    counters = np.array([counter_of(rng.integers(0, 3), rng) for _ in range(pages)])
    balls = new_balls(pages, IN_MEMORY.allocate)
    balls.counters[:] = counters.ravel()
    balls.sizes[:] = balls.sums[:] = 0
    balls.grown[:pages] = range(pages)
    grown, radius = pages, 0
    while grown:
        grown, radius = grow_balls(lists_of(pages, links), balls, grown, radius, most_pages)

    sums = np.zeros(pages)
    for distance in range(1, pages):
        before = counters.copy()
        for source, target in links:
            counters[target] = np.maximum(counters[target], before[source])
        if distance > 1:
            for page in range(pages):
                sums[page] += (estimate_size(counters[page], 0) - estimate_size(before[page], 0)) / distance
    assert balls.counters.tolist() == counters.ravel().tolist()
    assert balls.sums.tolist() == sums.tolist()
    assert not balls.has_grown.any()


def test_a_chain_is_right_and_takes_far_fewer_than_quadratic_steps():
    pages = 5000
    counters_sent = []

    def one_round(links, balls, grown, radius, _most_pages):
        counters_sent.append(grown)
        return grow_balls(links, balls, grown, radius, 0)

    with patch("wikigraph.compute.harmonic.grow_balls", one_round):
        estimates = estimated(pages, chain_of(pages))
    exact = np.cumsum([0, *(1 / np.arange(1, pages))])
    assert relative_errors(estimates, exact).max() < 0.05
    # Each of the 16 runs would send `pages ** 2` counters if it sent all in every round.
    assert sum(counters_sent) < 16 * 64 * pages * math.log(pages / (16 * 64) + math.e)


def test_the_bits_do_not_depend_on_the_threads():
    links = np.unique(np.random.default_rng(1).integers(0, 3000, (9000, 2)), axis=0)
    reports = []
    several = estimated(3000, links, RunResources(runs_at_once=5), reports.append)
    assert several.tobytes() == estimated(3000, links).tobytes()
    assert reports == list(range(17))


@pytest.mark.parametrize(("memory", "runs", "spills"), [(300, 1, True), (310, 1, False), (999, 3, False)])
def test_the_runs_keep_to_half_of_the_memory(memory, runs, spills):
    pages, scratch_bytes = 1000, object()
    engine = SimpleNamespace(workers=8, driver_bytes=memory * pages // 4)
    with patch("wikigraph.compute.harmonic.usable_cores", return_value=8):
        resources = RunResources.of(engine, pages, scratch_bytes)
    assert (resources.runs_at_once, resources.allocate is scratch_bytes) == (runs, spills)
    assert spills or runs * sum(array.nbytes for array in new_balls(pages, resources.allocate)) <= memory * pages / 2
