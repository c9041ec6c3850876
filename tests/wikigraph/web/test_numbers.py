"""Each number on a screen, read in a real browser, is the one that the command prints."""

import json
import re
from decimal import Decimal

import pytest

from tests.wikigraph.web.client import DESK, press

ROWS_A_SCREEN = 50
NUMBER = r"[+-]?\d[\d,]*(?:\.\d+)?(?:e[+-]\d+)?"
CELLS = "table => [...table.tBodies[0].rows].map(row => [...row.cells].map(cell => cell.textContent.trim()))"


@pytest.fixture
def command(job, wiki):
    return lambda name, *arguments: job(name, wiki.directory, *arguments)


@pytest.fixture
def rows_of(command):
    def rows(name, *arguments):
        return [json.loads(line) for line in command(name, *arguments, "--format", "jsonl").stdout.splitlines()]

    return rows


def numbers(text):
    return [Decimal(each.replace(",", "")) for each in re.findall(NUMBER, text)]


def is_shown_as(value, text):
    """Counts are exact. Other numbers have three digits at least, and are rounded to the nearest."""
    if value is None or isinstance(value, str):
        return text == (value or "–")
    (shown,) = numbers(text)
    if isinstance(value, int):
        return shown == value
    _, digits, exponent = shown.as_tuple()
    return (len(digits) >= 3 or not value) and abs(shown - Decimal(value)) <= Decimal(10) ** exponent / 2


def check_table(tab, label, rows, columns):
    shown = tab.get_by_role("region", name=label, exact=True).locator("table").evaluate(CELLS)
    assert len(shown) == len(rows) > 0
    for cells, row in zip(shown, rows, strict=True):
        assert all(is_shown_as(row[name], cell) for name, cell in zip(columns, cells, strict=True)), (cells, row)


def check_list(tab, label, rows, columns):
    """A table that may go on over several screens."""
    for start in range(0, max(len(rows), 1), ROWS_A_SCREEN):
        if start:
            press(tab, tab.locator("a[rel=next]").first)
        check_table(tab, label, rows[start : start + ROWS_A_SCREEN], columns)


def totals(tab):
    return [number for text in tab.locator(".totals dd").all_inner_texts() for number in numbers(text)]


def test_the_overview_and_the_report(visit, url, job, command, rows_of, browser, tmp_path):
    pages = rows_of("pages")
    expected = [
        len(pages),
        sum(row["links_out"] for row in pages),
        len(rows_of("pages", "--orphans")),
        len(rows_of("pages", "--dead-ends")),
        sum(len(row["redirects"]) for row in pages),
        len(rows_of("wanted")),
    ]
    tab = visit(url, viewport=DESK)
    assert totals(tab) == expected
    check_table(tab, "The top pages", pages[:20], ["place", "title", "rank", "links_in"])

    command("report")
    tab = browser.new_page()
    tab.goto((tmp_path / "report.html").as_uri())
    assert totals(tab) == expected
    check_table(tab, "The top pages", pages, ["place", "title", "rank", "links_in", "links_out"])
    listed = command("watch", "--once", "-o", "-").stdout.splitlines()
    assert f"{len(listed)} pages have a rank above 0.5" in tab.inner_text("#top")


@pytest.mark.parametrize("title", ["Moon", "Apollo 11"])
def test_a_page(visit, url, command, rows_of, title):
    tab = visit(url, f"/page?title={title}", viewport=DESK)
    (row,) = (each for each in rows_of("pages") if each["title"] == title)
    assert totals(tab) == [row[name] for name in ("links_in", "links_out", "red_links", "bytes")]

    lines = command("explain", title).stdout.splitlines()
    rank, place, among = re.findall(NUMBER, tab.inner_text(".lead"))
    assert is_shown_as(row["rank"], rank) and lines[1].endswith(f"place {place} of {among}")
    at = next(number for number, line in enumerate(lines) if line.startswith("gets "))
    received, rest = re.findall(NUMBER, tab.get_by_text("along links, and").inner_text())
    assert is_shown_as(float(*numbers(lines[at])), received)
    assert is_shown_as(row["rank"] - float(*numbers(lines[at])), rest)
    givers = rows_of("explain", title)
    for giver, line in zip(givers, lines[at + 2 :], strict=True):
        giver["share"] = line.split()[1]
    check_table(tab, "Who gives it its rank", givers, ["title", "amount", "share", "rank", "links"])

    check_table(tab, "Related pages", rows_of("related", title, "--limit", 10), ["title", "score"])
    check_table(tab, "Links in", rows_of("pages", "--links-to", title, "--limit", 10), ["title", "rank"])
    check_table(tab, "Links out", rows_of("pages", "--links-from", title, "--limit", 10), ["title", "rank"])


@pytest.mark.parametrize(
    ("query", "flags"),
    [
        ("sort=bytes&reverse=1", "--sort bytes --reverse"),
        ("category=Planets&depth=2", "--category Planets --depth 2"),
        ("links_to=Sun&links_to=Earth&match=a+&match=r", "--links-to Sun --links-to Earth --match a --match r"),
    ],
)
def test_a_list_of_pages(visit, url, rows_of, query, flags):
    tab, rows = visit(url, f"/pages?{query}", viewport=DESK), rows_of("pages", *flags.split())
    assert numbers(tab.inner_text("#rows h2")) == [len(rows)]
    assert numbers(tab.inner_text("#rows nav .note")) == [1, min(len(rows), ROWS_A_SCREEN), len(rows)]
    check_list(tab, "Pages", rows, ["place", "title", "rank", "links_in", "links_out", "red_links", "bytes"])


def test_a_search(visit, url, rows_of):
    tab = visit(url, "/search?q=belt", viewport=DESK)
    check_table(tab, "Pages found", rows_of("pages", "--match", "belt"), ["place", "title", "rank"])


def test_missing_pages(visit, url, rows_of):
    tab = visit(url, "/wanted", viewport=DESK)
    tab.locator("td .unseen").evaluate_all("all => all.forEach(each => each.remove())")
    check_table(tab, "Missing pages", rows_of("wanted"), ["title", "links_in"])


def test_paths(visit, url, command):
    tab, printed = visit(url, "/path?from=Apollo+11&to=Neptune"), command("path", "Apollo 11", "Neptune", "--all")
    assert numbers(tab.inner_text("#rows h2")) == numbers(printed.stderr)
    assert tab.locator(".chains li").all_inner_texts() == printed.stdout.replace("\t", " → ").splitlines()


def test_changes(visit, url, job, wiki, old):
    tab = visit(url, "/changes", viewport=DESK)
    printed = job("compare", old, wiki.directory, "--format", "jsonl", "--old-titles")
    both, came, went, same, top, tau = numbers(printed.stderr)
    assert totals(tab) == [both, came, went, same, tau]
    assert f"of the top {top} are" in tab.inner_text(".totals")
    rows = [json.loads(line) for line in printed.stdout.splitlines()]
    renamed = {row["title"]: row["old_title"] for row in rows if row["old_title"]}
    assert renamed == {"Neptune": "Le Verrier", "Neptune (god)": "Le Verrier (god)"}
    rows = [row | {"title": f"{row['title']} was {row['old_title']}"} if row["old_title"] else row for row in rows]
    check_list(tab, "Changes", rows, ["title", "old_place", "new_place", "old_rank", "new_rank", "change"])
