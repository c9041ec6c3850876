"""download, against a server on loopback. The live site is never asked."""

import bz2
import os
import re
import shutil
import threading
from unittest.mock import patch
from urllib.request import urlopen

import pytest

from tests.dump_site import FILES, PROPS, WHOLE, XML, downloaded_in
from wikigraph import Index, InputError, OutputError, UsageError, WikigraphError, sample_dump
from wikigraph.download import client


def test_the_real_status_files_are_listed(site, shared, job, tmp_path):
    for wiki, date in ("enwiki", "20240801"), ("wikidatawiki", "20220401"):
        site.add_run(wiki, date, {})
        site.pages[f"/{wiki}/{date}/dumpstatus.json"] = (
            shared / f"data/downloads/{wiki}-{date}-dumpstatus.json"
        ).read_bytes()
    listed = job("download", "en", "--list", "--mirror", site.url).stdout.splitlines()
    assert (len(listed), listed[1]) == (69, "enwiki-20240801-pages-articles1.xml-p1p41242.bz2\t281976529")
    assert listed[-1].startswith("enwiki-20240801-siteinfo-namespaces.json.gz")
    listed = job("download", "en", "--list", "--kind", "sql", "--mirror", site.url).stdout
    assert len(listed.splitlines()) == 7 and "enwiki-20240801-pagelinks.sql.gz\t6783016426" in listed
    assert "linktarget" not in job("download", "wikidatawiki", "--list", "--kind", "sql", "--mirror", site.url).stdout
    assert os.listdir(tmp_path) == site.asked(".gz") == []


def test_nothing_whole_is_fetched_again_and_nothing_wrong_is_kept(site, fetch, tmp_path):
    assert fetch(contact="me@example.org") == fetch() == WHOLE
    assert site.asked(XML) == [None]
    assert re.fullmatch(r"wikigraph/\S+ \(me@example.org; .+\) urllib3/\S+", site.requests[0][2]["User-Agent"])
    (tmp_path / f"xwiki-20261001/xwiki-20261001-{PROPS}").write_bytes(b"wrong")
    assert fetch() == WHOLE


@pytest.mark.parametrize("status", ["in-progress", "waiting", "failed"])
def test_an_unfinished_newest_run_is_passed_over(site, fetch, status):
    site.add_run("xwiki", "20261101", FILES, articlesdump=status)
    site.add_run("xwiki", "20261201", FILES)
    del site.pages["/xwiki/20261201/dumpstatus.json"]
    assert fetch() == WHOLE
    with pytest.raises(WikigraphError, match=f"articlesdump \\(it is {status}\\).*runs are 20261201, 20261101"):
        fetch(date="20261101")
    assert not [path for _, path, _ in site.requests if "latest" in path]


def test_a_run_without_classic_xml_takes_the_export(site, fetch):
    site.add_run("xwiki", "20261101", {PROPS: b"p"}, articlesdump=None, articlesmultistreamdump="skipped")
    assert fetch() == WHOLE  # The export is not finished, as it has no sums.
    parts = site.add_export("xwiki", "2026-11", ["p1p9", "p10p20"])
    assert fetch() == parts | {f"xwiki-20261101-{PROPS}": b"p"}


def test_sums_that_the_status_lacks_come_from_the_list_whose_later_line_holds(site, fetch):
    (name, about), *_ = site.jobs["articlesdump"]["files"].items()
    site.pages["/xwiki/20261001/xwiki-20261001-sha1sums.txt"] = (
        f"{'0' * 40}  {name}\n{about.pop('sha1')}  {name}\n".encode()
    )
    del about["md5"]
    site.set_status("xwiki", "20261001", site.jobs)
    assert fetch() == WHOLE


def test_broken_connections_resume_for_as_long_as_bytes_arrive(site, fetch):
    site.faults[XML] = [lambda request: request.serve(50_000)] * 5
    site.faults["dumpstatus.json"] = [lambda request: request.serve(100), lambda request: request.answer(502)]
    assert fetch() == WHOLE
    assert site.asked(XML) == [None, *(f"bytes={k * 50_000}-" for k in range(1, 6))]


def test_a_server_that_ignores_ranges(site, fetch):
    site.does_ranges, site.faults[XML] = False, [lambda request: request.serve(50_000)] * 9
    with pytest.raises(WikigraphError, match="broke off"):
        fetch()
    site.faults.clear()
    assert fetch() == WHOLE


@pytest.mark.parametrize("wrong", [bytes(300_000), b"short", bytes(900_000)], ids=["other", "short", "long"])
def test_a_wrong_sum_is_fetched_once_more_and_never_gets_the_name(site, fetch, tmp_path, wrong):
    site.faults[XML] = [lambda request: request.answer(200, wrong)] * 3
    with pytest.raises(WikigraphError, match="fetched twice"):
        fetch()
    assert f"xwiki-20261001-{XML}" not in os.listdir(tmp_path / "xwiki-20261001")
    assert fetch() == WHOLE


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_waited_for(site, fetch, status):
    site.faults[XML] = [
        lambda request: request.answer(status, Retry_After="7"),
        lambda request: request.answer(status, Retry_After="Wed, 21 Oct 2015 07:28:00 GMT"),
        lambda request: request.answer(status),
    ]
    waits = []

    class Noting(threading.Event):
        def wait(self, timeout=None):
            waits.append(timeout)

    with patch.object(client, "threading", wraps=threading, Event=Noting):
        assert fetch() == WHOLE
    assert waits == [7, 0, 15]


