"""A job replaces its own parts, and those of every other job here, but never touches the user's files."""

import pytest

from tests.reference import files_in
from wikigraph import Hits, LinkGraph, OutputError, PageRank, sample_dump

FORMATS = ["tsv", "csv", "jsonl"]


@pytest.fixture
def graph(tmp_path):
    LinkGraph(sample_dump()).write(tmp_path / "graph.tsv")
    return tmp_path / "graph.tsv"


@pytest.mark.parametrize("first", FORMATS)
@pytest.mark.parametrize("second", FORMATS)
def test_parts_of_any_format_replace_those_of_any_other(graph, tmp_path, first, second):
    for rows in (LinkGraph(sample_dump()), PageRank(graph, iterations=2), Hits(graph)):
        rows.write(tmp_path / "twice", format=first)
        (tmp_path / "twice" / "notes.txt").write_bytes(b"mine")
        rows.write(tmp_path / "twice", format=second)
        rows.write(tmp_path / "once", format=second)
        assert files_in(tmp_path / "twice") == files_in(tmp_path / "once") | {"notes.txt": b"mine"}
        assert sorted(files_in(tmp_path / "once")) == ["_SUCCESS", f"part-00000.{second}"]


@pytest.mark.parametrize("ending", ["tsv.gz", "csv.bz2", "jsonl.zst", "parquet"])
def test_a_packed_file_is_written_again(graph, tmp_path, ending):
    PageRank(graph).write(path := tmp_path / f"ranks.{ending}")
    first = path.read_bytes()
    PageRank(graph).write(path)
    assert path.read_bytes() == first


@pytest.mark.slow
def test_emit_and_every_round_share_a_directory(graph, job, tmp_path):
    PageRank(graph).write(tmp_path / "ranks.tsv")
    for rows in (10, 1000):
        job("emit", "ranks.tsv", "live", "--rows", rows, "--interval", 0)
    assert files_in(tmp_path / "live") == {"_SUCCESS": b"", "part-00000.tsv": (tmp_path / "ranks.tsv").read_bytes()}
    PageRank(graph, iterations=2).write(tmp_path / "live", format="csv", every_round=True)
    assert sorted(files_in(tmp_path / "live")) == ["_SUCCESS", "part-00000.csv"]

    (tmp_path / "live" / "part-r-00000").write_bytes(b"theirs")
    before = files_in(tmp_path / "live")
    assert "another tool's parts" in job("emit", "ranks.tsv", "live", status=1).stderr
    assert files_in(tmp_path / "live") == before


def test_a_directory_that_is_named_like_a_part_is_not_taken_for_one(graph, tmp_path):
    (tmp_path / "ranks" / "part-00001.tsv").mkdir(parents=True)
    with pytest.raises(OutputError, match="another tool's parts"):
        PageRank(graph).write(tmp_path / "ranks")
