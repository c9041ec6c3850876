"""The map's API and its plain pages, against plain selections from the page table."""

import json
import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from tests.wikigraph.web.client import api, get
from tests.wikigraph.web.quarters import ODD, PAGES, TOPICS
from wikigraph import Index
from wikigraph.query.colour_scales import colour_scale
from wikigraph.query.wiki_map import WikiMap
from wikigraph.web.answers import Answers
from wikigraph.web.bow_tie import bow_tie
from wikigraph.web.map_answers import MapAnswers
from wikigraph.web.map_keys import key_of_scale

AS_DOCUMENTED = {"row": "<u4", "x": "<f4", "y": "<f4", "rank": "<f4", "topic": "<u4", "subtopic": "<u4"}
AS_DOCUMENTED |= {"shade": "u1", "is_lit": "u1"}


def dots(url, name, **parameters):
    response = get(url, f"/api/{name}", **parameters)
    assert response.status == 200, response.text
    count = len(response.content) // 26
    columns = {}
    start = 0
    for column, dtype in AS_DOCUMENTED.items():
        columns[column] = np.frombuffer(response.content, dtype, count, start)
        start += columns[column].nbytes
    return columns


@pytest.mark.slow
def test_the_tiles_hold_each_page_once_and_the_highest_first(quarters_url, quarters_wiki):
    table = {name: quarters_wiki.pages[name].fill_null(0).to_numpy() for name in list(AS_DOCUMENTED)[1:6]}
    rows = np.arange(len(quarters_wiki))
    seen = []
    for z, (first, stop) in enumerate([(0, 8192), (8192, 32768), (32768, 131072)]):
        column, row = (np.minimum(table[name] * 2**z, 2**z - 1).astype(int) for name in "xy")
        for x, y in np.ndindex(2**z, 2**z):
            tile = dots(quarters_url, "map_tile", z=z, x=x, y=y)
            expected = rows[(rows >= first) & (rows < stop) & (column == x) & (row == y)]
            assert tile["row"].tolist() == expected.tolist()
            for name, values in table.items():
                assert (tile[name] == values[expected].astype(AS_DOCUMENTED[name])).all()
            seen += expected.tolist()
    assert sorted(seen) == rows.tolist()
    assert not len(dots(quarters_url, "map_tile", z=16, x=65535, y=0)["row"])


def test_lit_pages_are_bounded_and_the_rest_are_flagged_in_their_tiles(quarters_url, quarters_wiki):
    passing = np.flatnonzero(quarters_wiki.pages["n"].fill_null(0).to_numpy() >= 100)
    assert dots(quarters_url, "map_lit", where="n>=100")["row"].tolist() == passing[:50_000].tolist()
    for z in range(3):
        tile = dots(quarters_url, "map_tile", z=z, x=0, y=0, where="n>=100")
        assert tile["is_lit"].tolist() == np.isin(tile["row"], passing).tolist()
    page = get(quarters_url, "/map", where="n>=100").text
    assert f"{PAGES - 100:,} pages are lit" in " ".join(page.split()) and "The highest 50,000 show from afar" in page


def test_a_filter_is_applied_once_for_all_tiles(quarters_wiki, monkeypatch):
    applied = []
    passing = WikiMap.passing
    monkeypatch.setattr(WikiMap, "passing", lambda *given, **filters: applied.append(1) or passing(*given, **filters))
    answers = MapAnswers(Answers(quarters_wiki, None))
    asked = {"match": ("7",)}
    assert answers.is_heavy("map_tile", asked)
    answers.apply_filters(asked)
    answers.lit(asked)
    for x in (0, 1):
        answers.tile(asked | {"z": 1, "x": x, "y": 0})
    assert (len(applied), answers.is_heavy("map_tile", asked)) == (1, False)


def fits(label, value):
    if value is None or value != value:
        return label == "no value"
    if isinstance(value, bool | str):
        return label == (json.dumps(value) if isinstance(value, bool) else value)
    bounds = [float(each.replace(",", "")) for each in re.findall(r"-?\d[\d,.e+-]*", label)]
    if label.startswith("under"):
        return value < bounds[0]
    if label.endswith("or more"):
        return value >= bounds[0]
    return bounds[0] <= value < bounds[1] if len(bounds) == 2 else value == bounds[0]