def test_at_most_three_connections(site, fetch):
    site.add_run("xwiki", "20261101", FILES | {f"pages-articles{k}.xml-p{k}p{k}.bz2": b"x" for k in range(1, 7)})
    together = threading.Barrier(3, timeout=60)
    site.faults[".bz2"] = [lambda request: (together.wait(), request.serve())] * 6
    fetch(connections=3)
    assert site.most_open == 3
    with pytest.raises(UsageError, match="1, 2 or 3"):
        fetch(connections=4)


def test_redirects_and_refusals(site, fetch):
    site.pages["/elsewhere"] = FILES[XML]
    answers = {"file:///etc/passwd": "not followed", f"/xwiki/20261001/xwiki-20261001-{XML}": "in a circle"}
    for location, message in answers.items():
        site.faults[XML] = [lambda request, location=location: request.answer(302, Location=location)] * 20
        with pytest.raises(WikigraphError, match=message):
            fetch()
    for status, message in {403: "`contact=`", 404: "listed, but not there"}.items():
        site.faults[XML] = [lambda request, status=status: request.answer(status)]
        with pytest.raises(WikigraphError, match=message):
            fetch()
    site.faults[XML] = [lambda request: request.serve(9), lambda request: request.answer(302, Location="/elsewhere")]
    assert (fetch(), site.asked("/elsewhere")) == (WHOLE, ["bytes=9-"])


@pytest.mark.parametrize(
    "name", ["../xwiki-1.gz", "/tmp/x", "xwiki-1/../../x", "xwiki-1\\x", "xwiki-1:x", ".bashrc", "CON"]
)
def test_names_from_a_server_are_never_paths(site, fetch, tmp_path, name):
    site.jobs["pagepropstable"]["files"][name] = {"size": 1, "sha1": "0" * 40}
    site.set_status("xwiki", "20261001", site.jobs)
    with pytest.raises(WikigraphError, match="not the plain name"):
        fetch()
    assert os.listdir(tmp_path) == []


def test_room_is_checked_first(site, fetch, tmp_path):
    with (
        patch("shutil.disk_usage", return_value=shutil.disk_usage(".")._replace(free=1000)),
        pytest.raises(OutputError, match=r"need 300\.0 kB"),
    ):
        fetch()
    assert site.asked(XML) == os.listdir(tmp_path) == []


def test_a_proxy(site, fetch, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url.replace("//", "//me:p%40ss@"))
    assert fetch() == WHOLE
    assert {(path[:7], head["Proxy-Authorization"]) for _, path, head in site.requests} == {
        ("http://", "Basic bWU6cEBzcw==")
    }
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    fetch()
    assert site.requests[-1][1].startswith("/xwiki")


def test_a_kill_and_a_rerun_keep_the_run(site, fetch, start_job, job, tmp_path):
    killed, part = threading.Event(), tmp_path / f"xwiki-20261001/xwiki-20261001-{XML}.part"
    asked_again = threading.Event()
    site.faults[XML] = [lambda request: request.serve(70_000), lambda _: (asked_again.set(), killed.wait(60))]
    process = start_job("download", "xwiki", "--mirror", site.url)
    assert asked_again.wait(60)
    process.kill()
    process.wait()
    killed.set()
    assert part.stat().st_size == 70_000
    with pytest.raises(InputError, match="has not finished"):
        Index.build(part.parent, tmp_path / "index")
    site.add_run("xwiki", "20261101", FILES)
    assert "going on with the run of 20261001" in job("download", "xwiki", "--mirror", site.url).stderr
    assert (downloaded_in(part.parent), site.asked(XML)[-1]) == (WHOLE, "bytes=70000-")
    with pytest.raises(OutputError, match="must not be mixed"):
        fetch("xwiki-20261001", date="20261101")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["xml", "sql"])
def test_the_recipe_from_a_name_to_the_explorer(site, shared, job, start_job, kind):
    tables = {path.name[16:]: path.read_bytes() for path in (shared / "data/sql/chwiki-20240501").glob("*.gz")}
    empty = b"CREATE TABLE `categorylinks` (\n  `cl_from` int,\n  `cl_to` blob\n);\n"
    files = {"categorylinks.sql.gz": empty, "siteinfo-namespaces.json.gz": b'{"query": {"namespaces": {}}}'}
    xml = re.sub(rb"<dbname>.*</dbname>", b"<dbname>chwiki</dbname>", sample_dump().read_bytes())
    site.add_run("chwiki", "20240501", tables | files | {XML: bz2.compress(xml)})
    assert "wikigraph index chwiki-20240501" in job("download", "ch", "--kind", kind, "--mirror", site.url).stderr
    assert {"xml": "91 pages", "sql": "582 pages, 1,120 links"}[kind] in job("index", "chwiki-20240501").stderr
    address = start_job("explore", "index", "--port", 0, "--no-browser").stdout.readline().decode().strip()
    with urlopen(address) as overview:
        assert "(chwiki)" in (shown := overview.read().decode()) and "The dump of 2024-05-01" in shown
