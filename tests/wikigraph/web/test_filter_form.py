"""Filters and columns: the form that edits them, the addresses that keep them, and the command that is shown."""

import json
import shlex
import shutil
import subprocess
import sys
from urllib.parse import urlencode

import pytest

from tests.wikigraph.web.chemistry import ODD_CATEGORY, ODD_COLUMN, ODD_MISSING
from tests.wikigraph.web.client import DESK, PHONE, api, get, is_in_view, press, said, serving, titles
from wikigraph import Index, sample_dump
from wikigraph.sample import sample_directory
from wikigraph.web.answers import Answers


def add(tab, kind):
    press(tab, tab.get_by_role("group", name="Add a filter").get_by_role("button", name=kind))
    # The browser focuses the new field some time after the page has loaded. Keys typed before that would be lost.
    tab.locator(":target:focus").wait_for()


def button_of(tab, filter_number, name):
    return tab.get_by_role("group", name=f"Filter {filter_number}").get_by_role("button", name=name)


def type_and_enter(tab, text):
    tab.keyboard.type(text)
    with tab.expect_navigation():
        tab.keyboard.press("Enter")


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"category": "Metals|Noble gases", "not_match": "neon"}, {"Gold", "Helium", "Iron"}),
        ({"category": "Chemistry", "depth": 2, "where": ["protons>1", "protons<=26"]}, {"Helium", "Iron", "Neon"}),
        ({"links_to": "Star|Rust", "not_links_from": "Neon"}, {"Hydrogen", "Iron"}),
        ({"links_to": "Water", "not_category": "Microelements", "not_where": "protons=1"}, {"Iron"}),
        ({"in": "Ferrum\r\n\r\n gold \r\nNeon", "not_in": "Neon"}, {"Gold", "Iron"}),
        ({"in": ["Gold\nIron", "Iron\nNeon"], "not_links_to": "Gold"}, {"Iron"}),
    ],
)
def test_an_address_holds_any_filters(chemistry_url, filters, expected):
    answer = api(chemistry_url, "pages", **filters)
    assert ({row["title"] for row in answer["rows"]}, answer["total"]) == (expected, len(expected))


@pytest.mark.parametrize("has_scripts", [True, False])
def test_filters_are_added_negated_and_removed(visit, chemistry_url, has_scripts):
    tab = visit(chemistry_url, "/pages?category=Chemical+elements&depth=1", java_script_enabled=has_scripts)
    add(tab, "Category")
    type_and_enter(tab, "Metals")  # The new field has the focus.
    assert sorted(titles(tab)) == ["Gold", "Iron"]
    press(tab, button_of(tab, 2, "Not"))
    assert sorted(titles(tab)) == ["Helium", "Hydrogen", "Neon"]
    assert tab.get_by_label("Not in the category").input_value() == "Metals"

    add(tab, "Column")
    tab.get_by_label("Column", exact=True).select_option("protons")
    tab.get_by_label("Comparison").select_option("<")
    tab.get_by_label("Where the column").focus()
    type_and_enter(tab, "10")
    assert sorted(titles(tab)) == ["Helium", "Hydrogen"]
    assert "?category=Chemical+elements&not_category=Metals&where=protons%3C10&depth=1#" in tab.url

    add(tab, "List of titles")
    tab.keyboard.type("Helium\nNeon\nKryptonite")
    press(tab, tab.get_by_role("button", name="Show"))
    assert titles(tab) == ["Helium"] and "'Kryptonite'" in said(tab, ".followed")

    for number in (3, 2, 1):  # The levels of subcategories go with the last category.
        press(tab, button_of(tab, number, "Remove"))
    assert sorted(titles(tab)) == ["Helium", "Neon"] and "depth" not in tab.url
    tab.go_back()
    assert tab.get_by_label("In the category").input_value() == "Chemical elements"


def test_a_suggestion_completes_the_last_alternative(visit, chemistry_url):
    tab = visit(chemistry_url, "/pages", viewport=PHONE)
    field = tab.get_by_label("In the category")
    field.fill("Metals|gas")
    tab.get_by_role("option", name="Noble gases").wait_for()
    field.press("ArrowDown")
    field.press("Enter")
    assert field.input_value() == "Metals|Noble gases"
    type_and_enter(tab, "")
    assert said(tab, "#rows h2") == "4 pages" and is_in_view(tab.locator("#rows h2"))


def test_a_bad_filter_keeps_the_form_and_names_the_cause(visit, chemistry_url):
    tab = visit(chemistry_url, viewport=PHONE)
    for label, query, value, cause in [
        ("Where the column", "where=protons<many", "many", "holds numbers"),
        ("Where the column", "where=mass<3", "mass<3", "no column 'mass'"),
        ("Except where the column", "not_where=protons", "protons", "cannot read 'protons'"),
        ("Does not link to", "not_links_to=Iron|", "Iron|", "nothing on one side of a bar"),
        ("Is linked from", "links_from=Water", "Water", "is a missing page"),
        ("Missing in the wiki", "missing_in=de", "de", "--missing-in OTHER_INDEX"),
        ("Title does not hold", "not_match=x&columns=title,mass", "x", "no column 'mass'"),
    ]:
        tab.goto(f"{chemistry_url}/pages?match=o&{query}#filter-2")
        assert cause in said(tab, "[role=alert]") and "`" not in said(tab, "[role=alert]")
        assert tab.get_by_label(label, exact=True).input_value() == value
        assert tab.get_by_label("Title holds").input_value() == "o"
        press(tab, button_of(tab, 2, "Remove"))
        assert sorted(titles(tab)) == ["Gold", "Hydrogen", "Iron", "Neon"]


