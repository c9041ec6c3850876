"""The measures of an index's graph, against NetworkX and igraph."""

import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest

from tests.reference import small_blocks
from wikigraph import Index, InputError
from wikigraph.compute.measures import MEASURES


def measured(name, index, context=None):
    wiki = Index(index)
    changes = wiki.measure(name, from_titles="p30" if name == "depth" else None, context=context)
    assert tuple(changes["column"].to_pylist()) == MEASURES[name].columns
    return {column: wiki.pages[column].to_numpy() for column in MEASURES[name].columns}


def random_rows():
    """Some pages are only sources, and others only targets."""
    rng = np.random.default_rng(1)
    pairs = {(f"p{rng.integers(0, 60)}", f"p{rng.integers(20, 90)}") for _ in range(400)}
    return [(source, target, rng.random()) for source, target in sorted(pairs) if source != target]


def index_of_dump(directory, texts):
    pages = "".join(
        f"<page><title>{title}</title><ns>0</ns><id>{number}</id><revision><text>{text}</text></revision></page>"
        for number, (title, text) in enumerate(texts.items(), 1)
    )
    (directory / "dump.xml").write_text(f"<mediawiki>{pages}</mediawiki>")
    return Index.build(directory / "dump.xml", directory / "index")


@pytest.mark.parametrize("weights", [None, "w"])
def test_against_networkx_and_igraph(package, tmp_path, weights):
    networkx, rows = package("networkx"), random_rows()
    links = pa.table(list(zip(*rows, strict=True)), ["source", "target", "w"])
    titles = Index.build(links, tmp_path / "index", weights=weights, damping=0.6).pages["title"].to_pylist()
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from((source, target, weight if weights else 1) for source, target, weight in rows)

    reversed_graph = package("igraph").Graph.from_networkx(graph.reverse())
    shares = dict(
        zip(reversed_graph.vs["_nx_name"], reversed_graph.pagerank(damping=0.6, weights="weight"), strict=True)
    )
    cheirank = measured("cheirank", tmp_path / "index")["cheirank"]
    assert cheirank == pytest.approx([len(titles) * shares[title] for title in titles], rel=1e-7)

    hubs, authorities = networkx.hits(graph, tol=0)
    scores = measured("hits", tmp_path / "index")
    assert scores["hub"] == pytest.approx([hubs[title] for title in titles], abs=1e-9)
    assert scores["authority"] == pytest.approx([authorities[title] for title in titles], abs=1e-9)


def test_a_page_without_links_has_its_row(package, tmp_path):
    networkx = package("networkx")
    titles = (
        index_of_dump(tmp_path, {"A": "[[B]] [[C]]", "Alone": "", "B": "[[C]]", "C": ""}).pages["title"].to_pylist()
    )
    graph = networkx.DiGraph({"A": ["B", "C"], "Alone": [], "B": ["C"]})
    shares = networkx.pagerank(graph.reverse(), tol=1e-15, max_iter=999)
    assert measured("cheirank", tmp_path / "index")["cheirank"] == pytest.approx([4 * shares[each] for each in titles])
    hubs, authorities = networkx.hits(graph, tol=0)
    scores = measured("hits", tmp_path / "index")
    assert scores["hub"] == pytest.approx([hubs[title] for title in titles], abs=1e-9)
    assert scores["authority"] == pytest.approx([authorities[title] for title in titles], abs=1e-9)


def test_without_any_link_all_pages_are_alike(tmp_path):
    index_of_dump(tmp_path, {"A": "", "B": ""})
    assert measured("cheirank", tmp_path / "index")["cheirank"].tolist() == pytest.approx([1, 1])
    scores = measured("hits", tmp_path / "index")
    assert scores["hub"].tolist() == scores["authority"].tolist() == [0.5, 0.5]
    assert measured("harmonic", tmp_path / "index")["harmonic"].tolist() == [0, 0]
    wiki = Index(tmp_path / "index")
    wiki.measure("bow-tie", "depth", from_titles="B")
    assert wiki.pages.select(["title", "bow_tie", "depth"]).to_pydict() == {
        "title": ["A", "B"],
        "bow_tie": ["core", "other"],
        "depth": [None, 0],
    }


@pytest.mark.parametrize("name", MEASURES)
def test_an_index_without_pages_is_refused(tmp_path, name):
    index_of_dump(tmp_path, {})
    with pytest.raises(InputError, match="no pages to measure"):
        measured(name, tmp_path / "index")


@pytest.mark.parametrize("name", MEASURES)
def test_the_bits_do_not_depend_on_the_workers(tmp_path, name):
    Index.build(pa.table(list(zip(*random_rows(), strict=True)), ["a", "b", "w"]), tmp_path / "index", weights="w")
    with small_blocks(300, workers=3) as context:
        np.testing.assert_equal(measured(name, tmp_path / "index", context=context), measured(name, tmp_path / "index"))


def test_spark_gives_the_same_bits(tmp_path, spark):
    links = pa.table(list(zip(*random_rows(), strict=True)), ["source", "target", "w"])
    wiki = Index.build(links, tmp_path / "index")
    names = "bow-tie", "depth", "harmonic"
    wiki.measure(*names, from_titles="p30")
    expected = wiki.pages
    wiki.measure(*names, from_titles="p30", context=spark)
    assert wiki.pages.equals(expected)


def test_a_list_of_names_is_taken_too(tmp_path):
    wiki = Index.build(pa.table({"source": ["a"], "target": ["b"]}), tmp_path / "index")
    assert wiki.measure(["cheirank", "hits"])["column"].to_pylist() == ["cheirank", "hub", "authority"]


def test_listing_the_measures_loads_no_heavy_library():
    script = "import sys, wikigraph.compute.measures; print({'numba', 'numpy', 'pyarrow'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "set()\n"
    )
