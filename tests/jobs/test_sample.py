"""The bundled sample: its copy for the manual's reader, and its ready index."""

import pytest

from tests.reference import rows_of
from tools.sample_index import build_sample_index
from wikigraph import Index, sample_dump
from wikigraph.sample import sample_index


def test_writing_it_twice_changes_nothing(job, tmp_path):
    assert job("sample", "-o", "my wiki").stderr.splitlines()[-1] == 'next: wikigraph index "my wiki"'
    assert (tmp_path / "my wiki/sample.xml").read_bytes() == sample_dump().read_bytes()
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.*")}
    job("sample", "-o", "my wiki")
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.*")} == written


def test_a_users_file_is_not_overwritten(job, tmp_path):
    (tmp_path / "quality.csv").write_text("mine")
    assert "quality.csv exists, and is not the sample's" in job("sample", "-o", ".", status=1).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"quality.csv": "mine"}


def test_index_names_the_next_command(job):
    assert job("index", "--output=-odd").stderr.splitlines()[-1] == "next: wikigraph explore ./-odd"


def test_the_ready_index_shows_every_feature():
    """The values are read off the files in data/."""
    wiki = Index(sample_index())
    wiki.verify()
    assert {"Chemistry", "Mythology", "Spaceflight"} < set(wiki.topics()["name"].to_pylist())
    assert sorted(wiki.select(where="disambiguation=true")["title"].to_pylist()) == ["Apollo", "Mercury"]
    assert wiki.page("Moon")["views"] == 4600 + 5100 + 300 + 200  # With those of its redirect Luna.
    assert wiki.page("Ellipse")["bow_tie"] == "out"
    for_orphans = wiki.suggest(incoming=True, orphans=True).select(["source", "target"])
    assert ("Europa", "Galilean moons") in rows_of(for_orphans)


@pytest.mark.slow
def test_the_ready_index_is_what_a_build_gives(tmp_path):
    """If not, run `python -m tools.sample_index`. Another processor may round floats otherwise."""
    ready = Index(sample_index())
    built = build_sample_index(tmp_path / "index")
    assert ready.about() == built.about()
    assert ready.pages["rank"].to_pylist() == pytest.approx(built.pages["rank"].to_pylist())
    for query in (
        "select * exclude (rank, x, y) from pages",
        "from links",
        "from red_links",
        "from redirects",
        "from topics",
        "from anchors",
        "select * exclude (score) from suggestions where score > 0.8",
    ):
        assert ready.sql(f"{query} order by all") == built.sql(f"{query} order by all"), query
