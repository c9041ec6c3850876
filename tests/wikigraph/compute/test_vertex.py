"""Vertex programs and what is built on them, against igraph."""

import random
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reference import read_rows, rows_of, small_blocks
from wikigraph import InputError, LinkGraph, PageRank, TextOptions, VertexProgram, WikigraphError
from wikigraph.api.components import component_rows
from wikigraph.compute.components import Labels
from wikigraph.compute.vertex import edges
from wikigraph.compute.vertex.steps import run_steps
from wikigraph.engine.choice import open_engine
from wikigraph.graph.titles import find_page
from wikigraph.index.temporary import unranked
from wikigraph.query.breadth_first import shortest_chains
from wikigraph.read.graphs import read_graph
from wikigraph.read.tables.inputs import Table
from wikigraph.store.store import Store

TITLES = st.sampled_from("abcdefghijé")
ROWS = st.lists(st.tuples(TITLES, TITLES), min_size=1, max_size=14, unique=True)
STANDARD = {"dangling": "spread", "normalize": True, "tolerance": 1e-11}


def table(rows):
    return pa.table(list(map(pa.array, zip(*rows, strict=True))), ["source", "target"])


def graph_of(engine, given):
    return read_graph(Table.find(engine, given, "graph", TextOptions()))


def components_of(engine, rows):
    result, _ = component_rows(Table.find(engine, table(rows), "graph", TextOptions()))
    return result.table()


def ranks_of(rows, context=None, **options):
    return dict(rows_of(PageRank(table(rows), **options).to_table(context)))


def check_against_igraph(igraph, rows, pairs, **options):
    theirs = igraph.Graph.TupleList(rows, directed=True)
    names = theirs.vs["name"]
    with open_engine() as engine:
        expected = {names[v]: min(names[w] for w in group) for group in theirs.components("weak") for v in group}
        assert dict(rows_of(components_of(engine, rows))) == expected
        store = Store(unranked(Table.find(engine, table(rows), "graph", TextOptions())))
        for origin, goal in pairs:
            chains = shortest_chains(store.links_out, store.links_in, store.find(origin), store.find(goal))
            chain = chains and store.pages.titles(next(iter(chains)))
            assert (len(chain) - 1 if chain else np.inf) == theirs.distances(origin, goal)[0][0]
            assert not chain or ((chain[0], chain[-1]) == (origin, goal) and set(pairwise(chain)) <= set(rows))
    teleport_set = sorted({origin for origin, _ in pairs[:2]})
    for from_titles, expected in [
        ((), theirs.pagerank()),
        (teleport_set, theirs.personalized_pagerank(reset_vertices=teleport_set)),
    ]:
        ours = ranks_of(rows, from_titles=from_titles, **STANDARD | options)
        assert sum(abs(ours[name] - rank) for name, rank in zip(names, expected, strict=True)) < 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("dynamic", [False, True])
def test_wikispeedia(shared, package, dynamic):
    rows = [row for row in read_rows(shared / "data/graphs/wikispeedia.tsv") if len(row) == 2]
    rng = random.Random(dynamic)
    check_against_igraph(
        package("igraph"), rows, [(rng.choice(rows)[0], rng.choice(rows)[0]) for _ in range(8)], dynamic=dynamic
    )


