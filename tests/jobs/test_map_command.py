"""The commands `map` and `topics`, and the map in the report."""

import csv
import io

import pytest

from tests.reference import files_in
from wikigraph import Index, sample_dump


@pytest.fixture
def wiki(tmp_path):
    return Index.build(sample_dump(), tmp_path / "index")


@pytest.mark.slow
def test_map_then_topics(wiki, job, tmp_path):
    assert "`wikigraph map index` makes one" in job("topics", "index", status=1).stderr
    assert (
        "added the column 'topic' (integer), with a value for 91 pages" in job("map", "index", "-o", "map.png").stderr
    )
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    topics = list(csv.DictReader(io.StringIO(job("topics", "index", "--format", "csv").stdout)))
    assert sum(int(row["pages"]) for row in topics) == 91
    subtopics = list(csv.DictReader(io.StringIO(job("topics", "index", "--topic", 1, "--format", "csv").stdout)))
    assert sum(int(row["pages"]) for row in subtopics) == int(topics[0]["pages"])
    assert "there is no topic 99" in job("topics", "index", "--topic", 99, status=2).stderr

    before = files_in(tmp_path / "index")
    job("map", "index", "--keep", "-o", "map.SVG")
    assert ">Sun<" in (tmp_path / "map.SVG").read_text("utf-8")
    assert files_in(tmp_path / "index") == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("-o map.jpg", 2, "ends in .png or .svg"),
        ("--resolution 0", 2, "--resolution must be a number above 0"),
        ("--keep", 2, "needs -o"),
        ("--keep -o map.png --resolution 2", 2, "takes no --resolution"),
        ("--keep -o map.png", 1, "has no map"),
    ],
)
def test_what_is_refused_changes_nothing(flags, status, message, wiki, job, tmp_path):
    assert message in job("map", "index", *flags.split(), status=status).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["index"]
    assert Index(wiki.directory).added_columns == []


def test_a_directory_is_refused_before_the_work(wiki, job, tmp_path):
    (tmp_path / "map.png").mkdir()
    assert "is a directory" in job("map", "index", "-o", "map.png", status=2).stderr
    assert Index(wiki.directory).added_columns == []


def test_the_report_has_the_picture(wiki, job, browser, tmp_path):
    job("report", "index")
    assert "<img" not in (tmp_path / "report.html").read_text("utf-8")
    wiki.map()
    job("report", "index")
    tab = browser.new_page(viewport={"width": 320, "height": 568})
    tab.goto((tmp_path / "report.html").as_uri())
    assert tab.evaluate("document.querySelector('#map-picture img').naturalWidth") > 1000
    assert tab.evaluate("document.documentElement.scrollWidth") == 320
    assert tab.locator("#map-picture li bdi").all_inner_texts() == wiki.topics()["name"].to_pylist()
