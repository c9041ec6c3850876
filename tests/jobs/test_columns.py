"""The commands `attach` and `measure`, and their columns in the other commands."""

import csv
import json
import shutil

import numpy as np
import pyarrow.parquet as pq
import pytest

from tests.added_columns import values_in
from wikigraph import Index, sample_dump


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("built") / "index"
    Index.build(sample_dump(), path)
    return path


@pytest.fixture
def index(built, tmp_path):
    return shutil.copytree(built, tmp_path / "index")


@pytest.mark.slow
def test_an_attached_table_comes_out_in_every_format(job, index, tmp_path):
    table = b'n,title,note,good\n5,luna,"a, b",true\n7,Sun,,false\n1,Vulcan,x,\n'
    said = job("attach", index, "-", "--column", "title", stdin=table).stderr
    assert "warning: standard input: rows that name no page, and are left out: 1, such as 'Vulcan'" in said
    assert "added the column 'n' (integer), with a value for 2 pages" in said

    asked = "pages", index, "--sort", "n", "--limit", "2", "--columns", "title,n,note,good"
    expected = [
        {"title": "Sun", "n": 7, "note": None, "good": False},
        {"title": "Moon", "n": 5, "note": "a, b", "good": True},
    ]
    assert list(map(json.loads, job(*asked, "--format", "jsonl").stdout.splitlines())) == expected
    assert list(csv.reader(job(*asked, "--format", "csv").stdout.splitlines()))[2] == ["Moon", "5", "a, b", "true"]
    job(*asked, "-o", "p.parquet")
    assert pq.read_table(tmp_path / "p.parquet").to_pylist() == expected

    result = job("pages", index, "--limit", "1", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.stdout.splitlines()[0].endswith("disambiguation\tn\tnote\tgood")
    assert not any(f" {heavy}\n" in result.stderr for heavy in ("numba", "pandas", "wikigraph.index"))
    assert job("attach", index, "--remove", "n").stderr == "removed the column 'n'\n"


def test_messages_name_flags(job, index):
    assert "with --sum." in job("attach", index, "-", stdin=b"k,v\nMoon,1\nLuna,2\n", status=1).stderr
    assert "--remove" in job("attach", index, status=2).stderr
    assert "there are bow-tie, cheirank, depth, harmonic, hits" in job("measure", index, "chei", status=2).stderr


def test_the_measures_stand_beside_their_pages(job, index):
    assert "added the column 'authority' (float)" in job("measure", index, "cheirank", "hits").stderr
    wiki = Index(index)
    titles = wiki.pages["title"].to_pylist()
    links = np.array([np.isin(titles, wiki.links_from(title)["title"].to_pylist()) for title in titles], float)

    # With the links reversed, a page shares its rank among those that link to it, or among all if none does.
    shares = np.where(links.sum(0) > 0, links / np.maximum(links.sum(0), 1), 1 / len(titles))
    cheiranks = np.linalg.solve(np.eye(len(titles)) - 0.85 * shares, np.full(len(titles), 0.15))
    left, _, right = np.linalg.svd(links)
    expected = {"cheirank": cheiranks, "hub": left[:, 0] / left[:, 0].sum(), "authority": right[0] / right[0].sum()}
    for name, values in expected.items():
        assert values_in(wiki, name) == pytest.approx(dict(zip(titles, values, strict=True)), abs=1e-6)


def test_the_commands_are_listed_in_groups(job):
    groups = job("__main__").stdout.split("\n\n")[1:5]
    headings = [group.partition(":")[0] for group in groups]
    assert headings == ["building", "asking", "the course's recipe", "the classic jobs"]
    assert "\n  attach " in groups[0]
