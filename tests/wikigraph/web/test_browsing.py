"""Categories and missing pages: how they are found, and what their views show."""

import json
from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.wikigraph.web.chemistry import LEAVES, ODD_CATEGORY, ODD_COLUMN, ODD_MISSING
from tests.wikigraph.web.client import PHONE, api, get, press, said, serving, titles

FORMAT_1 = Path(__file__).parent.parent / "store/stored/index-1"


def names(answer):
    return [row["name"] for row in answer["rows"]]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        # The name itself, then the whole word, and only then the largest category.
        ("elements", ["Elements", "Chemical elements", "Microelements"]),
        ("ELEM chem", ["Chemical elements"]),
        ("Category:noble_gases", ["Noble gases"]),
        ("a|b", []),
        (",", []),
    ],
)
def test_categories_are_found_by_any_words(chemistry_url, typed, found):
    answer = api(chemistry_url, "search_categories", q=typed)
    assert (names(answer), answer["total"]) == (found, len(found))
    assert sorted(names(api(chemistry_url, "categories", q=typed))) == sorted(found)


def test_the_json_of_categories_and_missing_pages(chemistry_url):
    assert api(chemistry_url, "categories", parent="Chemistry") == {
        "total": 1,
        "rows": [{"name": "Chemical elements", "pages": 2, "subcategories": 2}],
    }
    assert names(api(chemistry_url, "categories", child="Metals")) == ["Chemical elements"]
    assert api(chemistry_url, "missing", title="Star")["links_in"] == 2
    assert api(chemistry_url, "missing", title="star")["notes"] == ["'star' is taken for the missing page 'Star'."]
    assert api(chemistry_url, "missing", title="Ferrum")["near"] == ["Iron"]
    assert api(chemistry_url, "wanted", links_from="Iron") == {
        "total": 2,
        "rows": [{"title": "Water", "links_in": 62}, {"title": "Rust", "links_in": 1}],
    }


def test_from_a_word_to_a_category_and_through_its_tree(visit, chemistry_url, chemistry_index, job):
    tab = visit(chemistry_url)
    tab.keyboard.press("/")
    tab.keyboard.type("chemical elem")
    tab.get_by_role("option", name="Chemical elements category · 2 pages · 2 subcategories").wait_for()
    tab.keyboard.press("ArrowUp")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/category?name=Chemical+elements")
    assert sorted(titles(tab)) == ["Hydrogen", "Iron"]
    assert tab.get_by_role("list", name="Parents").inner_text() == "Chemistry 0 pages · 1 subcategory"
    press(tab, tab.get_by_role("button", name="List their pages too"))
    assert sorted(titles(tab)) == ["Gold", "Helium", "Hydrogen", "Iron", "Neon"]
    press(tab, tab.get_by_role("link", name="Neon"))
    press(tab, tab.get_by_role("link", name="Noble gases"))
    press(tab, tab.get_by_role("link", name="Chemical elements"))
    press(tab, tab.get_by_role("list", name="Subcategories").get_by_role("link", name="Metals"))
    assert sorted(titles(tab)) == ["Gold", "Iron"]

    tab.goto(chemistry_url + "/search?q=gases")
    press(tab, tab.get_by_role("link", name="Noble gases"))
    press(tab, tab.get_by_role("link", name="Categories", exact=True))
    printed = job("categories", chemistry_index).stdout.splitlines()[1:]
    assert [row.strip() for row in tab.locator("tbody tr").all_inner_texts()] == printed
    assert said(tab, "#rows h2") == f"{len(printed)} categories"


def test_a_name_that_is_no_category_leads_to_those_with_its_words(visit, chemistry_url):
    tab = visit(chemistry_url, "/pages?not_category=Metals|gases&match=o")
    assert "There is no category 'gases'" in said(tab)
    press(tab, tab.get_by_role("alert").get_by_role("link", name="Noble gases"))
    assert (tab.inner_text("h1"), titles(tab)) == ("Pages not in Metals or Noble gases", ["Hydrogen"])
    tab.goto(chemistry_url + "/category?name=Category:gases")
    press(tab, tab.get_by_role("alert").get_by_role("link", name="Noble gases"))
    assert tab.inner_text("h1") == "Noble gases"


def test_every_way_to_a_missing_page(visit, chemistry_url):
    tab = visit(chemistry_url)
    for start in ("/wanted", "/search?q=water", "/page?title=Iron", "/path?from=Gold&to=Water"):
        tab.goto(chemistry_url + start)
        press(tab, tab.locator("main").get_by_role("link", name="Water").first)
        assert tab.url.endswith("/missing?title=Water")
    tab.get_by_role("combobox").fill("Water")
    press(tab, tab.get_by_role("option", name="62 pages link to it"))

    tab.goto(chemistry_url + "/page?title=Water")
    assert "62 pages link to it" in said(tab) and tab.locator(".followed").count() == 0
    first_titles = titles(tab)
    press(tab, tab.get_by_role("link", name="Next"))
    assert sorted(first_titles + titles(tab)) == sorted(["Hydrogen", "Iron", *LEAVES])
    press(tab, tab.get_by_role("link", name="Filter these pages"))
    assert (tab.inner_text("h1"), said(tab, "#rows h2")) == ("Pages that link to Water", "62 pages")


def test_an_index_of_format_1_says_to_build_it_again():
    with serving(FORMAT_1) as url:
        for path in ("/missing?title=Gone", "/page?title=%C3%81"):
            response = get(url, path)
            assert (response.status, "Build it again" in response.text) == (200, True)
        for path in ("/pages?links_to=Gone", "/api/pages?links_to=Gone", "/wanted.xlsx?links_from=B"):
            response = get(url, path)
            assert (response.status, "Build it again" in response.text) == (409, True)
        assert "Low" in get(url, "/category?name=Top").text


def test_odd_names_stay_text_and_fit_a_phone(visit, chemistry_url):
    tab = visit(chemistry_url, "/page?title=007", viewport=PHONE, color_scheme="dark")
    for name, linking in ((ODD_CATEGORY, ["007", "=1+1"]), (ODD_MISSING, ["007"])):
        tab.goto(chemistry_url + "/page?title=007")
        press(tab, tab.get_by_role("link", name=name))
        assert (tab.inner_text("h1"), titles(tab)) == (name, linking)
    for path in [
        "/categories?q=<img+src=x>",
        "/categories?parent=Chemistry&depth=1",
        "/category?name=Chemical+elements",
        "/missing?title=Water",
        "/missing?title=<img+src=x>",
        f"/pages?{urlencode({'in': '</textarea><img src=x>', 'missing_in': '<img src=x>', 'where': ODD_COLUMN})}",
        f"/pages?{urlencode({'not_match': '</pre><img src=x>', 'columns': f'{ODD_COLUMN},categories'})}",
    ]:
        tab.goto(chemistry_url + path)
        tab.locator("details").evaluate_all("all => all.forEach(each => { each.open = true })")
        assert (tab.locator("main img, tbody b").count(), tab.evaluate("window.hit")) == (0, None), path
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path


@pytest.mark.slow
def test_english(shared, job, tmp_path):
    job("index", shared / "data/dumps/enwiki-2006-100mb.xml.bz2")
    with serving(tmp_path / "index") as url:
        assert "/category?name=Chemical+elements" in get(url, "/search?q=elements").text
        assert "1–50 of 1,801" in get(url, "/missing?title=United+States").text
        notes = get(url, "/pages.csv", links_to="United States").headers["Wikigraph-Notes"]
        assert json.loads(notes) == ["'United States' is a missing page."]
