"""Running download again: going on, updating, and leaving the user's files alone."""

import os
import shutil
from pathlib import Path

import pytest

from tests.dump_site import FILES, PROPS, WHOLE, XML, downloaded_in
from wikigraph import InputError, OutputError, UsageError, WikigraphError
from wikigraph.download import updating
from wikigraph.engine.choice import open_engine
from wikigraph.read.finding import find_wiki

OLD_XML = f"xwiki-20261001-{XML}"
NEW_FILES = {XML: b"new pages" * 1000, PROPS: b"new props"}
NEW = {f"xwiki-20261101-{name}": content for name, content in NEW_FILES.items()}
INFO = "siteinfo-namespaces.json.gz"
TABLES = {f"{name}.sql.gz": name.encode() for name in ("page", "redirect", "pagelinks", "linktarget", "categorylinks")}


@pytest.fixture
def dump(fetch):
    """An empty directory for -o."""
    os.mkdir("dump")
    return Path("dump")


def put(directory, files):
    """As the first release left a directory, which was without a list; or as a user would."""
    for name, content in files.items():
        (directory / name).write_bytes(content)
    return files


def found_in(paths):
    with open_engine() as engine:
        return find_wiki(engine, paths)


def break_off(site, name):
    site.faults[name] = [lambda request: request.serve(1000)] + [lambda request: request.answer(500)] * 3


def test_the_siteinfo_file_comes_with_the_xml_if_it_is_done(site, fetch):
    site.add_run("xwiki", "20261101", NEW_FILES | {INFO: b"{}"}, namespaces="waiting")
    assert fetch("dump") == NEW
    site.add_run("xwiki", "20261101", NEW_FILES | {INFO: b"{}"})
    assert fetch("dump") == NEW | {f"xwiki-20261101-{INFO}": b"{}"}
    assert found_in("dump").site_info == [os.path.join("dump", f"xwiki-20261101-{INFO}")]


@pytest.mark.parametrize("given", ["dump", "dump/*.bz2"])
def test_the_list_shows_that_the_last_part_is_absent(site, fetch, given):
    site.add_run("xwiki", "20261101", {PROPS: b"p"}, articlesdump=None, articlesmultistreamdump=None)
    *_, last = site.add_export("xwiki", "2026-11", ["p1p9", "p10p20", "p21p30"])
    fetch("dump")
    assert found_in(given).gaps == []
    os.remove(f"dump/{last}")
    assert found_in(given).gaps == [f"it lacks {last}, which .wikigraph-download.json lists"]


@pytest.mark.parametrize("output", [None, "dump"])
@pytest.mark.parametrize("date", ["20261101", "20261120"])
def test_an_export_that_was_begun_is_finished(site, fetch, output, date):
    site.add_run("xwiki", date, {PROPS: b"p"}, articlesdump="failed")
    parts = site.add_export("xwiki", "2026-11", ["p1p9"])
    assert fetch(output) == parts | {f"xwiki-{date}-{PROPS}": b"p"}
    (part,) = Path().glob("*/*-p1p9.xml.bz2")
    part.with_name(f"{part.name}.part").write_bytes(part.read_bytes()[:1000])
    part.unlink()
    site.add_run("xwiki", date, {PROPS: b"p", XML: b"the job was run again"})
    site.add_run("xwiki", "20261201", FILES)
    assert fetch(output) == parts | {f"xwiki-{date}-{PROPS}": b"p"}
    assert site.asked("p1p9.xml.bz2") == [None, "bytes=1000-"]


@pytest.mark.slow
def test_the_monthly_rerun(site, fetch, job, dump):
    def download(*flags, status=0):
        return job("download", "xwiki", "-o", "dump", "-q", "--mirror", site.url, *flags, status=status)

    assert download().stdout.splitlines() == ["dump"]
    mine = put(dump, {"notes.txt": b"a", "xwiki-20261001-langlinks.sql.gz": b"b"})
    site.add_run("xwiki", "20261101", NEW_FILES, articlesdump="in-progress")
    assert fetch("dump") == fetch("dump", update=True) == WHOLE | mine
    site.add_run("xwiki", "20261101", NEW_FILES)
    refused = download(status=1)
    assert refused.stdout == ""
    assert "--date 20261001 keeps the old run, and --update replaces" in refused.stderr
    assert fetch("dump", date="20261001") == WHOLE | mine
    assert "still holds xwiki-20261001-langlinks.sql.gz" in download("--update").stderr
    assert downloaded_in(dump) == fetch("dump") == NEW | mine
    assert len(os.listdir(dump)) == len(NEW | mine) + 1


def test_a_run_that_the_server_has_dropped_is_kept_or_updated(site, fetch):
    fetch("dump")
    site.add_run("xwiki", "20261101", NEW_FILES)
    site.remove_run("xwiki", "20261001")
    assert fetch("dump", date="20261001") == WHOLE
    assert fetch("dump", update=True) == NEW


def test_an_update_goes_back_only_to_a_date_that_is_given(site, fetch):
    site.add_run("xwiki", "20261101", NEW_FILES)
    fetch("dump")
    site.remove_run("xwiki", "20261101")
    assert fetch("dump", update=True) == NEW
    assert fetch("dump", update=True, date="20261001") == WHOLE
    with pytest.raises(UsageError, match="name that directory"):
        fetch(update=True)


def test_an_update_that_removes_no_file_moves_its_own_in(site, fetch, dump):
    """The directory has only an export, which the runs of one month share."""
    site.add_run("xwiki", "20261101", {PROPS: b"p"}, articlesdump="failed")
    parts = put(dump, site.add_export("xwiki", "2026-11", ["p1p9"]))
    site.add_run("xwiki", "20261120", {PROPS: b"p"}, articlesdump="failed")
    assert fetch("dump", update=True) == parts | {f"xwiki-20261120-{PROPS}": b"p"}


