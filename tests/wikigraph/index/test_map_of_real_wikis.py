"""The topics and places of real wikis and of planted topics, judged by igraph and by the wikis' own subjects."""

import subprocess
import sys

import numpy as np
import pytest

from tests import map_quality as quality
from wikigraph import Index

WIKISPEEDIA, VEPS = "graphs/wikispeedia.tsv", "wikis/vepwiki-2022.xml.bz2"
# The share of a page's ten nearest that have a subject in common with it, in the best of three of igraph's DrL layouts.
# One of those takes half a minute, so the benchmark `map-quality` measures them.
SHARE_OF_DRL = {WIKISPEEDIA: 0.191, VEPS: 0.356}


@pytest.fixture(
    scope="module",
    params=[WIKISPEEDIA, VEPS, "wikis/kwwiki-2022.xml.bz2", "dumps/enwiki-2006-100mb.xml.bz2", "graphs/scowiki.tsv"],
)
def real(request, shared, package, tmp_path_factory):
    package("igraph")
    wiki = Index.build(shared / "data" / request.param, tmp_path_factory.mktemp("real") / "index")
    wiki.map()
    return request.param, wiki


@pytest.mark.slow
def test_modularity_is_within_a_hundredth_of_igraphs_and_every_group_is_connected(real):
    import igraph

    _, wiki = real
    graph = quality.undirected(wiki)
    assert graph.modularity(quality.membership(wiki, "topic")) >= 0.99 * quality.best_modularity_of_igraph(graph)
    for column in ("topic", "subtopic"):
        groups = igraph.VertexClustering(graph, quality.membership(wiki, column))
        assert groups.sizes() == sorted(groups.sizes(), reverse=True)
        assert all(group.is_connected() for group in groups.subgraphs())
    pairs = set(zip(wiki.pages["topic"].to_pylist(), wiki.pages["subtopic"].to_pylist(), strict=True))
    assert len(pairs) == len({subtopic for _, subtopic in pairs})


def test_topics_are_regions_with_gaps_between_them(real):
    from scipy.spatial import KDTree

    _, wiki = real
    places, topics = quality.places_of(wiki), wiki.pages["topic"].fill_null(0).to_numpy()
    to_nearest = KDTree(places).query(places, 2)[0][:, 1]
    assert to_nearest.min() > 0
    for topic in range(1, 7):
        to_other_topics = KDTree(places[topics != topic]).query(places[topics == topic])[0]
        assert to_other_topics.min() > 2 * np.median(to_nearest)


def test_near_pages_share_subjects_and_names_are_distinct(real, shared):
    path, wiki = real
    names = wiki.topics()["name"].to_pylist()
    assert len(set(names)) == len(names)
    if path == WIKISPEEDIA:
        subjects = quality.subjects_in(shared / "data/graphs/wikispeedia.subjects.tsv", wiki)
        assert quality.share_with_a_common_subject(quality.places_of(wiki), subjects) > 1.4 * SHARE_OF_DRL[path]
    elif path == VEPS:
        subjects = quality.categories_of(wiki)
        assert quality.share_with_a_common_subject(quality.places_of(wiki), subjects) > 1.1 * SHARE_OF_DRL[path]


@pytest.mark.slow
def test_planted_topics_are_found(shared, package, tmp_path):
    """With fewer pages, most of the 30 planted topics have one subtopic, which is then no community within it."""
    package("igraph")
    subprocess.run([sys.executable, shared / "tools/planted_topics.py", "150000", tmp_path / "graph.tsv"], check=True)
    wiki = Index.build(tmp_path / "graph.tsv", tmp_path / "index")
    wiki.map()
    topics, subtopics, nearest = quality.agreement_with_planted(wiki)
    assert topics >= 0.98
    assert subtopics >= 0.95
    assert nearest >= 0.8
