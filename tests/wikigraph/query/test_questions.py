"""The questions, against igraph, SciPy and answers worked out by hand."""

import random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reference import dump, graph_table, page, read_rows, rows_of
from wikigraph import Index, UnknownTitleError, UsageError, WikigraphError, sample_dump
from wikigraph.query.correlation import kendalls_tau


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    def built(source, **options):
        folder = tmp_path_factory.mktemp("questions")
        if isinstance(source, bytes):
            (folder / "dump.xml").write_bytes(source)
        source = folder / "dump.xml" if isinstance(source, bytes) else source
        return Index.build(graph_table(source) if isinstance(source, list) else source, folder / "index", **options)

    return built


@pytest.fixture(scope="module")
def sample(build):
    with patch("wikigraph.store.layout.BATCH_ROWS", 8):
        return build(sample_dump())


def check_paths(wiki, graph, origin, goal):
    names, ranks = graph.vs["name"], dict(rows_of(wiki.select(columns="title,rank")))
    expected = sorted([names[v] for v in chain] for chain in graph.get_all_shortest_paths(origin, goal))
    assert sorted(wiki.paths(origin, goal)) == expected
    assert wiki.count_paths(origin, goal) == len(expected)
    weakest = [min(map(ranks.get, chain[1:-1]), default=0) for chain in [wiki.path(origin, goal) or [], *expected]]
    assert weakest[0] == max(weakest)
    assert wiki.path(origin, goal) in (expected or [None])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Couldn't reach")
@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from("abcdefghij"), st.sampled_from("abcdefghij")), min_size=1, max_size=25))
def test_paths_in_any_graph(build, package, rows):
    wiki, graph = build(rows), package("igraph").Graph.TupleList(sorted(set(rows)), directed=True)
    for origin in graph.vs["name"]:
        for goal in graph.vs["name"]:
            check_paths(wiki, graph, origin, goal)


@pytest.mark.filterwarnings("ignore:Couldn't reach")
def test_paths_in_a_real_graph(build, package, shared):
    path = shared / "data/graphs/scowiki.tsv"
    wiki, graph = build(path), package("igraph").Graph.TupleList(sorted(set(read_rows(path))), directed=True)
    rng, sources = random.Random(1), graph.vs.select(_outdegree_gt=0)["name"]
    for _ in range(40):
        check_paths(wiki, graph, rng.choice(sources), rng.choice(graph.vs["name"]))


def test_more_chains_than_64_bits_count(build):
    rows = [row for k in range(100) for side in "ab" for row in ((k, f"{side}{k}"), (f"{side}{k}", k + 1))]
    wiki = build(rows)
    assert (wiki.count_paths("0", "100"), len(wiki.path("0", "100")), wiki.count_paths("1", "0")) == (2**100, 201, 0)


def test_lists_are_the_same_from_sampled_and_from_whole_offsets(build):
    rng = np.random.default_rng(1)
    rows = np.unique(rng.integers(0, 20_000, (40_000, 2)), axis=0)
    wiki = build(rows.tolist())
    for source in rows[::4000, 0]:  # The first few are answered from the samples.
        assert (
            sorted(map(int, wiki.links_from(str(source))["title"].to_pylist()))
            == rows[rows[:, 0] == source, 1].tolist()
        )


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("luna", "Moon"),
        ("  apollo__11 ", "Apollo 11"),
        ("ΗΛΙΟΣ", "Sun"),
        ("Moon#Orbit", "Moon"),
        ("https://en.m.wikipedia.org/wiki/Mercury_%28planet%29#Name", "Mercury (planet)"),
        ("en.wikipedia.org/wiki/2001:_A_Space_Odyssey", "2001: A Space Odyssey"),
        ("http://example.org/w/index.php?title=The+Moon&action=history", "Moon"),
    ],
)
def test_typed_titles(sample, typed, title):
    assert sample.title(typed) == title


def test_the_nearest_spelling_wins(build):
    titles = "Resume", "Résumé", "RED", "Łódź", "Straße", "İstanbul", "Who?", "http://a/b", "100%25"
    wiki = build([(title, "x") for title in titles])
    meant = {
        "resume": "Resume",
        "RÉSUMÉ": "Résumé",
        "Re\u0301sume\u0301": "Résumé",
        "lodz": "Łódź",
        "STRASSE": "Straße",
    }
    for typed, title in (meant | {"istanbul": "İstanbul"} | {title: title for title in titles}).items():
        assert wiki.title(typed) == title
    with pytest.raises(UnknownTitleError, match="could be"):
        wiki.title("Résume")
    wiki = build(dump(page("RED", ""), page("Blue", ""), page("Red", "#REDIRECT [[Blue]]")))
    assert [wiki.title(typed) for typed in ("RED", "Red", "red")] == ["RED", "Blue", "Blue"]


@pytest.mark.parametrize("typed", ["Jupitor", "Hupiter", "Jupiterr"])
def test_an_unknown_title(sample, typed):
    with pytest.raises(KeyError, match=r"^there is no page .* Did you mean 'Jupiter'") as caught:
        sample.paths(typed, "Sun")
    assert isinstance(caught.value, WikigraphError)
    assert typed not in sample and "" not in sample and "\udcff" not in sample


def test_a_missing_page_is_no_slip(sample):
    with pytest.raises(KeyError, match="missing page: the dump lacks it, and has 2 links to it"):
        sample.page("callisto")
    with pytest.raises(KeyError, match="'Asteroid belt' or 'Kuiper belt'"):
        sample.page("belt")


