"""The explorer as a process on loopback: its API over HTTP, and its pages in a real browser."""

import csv
import io
import json
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode, urlsplit

import pytest

from tests.reference import dump, graph_table, page
from tests.wikigraph.web.client import api, get, serving
from wikigraph import Index

HOSTILE = [
    '</script><img src=x onerror="window.hit=1">',
    "{{ 7*7 }}",
    "../a?b=c&d#e+%41",
    "=1+1",
    "שלום (עולם)",
    "W" * 255,
]


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    rows = [(a, b) for a in HOSTILE for b in HOSTILE if a != b] + [(f"leaf {k}", HOSTILE[0]) for k in range(120)]
    Index.build(graph_table(rows), path := tmp_path_factory.mktemp("hostile") / "index")
    with serving(path) as address:
        yield address


def test_the_api_gives_what_the_index_gives(url, wiki):
    assert url.startswith("http://127.0.0.1:")
    assert api(url, "about") == wiki.manifest
    assert api(url, "page", title="luna") == wiki.page("Moon")
    assert api(url, "search", q="ηλιος")["rows"][0]["redirect"] == "Ήλιος"
    assert api(url, "related", title="Mars", limit=3)["rows"] == wiki.related("Mars", 3).to_pylist()
    assert api(url, "explain", title="Moon")["contributions"][0]["title"] == "Earth"
    chains = api(url, "paths", **{"from": "apollo 11", "to": "Neptune", "offset": 1})
    assert (chains["total"], chains["links"], chains["rows"]) == (
        2,
        3,
        [["Apollo 11", "Earth", "Solar System", "Neptune"]],
    )
    rows = wiki.select(category="Planets", sort="bytes", reverse=True).to_pylist()
    assert api(url, "pages", category="planets", sort="bytes", reverse=1, offset=2, limit=3) == {
        "total": len(rows),
        "rows": rows[2:5],
    }
    assert api(url, "wanted", offset=18) == {"total": 19, "rows": wiki.wanted().to_pylist()[18:]}
    assert [api(url, "changes", only=kind)["rows"][0]["title"] for kind in ("rose", "fell")] == ["Moon", "Mars"]
    assert set(json.loads(get(url, "/api").text)["/api/paths"]["parameters"]) == {"from", "to", "limit", "offset"}


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/page", 400, "title is missing"),
        ("/page?title=Mooon", 404, "Did you mean"),
        ("/page?title=%FF%00", 404, "no page"),
        ("/page?title=a&title=b", 400, "twice"),
        (f"/search?q={'x' * 1001}", 400, "at most 1,000"),
        ("/pages?offset=-1", 400, "whole number"),
        ("/pages?offset=99999999999999999999", 400, "whole number"),
        ("/pages?sort=title&offset=100001", 400, "at most 100,000"),
        ("/pages?sort=size", 400, "no column"),
        ("/pages?orphans=maybe", 400, "1 or 0"),
        ("/pages?depth=2", 400, "category"),
        ("/pages?category=None", 404, "no category"),
        ("/pages?colour=red", 400, "no parameter"),
        ("/changes?only=x", 400, "rose"),
        ("/../pages.arrow", 404, "nothing at this address"),
    ],
)
def test_bad_requests(url, path, status, message):
    for response in (get(url, path), get(url, f"/api{path}")):
        assert (response.status, message in response.text) == (status, True)


def test_guards(url):
    port = urlsplit(url).port
    for host, status in {
        f"localhost:{port}": 200,
        "[::1]": 200,
        "evil.example": 400,
        "localhost.evil.example": 400,
        "10.0.0.1": 400,
    }.items():
        response = get(url, "/", host=host)
        assert response.status == status
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert "unsafe" not in response.headers["Content-Security-Policy"]
    assert [get(url, "/api/pages", method).status for method in ("POST", "PUT", "DELETE", "HEAD")] == [
        405,
        405,
        405,
        200,
    ]
    assert get(url, "/api/pages", limit=1001).status == 400


def test_many_clients_at_once(url):
    paths = ["/", "/page?title=Sun", "/path?from=Moon&to=Pluto", "/pages?match=s&sort=title", "/changes", "/wanted.csv"]
    expected = [get(url, path).text for path in paths]
    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(lambda path: get(url, path).text, paths * 16)) == expected * 16


def test_a_download_has_all_rows_and_no_formula(hostile):
    titles = [row["title"] for row in csv.DictReader(io.StringIO(get(hostile, "/pages.csv", sort="title").text))]
    assert len(titles) == 126 and "'=1+1" in titles and HOSTILE[0] in titles
    assert "--against" in get(hostile, "/changes").text


def test_a_search_for_a_path_is_bounded(tmp_path):
    Index.build(graph_table([(k, k + 1) for k in range(4000)]), tmp_path / "index")
    with serving(tmp_path / "index") as url:
        assert "too far apart" in api(url, "paths", **{"from": 0, "to": 4000})["error"]
        assert "1 shortest chain of 100 links" in get(url, "/path?from=0&to=100").text