@pytest.mark.parametrize("column", ["n", "views", "even", "kind", "ratio", "links_out", "rank"])
def test_each_dot_has_the_shade_whose_label_fits_its_value(quarters_url, quarters_wiki, column):
    shades = api(quarters_url, "map_key", colour=column.upper())["shades"]
    assert len({shade["light"] for shade in shades}) == len({shade["dark"] for shade in shades}) == len(shades) <= 12
    values = quarters_wiki.pages[column].to_pylist()
    for z in (0, 2):
        tile = dots(quarters_url, "map_tile", z=z, x=0, y=0, colour=column)
        assert all(fits(shades[s]["label"], values[row]) for row, s in zip(tile["row"], tile["shade"], strict=True))


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([3, 1, None, 3], ["no value", "1", "3"]),
        ([float("nan"), float("inf")], ["no value"]),
        ([True], [None, "false", "true"]),
        ([["a"], [], ["a", "b"]], [None, "0", "1", "2"]),
        ([*"abcdefghijkl", "l"], [None, *"labcdefghi", "any other"]),
        (range(80), [None, "under 10", *(f"{n} to under {n + 10}" for n in range(10, 70, 10)), "70 or more"]),
        # The sample misses the rare value.
        ([0, 5, *[0] * 200_000], [None, "0", "5"]),
        (["a", "b", *["a"] * 200_000], [None, "a", "b"]),
    ],
    ids=lambda given: str(given[:3]),
)
def test_the_steps_of_a_key(values, labels):
    kind = pa.large_list(pa.string()) if isinstance(values[0], list) else None
    assert key_of_scale(colour_scale("c", pa.chunked_array([values], kind))).labels == labels


@pytest.mark.parametrize(
    "values",
    [
        1.01 ** np.arange(2000),
        np.linspace(-1, 1, 99) * 1.7e308,
        np.arange(99) * 5e-324,
        1 + np.arange(99) * 1e-15,
        np.r_[np.zeros(9000), np.arange(20.0)],
        np.r_[np.zeros(9000, int), np.ones(970, int), np.arange(2, 32)],
        2**62 + np.arange(99) * 4096,
    ],
    ids=["long tail", "huge", "tiny", "close", "mostly 0", "mostly 0 and 1", "large integers"],
)
def test_awkward_numbers_get_several_distinct_steps(values):
    cells = pa.chunked_array([values])
    scale = colour_scale("c", cells)
    labels = key_of_scale(scale).labels
    steps = scale.steps_of(cells)
    assert (np.diff(steps.astype(int)) >= 0).all() and len(set(steps)) >= 3
    assert len(set(labels)) == len(labels) <= 11


def test_a_page_has_its_highest_links_and_a_path_its_places(quarters_url, quarters_wiki):
    page = api(quarters_url, "map_page", title="P0")
    sources = quarters_wiki.select(links_to="P0", columns="title,x,y").to_pylist()
    assert page["links_in"]["total"] == len(sources) == PAGES - 1
    assert [{name: row[name] for name in sources[0]} for row in page["links_in"]["rows"]] == sources[:250]
    assert [row["title"] for row in page["links_out"]["rows"]] == ["P1"]
    assert page["topics"][0]["name"] == TOPICS[quarters_wiki.page("P0")["topic"] - 1]
    assert api(quarters_url, "map_page", title=ODD)["topics"] == []

    path = api(quarters_url, "map_path", **{"from": ODD, "to": "P2"})
    assert path["rows"] == [[ODD, "P0", "P1", "P2"]]
    assert {row["title"]: row["y"] for row in path["pages"]} == {ODD: 0.5, "P0": 0.5, "P1": 0.2, "P2": 0.8}
    assert (
        api(quarters_url, "map_titles", rows="5,0")["titles"] == quarters_wiki.pages["title"].take([5, 0]).to_pylist()
    )