def test_filters_sorts_and_cuts(sample):
    rows = sample.pages.to_pylist()
    assert rows_of(sample.select(match="BELT", columns="title")) == [
        (r["title"],) for r in rows if "belt" in r["title"]
    ]
    assert sample.select(orphans=True).to_pylist() == [r for r in rows if not r["links_in"]] != []
    both = sample.select(links_to="Sun", links_from="Planet", category="Category:planets", match="u")
    assert sorted(both["title"].to_pylist()) == ["Jupiter", "Mercury (planet)", "Neptune", "Saturn", "Uranus", "Venus"]
    keys = {"title": lambda r: r["title"], "bytes": lambda r: -r["bytes"], "redirects": lambda r: -len(r["redirects"])}
    for column, key in keys.items():
        for limit in (None, 2, 0):
            assert sample.select(sort=column, limit=limit, offset=1).to_pylist() == sorted(rows, key=key)[1:][:limit]
    assert sample.select(reverse=True, limit=3).to_pylist() == rows[:-4:-1]
    assert sample.select(sort="wikidata", limit=2).to_pylist() == rows[:2]
    for wrong in ({"sort": "size"}, {"columns": ""}, {"limit": -1}, {"depth": 1}):
        with pytest.raises(UsageError):
            sample.select(**wrong)


def test_categories_with_a_cycle(build):
    parents = {"A": "C", "B": "A", "C": "B", "Empty": "A"}
    pages = [page(f"Category:{name}", f"[[Category:{parent}]]") for name, parent in parents.items()]
    wiki = build(dump(*pages, *(page(f"In {name}", f"[[Category:{name}]]") for name in "ABC")))
    assert [wiki.count(category="A", depth=depth) for depth in (0, 1, 2, 10**9)] == [1, 2, 3, 3]
    assert wiki.count(category="empty") == 0
    with pytest.raises(KeyError, match=r"no category 'Emty'. Did you mean 'Empty'"):
        wiki.count(category="Emty")


def test_search(sample):
    assert rows_of(sample.search("sol", 2).select([0, 1])) == [("Sun", "Sol"), ("Solar System", None)]
    assert set(sample.search("BELT")["title"].to_pylist()) == {"Asteroid belt", "Kuiper belt"}
    assert rows_of(sample.search("ηλιοσ").select([0, 1])) == [("Sun", "Ήλιος")]
    assert len(sample.search(" ")) == len(sample.search("zzz")) == len(sample.search("s", 0)) == 0


def test_an_explanation_adds_up(sample, build):
    rows = sample.pages.to_pylist()
    base = 0.15 + 0.85 * sum(row["rank"] for row in rows if not row["links_out"]) / len(rows)
    for row in rows:
        why = sample.explain(row["title"], top=100)
        assert base + sum(each.amount for each in why.contributions) == pytest.approx(row["rank"], rel=1e-7)
    assert "redirects: Luna; The Moon" in str(sample.explain("Moon"))
    assert "<i>" not in build([("<i>", "<i>b")]).explain("<i>b")._repr_html_()


def test_related_pages_by_the_formula(sample, package):
    package("scipy")
    links, rows = sample.to_scipy().toarray(), sample.pages.to_pylist()
    names = sorted({name for row in rows for name in row["categories"]})
    filed, both = np.array([[name in row["categories"] for name in names] for row in rows], float), links + links.T
    sizes = np.maximum(both.sum(1), 1)
    scores = (0.1 * links + 0.3 * links.T + (both / sizes) @ both + (filed / filed.sum(0)) @ filed.T) / sizes**0.25
    for k, row in enumerate(rows):
        expected = {
            other["title"]: score for other, score in zip(rows, scores[k], strict=True) if score and other != row
        }
        assert dict(found := rows_of(sample.related(row["title"], None))) == pytest.approx(expected)
        assert [score for _, score in found] == sorted((score for _, score in found), reverse=True)


def with_ids(database, **pages):
    xml = (
        page(title, text).replace("</title>", f"</title><id>{number}</id>") for title, (number, text) in pages.items()
    )
    return dump(*xml, header=f"<siteinfo><dbname>{database}</dbname></siteinfo>")


def test_a_renamed_page_is_the_same_page_within_one_wiki(build):
    old = build(with_ids("xwiki", A=(1, "[[B]]"), B=(2, ""), Gone=(3, "")), damping=0.5)
    new = {"A": (1, ""), "Renamed": (2, "[[A]]"), "B": (4, "")}
    high, low = pytest.approx(9 / 7), pytest.approx(6 / 7)
    rows = rows_of(old.compare(build(with_ids("xwiki", **new), damping=0.5)))
    assert sorted(rows[:2]) == [("B", None, 2, None, low, low), ("Gone", 2, None, low, None, pytest.approx(-6 / 7))]
    assert sorted(row[:5] for row in rows[2:]) == [("A", 2, 1, low, high), ("Renamed", 1, 2, high, low)]
    rows = rows_of(old.compare(build(with_ids("ywiki", **new), damping=0.5)))
    assert sorted(row[:3] for row in rows) == [("A", 2, 1), ("B", 1, 2), ("Gone", 2, None), ("Renamed", None, 2)]


@pytest.mark.filterwarnings("ignore:One or more sample")
@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 300)), max_size=40))
def test_kendalls_tau(package, pairs):
    package("scipy")
    from scipy.stats import kendalltau

    x, y = np.array(pairs, np.int64).reshape(-1, 2).T
    assert kendalls_tau(x, y) == pytest.approx(kendalltau(x, y).statistic, nan_ok=True)
