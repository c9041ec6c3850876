"""path, components, explain and report as commands; the report in a real browser."""

import pytest

import wikigraph

GRAPH = "Sun\tEarth\nSun\tRed_Planet\nEarth\tMoon\nRed_Planet\tMoon\nMoon\tSun\nIo\tJupiter\n"
HOSTILE = ['</script><img src=x onerror="window.hit=1">', "</td></table><b>&amp;", "{{ 7*7 }}", '"' * 5000]


@pytest.mark.slow
def test_path_and_components(job, tmp_path):
    (tmp_path / "g.tsv").write_text(GRAPH)
    assert job("path", "g.tsv", "red planet", "EARTH").stdout == "Red_Planet\nMoon\nSun\nEarth\n"
    assert "no chain" in job("path", "g.tsv", "Sun", "Io", status=1).stderr
    assert "Did you mean 'Jupiter'" in job("path", "g.tsv", "Sun", "Jupitor", status=1).stderr
    assert "2 components, the largest of 4 pages" in job("components", "g.tsv").stderr
    expected = ["Earth\tEarth", "Io\tIo", "Jupiter\tIo", "Moon\tEarth", "Red_Planet\tEarth", "Sun\tEarth"]
    assert sorted((tmp_path / "components.tsv").read_text().splitlines()) == expected


@pytest.mark.slow
def test_explain(job, tmp_path):
    (tmp_path / "g.tsv").write_text(GRAPH + "Sun\tMoon\n")
    (tmp_path / "r.tsv").write_text("Sun\t6\nMoon\t3\nEarth\t1\nRed_Planet\t0.2\nIo\t0.15\nPluto\t9\n")
    result = job("explain", "g.tsv", "r.tsv", "moon")
    assert [" ".join(line.split()) for line in result.stdout.splitlines()] == [
        "Moon", "rank 3, place 2 of 5", "3 links in, 1 out", "gets 2.72 along links:",
        "amount share its rank its links from", "1.7 62.5% 6 3 Sun",
        "0.85 31.2% 1 1 Earth", "0.17 6.3% 0.2 1 Red_Planet",
    ]  # fmt: skip
    assert "1 ranked titles are not in the graph" in result.stderr
    (tmp_path / "w.tsv").write_text("Sun\tMoon\n" * 3 + "Sun\tIo\n")
    assert "gets 3.825 along" in job("explain", "w.tsv", "r.tsv", "Moon", "--count-repeats").stdout
    assert "no rank" in job("explain", "g.tsv", "r.tsv", "Jupiter").stdout


def open_report(browser, path, **options):
    page, trouble = browser.new_page(**options), []
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
    page.goto(path.as_uri())
    return page, trouble


def test_the_pipelines_report_can_be_searched_and_sorted(job, browser, tmp_path):
    job("pipeline", "--rules", "mediawiki")
    page, trouble = open_report(browser, tmp_path / "out/report.html")
    titles = page.locator("tbody tr:visible td:nth-child(2)")
    assert titles.first.inner_text() == "Sun"
    assert page.locator("#changes circle").count() == 10
    assert page.locator("#ranks text.mark").text_content() == "0.5"
    assert page.locator("#picture .link").count() > 30
    page.get_by_role("button", name="Title").click()
    assert titles.first.inner_text() == "2001: A Space Odyssey"
    page.get_by_role("button", name="Out", exact=True).click()
    counts = list(map(int, page.locator("tbody td:nth-child(5)").all_inner_texts()))
    assert counts == sorted(counts, reverse=True)
    page.get_by_role("searchbox").fill("_BELT")
    assert sorted(titles.all_inner_texts()) == ["Asteroid belt", "Kuiper belt"]
    assert trouble == []


