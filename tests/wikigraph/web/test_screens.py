"""What the screens say, and how they work on a phone and by keyboard, in a real browser."""

import json
from itertools import pairwise

import pytest

from tests.reference import dump, graph_table, page
from tests.wikigraph.web.client import DESK, PHONE, api, get, is_in_view, said, serving
from wikigraph import Index

LONG_WORDS = ["Start", "Internationalization", "Electromagnetism", "Counterrevolutionary", "Photosynthesis", "End"]
SCREENS = [
    "/",
    "/search?q=moon",
    "/search?q=zzzz",
    "/page?title=Luna",
    "/page?title=Mooon",
    "/path",
    "/path?from=Apollo+11&to=Neptune",
    "/pages",
    "/pages?sort=bytes",
    "/pages?orphans=1",
    "/wanted",
    "/changes",
    "/categories",
    "/category?name=Planets",
    "/pages?not_category=Planets&where=bytes<900&in=Sun%0AMoon",
    "/search?q=planet",
]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A wiki with most links red, 120 orphans, and a chain of long words beside which run twelve others."""
    pages = [page(title, f"[[{following}]]") for title, following in pairwise(LONG_WORDS[1:])]
    pages += [page("Start", "[[Internationalization]]" + "".join(f"[[Way {k}]]" for k in range(12)))]
    pages += [page(f"Way {k}", "[[Electromagnetism]]") for k in range(12)]
    pages += [page("End", "[[Isis]] [[Osiris]]"), page("ISIS", ""), page("Finish", "#REDIRECT [[End]]", redirect="End")]
    pages += [page(f"Leaf {k}", "[[Isis]]") for k in range(120)]
    folder = tmp_path_factory.mktemp("small")
    (folder / "wiki.xml").write_bytes(dump(*pages))
    Index.build(folder / "wiki.xml", folder / "index")
    with serving(folder / "index") as address:
        yield address


@pytest.mark.parametrize("viewport", [PHONE, DESK], ids=["320", "1280"])
def test_no_screen_scrolls_sideways(visit, url, viewport):
    tab = visit(url, viewport=viewport)
    for path in SCREENS:
        tab.goto(url + path)
        assert tab.locator("h1").is_visible()
        assert tab.evaluate("document.documentElement.scrollWidth") <= viewport["width"], path
        hidden = tab.locator(".scroll").evaluate_all("all => all.map(each => each.scrollWidth - each.clientWidth)")
        assert not any(hidden), path


def test_each_screen_says_which_redirect_or_spelling_it_followed(visit, small):
    tab = visit(small)
    for path in ("/page?title=Finish", "/path?from=Start&to=Finish", "/pages?links_to=Finish"):
        tab.goto(small + path)
        assert "'Finish' is a redirect to 'End'." in said(tab)
    assert tab.inner_text("h1") == "Pages that link to End"
    tab.goto(small + "/path?from=START&to=End")
    assert "'START' is taken for 'Start'." in said(tab)
    tab.goto(small + "/page?title=End")
    assert tab.locator(".followed").count() == 0


def test_the_api_and_downloads_say_so_too(small):
    note = "'Finish' is a redirect to 'End'."
    for path in ("/api/page?title=Finish", "/api/pages?links_to=Finish", "/pages.csv?links_from=Finish"):
        assert json.loads(get(small, path).headers["Wikigraph-Notes"]) == [note]
    assert api(small, "related", title="Finish")["notes"] == api(small, "explain", title="Finish")["notes"] == [note]


def test_a_missing_page_is_taken_for_no_other(visit, small):
    for path in ("/page?title=Isis", "/path?from=Start&to=Isis", "/pages?links_from=Isis", "/api/related?title=Isis"):
        response = get(small, path)
        assert (response.status, "is a missing page" in response.text) == (404, True)
    tab = visit(small, "/search?q=Isis")
    assert "Isis is a missing page: the dump lacks it, and has 121 links to it" in said(tab)
    tab.get_by_role("combobox").fill("osiris")
    tab.get_by_role("listbox").get_by_text("is a missing page").wait_for()


def test_paths_that_are_none(visit, small):
    tab = visit(small, "/path?from=End&to=Finish")
    assert "are the same page" in said(tab) and "0 links" not in said(tab)
    tab.goto(small + "/path?from=End&to=Start")
    assert "'End' links to no other page, only to 2 that are missing. No other page links to 'Start'." in said(tab)
    tab.goto(small + "/path?from=Way+1&to=Way+2")
    assert "try the other way" in said(tab)


def test_orphans_and_dead_ends_are_explained_and_a_partial_dump_is_named(visit, small):
    tab = visit(small)
    for path in ("/", "/pages?orphans=1&dead_ends=1", "/page?title=ISIS"):
        tab.goto(small + path)
        assert "links that templates make are not seen" in said(tab) and "It may have red links" in said(tab)
    for path in ("/", "/wanted"):
        assert "This dump may be partial" in get(small, path).text


def test_search_says_when_it_cuts_or_guesses_and_its_suggestions_open(visit, small):
    tab = visit(small, "/search?q=leaf")
    assert "Only the first 50 are shown" in said(tab)
    tab.keyboard.press("/")
    tab.keyboard.type("way")
    assert tab.get_by_role("combobox").input_value() == "way"
    tab.get_by_role("listbox").get_by_text("The first 10; there are more.").wait_for()
    tab.goto(small + "/search?q=way")
    assert "Only the first" not in said(tab)
    tab.goto(small + "/search?q=Fotosynthesis")
    tab.get_by_role("alert").get_by_role("link", name="Photosynthesis").click()
    tab.wait_for_url("**/page?title=Photosynthesis")
    tab.goto(small + "/search?q=Photosynthessis")
    assert "spelled nearly so" in said(tab)
    tab.goto(small + "/page?title=a%E2%80%8Cb")
    assert "'a\u200cb'" in said(tab)


def test_a_form_keeps_what_was_typed(visit, small):
    tab = visit(small, "/pages?match=leaf+&orphans=1&fbclid=1&msclkid=1&wprov=sfla1&utm_source=mail")
    assert said(tab, "#rows h2") == "120 pages"
    for wrong in ("depth=many", "colour=red", "sort=size", "offset=-1"):
        tab.goto(f"{small}/pages?{wrong}&match=leaf&match=11&orphans=1")
        assert tab.get_by_role("alert").is_visible() and tab.locator("table").count() == 0
        with tab.expect_navigation():
            tab.get_by_role("button", name="Show").click()
        assert said(tab, "#rows h2") == "11 pages"  # 11, and 110 to 119.


def test_showing_the_same_list_again_leaves_no_notice(visit, small):
    tab = visit(small, "/pages")
    tab.clock.install()
    with tab.expect_navigation():
        tab.get_by_role("button", name="Show").click()
    with tab.expect_navigation():
        tab.get_by_role("button", name="Show").click()
    tab.clock.run_for(2000)
    assert tab.inner_text(".loading") == ""
    tab.evaluate("dispatchEvent(new Event('beforeunload'))")
    tab.clock.run_for(2000)
    assert "Working on it" in tab.inner_text(".loading")


def test_a_phone_sorts_by_every_column_and_shows_a_givers_links(visit, url):
    tab = visit(url, "/pages", viewport=PHONE)
    for heading in ("Bytes", "Links out", "Red links", "Links in"):
        with tab.expect_navigation():
            tab.get_by_role("link", name=heading, exact=True).click()
        assert tab.inner_text("th[aria-sort=descending]") == heading and is_in_view(tab.locator("th[aria-sort]"))
        counts = [
            int(text.replace(",", ""))
            for text in tab.locator("td:not(.wide):nth-last-child(1 of :not(.wide))").all_inner_texts()
        ]
        assert counts == sorted(counts, reverse=True) != sorted(counts)
    tab.goto(url + "/page?title=Moon")
    assert tab.get_by_role("columnheader", name="Its links").is_visible()


def test_answers_and_errors_land_in_a_phones_view(visit, small):
    tab = visit(small, "/pages", viewport=PHONE)
    for label, text, expected in [
        ("Title holds", "way", "#rows h2"),
        ("Links to", "Nowhere", "[role=alert] p"),
        ("To", "End", "#rows h2"),
        ("To", "Nowhere", "[role=alert] p"),
    ]:
        tab.goto(small + ("/path?from=Start" if label == "To" else "/pages"))
        tab.get_by_label(label, exact=True).fill(text)
        with tab.expect_navigation():
            tab.keyboard.press("Enter")
        assert is_in_view(tab.locator(expected)), (label, text)


@pytest.mark.parametrize("viewport", [PHONE, DESK], ids=["320", "1280"])
def test_the_picture_of_paths_has_every_title_in_whole_words(visit, small, viewport):
    tab = visit(small, "/path?from=Start&to=End", viewport=viewport)
    boxes = tab.locator(".flow a").evaluate_all(
        """links => links.map(link => {
          const text = new Range();
          text.selectNodeContents(link.querySelector("bdi").firstChild);
          const lines = [...text.getClientRects()];
          const box = link.getBoundingClientRect();
          const fits = line => line.left >= Math.max(0, box.left) && line.right <= Math.min(innerWidth, box.right);
          return [link.textContent, lines.length, lines.every(fits)];
        })"""
    )
    assert len(boxes) == 18
    assert all(lines <= len(title.split()) and is_inside for title, lines, is_inside in boxes), boxes


def test_the_picture_of_paths_breaks_a_title_only_at_its_underscores(visit, tmp_path):
    titles = ["Antidisestablishmentarianism", "<b>_c", "List_of_countries_by_system_of_government", "d", "e"]
    Index.build(graph_table(list(pairwise(titles))), tmp_path / "index")
    with serving(tmp_path / "index") as url:
        tab = visit(url, f"/path?from={titles[0]}&to=e", viewport=DESK)
        assert tab.locator(".flow a").all_text_contents() == titles
        lines_of_words = tab.locator(".flow bdi").evaluate_all(
            """titles => titles.flatMap(title => [...title.childNodes]).filter(node => node.data).map(word => {
              const range = new Range();
              range.selectNodeContents(word);
              return range.getClientRects().length;
            })"""
        )
    assert lines_of_words == [1] * 12


def test_the_keyboard_reaches_the_next_rows_at_once_and_jumps_to_a_page(visit, small):
    tab = visit(small, "/pages?match=leaf&orphans=1&sort=title")

    def press_until(text, most):
        for _ in range(most):
            tab.keyboard.press("Tab")
            if tab.evaluate("document.activeElement.textContent") == text:
                with tab.expect_navigation():
                    return tab.keyboard.press("Enter")
        pytest.fail(f"{text} is over {most} presses away")

    press_until("Skip to the rows", 2)
    press_until("Next", 1)
    press_until("Next", 2)
    assert "101–120 of 120" in said(tab) and tab.get_by_role("link", name="Next").count() == 0
    tab.get_by_role("spinbutton", name="Page").fill("2")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    assert tab.locator("td.title").all_inner_texts() == sorted(f"Leaf {k}" for k in range(120))[50:100]


def test_more_chains_than_a_float_holds_and_the_last_that_can_be_reached(visit, tmp_path):
    rows = [row for k in range(1030) for side in "ab" for row in ((k, f"{side}{k}"), (f"{side}{k}", k + 1))]
    Index.build(graph_table(rows), tmp_path / "index")
    with serving(tmp_path / "index") as url:
        assert api(url, "paths", **{"from": 0, "to": 1030, "limit": 0})["total"] == 2**1030
        assert f"{2**1030:,} shortest chains of 2,060 links" in get(url, "/path?from=0&to=1030").text
        tab = visit(url, "/path?from=0&to=60&page=500", viewport=PHONE)
        assert said(tab, "#rows h2").startswith(f"{2**60:,} shortest")
        with tab.expect_navigation():
            tab.get_by_role("link", name="Next").click()
        assert "10,001–10,020" in said(tab) and "wikigraph path --all" in said(tab)
        assert tab.get_by_role("link", name="Next").count() == 0


@pytest.mark.slow
def test_a_title_without_its_namespaces_name_gets_no_live_address(shared, job, tmp_path):
    job("index", *(shared / "data/sql/mtwiki-20160111").glob("*.gz"), "--namespaces", "all")
    with serving(tmp_path / "index") as url:
        assert "mt.wikipedia.org/wiki/Malta" in get(url, "/page?title=Malta").text
        numbered = get(url, "/page?title=100:Matematika")
        assert numbered.status == 200
        shown = numbered.text + "".join(get(url, "/wanted", page=number).text for number in range(1, 30))
    shown += job("report", "index", "-o", "-").stdout
    assert ">100:" in shown and "/wiki/100:" not in shown
