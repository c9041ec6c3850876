"""Data on links, consistency, aggregates and fixed steps in vertex programs."""

import shutil
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reference import graph_table, pagerank, rows_of, small_blocks
from wikigraph import InputError, VertexProgram, WikigraphError
from wikigraph.compute.vertex.colouring import colour_classes
from wikigraph.compute.vertex.program import AllLinks

PAIRS = st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=1, max_size=20, unique=True)


class Distances(VertexProgram):
    combine, identity = np.minimum, np.inf

    def start(self, pages):
        return np.where(np.arange(len(pages)) == pages.find("0"), 0, np.inf)

    def start_links(self, links):
        return links.weights

    def gather(self, values, neighbours, lengths):
        return values[neighbours] + lengths

    def apply(self, values, pages, gathered):
        values[pages] = np.minimum(values[pages], gathered)


@settings(max_examples=20)
@given(PAIRS, st.sampled_from(["vertex", "edge", "full"]), st.booleans())
def test_weighted_shortest_paths(package, pairs, consistency, both_ways):
    package("scipy")
    from scipy.sparse.csgraph import dijkstra

    pairs, lengths, program = sorted({(0, 1), *pairs}), np.zeros((9, 9)), Distances()
    weights = np.random.default_rng(len(pairs)).random(len(pairs)) + 0.1
    lengths[tuple(zip(*pairs, strict=True))] = weights
    program.consistency, program.both_ways = consistency, both_ways
    with patch("wikigraph.compute.vertex.edges.HUB_EDGES", 2):
        found = dict(rows_of(program.run(graph_table(pairs).append_column("w", pa.array(weights)), weights="w")))
    expected = dijkstra(lengths, not both_ways, 0)
    assert found == pytest.approx({title: expected[int(title)] for title in found})


@given(PAIRS, st.sampled_from([1, 2]))
def test_pages_of_one_colour_are_far_apart(pairs, distance):
    classes = colour_classes(9, AllLinks(*np.array(pairs, np.uint32).T, None), distance)
    near = [{b for pair in pairs for a, b in (pair, pair[::-1]) if a == page} for page in range(9)]
    assert sorted(np.concatenate(classes)) == list(range(9))
    for a, b in (pair for pages in classes for pair in combinations(pages, 2)):
        assert b not in near[a] and (distance == 1 or not near[a] & near[b])


class Colours(VertexProgram):
    combine, identity, both_ways, max_steps = np.bitwise_or, 0, True, 20

    def start(self, pages):
        return np.zeros(len(pages), np.int64)

    def gather(self, values, neighbours):
        return 1 << values[neighbours]

    def apply(self, values, pages, gathered):
        values[pages] = np.log2(~gathered & (gathered + 1))


def test_greedy_colouring_oscillates_when_synchronous_and_ends_under_edge_consistency():
    pairs = [(a, b) for a, b in np.random.default_rng(1).integers(0, 60, (200, 2)).astype(str) if a != b]
    with pytest.raises(WikigraphError, match="no convergence"):
        (program := Colours()).run(graph_table(pairs))
    program.consistency = "edge"
    colours = dict(rows_of(program.run(graph_table(pairs))))
    assert all(colours[a] != colours[b] for a, b in pairs)
    with small_blocks(500, workers=3) as context:
        assert dict(rows_of(program.run(graph_table(pairs), context))) == colours


@pytest.mark.parametrize("consistency", ["strong", 0.9, None, ["edge"]])
def test_an_unknown_consistency_is_refused(consistency):
    (program := Colours()).consistency = consistency
    with pytest.raises(ValueError, match="consistency must be one of synchronous, vertex, edge, full"):
        program.run(graph_table(["ab"]))


def pushes():
    """Spark's workers cannot import this file, and a class that is made here goes to them by value."""

    class Pushes(VertexProgram):
        """PageRank whose links hold what they carry, and whose aggregate is the rank of the pages without links."""

        fixed_steps = 5

        def start(self, pages):
            self._degrees = pages.out_degrees
            return np.ones(len(pages))

        def start_links(self, links):
            return 1 / self._degrees[links.sources]

        def sync_values(self, values):
            return values[self._degrees == 0].sum() / len(values)

        def gather(self, values, neighbours, carried):
            return carried

        def apply(self, values, pages, gathered):
            values[pages] = 0.15 + 0.85 * (gathered + self.synced)

        def scatter_links(self, values, pages, neighbours, data):
            return values[pages] / self._degrees[pages]

    return Pushes


ROWS = [tuple(row) for row in ("ab", "ac", "bc", "ca", "cd", "ea")]


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["minispark", pytest.param("spark", marks=pytest.mark.spark)])
def test_scatter_writes_links_and_the_next_step_reads_the_aggregate(request, engine):
    context = request.getfixturevalue("spark") if engine == "spark" else None
    (program := pushes()()).fixed_steps = 2
    assert dict(rows_of(program.run(graph_table(ROWS), context))) == pytest.approx(pagerank(ROWS, 2, dangling="spread"))


def test_a_checkpoint_of_format_2_holds_the_links_data(tmp_path):
    shutil.copytree(Path(__file__).parent / "stored/program-2", tmp_path / "saved")
    kind = pushes()
    with patch.object(kind, "apply", autospec=True, side_effect=kind.apply) as apply:
        found = kind().run(graph_table(ROWS), checkpoint=tmp_path / "saved")
    assert apply.call_count == 3  # It was stored after two steps.
    assert dict(rows_of(found)) == pytest.approx(pagerank(ROWS, 5, dangling="spread"))


@pytest.mark.parametrize(
    ("combine", "identity", "expected"), [(np.add, (0, 0), 1.5), ((np.maximum, np.add), (0, 0), 1)]
)
def test_a_gather_of_several_values(combine, identity, expected):
    class Means(VertexProgram):
        fixed_steps = 1

        def start(self, pages):
            return pages.out_degrees.astype(float)

        def gather(self, values, neighbours):
            return values[neighbours], np.ones(len(neighbours))

        def apply(self, values, pages, gathered):
            values[pages] = gathered[0] / np.maximum(gathered[1], 1)

    Means.combine, Means.identity = combine, identity
    assert dict(rows_of(Means().run(graph_table(ROWS))))["c"] == expected


def test_links_to_deferred_sinks_are_written_too():
    class Adds(VertexProgram):
        def start(self, pages):
            return np.ones(len(pages))

        def start_links(self, links):
            return np.zeros(len(links.sources))

        def gather(self, values, neighbours, data):
            return data

        def apply(self, values, pages, gathered):
            values[pages] = gathered + 10

        def scatter_links(self, values, pages, neighbours, data):
            return values[pages]

    (program := Adds()).defers_sinks = True
    assert dict(rows_of(program.run(graph_table(["ab", "bc"])))) == {"a": 10, "b": 20, "c": 30}


def test_a_checkpoint_of_fixed_steps_is_not_taken_for_a_finished_run(tmp_path):
    (program := Colours()).fixed_steps = 1
    program.run(graph_table(ROWS), checkpoint=tmp_path)
    with pytest.raises(InputError, match="fixed_steps"):
        Colours().run(graph_table(ROWS), checkpoint=tmp_path)