def test_a_tile_names_the_regions_in_it(quarters_url):
    names = [row["name"] for row in api(quarters_url, "map_names", z=1, x=1, y=0)["rows"]]
    assert (names[0], sorted(names[1:])) == ("North-east", ["Half 3", "Half 4"])


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/api/map_tile?z=1&x=2&y=0", "from 0 to 1 each way"),
        ("/api/map_tile?z=17&x=0&y=0", "z must be"),
        ("/api/map_tile?z=0&x=0", "y is missing"),
        ("/api/map_tile?z=0&x=0&y=0&colour=nope", "no column"),
        ("/api/map_key?colour=bytes", "has a value"),
        ("/api/map_lit?where=n<few", "holds numbers"),
        ("/api/map_lit", "at least one filter"),
        ("/api/map_topic?subtopic=9", "no subtopic 9"),
        ("/api/map_titles?rows=1,-1", "whole numbers"),
        ("/api/map_titles?rows=" + ",".join("1" * 101), "at most 100"),
        ("/api/map_titles?rows=9999999999", "no row"),
        ("/api/map_topic?topic=5", "no topic 5"),
        ("/api/map_topic?topic=1&subtopic=3", "no subtopic 3"),
        ("/api/map_topic?topic=1&subtopic=99", "no subtopic 99"),
        ("/api/topics?limit=1001", "limit must be"),
        ("/topics?topic=0", "must be"),
        ("/map?at=1,2", "must be x, y and the zoom"),
    ],
)
def test_parameters_are_bounded(quarters_url, path, cause):
    response = get(quarters_url, path)
    assert (response.status, cause in response.text) == (400, True), response.text


def test_the_list_of_topics_and_its_files(quarters_url, quarters_wiki, job):
    sizes = Counter(quarters_wiki.pages["topic"].to_pylist())
    listed = api(quarters_url, "topics", offset=1, limit=2)
    assert listed["total"] == 4
    assert [(row["name"], row["pages"]) for row in listed["rows"]] == [(TOPICS[1], sizes[2]), (TOPICS[2], sizes[3])]
    assert api(quarters_url, "topics", offset=9)["rows"] == []
    printed = job("topics", quarters_wiki.directory, "--format", "csv").stdout
    assert get(quarters_url, "/topics.csv").text.splitlines() == printed.lstrip("\ufeff").splitlines()
    assert "Half 4" in get(quarters_url, "/topics.wiki", topic=2).text
    assert get(quarters_url, "/topics.xlsx").content.startswith(b"PK")
    assert {"/api/topics", "/api/map_tile"} < json.loads(get(quarters_url, "/api").text).keys()


def test_an_index_without_a_map_or_a_bow_tie_names_the_commands(url, wiki):
    for path in ("/map", "/map?title=Moon", "/topics", "/topics.csv", "/api/map_sample"):
        response = get(url, path)
        assert (response.status, f"wikigraph map {wiki.directory}" in response.text) == (409, True)
    assert "Show on the map" not in get(url, "/pages").text + get(url, "/page?title=Moon").text
    assert f"wikigraph measure {wiki.directory} bow-tie" in get(url, "/").text


def test_the_areas_of_the_bow_tie_are_its_shares():
    parts = bow_tie({"in": 40_000, "core": 0, "out": 10_000, "other": 1}).parts
    assert [part.share for part in parts] == ["80.0%", "0.0%", "20.0%", "<0.1%"]
    height_in, height_out = (float(re.search(r"V([\d.]+)", parts[k].outline)[1]) for k in (0, 2))
    assert height_in / height_out == pytest.approx(2, abs=0.01)
    assert bow_tie({"in": 0, "core": 0, "out": 0, "other": 0}) is None


def test_a_wiki_of_no_pages_has_empty_answers(tmp_path):
    nothing = pa.array([], pa.string())
    wiki = Index.build(pa.table({"source": nothing, "target": nothing}), tmp_path / "index")
    wiki.map()
    answers = MapAnswers(Answers(wiki, None))
    tile = {"z": 0, "x": 0, "y": 0}
    assert answers.tile(tile | {"colour": "rank"}) == answers.sample({}) == answers.lit({"orphans": True}) == b""
    assert answers.names(tile)["rows"] == answers.topics({})["rows"] == []