def test_any_titles_stay_text_in_under_2_mb_on_a_dark_phone(job, browser, tmp_path):
    rows = [f"{HOSTILE[3]}{k}\t{HOSTILE[k % 3]}\n" for k in range(1200)]
    (tmp_path / "g.tsv").write_text("".join(rows))
    job("pagerank", "g.tsv")
    job("report", "g.tsv", "ranks")
    assert (tmp_path / "report.html").stat().st_size < 2e6
    page, trouble = open_report(
        browser, tmp_path / "report.html", color_scheme="dark", viewport={"width": 360, "height": 700}
    )
    assert set(page.locator("tbody td:nth-child(2)").all_text_contents()[:3]) == set(HOSTILE[:3])
    assert (page.locator("img").count(), page.evaluate("window.hit"), trouble) == (0, None, [])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 31)"


def test_a_report_of_nothing_and_of_the_wrong_ranks(job, tmp_path):
    (tmp_path / "empty.tsv").touch()
    assert "The top 0 pages" in job("report", "empty.tsv", "empty.tsv", "-o", "-").stdout
    (tmp_path / "g.tsv").write_text(GRAPH)
    assert "no title of the graph has a rank" in job("report", "g.tsv", "g.tsv", status=1).stderr


def test_the_report_says_what_it_is_of(job, browser, shared, tmp_path):
    dump = shared / "data/dumps/elwiki-2023-truncated.xml.xz"
    job("index", dump, "--allow-truncated")
    job("report", "index")
    page, trouble = open_report(browser, tmp_path / "report.html", viewport={"width": 320, "height": 700})
    said = page.inner_text("main")
    for words in (
        "elwiki",
        dump.name,
        "as MediaWiki reads them",
        "This dump is partial",
        "The threshold, 0.5",
        "Round",
    ):
        assert words in said
    assert page.locator("#ranks text").all_text_contents().count("Rank") == 1
    assert page.locator("tbody a").first.get_attribute("href").startswith("https://el.wikipedia.org/wiki/")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert page.locator("td.title").first.bounding_box()["width"] > 110

    titles = page.locator("tbody td.title").all_text_contents()
    assert page.locator("#picture button bdi").all_text_contents() == titles[:30]
    page.locator("#picture button").first.focus()
    assert page.locator("#picture .link.in").count() and page.locator("#picture .link.out").count()

    page.locator(".scroll").evaluate("box => box.scrollTop = 500")
    page.get_by_role("button", name="Out", exact=True).click()
    assert page.locator(".scroll").evaluate("box => box.scrollTop") == 0
    page.get_by_role("searchbox").fill("ΕΛΛΑΔΑΣ")
    shown = page.locator("tbody tr:visible td.title").all_text_contents()
    assert sorted(shown) == sorted(title for title in titles if "Ελλάδας" in title) != []
    assert trouble == []

    page.goto("about:blank")
    page.go_back()
    page.wait_for_load_state()
    assert page.locator("tbody tr:visible").count() == len(
        shown if page.get_by_role("searchbox").input_value() else titles
    )
    page.emulate_media(media="print")
    assert page.locator(".scroll").evaluate("box => box.scrollHeight <= box.clientHeight")


def test_the_report_owns_up_to_ties_red_links_and_its_cut(job, browser, tmp_path):
    (tmp_path / "g.tsv").write_text("".join(f"leaf {k}\thub\n" for k in range(1200)))
    job("pagerank", "g.tsv")
    job("report", "g.tsv", "ranks")
    page, _ = open_report(browser, tmp_path / "report.html")
    page.get_by_role("searchbox").fill("leaf 999")
    said = page.inner_text("main")
    for words in (
        "201 more pages have the same rank",
        "a red link",
        "only the top 1,000 of 1,201",
        "wikigraph explore",
    ):
        assert words in said


@pytest.mark.slow
def test_the_sample_replaces_no_other_index(job, tmp_path):
    (tmp_path / "g.tsv").write_text(GRAPH.lower())
    job("index", "g.tsv")
    assert "holds another index" in job("index", status=2).stderr
    assert "red_planet" in job("pages", "index").stdout
    job("index", "-o", "sample")
    pages = wikigraph.sample_dump().read_text("utf-8").split("<page>")[1:]
    others = sum("<ns>0</ns>" not in page and "<redirect" not in page for page in pages)
    assert f"which --namespaces can add: {others}\n" in job("index", "-o", "sample").stderr
    assert "no page is in both" in job("compare", "index", "sample").stderr