def test_a_long_list_is_taken_whole_or_refused(visit, chemistry_url):
    tab = visit(chemistry_url, "/pages?in=", java_script_enabled=False)
    fits = "\n".join(["Ж" * 100] * 290 + ["Gold"])
    tab.get_by_label("In the list").fill(fits)
    press(tab, tab.get_by_role("button", name="Show"))
    assert titles(tab) == ["Gold"]
    tab.get_by_label("In the list").fill(fits * 2)
    press(tab, tab.get_by_role("button", name="Show"))
    assert "at most 60,000 bytes" in said(tab, "[role=alert]")
    assert tab.get_by_label("In the list").input_value() == fits * 2


def test_columns_are_shown_hidden_sorted_and_filtered(visit, chemistry_url):
    tab = visit(chemistry_url, "/pages?where=", viewport=DESK)
    tab.get_by_label("Column", exact=True).select_option(ODD_COLUMN)
    tab.get_by_label("Comparison").select_option("=")
    tab.get_by_label("Where the column").focus()
    type_and_enter(tab, "<b>solid")
    assert sorted(titles(tab)) == ["Gold", "Iron"]
    tab.get_by_label("Where the column").select_text()
    type_and_enter(tab, "gas")
    assert tab.get_by_label("Column", exact=True).input_value() == ODD_COLUMN

    tab.get_by_text("Columns", exact=True).press("Enter")
    chooser = tab.get_by_role("group", name="The columns to show")
    for heading in ("Place", "Rank", "Links in", "Links out", "Red links", "Bytes", ODD_COLUMN):
        chooser.get_by_label(heading, exact=True).uncheck()
    chooser.get_by_label("Categories").check()
    press(tab, tab.get_by_role("button", name="Use these columns"))
    press(tab, tab.locator("thead").get_by_role("link", name="protons"))
    press(tab, tab.get_by_role("button", name="Show"))
    assert tab.locator("th").all_inner_texts() == ["Title", "protons", "Categories"]
    assert tab.locator("td").all_inner_texts() == [
        *("Neon", "10", "Noble gases"),
        *("Helium", "2", "Noble gases"),
        *("Hydrogen", "1", "Chemical elements"),
    ]
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download CSV").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert lines[:2] == ["title,protons,categories", "Neon,10,Noble gases"]


@pytest.mark.skipif(sys.platform == "win32", reason="the command is quoted for a POSIX shell")
def test_the_command_line_gives_the_same_rows_in_a_shell(visit, chemistry_url, tmp_path):
    filters = {"category": ODD_CATEGORY, "not_links_to": ODD_MISSING, "in": "007\n=1+1", "sort": "title", "reverse": 1}
    tab = visit(chemistry_url, f"/pages?{urlencode(filters)}")
    (tmp_path / "list-1.txt").write_text(filters["in"])
    _wikigraph, arguments = tab.text_content(".command pre").split(" ", 1)
    command = f"{shlex.quote(sys.executable)} -m jobs {arguments} --format jsonl"
    printed = subprocess.run(["sh", "-c", command], cwd=tmp_path, capture_output=True, check=True).stdout
    assert [json.loads(line)["title"] for line in printed.splitlines()] == titles(tab) == ["=1+1"]


def test_a_request_names_no_file_and_only_the_wikis_that_were_given(visit, tmp_path):
    english = Index.build([sample_dump(), sample_directory() / "page_props.sql"], tmp_path / "en")
    Index.build(sample_directory() / "german", tmp_path / "de")
    shutil.copytree(tmp_path / "de", tmp_path / "other")
    (tmp_path / "titles.txt").write_text("Moon\n")
    with serving(tmp_path / "en", "--missing-in", tmp_path / "de") as url:
        assert api(url, "pages", **{"in": tmp_path / "titles.txt"})["total"] == 0
        assert api(url, "pages", not_in=tmp_path / "titles.txt")["total"] == len(english)
        for name in (tmp_path / "other", "other", "de/../other", f"de|{tmp_path / 'other'}"):
            assert get(url, "/api/pages", missing_in=name).status == 400
        tab = visit(url, "/pages")
        add(tab, "Other wiki")
        tab.get_by_label("Missing in the wiki").select_option("de")
        press(tab, tab.get_by_role("button", name="Show"))
        assert titles(tab) == english.select(missing_in=tmp_path / "de")["title"].to_pylist() != []


def test_filters_that_scan_are_heavy_work(chemistry_index):
    answers = Answers(Index(chemistry_index), None)
    for name in ("where", "not_where", "in", "not_in", "missing_in", "not_category", "not_links_to", "not_match"):
        assert answers.is_heavy("pages", {name: ("x",)})
    assert answers.is_heavy("pages", {"links_to": ("a|b|c|d|e",)}) and answers.is_heavy("missing", {"sort": "title"})
    assert not answers.is_heavy("pages", {"links_to": ("a|b",), "category": ("c",)})
