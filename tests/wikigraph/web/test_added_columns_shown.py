"""Added columns in the explorer: its JSON, its downloads, and its screens in a real browser."""

import csv
import io
import json
import math
import shutil

import pyarrow as pa
import pytest

from tests.reference import dump, page
from tests.wikigraph.web.client import DESK, PHONE, api, get, serving
from wikigraph import Index
from wikigraph.store.column_writing import changing_columns
from wikigraph.store.store import Store

MARKUP = "<img src=x onerror=window.hit=1> &a=b#c {{ 7*7 }}"
LONG = "W" * 900
# The pages are a ring, so all have one rank and stand in this order.
TITLES = ["Ant", "Bee", "Cat", "Dog"]
# Several names are also keys of the JSON, of a template's values, or methods of a dictionary.
COLUMNS = {
    "notes": pa.array(["=1+1", None, "</td><b>x", LONG], pa.large_string()),
    "change": pa.array([1200, -3, None, 2**60]),
    "items": pa.array([True, None, False, True]),
    "total": pa.array([51.50735, math.nan, -math.inf, None]),
    MARKUP: pa.array(["b", "שלום", "a", None], pa.large_string()),
}
ROWS = [
    {"notes": "=1+1", "change": 1200, "items": True, "total": 51.50735, MARKUP: "b"},
    {"notes": None, "change": -3, "items": None, "total": None, MARKUP: "שלום"},
    {"notes": "</td><b>x", "change": None, "items": False, "total": None, MARKUP: "a"},
    {"notes": LONG, "change": 2**60, "items": True, "total": None, MARKUP: None},
]
CELLS = "rows => rows.map(row => [...row.cells].slice(-5).map(cell => cell.textContent))"


def attach(path, columns):
    with changing_columns(Store(path)) as writer:
        for name, values in columns.items():
            writer.attach(name, values)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("added")
    ring = [page(title, f"[[{TITLES[k - 1]}]]") for k, title in enumerate(TITLES)]
    (folder / "wiki.xml").write_bytes(dump(*ring, page("Emmet", "#REDIRECT [[Ant]]", redirect="Ant")))
    Index.build(folder / "wiki.xml", folder / "index")
    attach(folder / "index", COLUMNS)
    return folder / "index"


@pytest.fixture(scope="module")
def url(index):
    with serving(index) as address:
        yield address


def added(row):
    return {name: row[name] for name in COLUMNS}


def test_the_json_has_them_and_keeps_its_own_keys_apart(url):
    listed = api(url, "pages")
    assert (listed["total"], list(map(added, listed["rows"]))) == (4, ROWS)
    by_redirect = get(url, "/api/page", title="Emmet")
    assert added(json.loads(by_redirect.text)) == ROWS[0]
    assert json.loads(by_redirect.headers["Wikigraph-Notes"]) == ["'Emmet' is a redirect to 'Ant'."]
    assert "Wikigraph-Notes" not in get(url, "/api/page", title="Ant").headers
    assert api(url, "pages", sort=MARKUP, columns=f"title,{MARKUP}", limit=1)["rows"] == [{"title": "Cat", MARKUP: "a"}]


def test_a_download_has_them_and_no_formula(url):
    rows = list(csv.DictReader(io.StringIO(get(url, "/pages.csv", sort="change").text)))
    assert [row["title"] for row in rows] == ["Dog", "Ant", "Bee", "Cat"]
    assert added(rows[1]) == {"notes": "'=1+1", "change": "1200", "items": "true", "total": "51.50735", MARKUP: "b"}
    assert (rows[2]["change"], rows[2]["total"], rows[3]["total"]) == ("-3", "nan", "-inf")


def test_the_list_shows_them_as_text_and_sorts_by_them(visit, url):
    tab = visit(url, "/pages", viewport=DESK)
    assert tab.locator("thead tr").evaluate_all(CELLS) == [list(COLUMNS)]
    assert tab.locator("tbody tr").evaluate_all(CELLS) == [
        ["=1+1", "1,200", "true", "51.5074", "b"],
        ["–", "-3", "–", "–", "שלום"],
        ["</td><b>x", "–", "false", "–", "a"],
        [LONG, "1,152,921,504,606,846,976", "true", "–", "–"],
    ]
    for name, direction, titles in [
        (MARKUP, "ascending", ["Cat", "Ant", "Bee", "Dog"]),
        (MARKUP, "descending", ["Bee", "Ant", "Cat", "Dog"]),
        ("change", "descending", ["Dog", "Ant", "Bee", "Cat"]),
    ]:
        tab.locator("thead").get_by_role("link", name=name).click()
        tab.locator(f"th[aria-sort={direction}]", has_text=name).wait_for()
        assert tab.locator("td.title").all_inner_texts() == titles
    assert (tab.locator("main img, tbody b").count(), tab.evaluate("window.hit")) == (0, None)


def test_a_phone_shows_the_column_that_it_sorts_by(visit, url):
    tab = visit(url, "/pages", viewport=PHONE)
    assert tab.locator("th:visible").all_inner_texts() == ["Place", "Title", "Rank", "Links in"]
    tab.locator(".sorts").get_by_role("link", name="notes").click()
    tab.locator("th[aria-sort]", has_text="notes").wait_for()
    assert tab.locator("th:visible").all_inner_texts() == ["Place", "Title", "Rank", "notes"]
    assert tab.locator("tbody td:visible").nth(3).inner_text() == "</td><b>x"
    assert tab.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_page_shows_its_values(visit, url):
    tab = visit(url, "/page?title=Emmet", viewport=PHONE)
    assert tab.locator(".added-values dt").all_inner_texts() == list(COLUMNS)
    assert tab.locator(".added-values dd").all_inner_texts() == ["=1+1", "1,200", "true", "51.5074", "b"]
    assert tab.locator(".followed").count() == 1
    tab.goto(f"{url}/page?title=Dog")
    assert (tab.locator("main img").count(), tab.locator(".followed").count()) == (0, 0)
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_near_match_replaces_the_title_and_not_a_column_of_that_name(index, tmp_path):
    attach(shutil.copytree(index, tmp_path / "index"), {"Antt": pa.array([1, 2, 3, 4])})
    with serving(tmp_path / "index") as address:
        assert "/pages?sort=Antt&amp;links_to=Ant" in get(address, "/pages", sort="Antt", links_to="Antt").text


def test_an_open_explorer_keeps_the_columns_and_the_pages_that_it_opened(index, tmp_path):
    path = shutil.copytree(index, tmp_path / "index")
    with serving(path) as address:
        attach(path, {"change": pa.array([0, 0, 0, 0]), "later": pa.array([1, 2, 3, 4])})
        (tmp_path / "wiki.xml").write_bytes(dump(page("Ant", "[[Dog]]"), page("Dog", "")))
        Index.build(tmp_path / "wiki.xml", path)
        rows = api(address, "pages")["rows"]
        assert ([row["title"] for row in rows], list(map(added, rows))) == (TITLES, ROWS)
        assert "later" not in get(address, "/pages.csv").text
