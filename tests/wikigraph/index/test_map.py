"""`Index.map` and `Index.topics`, on graphs whose answer is known."""

import logging
import shutil
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pytest

import minispark
from tests.map_quality import places_of
from tests.reference import dump, graph_table, page, rows_of
from wikigraph import Index, InputError, NoMapError, UsageError

STORED = Path(__file__).parents[1] / "store/stored"


def mapped(rows, tmp_path, **options):
    wiki = Index.build(graph_table(rows), tmp_path / "index")
    wiki.map(**options)
    return wiki


def mapped_dump(pages, tmp_path):
    (tmp_path / "wiki.xml").write_bytes(dump(*(page(title, text, 0) for title, text in pages.items())))
    wiki = Index.build(tmp_path / "wiki.xml", tmp_path / "index")
    wiki.map()
    return wiki


def clique(name, pages):
    return [(f"{name}{one}", f"{name}{other}") for one, other in combinations(range(pages), 2)]


def three_cliques():
    return [*clique("a", 9), *clique("b", 7), *clique("c", 5), ("a0", "b0"), ("b1", "c1"), ("c2", "a2")]


def by_title(wiki, column):
    return dict(rows_of(wiki.select(columns=["title", column])))


def least_distance(places):
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    return (apart + 9 * np.eye(len(places))).min(initial=9)


def assert_fills_the_square(places):
    assert places.min() >= 0 and places.max() <= 1
    assert np.ptp(places, axis=0).min() > 0.75


def test_topics_are_numbered_by_size_and_say_what_their_pages_do(tmp_path):
    wiki = mapped(three_cliques(), tmp_path)
    assert {title[0]: topic for title, topic in by_title(wiki, "topic").items()} == {"a": 1, "b": 2, "c": 3}
    topics = wiki.topics()
    assert topics.column_names == ["topic", "name", "pages", "rank", "top_pages"]
    assert topics["pages"].to_pylist() == [9, 7, 5]
    for row in topics.to_pylist():
        members = wiki.select(where=f"topic={row['topic']}")
        assert row["rank"] == pytest.approx(sum(members["rank"].to_pylist()))
        assert row["top_pages"] == members["title"].to_pylist()[:5]
        assert set(row["name"].split(" · ")) <= set(members["title"].to_pylist())
        (subtopic,) = wiki.topics(row["topic"]).to_pylist()  # Nothing divides a clique.
        assert subtopic == row | {"subtopic": row["topic"]}
    assert len(wiki.topics(limit=2)) == 2
    for number in (0, 4, "1"):
        with pytest.raises(UsageError, match="The map has 3 topics"):
            wiki.topics(number)


def test_sql_joins_pages_with_the_names_of_their_topics(tmp_path):
    wiki = mapped(three_cliques(), tmp_path)
    for column in ("topic", "subtopic"):
        joined = wiki.sql(f"select title, name from pages join {column}s using ({column})")
        assert len(joined) == 21
        # A page's title starts with the letter of its clique, and so do the two titles in a name.
        assert all({title[0]} == {part[0] for part in name.split(" · ")} for title, name in rows_of(joined))


def test_the_resolution_gives_more_or_fewer_topics(tmp_path):
    wiki = mapped(three_cliques(), tmp_path, resolution=0.02)
    assert wiki.topics()["pages"].to_pylist() == [21]
    assert wiki.topics(1)["pages"].to_pylist() == [9, 7, 5]
    changes = wiki.map(resolution=100)
    assert rows_of(changes)[0] == ("topic", "integer", "replaced", 21)
    assert len(wiki.topics()) == 21
    assert len(list((tmp_path / "index").glob("added-*"))) == 5  # The earlier columns and their legend are gone.
    for resolution in (0, -1, float("nan"), float("inf"), "2"):
        with pytest.raises(UsageError, match="must be a number above 0"):
            wiki.map(resolution=resolution)


def test_a_name_is_a_telling_category_or_else_the_pages_that_the_topic_links_to(tmp_path):
    """Every page links to Year, which so ranks highest. Stubs has both topics' pages, and so tells of neither."""
    birds, tools = (
        [f"Bird {number}" for number in range(8)],
        ["Tool", "Hammer", *(f"Saw {number}" for number in range(6))],
    )
    pages = {"Year": "[[Tool]] [[Hammer]] [[Saw 0]] [[Saw 1]] [[Saw 2]] [[Saw 3]] [[Saw 4]] [[Saw 5]]"}
    for title in birds:
        pages[title] = "".join(f"[[{other}]]" for other in birds) + "[[Year]] [[Category:Birds]] [[Category:Stubs]]"
    for title in tools:
        pages[title] = "[[Tool]] [[Hammer]] [[Year]] [[Category:Stubs]]"
    wiki = mapped_dump(pages, tmp_path)
    assert by_title(wiki, "topic")["Year"] == 1
    assert [set(name.split(" · ")) for name in wiki.topics()["name"].to_pylist()] == [{"Tool", "Hammer"}, {"Birds"}]


