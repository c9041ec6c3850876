"""A report says by which rules its numbers were made, and works on a phone and by keyboard."""

import pytest

from tests.reference import dump, page


@pytest.fixture
def opened(browser, tmp_path):
    def open_report(path, width=1280):
        tab = browser.new_page(viewport={"width": width, "height": 640})
        tab.goto((tmp_path / path).as_uri())
        return tab

    return open_report


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--reverse", ["--reverse Every link is turned around", "orphans: no link out, as written"]),
        ("--undirected", ["--undirected Every link counts both ways", "An orphan cannot occur here"]),
        ("--from sun --normalize", ["--from Ranks are as seen from “sun”", "--normalize The ranks are scaled"]),
    ],
)
def test_the_pipeline_names_its_flags(job, opened, flags, words):
    job("pipeline", *flags.split())
    tab = opened("out/report.html", width=320)
    assert all(each in tab.inner_text("main") for each in words)
    assert tab.locator(".choices li").count() == flags.count("--")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_pipeline_warns_of_a_dump_whose_links_are_mostly_red(job, opened, tmp_path):
    (tmp_path / "d.xml").write_bytes(dump(page("A", "[[B]] [[C]] [[D]] [[E]] [[F]]"), page("B", "")))
    job("pipeline", "d.xml", "--rules", "mediawiki")
    tab = opened("out/report.html")
    assert "may be partial: 4 links lead to titles that it lacks, and only 1 to its pages" in tab.inner_text("main")
    assert "links that templates make are not seen" in tab.inner_text("main")


def test_the_pipeline_dates_a_dump_by_its_last_edit(job, opened, tmp_path):
    edits = {"A": "2019-03-04T05:06:07Z", "B": "2021-11-30T00:00:00Z"}
    pages = [
        page(title, "[[A]] [[B]]").replace("<revision>", f"<revision><timestamp>{time}</timestamp>")
        for title, time in edits.items()
    ]
    (tmp_path / "d.xml").write_bytes(dump(*pages))
    job("pipeline", "d.xml", "--rules", "mediawiki")
    assert "2021-11-30" in opened("out/report.html").inner_text("body")


def test_the_chart_claims_no_share_of_over_the_whole(job, opened, tmp_path):
    (tmp_path / "d.xml").write_bytes(dump(page("A", "".join(f"[[{k}]]" for k in range(100)))))
    job("pipeline", "d.xml")
    caption = opened("out/report.html").inner_text("#changes")
    assert "divided by the sum of the new ranks" in caption and "It is above 1 where" in caption


def test_a_graph_gives_its_name_and_links_to_itself_are_explained(job, opened, tmp_path):
    """Forty hubs have 0.405 each. A page that links only to itself keeps its 1, of which 0.85 is its own."""
    rows = [f"leaf {k} {side}\thub {k}\n" for k in range(40) for side in "ab"] + [f"{k}\t{k}\n" for k in range(3)]
    rows += ["high\thigh\n", *(f"fan {k}\thigh\n" for k in range(20))]
    (tmp_path / "links.tsv").write_text("".join(rows))
    job("pagerank", "links.tsv")
    job("report", "links.tsv", "ranks/")
    tab = opened("report.html")
    assert tab.inner_text("h1") == "links.tsv" and "part-0" not in tab.content()
    assert "3 of the top 30 are there by a link to themselves" in tab.inner_text("main")
    assert tab.locator("td.looped").all_inner_texts() == ["high", "0", "1", "2"]


def test_the_filter_keeps_the_marks_that_make_another_word(job, opened, tmp_path):
    titles = ["パンダ", "ハンダ", "ข้าว", "ขาว", "Йод", "Иод", "Ёлка", "Zürich", "한국", "하나"]
    (tmp_path / "g.tsv").write_text("".join(f"{title}\t-\n" for title in titles), "utf-8")
    job("index", "g.tsv")
    job("report", "index")
    tab = opened("report.html")
    expected = {"パンダ": "パンダ", "ขาว": "ขาว", "йод": "Йод", "елка": "Ёлка", "ZURICH": "Zürich", "하": "하나"}
    for typed, title in expected.items():
        tab.get_by_role("searchbox").fill(typed)
        assert tab.locator("tbody tr:visible td.title").all_inner_texts() == [title]


@pytest.mark.parametrize("width", [320, 1280])
def test_the_focus_stays_clear_of_the_sticky_header(job, opened, tmp_path, width):
    header = "<siteinfo><base>https://wiki.example/wiki/Main</base></siteinfo>"
    (tmp_path / "d.xml").write_bytes(dump(*(page(f"P{k}", "[[P0]]") for k in range(60)), header=header))
    job("index", "d.xml")
    job("report", "index")
    tab = opened("report.html", width)
    tab.locator("tbody a").last.focus()
    for _ in range(59):
        tab.keyboard.press("Shift+Tab")
        header = tab.locator("th").first.bounding_box()
        assert tab.locator(":focus").bounding_box()["y"] >= header["y"] + header["height"]
