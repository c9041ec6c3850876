"""Rules for other tools' files must not misread, or silently turn around, what our own jobs write."""

import pytest

from tests.reference import rows_of
from wikigraph import PageRank


def test_a_part_has_no_thousands_marks(job, tmp_path):
    (tmp_path / "ranks").mkdir()
    (tmp_path / "ranks/part-00000.tsv").write_text("b\t1.125\nhub\t3\n")
    assert job("watch", "ranks", "--once", "-o", "-").stdout == "hub\t3\nb\t1.125\n"


def test_a_header_that_turns_the_links_around_is_named(tmp_path, caplog):
    (tmp_path / "graph.tsv").write_text("End\tStart\nApple\tPear\n")
    ranks = dict(rows_of(PageRank(tmp_path / "graph.tsv").to_table()))
    assert ranks["Apple"] > ranks["Pear"]
    assert "links are read from the column 'Start' back to 'End'" in caplog.text


@pytest.mark.slow
def test_a_part_of_another_format_is_replaced_only_after_a_finished_job(job, tmp_path):
    (tmp_path / "graph.tsv").write_text("a\tb\n")
    job("pagerank", "graph.tsv", "-o", "ours/", "--format", "csv")
    job("pagerank", "graph.tsv", "-o", "ours/")
    assert not list(tmp_path.glob("ours/*.csv"))
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/part-00003.csv").write_text("mine")
    assert "another tool's parts" in job("pagerank", "graph.tsv", "-o", "theirs", status=1).stderr
    assert (tmp_path / "theirs/part-00003.csv").read_text() == "mine"