def test_the_names_of_an_encoded_graph_are_for_readers(tmp_path):
    wiki = mapped([("%C3%85land_Islands", "100%_%FF"), ("Line%0Abreak", "x"), ("y", "x"), ("__init__", "z")], tmp_path)
    names = [set(name.split(" · ")) for name in wiki.topics()["name"].to_pylist()]
    assert names[0] == {"x", "Line%0Abreak"}
    assert sorted(map(sorted, names[1:])) == [["100% %FF", "Åland Islands"], ["__init__", "z"]]


@pytest.mark.slow
def test_stray_pages_have_no_topic_and_do_not_shrink_the_rest(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    pages = {f"Alone {number}": f"[[Alone {number}]] [[Missing]]" for number in range(2000)}
    pages |= {f"Pair {number}": f"[[Pair {number ^ 1}]]" for number in range(200)}
    pages |= {f"Main {number}": f"[[Main {number // 2}]] [[Main {number * 7 % 300}]]" for number in range(300)}
    wiki = mapped_dump(pages, tmp_path)
    kinds = np.array([title.split()[0] for title in wiki.pages["title"].to_pylist()])
    for column in ("topic", "subtopic"):
        assert wiki.pages[column].is_null().to_pylist() == (kinds == "Alone").tolist()
    assert "have no topic and lie on the rim: 2,000" in caplog.text
    places = places_of(wiki)
    radii = np.linalg.norm(places - 0.5, axis=1)
    assert radii[kinds == "Main"].max() < radii[kinds != "Main"].min()
    assert radii.max() <= 1.1 * radii[kinds == "Main"].max()
    assert np.ptp(places[kinds == "Main"], axis=0).min() > 0.7
    assert least_distance(places) > 0.002


def test_a_star(tmp_path):
    wiki = mapped([(leaf, "hub") for leaf in range(2000)], tmp_path)
    assert rows_of(wiki.topics().select(["pages"])) == [(2001,)]
    places = places_of(wiki)
    assert_fills_the_square(places)
    assert np.linalg.norm(places[0] - 0.5) < 0.15
    assert least_distance(places) > 0.003


def test_topics_of_one_page_each_get_their_own_place(tmp_path):
    wiki = mapped([(leaf, "hub") for leaf in range(300)], tmp_path, resolution=1000)
    assert wiki.topics()["pages"].to_pylist() == [1] * 301
    assert_fills_the_square(places_of(wiki))
    assert least_distance(places_of(wiki)) > 0.01


@pytest.mark.slow
def test_a_long_chain(tmp_path):
    wiki = mapped([(number, number + 1) for number in range(2999)], tmp_path)
    along = np.argsort([int(title) for title in wiki.pages["title"].to_pylist()])
    topics, places = wiki.pages["topic"].to_numpy()[along], places_of(wiki)[along]
    # Each topic is one stretch of the chain. The best have about the square root of its length.
    assert np.count_nonzero(np.diff(topics)) + 1 == topics.max()
    assert 40 < topics.max() < 70
    assert_fills_the_square(places)
    steps = np.linalg.norm(np.diff(places, axis=0), axis=1)
    assert np.median(steps) < 0.02  # Two pages at random are 0.4 apart.
    assert np.median(steps[np.diff(topics) != 0]) < 0.15


def test_many_tiny_components(tmp_path):
    wiki = mapped([(f"{number}a", f"{number}b") for number in range(1000)], tmp_path)
    assert wiki.topics()["pages"].to_pylist() == [2] * 1000
    places = places_of(wiki)
    assert_fills_the_square(places)
    assert least_distance(places) > 0.003
    pairs = places[np.argsort(wiki.pages["topic"].to_numpy())].reshape(1000, 2, 2)
    assert np.linalg.norm(pairs[:, 0] - pairs[:, 1], axis=1).max() < 0.02


def test_topics_past_the_most_discs_go_to_the_rim(tmp_path):
    with patch("wikigraph.compute.mapping.atlas._MOST_TOPICS_ON_THE_MAINLAND", 2):
        wiki = mapped(three_cliques(), tmp_path)
    radii, topics = np.linalg.norm(places_of(wiki) - 0.5, axis=1), wiki.pages["topic"].to_numpy()
    assert radii[topics < 3].max() < radii[topics == 3].min()


@pytest.mark.parametrize("count", [0, 1, 2, 100])
def test_a_wiki_without_links(count, tmp_path):
    wiki = mapped_dump({f"Page {number}": "" for number in range(count)}, tmp_path)
    assert (len(wiki.topics()), wiki.pages["topic"].null_count) == (0, count)
    places = places_of(wiki)
    assert ((places > 0) & (places < 1)).all()
    assert least_distance(places) > 0.04
    wiki.draw_map(tmp_path / "map.svg")
    assert "0 topics" in (tmp_path / "map.svg").read_text("utf-8")


@pytest.mark.slow
def test_the_bits_are_the_same_for_any_workers_and_memory(tmp_path):
    rng = np.random.default_rng(1)
    sources = rng.integers(0, 3000, 150_000)
    targets = np.where(rng.random(len(sources)) < 0.7, sources // 500 * 500, 0) + rng.integers(0, 500, len(sources))
    wiki = Index.build(graph_table(list(zip(sources, targets, strict=True))), tmp_path / "index")
    maps = []
    for workers, memory in [(1, "1G"), (5, "1G"), (2, "1M")]:
        with (
            minispark.SparkContext(f"local[{workers}]", memory=memory) as context,
            patch("numpy.memmap", wraps=np.memmap) as memmap,
        ):
            wiki.map(context=context)
        assert memmap.called == (memory == "1M")
        maps.append((wiki.select(columns="topic,subtopic,x,y"), wiki.wiki_map().subtopics))
    assert maps[0] == maps[1] == maps[2]


def test_too_little_disk_or_too_many_links_are_refused_at_once(tmp_path):
    wiki = Index.build(graph_table(three_cliques()), tmp_path / "index")
    full = shutil.disk_usage(tmp_path)._replace(free=10)
    with (
        minispark.SparkContext(memory=1000) as context,
        patch("shutil.disk_usage", return_value=full),
        pytest.raises(minispark.ScratchError),
    ):
        wiki.map(context=context)
    with patch("wikigraph.index.mapping.adding.MOST_LINKS", 10), pytest.raises(InputError, match="more than 10 links"):
        wiki.map()
    with pytest.raises(UsageError, match="on one machine"):
        wiki.map(context=object())
    assert wiki.added_columns == []


def test_progress_and_unused_weights_are_told(tmp_path, caplog):
    table = graph_table(three_cliques()).append_column("weight", pa.array([2.0] * len(three_cliques())))
    wiki, steps = Index.build(table, tmp_path / "index", weights="weight"), []
    wiki.map(progress=steps.append)
    assert "does not use the links' weights" in caplog.text
    assert [step[1:] for step in steps if step.step == "places"][-1] == (21, 21, "page")


def test_an_attached_column_is_not_replaced(tmp_path):
    wiki = Index.build(graph_table(three_cliques()), tmp_path / "index")
    wiki.attach(pa.table({"title": ["a0"], "Topic": ["mine"], "y": [1]}))
    with pytest.raises(UsageError, match="map would replace your attached columns 'Topic', 'y'"):
        wiki.map()
    assert (wiki.added_columns, wiki.has_map) == (["Topic", "y"], False)


def test_the_map_goes_with_any_of_its_columns_and_with_a_new_build(tmp_path, caplog):
    wiki = mapped(three_cliques(), tmp_path, resolution=1.5)
    wiki.measure("cheirank")
    assert Index(wiki.directory).has_map
    wiki.attach(remove="x")
    assert "the index now has no map" in caplog.text
    with pytest.raises(NoMapError, match=r"has no map. `wikigraph map \S+` makes one"):
        wiki.topics()
    rebuilt = Index.build(graph_table(clique("a", 3)), wiki.directory)
    assert "--resolution 1.5` computes them again" in caplog.text
    assert not rebuilt.has_map and not list((tmp_path / "index").glob("added-*"))
    with pytest.raises(UsageError, match="`wikigraph map INDEX` adds it"):
        rebuilt.select(where="topic=1")


def test_a_damaged_index_gets_no_map(tmp_path):
    wiki = Index.build(graph_table(three_cliques()), tmp_path / "index")
    with open(tmp_path / "index/links_out.uint32", "r+b") as file:
        file.write(b"\xff" * 4)
    with pytest.raises(InputError, match="is damaged"):
        wiki.map()


def test_a_stored_map_of_format_1(tmp_path):
    """It is of the stored index in which C links to Á, and that to B."""
    shutil.copytree(STORED / "index-1", tmp_path, dirs_exist_ok=True)
    shutil.copytree(STORED / "map-1", tmp_path, dirs_exist_ok=True)
    wiki = Index(tmp_path)
    wiki.verify()
    assert rows_of(wiki.topics()) == [(1, "B · Á", 3, pytest.approx(3), ["B", "Á", "C"])]
    assert rows_of(wiki.topics(1).select(["topic", "subtopic", "pages"])) == [(1, 1, 3)]
    assert wiki.wiki_map().topics["x"][0].as_py() == pytest.approx(places_of(wiki)[:, 0].mean())
