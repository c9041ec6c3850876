"""A link that comes very often takes little memory, and has the same weight however it is read."""

import math
import random
import tracemalloc
from collections import defaultdict
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests import reference
from tests.reference import graph_table, read_ranks, rows_of, small_blocks
from wikigraph import InputError, PageRank
from wikigraph.graph.graph import Sums
from wikigraph.graph.partitions import Partitions
from wikigraph.graph.weights import WeightedEdges, sort_weighted

FEW_REPEATS = 16
PAGES = Partitions.dealt(3, 1)
WEIGHTS = st.floats(0, 1e300) | st.sampled_from([0.1, 1.0, 2.0**-53, 2.0**-106, 2.0**53])
PIECES = st.lists(st.lists(st.tuples(st.integers(0, 2), WEIGHTS), min_size=5, max_size=40), max_size=6)


@pytest.fixture(autouse=True, scope="module")
def links_are_soon_frequent():
    with patch("wikigraph.graph.weights._FEW_REPEATS", FEW_REPEATS):
        yield


def summed(pieces, room):
    """The weight of the link from each source to page 0."""
    received = (
        (0, WeightedEdges(np.array([row[0] for row in piece], np.uint64), np.array([row[1] for row in piece])))
        for piece in pieces
    )
    ((_, links),) = sort_weighted(PAGES, room, Sums.EXACT, 0, received)
    return dict(zip(links.sources.tolist(), links.weights.tolist(), strict=True))


@pytest.mark.slow
@given(PIECES)
@example([[(0, 1.0), (0, 2.0**-53), (0, 2.0**-106)] + [(0, 0.0)] * 20])  # Just over half a step.
@example([[(0, 1.0), (0, 2.0**-53)] + [(0, 0.0)] * 20])
def test_sums_are_those_of_fsum_whatever_the_room(pieces):
    by_source = defaultdict(list)
    for source, weight in (row for piece in pieces for row in piece):
        by_source[source].append(weight)
    sums = summed(pieces, room=1 << 30)
    assert sums == summed(pieces, room=0) == summed(pieces[::-1], room=500)
    assert sums == pytest.approx({source: math.fsum(weights) for source, weights in by_source.items()}, rel=1e-14)
    for source, weights in by_source.items():
        if len(weights) > FEW_REPEATS:
            assert sums[source] == math.fsum(weights)


def test_the_repeats_are_not_all_held():
    piece = WeightedEdges(np.zeros(10_000, np.uint64), np.full(10_000, 0.1))
    summed([[(0, 1.0)] * 99], room=0)  # Compiles.
    tracemalloc.start()
    try:
        ((_, links),) = sort_weighted(PAGES, 100_000, Sums.EXACT, 0, [(0, piece)] * 200)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert links.weights.tolist() == [math.fsum([0.1] * 2_000_000)]
    assert peak < 2_000_000  # The rows have 32 MB.


def test_ranks_do_not_depend_on_the_memory(tmp_path):
    rng = random.Random(1)
    rows = (f"{rng.choice('ab')}\t{rng.choice('abc')}\t{rng.random()}\n" for _ in range(3000))
    (tmp_path / "graph.tsv").write_text("".join(rows))
    ranks = PageRank(tmp_path / "graph.tsv", weights=3)
    ranks.write(tmp_path / "usual.tsv")
    with small_blocks(2000, memory="20K") as context:
        ranks.write(tmp_path / "tight.tsv", context)
    assert read_ranks(tmp_path / "tight.tsv") == read_ranks(tmp_path / "usual.tsv")


def test_a_sum_past_the_largest_double_is_refused(tmp_path):
    (tmp_path / "graph.tsv").write_text("a\tb\t1e308\n" * 400)
    with small_blocks(500) as context, pytest.raises(InputError, match="Scale them"):
        PageRank(tmp_path / "graph.tsv", weights=3).to_table(context)


@pytest.mark.slow
@pytest.mark.parametrize("undirected", [False, True])
def test_repeats_that_each_count_are_condensed_and_sent_in_pieces(undirected):
    rng = random.Random(1)
    rows = [(rng.choice("ab"), rng.choice("abc")) for _ in range(3000)] + [(f"p{k}", "a") for k in range(300)]
    ranks = PageRank(graph_table(rows), count_repeats=True, undirected=undirected)
    with small_blocks(300, memory="2K") as context, patch("wikigraph.graph.graph.LINKS_AT_A_TIME", 100):
        tight = ranks.to_table(context)
    assert tight == ranks.to_table()
    both_ways = rows + [(target, source) for source, target in rows] if undirected else rows
    assert dict(rows_of(tight)) == pytest.approx(reference.pagerank(both_ways, count_repeats=True))
