"""Suggested links in a real browser, and as JSON and files."""

import csv
import io
import shlex

import pytest

from tests import towns
from tests.wikigraph.web.client import DESK, PHONE, api, get, press, said, serving, titles

MORE = {
    "Islet (north)": "It lies off [[Keeper]].",
    "Keeper": "A road leads to Ashford from here. 😀 &lt;img src=x&gt; No Isletish bird stays, and the Islet is bare.",
    "Unnamed": "Nothing names it.",
}


@pytest.fixture(scope="module")
def town_wiki(tmp_path_factory):
    return towns.build(tmp_path_factory.mktemp("towns"), MORE)


@pytest.fixture(scope="module")
def town_url(town_wiki):
    with serving(town_wiki.directory) as address:
        yield address


def test_a_page_shows_what_it_could_link_to(visit, town_url, town_wiki):
    row = town_wiki.suggest(in_=set(towns.TOWNS), details=True).to_pylist()[0]
    tab = visit(
        town_url, f"/page?title={row['source']}", viewport=DESK, permissions=["clipboard-read", "clipboard-write"]
    )
    first = tab.locator("#could-link-to .suggestion").first
    assert (first.locator(".sentence").inner_text(), first.locator("mark").inner_text()) == (
        row["context"],
        row["text"],
    )
    assert first.locator(".score").inner_text() == f"score {row['score']:#.3g}"
    editing = first.get_by_role("link", name="Edit").get_attribute("href")
    assert editing == f"https://en.wikipedia.org/wiki/{row['source']}?action=edit"
    first.get_by_role("button", name="Copy").click()
    first.get_by_role("button", name="Copied").wait_for()
    assert tab.evaluate("navigator.clipboard.readText()") == f"[[{row['target']}]]"

    press(tab, first.get_by_role("link", name=row["target"], exact=True))
    assert row["source"] in said(tab, "#could-be-linked-from")


@pytest.mark.parametrize("viewport", [DESK, PHONE])
def test_the_list_of_orphans_shows_each_ones_best_source(visit, town_url, viewport):
    tab = visit(town_url, "/pages?orphans=1", viewport=viewport)
    islet = tab.locator("#rows tr:has(td.title:has-text('Islet (north)')) + tr")
    assert islet.locator(".sentence").inner_text() == "😀 <img src=x> No Isletish bird stays, and the Islet is bare."
    assert (islet.locator("mark").count(), islet.locator("img").count()) == (1, 0)
    assert islet.locator("mark").evaluate("mark => mark.previousSibling.data").endswith("and the ")
    assert islet.locator("code").inner_text() == "[[Islet (north)|Islet]]"
    assert (titles(tab)[-2:], tab.locator(".suggestion").count()) == (["Islet (north)", "Unnamed"], 1)
    assert tab.evaluate("document.documentElement.scrollWidth") <= viewport["width"]

    press(tab, tab.get_by_role("link", name="Islet (north)"))
    assert "Keeper" in said(tab, "#could-be-linked-from")
    press(tab, tab.locator("#could-be-linked-from").get_by_role("link", name="As a list"))
    assert "1 suggestion" in said(tab)
    assert tab.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


@pytest.mark.parametrize("asked", [{}, {"to": "Ashford", "unlikely": 1}, {"orphans": 1, "unlikely": 1}])
def test_the_list_its_file_and_its_command_agree(visit, town_url, job, asked):
    tab = visit(town_url, "/suggestions?" + "&".join(f"{name}={value}" for name, value in asked.items()))
    _, *command = shlex.split(tab.locator(".command pre").text_content())
    printed = job(*command, "--format", "csv").stdout
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert rows and rows == list(csv.DictReader(io.StringIO(get(town_url, "/suggestions.csv", **asked).text)))
    assert tab.locator(".paste code").all_inner_texts() == [row["wikitext"] for row in rows[:50]]
    answer = api(town_url, "suggestions", offset=1, limit=2, **asked)
    assert (answer["total"], [row["source"] for row in answer["rows"]]) == (len(rows), [r["source"] for r in rows[1:3]])


def test_without_mentions_the_explorer_says_how_to_get_them(url):
    assert "wikigraph mentions" in get(url, "/pages", orphans=1).text
    assert "Could link to" not in get(url, "/page", title="Sun").text
    assert "wikigraph mentions" in get(url, "/suggestions").text
    assert get(url, "/api/suggestions").status == 409