def test_an_update_replaces_both_kinds(site, fetch):
    site.add_run("xwiki", "20261001", FILES | TABLES | {INFO: b"{}"})
    fetch("dump")
    fetch("dump", kind="sql")
    site.add_run("xwiki", "20261101", files := NEW_FILES | TABLES | {INFO: b"{}"})
    assert fetch("dump", update=True) == {f"xwiki-20261101-{name}": content for name, content in files.items()}


@pytest.mark.parametrize("month_passes", [False, True])
def test_an_update_that_fails_leaves_the_old_run_readable(site, fetch, dump, month_passes):
    fetch("dump")
    site.add_run("xwiki", "20261101", NEW_FILES)
    break_off(site, XML)
    with pytest.raises(WikigraphError, match="HTTP 500"):
        fetch("dump", update=True, connections=1)
    assert downloaded_in(dump) == WHOLE
    assert (found_in(dump).dumps, found_in(dump).gaps) == ([str(dump / OLD_XML)], [])
    site.faults.clear()
    date = "20261201" if month_passes else "20261101"
    site.add_run("xwiki", date, NEW_FILES)
    assert fetch("dump", update=True) == {f"xwiki-{date}-{name}": content for name, content in NEW_FILES.items()}
    assert site.asked(XML)[-1] == (None if month_passes else "bytes=1000-")
    assert len(os.listdir(dump)) == len(NEW) + 1


@pytest.mark.parametrize("moves", [0, 1, 2])
def test_a_swap_that_was_interrupted_is_finished(site, fetch, dump, monkeypatch, moves):
    fetch("dump")
    site.add_run("xwiki", "20261101", NEW_FILES)
    with monkeypatch.context() as stopped:
        stopped.setattr(updating, "finish_update", lambda *_: None)
        fetch("dump", update=True)
    for name in list(NEW)[:moves]:
        (dump / ".wikigraph-update" / name).rename(dump / name)
    site.add_run("xwiki", "20261201", FILES)
    with pytest.raises(OutputError, match="holds the run of 20261101"):
        fetch("dump")
    assert fetch("dump", date="20261101") == NEW
    assert len(site.asked(XML)) == 2


def test_a_directory_without_a_list_is_finished_and_updated(site, fetch, dump):
    put(dump, {f"{OLD_XML}.part": FILES[XML][:70_000], f"xwiki-20261001-{PROPS}": FILES[PROPS]})
    site.add_run("xwiki", "20261101", NEW_FILES)
    assert (fetch("dump"), site.asked(".bz2"), site.asked(".gz")) == (WHOLE, ["bytes=70000-"], [])
    (dump / ".wikigraph-download.json").unlink()
    assert fetch("dump", update=True) == NEW


def test_a_stored_list(site, fetch, dump):
    shutil.copy(Path(__file__).parent / "stored/list-1.json", dump / ".wikigraph-download.json")
    put(dump, WHOLE)
    site.add_run("xwiki", "20261101", NEW_FILES)
    site.remove_run("xwiki", "20261001")
    assert fetch("dump", update=True) == NEW


@pytest.mark.parametrize(("text", "cause"), [(b"mine", "is not the list"), (b'{"format": 2}', "newer release")])
def test_a_list_that_cannot_be_read(fetch, dump, text, cause):
    put(dump, {".wikigraph-download.json": text})
    with pytest.raises(InputError, match=cause):
        fetch("dump")
    assert (dump / ".wikigraph-download.json").read_bytes() == text


def test_a_directory_that_was_emptied_takes_the_newest_run(site, fetch, dump):
    for name in fetch("dump"):
        (dump / name).unlink()
    site.add_run("xwiki", "20261101", NEW_FILES)
    assert fetch("dump") == NEW


@pytest.mark.parametrize("name", [OLD_XML, f"{OLD_XML}.part"])
@pytest.mark.parametrize("size", [9, 300_000, 400_000])
@pytest.mark.parametrize("does_ranges", [True, False])
def test_a_users_file_with_the_name_of_a_download_stays(site, fetch, dump, name, size, does_ranges):
    site.does_ranges = does_ranges
    put(dump, {name: b"m" * size})
    for _ in range(2):
        with pytest.raises(OutputError, match=r"[Mm]ove (it|that file) away"):
            fetch("dump", connections=1)
        assert (dump / name).read_bytes() == b"m" * size
    (dump / name).unlink()
    assert fetch("dump") == WHOLE


def test_a_part_beside_a_whole_file_stays(fetch, dump, caplog):
    files = put(dump, WHOLE | {f"{OLD_XML}.part": b"mine"})
    assert fetch("dump") == files
    assert "is not needed" in caplog.text


@pytest.mark.parametrize("name", [OLD_XML, "xwiki-20261001-pages-meta-current.xml.bz2", f"xwiki-20261101-{XML}"])
def test_an_update_removes_no_file_that_the_user_made_or_changed(site, fetch, dump, name):
    files = fetch("dump") | put(dump, {name: b"mine"})
    site.add_run("xwiki", "20261101", NEW_FILES)
    with pytest.raises(OutputError, match=name):
        fetch("dump", update=True)
    assert downloaded_in(dump) == files
    assert site.asked(f"20261101-{XML}") == []


def test_a_download_that_the_user_has_changed_stays(fetch, dump):
    files = fetch("dump") | put(dump, {OLD_XML: b"only the pages that I need"})
    with pytest.raises(OutputError, match="is not overwritten"):
        fetch("dump")
    assert downloaded_in(dump) == files