@pytest.mark.slow
def test_an_empty_index_and_a_dump_that_names_no_web_address(tmp_path):
    Index.build(graph_table([]), tmp_path / "empty")
    with serving(tmp_path / "empty") as url:
        assert [get(url, path).status for path in ("/", "/pages", "/path", "/wanted", "/search")] == [200] * 5
        assert "the graph is empty" in get(url, "/").text
    (tmp_path / "d.xml").write_bytes(
        dump(page("A", ""), header="<siteinfo><base>javascript:alert(1)//a/wiki/M</base></siteinfo>")
    )
    Index.build(tmp_path / "d.xml", tmp_path / "odd")
    with serving(tmp_path / "odd") as url:
        shown = get(url, "/page?title=A").text
    assert "no link in or out" in shown and "javascript:" not in shown


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_the_sample_is_served_until_ctrl_c_and_leaves_nothing(start_job, job, tmp_path):
    process = start_job("explore", "--port", 0, "--no-browser", env={"XDG_CACHE_HOME": str(tmp_path)})
    url = process.stdout.readline().decode().strip()
    assert api(url, "about")["totals"]["pages"] == 91
    assert sum(topic["pages"] for topic in api(url, "topics")["rows"]) == 91
    assert api(url, "page", title="Sun")["bow_tie"] == "core"
    process.send_signal(signal.SIGINT)
    assert (process.wait(60), list(tmp_path.iterdir())) == (130, [])
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in job("explore", "--port", taken.getsockname()[1], "--no-browser", status=1).stderr


def test_from_a_search_to_a_path_by_keyboard_and_back(visit, url):
    tab = visit(url)
    tab.keyboard.press("/")
    tab.keyboard.type("LUN")
    tab.get_by_role("option", name="by way of Luna").wait_for()
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/page?title=Moon")
    assert "3.05 times the average page, 4th of 91" in tab.inner_text("main")
    assert tab.get_by_role("list", name="Pages that it links to").get_by_role("link").count() == 6
    tab.get_by_role("link", name="A path from here").press("Enter")
    tab.get_by_label("To", exact=True).fill("Neptun3")
    tab.keyboard.press("Enter")
    tab.get_by_role("alert").get_by_role("link", name="Neptune", exact=True).press("Enter")
    tab.get_by_role("heading", name="shortest chain").wait_for()
    listed = tab.locator(".chains li").all_inner_texts()
    assert listed[0].startswith("Moon → ") and tab.locator(".flow path").count() >= 2
    tab.reload()
    assert tab.locator(".chains li").all_inner_texts() == listed
    for _ in range(3):
        tab.go_back()
    assert tab.inner_text("h1") == "Moon"


def test_a_list_is_filtered_sorted_and_paged(visit, hostile):
    tab = visit(hostile, "/pages")
    tab.get_by_label("Orphans").check()
    tab.get_by_role("button", name="Show").click()
    tab.get_by_role("heading", name="Orphans").wait_for()
    tab.get_by_role("link", name="Title").click()
    tab.wait_for_url("**sort=title*")
    tab.get_by_role("link", name="Next").click()
    tab.get_by_text("51–100 of 120").wait_for()
    assert tab.locator("td.title").all_inner_texts() == sorted(f"leaf {k}" for k in range(120))[50:100]
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_bytes().count(b"\r\n") == 121
    for _ in range(3):
        tab.go_back()
    assert "1–50 of 126" in tab.inner_text("main") and not tab.get_by_label("Orphans").is_checked()


UNNAMED = """[...document.querySelectorAll("a, button, input:not([type=hidden]), svg:not([aria-hidden])")]
  .filter(each => !(each.textContent.trim() || each.ariaLabel || each.labels?.length)).map(each => each.outerHTML)"""


def test_any_title_stays_text_on_a_dark_phone(visit, hostile):
    tab = visit(hostile, color_scheme="dark", viewport={"width": 320, "height": 640})
    tab.get_by_role("combobox").fill("</scr")
    tab.get_by_role("option", name="onerror").click()
    tab.wait_for_url("**/page?*")
    for title in HOSTILE:
        if title != HOSTILE[0]:
            tab.locator("main").get_by_role("link", name=title).first.click()
        tab.get_by_role("heading", name=title, level=1).wait_for()
    paths = [
        "/",
        "/pages",
        "/wanted",
        f"/search?{urlencode({'q': HOSTILE[0]})}",
        f"/page?{urlencode({'title': HOSTILE[5]})}",
    ]
    for path in [*paths, f"/path?{urlencode({'from': 'leaf 1', 'to': HOSTILE[4]})}", "/page?title=<img>"]:
        tab.goto(hostile + path)
        assert (tab.locator("main img").count(), tab.evaluate("window.hit"), tab.evaluate(UNNAMED)) == (0, None, [])
        assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 31)"


def test_it_stops_without_a_word_as_soon_as_it_has_printed_its_address(wiki):
    with serving(wiki.directory) as address:
        assert address.startswith("http://127.0.0.1:")
