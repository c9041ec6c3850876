"""The links among some pages, against the edge list itself; and their GraphML, read by networkx and igraph."""

import random

import pyarrow as pa
import pytest

from wikigraph import Index, UsageError, sample_dump

ODD = ["<&>", 'say "hi"', "日本", " a", "a\x01", "a\x02", "a\ufffd0001", "&amp;"]


@pytest.fixture(scope="module")
def weights():
    """A random graph with a hub, as the weight of each link."""
    chance = random.Random(1)
    titles = [f"{chance.choice('xy')}{number}" for number in range(300)]
    links = {tuple(chance.sample(titles, 2)) for _ in range(1500)} | {(titles[0], title) for title in titles[1:]}
    return {link: chance.randrange(1, 100) / 4 for link in sorted(links)}


@pytest.fixture(scope="module")
def weighted(weights, tmp_path_factory):
    rows = [{"source": source, "target": target, "weight": weight} for (source, target), weight in weights.items()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wikigraph.store.layout.BATCH_ROWS", 64)
        wiki = Index.build(pa.Table.from_pylist(rows), tmp_path_factory.mktemp("weighted"), weights="weight")
    assert wiki.manifest["batch_rows"] == 64
    return wiki


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    for name, size in {"LINKS_IN_A_RUN": 100, "PAGES_IN_A_RUN": 70, "LINKS_IN_A_PIECE": 40, "FEW_LINKS": 50}.items():
        monkeypatch.setattr(f"wikigraph.query.subgraph._{name}", size)


@pytest.mark.parametrize("match", ["", "x", "7", "nothing"])
def test_the_links_whose_two_ends_pass(weighted, weights, match):
    place = {title: row for row, title in enumerate(weighted.pages["title"].to_pylist())}
    links = sorted(
        (link for link in weights if all(match in end for end in link)), key=lambda link: [*map(place.get, link)]
    )
    expected = [{"source": source, "target": target, "weight": weights[source, target]} for source, target in links]
    filters = {"match": match} if match else {}
    for limit in (None, 0, 1, 50, 333, 10**30):
        assert weighted.links(limit=limit, **filters).to_pylist() == expected[:limit]
    subgraph = weighted.subgraph(**filters)
    assert (len(subgraph), subgraph.count_links()) == (sum(match in title for title in place), len(expected))
    assert all(0 < len(piece) <= 40 for piece in subgraph.pieces())


def test_a_limit_must_be_a_count(weighted, tmp_path):
    with pytest.raises(UsageError, match="whole number"):
        weighted.subgraph().write(tmp_path / "a.tsv", limit=-1)
    assert not list(tmp_path.iterdir())


def test_graphml_has_weights_and_the_pages_without_links(weighted, weights, package, tmp_path):
    expected = {link: weight for link, weight in weights.items() if all("7" in end for end in link)}
    assert weighted.subgraph(match="7").write(tmp_path / "a.graphml") == len(expected)
    graph = package("networkx").read_graphml(tmp_path / "a.graphml")
    assert {(source, target): weight for source, target, weight in graph.edges(data="weight")} == expected
    pages = weighted.select(match="7")
    assert list(graph.nodes(data="rank")) == list(
        zip(*pages.select(["title", "rank"]).to_pydict().values(), strict=True)
    )
    assert min(degree for _, degree in graph.degree) == 0


def test_graphml_has_every_column_with_its_type(package, tmp_path, caplog):
    wiki = Index.build(sample_dump(), tmp_path / "index")
    wiki.attach(pa.table({"title": ["Earth"], "label": ["a <c>"], "mass": [1.0], "wet": [True], "moons": [1]}))
    wiki.subgraph(category="Planets").write(tmp_path / "a.graphml")
    assert "written as 'label_1'" in caplog.text
    nodes = package("networkx").read_graphml(tmp_path / "a.graphml").nodes
    names = "label", "label_1", "mass", "wet", "moons", "categories"
    assert [repr(nodes["Earth"][name]) for name in names] == list(
        map(repr, ["Earth", "a <c>", 1.0, True, 1, "Planets"])
    )
    assert "mass" not in nodes["Mars"] and "wikidata" not in nodes["Mars"]
    graph = package("igraph").Graph.Read_GraphML(str(tmp_path / "a.graphml"))
    assert graph.is_directed() and not graph.is_weighted()
    assert graph.vs["rank"] == wiki.select(category="Planets")["rank"].to_pylist()
    links = [{"source": edge.source_vertex["label"], "target": edge.target_vertex["label"]} for edge in graph.es]
    assert links == wiki.links(category="Planets").to_pylist()


def test_graphml_is_valid_whatever_the_titles(package, tmp_path, caplog):
    wiki = Index.build(pa.table({"source": ODD, "target": ["hub"] * len(ODD)}), tmp_path / "index")
    wiki.subgraph().write(tmp_path / "a.graphml")
    assert "2 values held control characters" in caplog.text
    labels = sorted(["hub", *ODD[:4], "a\ufffd0001", "a\ufffd0002", *ODD[6:]])
    graph = package("networkx").read_graphml(tmp_path / "a.graphml")
    assert sorted(label for _, label in graph.nodes(data="label")) == labels
    assert graph.in_degree["hub"] == len(ODD)
    assert sorted(package("igraph").Graph.Read_GraphML(str(tmp_path / "a.graphml")).vs["label"]) == labels
