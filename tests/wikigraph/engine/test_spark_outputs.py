"""On Spark, no row is skipped in silence, and no file of the user's is lost."""

import pytest

from tests.reference import files_in, read_rows
from wikigraph import InputError, LinkGraph, OutputError, sample_dump
from wikigraph.engine.choice import open_engine

pytestmark = pytest.mark.spark


@pytest.fixture
def list_once(spark, tmp_path):
    (tmp_path / "ranks").mkdir()

    def run():
        with open_engine(spark) as engine:
            names = str(tmp_path / "ranks"), str(tmp_path / "list")
            return list(engine.append_above(*names, 0.5, once=True, until_done=False))[-1]

    return run


def test_malformed_rows_are_counted_once_and_a_restart_goes_on(list_once, tmp_path, caplog):
    (tmp_path / "ranks/a").write_bytes(b"high\t2\nlow\t0.1\nnan\tNaN\n\nno tab\nword\thigh\n\t7\ncaf\xe9\t9\n")
    assert list_once() == 1
    assert caplog.text.count("skipped") == 1
    assert r"such as '\t7': 4; skipped" in caplog.text

    caplog.clear()
    (tmp_path / "ranks/b").write_bytes(b"later\t3\n")
    assert list_once() == 2
    assert "skipped" not in caplog.text
    rows = [row for part in tmp_path.glob("list/part-*") for row in read_rows(part)]
    assert sorted(rows) == [("high", "2"), ("later", "3")]


def test_a_source_without_a_good_row_is_an_error(list_once, tmp_path):
    (tmp_path / "ranks/a").write_text("high,2\n")
    with pytest.raises(InputError, match="no row in"):
        list_once()


@pytest.mark.parametrize("name", ["part-00000.tsv", "part-r-00000", "_spark_metadata"])
def test_the_list_is_not_mixed_with_other_results(list_once, tmp_path, name):
    (tmp_path / "list").mkdir()
    (tmp_path / "list" / name).write_bytes(b"theirs")
    with pytest.raises(OutputError, match="another job's results"):
        list_once()
    assert files_in(tmp_path / "list") == {name: b"theirs"}


def test_parts_and_packed_files_are_written_twice_among_the_users_files(spark, tmp_path):
    mine = {"g.tsv.gz.parts": b"mine", "_temporary": b"mine"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    for _ in range(2):
        for output in (tmp_path, tmp_path / "g.tsv.gz"):
            LinkGraph(sample_dump()).write(output, spark)
    written = files_in(tmp_path)
    assert written.keys() == {*mine, "_SUCCESS", "part-00000.tsv", "g.tsv.gz"}
    assert written.items() >= mine.items()


def test_a_file_does_not_take_the_place_of_a_directory(spark, tmp_path):
    from wikigraph.engine.spark.hadoop import HadoopFileSystem

    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/thesis.txt").write_bytes(b"mine")
    (tmp_path / "new").touch()
    with pytest.raises(IsADirectoryError):
        HadoopFileSystem().replace((tmp_path / "new").as_uri(), (tmp_path / "theirs").as_uri())
    assert files_in(tmp_path / "theirs") == {"thesis.txt": b"mine"}