@pytest.mark.slow
@settings(max_examples=settings.default.max_examples // 8)
@given(ROWS, st.booleans(), st.sampled_from([1, 1 << 16]))
def test_generated_graphs(package, monkeypatch, rows, dynamic, hub_edges):
    monkeypatch.setattr(edges, "HUB_EDGES", hub_edges)
    check_against_igraph(
        package("igraph"), rows, [(rows[0][0], rows[-1][1]), (rows[-1][1], rows[0][0])], dynamic=dynamic
    )


@pytest.mark.parametrize("options", [{}, {"unlinked": "drop"}, {"count_repeats": True}, {"from_titles": "B"}])
def test_dynamic_reaches_the_ranks_of_plain_rounds(options):
    rows = [tuple(pair) for pair in ["ab", "ab", "ac", "bc", "ca", "cd", "ef", "fa", "gh"]]
    plain = ranks_of(rows, tolerance=1e-13, **options)
    assert ranks_of(rows, tolerance=1e-10, dynamic=True, **options) == pytest.approx(plain, abs=1e-9)
    with pytest.raises(WikigraphError, match="no convergence"):
        ranks_of(rows, tolerance=1e-10, dynamic=True, iterations=1, **options)


def test_personalised_ranks_by_hand():
    assert ranks_of([("a", "b"), ("c", "a")], from_titles=["A"], iterations=1) == {"a": 0.15, "b": 0.85, "c": 0}


@pytest.mark.slow
def test_dynamic_visits_at_most_half_as_many_links(shared, tmp_path):
    LinkGraph(shared / "data/dumps/enwiki-2006-100mb.xml.bz2").write(graph := tmp_path / "g.tsv")

    def run(**options):
        summary = PageRank(graph, **options).write(tmp_path / "r.tsv")
        return summary, np.array([float(rank) for _, rank in read_rows(tmp_path / "r.tsv")])

    def error(ranks):
        return np.abs(ranks - exact).sum() / exact.sum()

    exact = run(tolerance=1e-15)[1]
    summary, ranks = run(tolerance=1e-9, dynamic=True)
    passes = summary.visits / summary.links
    print(f"{passes:.2f} passes for an error of {error(ranks):.1e}")
    assert error(ranks) < 1e-9 < error(run(iterations=int(2 * passes))[1])


@pytest.mark.slow
def test_the_bytes_do_not_depend_on_workers_even_with_cut_hubs(monkeypatch):
    monkeypatch.setattr(edges, "HUB_EDGES", 5)
    rng = random.Random(1)
    rows = [(str(rng.randrange(200)), str(int(300 * rng.random() ** 4))) for _ in range(1500)]
    with small_blocks(1500, workers=3) as context:
        assert ranks_of(rows, context, tolerance=1e-3, dynamic=True) == ranks_of(rows, tolerance=1e-3, dynamic=True)


class InDegree(VertexProgram):
    def start(self, pages):
        return np.zeros(len(pages))

    def gather(self, values, neighbours):
        return np.ones(len(neighbours))

    def apply(self, values, pages, gathered):
        values[pages] = gathered


def test_a_stars_links_are_shared_evenly_by_the_partitions():
    leaves = 8 * edges.HUB_EDGES
    with open_engine() as engine:
        graph = graph_of(engine, pa.table([np.arange(1, leaves + 1), np.zeros(leaves, int)], ["a", "b"]))
        finished = run_steps(engine, graph, InDegree())
    assert (finished.values.max(), finished.values.sum()) == (leaves, leaves)
    assert finished.visits.sum() == leaves
    assert finished.visits.max() <= max(edges.HUB_EDGES, leaves / len(finished.visits))


def test_a_long_chain_is_one_component_after_few_steps():
    with open_engine() as engine:
        graph = graph_of(engine, table([(f"p{k}", f"p{k + 1}") for k in range(20_000)]))
        finished = run_steps(engine, graph, Labels())
    assert not finished.values.any()
    assert finished.steps < 40


CYCLE = [tuple(pair) for pair in ["ab", "bc", "ca", "cd", "ac"]]


def test_a_stored_run_that_was_cut_short_resumes_to_the_same_bits(tmp_path):
    shutil.copytree(Path(__file__).parent / "stored/program-1", tmp_path, dirs_exist_ok=True)
    options = {"tolerance": 1e-9, "dynamic": True}
    resumed = PageRank(table(CYCLE), checkpoint=tmp_path, **options).write(tmp_path / "a.tsv")
    assert resumed.visits < PageRank(table(CYCLE), **options).write(tmp_path / "b.tsv").visits
    assert (tmp_path / "a.tsv").read_bytes() == (tmp_path / "b.tsv").read_bytes()
    with pytest.raises(InputError, match="other flags"):
        InDegree().run(table(CYCLE), checkpoint=tmp_path)


@pytest.mark.spark
def test_on_spark(spark):
    answers = []
    for context in (None, spark):
        with open_engine(context) as engine:
            answers.append(components_of(engine, [("b", "a"), ("c", "d")]))
    assert answers[0] == answers[1]


def test_typed_titles():
    with open_engine() as engine:
        graph = graph_of(engine, table([("Red_Planet", "AIDS"), ("Aids", "Οδός"), ("a b", "a_b")]))
        meant = {"red planet": "Red_Planet", "AIDS": "AIDS", "aids": "Aids", "ΟΔΌΣ": "Οδός", "A B": "a b", "A_B": "a_b"}
        for typed, title in meant.items():
            assert find_page(graph, typed)[1] == title
        for typed, message in {
            "aIdS": "could be",
            "Red Plnaet": "Did you mean 'Red_Planet'",
            "zzz": "spelling",
        }.items():
            with pytest.raises(InputError, match=message):
                find_page(graph, typed)


class Scaled(InDegree):
    def __init__(self, factors):
        self.factors = factors


@pytest.mark.parametrize("kind", [list, np.array, set, pa.array, lambda values: {"by": [np.array(values)]}])
def test_a_checkpoint_notices_another_list_or_array(tmp_path, kind):
    for _ in range(2):
        Scaled(kind([*range(5000), 1])).run(table(CYCLE), checkpoint=tmp_path)
    with pytest.raises(InputError, match="other flags"):
        Scaled(kind([*range(2500), -1, *range(2501, 5000), 1])).run(table(CYCLE), checkpoint=tmp_path)


def test_dynamic_from_the_start_of_a_long_chain():
    ranks = ranks_of([(str(k), str(k + 1)) for k in range(2000)], from_titles="0", dynamic=True, tolerance=1e-9)
    assert sum(abs(ranks[str(k)] - 0.15 * 0.85**k) for k in range(2001)) < 1e-9
