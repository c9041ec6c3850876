"""What `path` and `explain` say of their titles, and that `path --all` streams."""

import json

import pyarrow.parquet as pq
import pytest

from tests.reference import graph_table
from wikigraph import Index, sample_dump


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    """There are 2 ** k shortest chains from 0 to k."""
    rows = [row for k in range(40) for side in "ab" for row in ((k, f"{side}{k}"), (f"{side}{k}", k + 1))]
    Index.build(graph_table(rows), path := tmp_path_factory.mktemp("ladder") / "index")
    return path


@pytest.mark.parametrize("flags", [[], ["--format", "jsonl"]])
def test_the_first_of_a_trillion_chains_comes_at_once(start_job, ladder, flags):
    process = start_job("path", ladder, 0, 40, "--all", "--limit", 2**40, *flags)
    line = process.stdout.readline().decode()
    assert json.loads(line) == {"chain": 1, "step": 0, "title": "0"} if flags else line.count("\t") == 80
    process.stdout.close()
    assert process.wait(60) == 0


def test_rows_are_numbered_on_through_many_batches(job, ladder, tmp_path):
    chains = [line.split("\t") for line in job("path", ladder, 0, 12, "--all", "--limit", 5000).stdout.splitlines()]
    assert len(set(map(tuple, chains))) == 2**12
    assert "wrote 102,400 rows" in job("path", ladder, 0, 12, "--all", "--limit", 5000, "-o", "all.parquet").stderr
    assert pq.read_table(tmp_path / "all.parquet").to_pylist() == [
        {"chain": number, "step": step, "title": title}
        for number, chain in enumerate(chains, 1)
        for step, title in enumerate(chain)
    ]
    assert job("path", ladder, 0, 12, "--all", "--limit", 0, "--format", "tsv").stdout == "chain\tstep\ttitle\n"


def test_why_there_is_no_chain(job, tmp_path):
    (tmp_path / "g.tsv").write_text("a\tb\nb\tb\nc\ta\nc\td\nd\ta\n")
    assert job("path", "g.tsv", "b", "c", status=1).stderr.endswith(
        "from 'b' to 'c': 'b' links to no other page; no other page links to 'c'\n"
    )
    assert job("path", "g.tsv", "a", "d", status=1).stderr.endswith("from 'a' to 'd'\n")


def test_a_redirect_is_named_and_a_missing_page_is_refused(job, tmp_path):
    wiki = Index.build(sample_dump(), tmp_path / "index")
    missing = wiki.wanted(1)["title"][0].as_py()
    same = job("path", "index", "Luna", "Moon")
    assert same.stdout == "Moon\n" and "the same page" in same.stderr
    for said in (same.stderr, job("explain", "index", "Luna", "-q").stderr):
        assert "'Luna' is a redirect to 'Moon'" in said
    assert "is a missing page" in job("path", "index", "Moon", missing, status=1).stderr
    assert "is a missing page" in job("explain", "index", missing, status=1).stderr


def test_on_a_graph_file_the_one_chain_is_the_first_of_all(job, tmp_path):
    (tmp_path / "g.tsv").write_text("c\tt\nd\tt\na\td\nz\tc\ns\ta\ns\tz\n")
    first, _ = job("path", "g.tsv", "s", "t", "--all").stdout.splitlines()
    assert job("path", "g.tsv", "s", "t").stdout.splitlines() == first.split("\t")
