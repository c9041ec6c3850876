"""Fetching page views, and the refresh that a script runs each month."""

import bz2
import gzip
import os
import random
from pathlib import Path

import pytest

from tests.added_columns import values_in, wiki_of, write_items
from tests.dump_site import PROPS, WHOLE, XML, downloaded_in
from wikigraph import Index, InputError, OutputError, UsageError
from wikigraph.download import updating
from wikigraph.errors import DownloadError
from wikigraph.read.page_views.files import find_view_files

OCTOBER, NOVEMBER = "pageviews-202610-user.bz2", "pageviews-202611-user.bz2"
OLD, NEW = (bz2.compress(random.Random(seed).randbytes(size)) for seed, size in ((1, 9000), (2, 8000)))


@pytest.fixture
def views(site, fetch):
    """Downloads page views. The site starts with those of October 2026."""
    site.add_views("2026-10", OLD)
    return lambda output=None, **options: fetch(output, kind="views", **options)


def break_off(site, name):
    """Of the requests for that file, the first asks for its size."""
    serve, cut, fail = (
        (lambda asked: asked.serve()),
        (lambda asked: asked.serve(1000)),
        (lambda asked: asked.answer(500)),
    )
    site.faults[name] = [serve, cut, fail, fail, fail]


def test_the_newest_month_that_has_its_file_is_fetched(site, views):
    site.add_views("2025-12", NEW)
    site.add_views("2026-11", None)
    site.add_views("2027-01", None)
    assert views() == downloaded_in(Path("pageviews-202610")) == {OCTOBER: OLD}
    assert views(date="2025-12") == views(date="202512") == {"pageviews-202512-user.bz2": NEW}
    assert len(site.asked("202512-user.bz2")) == 1
    with pytest.raises(DownloadError, match="no page views of 202611"):
        views(date="202611")


@pytest.mark.parametrize(("kind", "date"), [("views", "20261001"), ("views", "202613"), ("xml", "202610")])
def test_a_date_must_suit_the_kind(fetch, kind, date):
    with pytest.raises(UsageError, match=r"must be a (month|day)"):
        fetch(kind=kind, date=date)


def test_a_mirror_may_have_them_beside_its_dumps_and_may_not_do_head(site, views):
    site.add_views("2026-11", NEW, root="/mirror")
    site.faults[NOVEMBER] = [lambda request: request.answer(405)]
    assert views("views", mirror=f"{site.url}/mirror/dumps") == {NOVEMBER: NEW}
    with pytest.raises(DownloadError, match="lists no page views"):
        views("views", mirror=f"{site.url}/elsewhere", update=True)


@pytest.mark.parametrize("output", [None, "views"])
def test_a_month_that_was_begun_is_finished(site, views, output):
    break_off(site, OCTOBER)
    with pytest.raises(DownloadError, match="Run this again"):
        views(output)
    with pytest.raises(InputError, match="has not finished"):
        find_view_files([output or "pageviews-202610"])
    site.add_views("2026-11", NEW)
    assert views(output) == {OCTOBER: OLD}
    assert site.asked(OCTOBER)[-1] == "bytes=1000-"


def test_a_month_that_is_published_anew_is_not_joined_to_the_old_part(site, views):
    break_off(site, OCTOBER)
    with pytest.raises(DownloadError):
        views("views")
    site.add_views("2026-10", NEW)
    assert views("views") == {OCTOBER: NEW}
    assert site.asked(OCTOBER)[-1] is None


@pytest.mark.parametrize("spoilt", [OLD[:-20], OLD[:500] + b"?" + OLD[501:], b"<p>Not found</p>"], ids=len)
def test_a_damaged_month_never_gets_its_name(site, views, spoilt):
    site.add_views("2026-10", spoilt)
    with pytest.raises(DownloadError, match="fetched twice, and is damaged"):
        views("views")
    assert not os.path.exists(f"views/{OCTOBER}")


def test_a_month_that_is_damaged_on_the_disk_is_fetched_again(views):
    views("views")
    Path("views", OCTOBER).write_bytes(OLD[:500] + b"?" + OLD[501:])
    assert views("views") == {OCTOBER: OLD}


def test_a_directory_keeps_its_month_until_it_is_updated(site, fetch, views):
    fetch("dump")
    assert views("dump") == WHOLE | {OCTOBER: OLD}
    site.add_views("2026-11", NEW)
    with pytest.raises(OutputError, match="`date=202610` keeps the old run, and `update=True` replaces"):
        views("dump")
    with pytest.raises(OutputError, match="must not be mixed"):
        views("dump", date="202611")
    break_off(site, NOVEMBER)
    with pytest.raises(DownloadError):
        views("dump", update=True)
    assert views("dump", date="202610") == WHOLE | {OCTOBER: OLD}
    assert views("dump", update=True) == fetch("dump", update=True) == WHOLE | {NOVEMBER: NEW}
    assert site.asked(NOVEMBER)[-1] == "bytes=1000-"


def test_an_update_that_stops_in_its_swap_is_not_read(site, views, monkeypatch):
    views("views")
    site.add_views("2026-11", NEW)
    with monkeypatch.context() as stopped:
        stopped.setattr(updating, "finish_update", lambda *_: None)
        views("views", update=True)
    with pytest.raises(InputError, match="middle of an update"):
        find_view_files(["views"])
    assert views("views") == {NOVEMBER: NEW}


def test_the_users_own_file_is_neither_replaced_nor_removed(site, views):
    os.mkdir("views")
    Path("views", OCTOBER).write_bytes(b"an excerpt")
    with pytest.raises(OutputError, match="is not overwritten"):
        views("views")
    site.add_views("2026-11", NEW)
    with pytest.raises(OutputError, match="is not removed"):
        views("views", update=True)
    assert downloaded_in(Path("views")) == {OCTOBER: b"an excerpt"}


@pytest.mark.slow
def test_a_monthly_refresh(site, job, tmp_path):
    def publish(date, pages, redirects, month, rows):
        props = write_items(tmp_path, {1: "Q525"}).read_bytes()
        site.add_run("xxwiki", date, {XML: bz2.compress(wiki_of(pages, redirects)), PROPS: gzip.compress(props)})
        lines = (f"xx.wikipedia {title} null desktop {count} A{count}\n" for title, count in rows.items())
        site.add_views(month, bz2.compress("".join(lines).encode()))

    def refresh():
        assert job("download", "xxwiki", "-o", "dump", "--update", "--mirror", site.url).stdout == f"dump{os.linesep}"
        job("index", "dump", "-o", "index")
        fetched = job("download", "xxwiki", "--kind", "views", "-o", "views", "--update", "--mirror", site.url)
        assert fetched.stdout == f"views{os.linesep}"
        job("attach", "index", "views")
        return values_in(Index(tmp_path / "index"), "views")

    publish("20261101", {"Sun": 1, "Moon": 2}, {}, "2026-10", {"Sun": 5, "Moon": 7})
    assert refresh() == {"Sun": 5, "Moon": 7}
    publish(
        "20261201", {"Sun": 1, "Luna": 2, "Mars": 3}, {"Moon": "Luna"}, "2026-11", {"Moon": 1, "Luna": 2, "Mars": 9}
    )
    assert refresh() == {"Sun": 0, "Luna": 3, "Mars": 9}
    assert list(downloaded_in(tmp_path / "views")) == [NOVEMBER]
