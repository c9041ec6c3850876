import bz2
import gzip
import os
import subprocess
import sys
import threading

import pyarrow.parquet as pq
import pytest

from minispark.fs import LocalFileSystem, codec
from tests.reference import dump, page, rows_of, small_blocks
from wikigraph import InputError, LinkGraph, OutputError, PageRank, UsageError
from wikigraph.write import writers
from wikigraph.write.destination import Destination

ROWS = [(f"p{k}", f'"t{k}"') for k in range(25)]
TEXT = "".join(f"{a}\t{b}\n" for a, b in ROWS).encode()


@pytest.fixture
def graph(tmp_path):
    (tmp_path / "in.xml").write_bytes(dump(*(page(a, f"[[{b}]]") for a, b in ROWS)))
    return LinkGraph(tmp_path / "in.xml")


def snapshot(directory):
    return {
        path.relative_to(directory).as_posix(): path.is_file() and path.read_bytes() for path in directory.rglob("*")
    }


@pytest.mark.parametrize(
    ("name", "unpack"),
    [
        ("g.tsv", bytes),
        ("g.CSV", bytes),
        ("new/g.txt", bytes),
        ("g.tsv.gz", gzip.decompress),
        ("g.csv.bz2", bz2.decompress),
        ("g.txt.zst", codec(".zst").decompress),
    ],
)
def test_text_files(graph, tmp_path, name, unpack):
    graph.write(tmp_path / name)
    assert unpack((tmp_path / name).read_bytes()) == TEXT


@pytest.mark.parametrize(
    ("name", "given", "in_a_course_step", "elsewhere"),
    [
        ("out.csv", None, None, "csv"),
        ("out.CSV.gz", None, None, "csv"),
        ("out.csv", "csv", "csv", "csv"),
        ("out.csv", "tsv", None, None),
        ("out.txt", None, None, None),
        ("out.jsonl", None, "jsonl", "jsonl"),
        ("out.csv/", None, None, None),
    ],
)
def test_only_the_courses_steps_keep_tabs_under_a_csv_name(tmp_path, name, given, in_a_course_step, elsewhere):
    """The format None is tab-separated text without a header."""
    destination = Destination.on(lambda _: LocalFileSystem(), f"{tmp_path}/{name}")
    assert destination.formatted(given, course_step=True).format == in_a_course_step
    assert destination.formatted(given, course_step=False).format == elsewhere


def test_parquet_files(graph, tmp_path):
    graph.write(tmp_path / "g.parquet")
    assert rows_of(table := pq.read_table(tmp_path / "g.parquet")) == ROWS
    assert table.column_names == ["source", "target"]
    PageRank(tmp_path / "g.parquet", sort="title").write(tmp_path / "r.parquet")
    assert pq.read_table(tmp_path / "r.parquet").to_pylist()[-1] == {"title": "p9", "rank": 0.15}


@pytest.mark.parametrize("name", ["g.tsv.gz", "g.tsv.zst", "g.parquet", "parts"])
def test_files_do_not_depend_on_blocks(graph, tmp_path, monkeypatch, name):
    monkeypatch.setattr(writers, "ROWS_PER_PART", 10)
    monkeypatch.setattr(writers, "ROWS_PER_GROUP", 10)
    graph.write(tmp_path / "a" / name)
    with small_blocks(900, workers=3) as context:
        graph.write(tmp_path / "b" / name, context)
    assert snapshot(tmp_path / "a") == snapshot(tmp_path / "b")


def test_a_directory_gets_new_parts_and_keeps_all_else(graph, tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "ROWS_PER_PART", 20)
    (out := tmp_path / "out.v2").mkdir()
    for name in ("part-00000.tsv", "part-00007.tsv", ".part-00007.tsv.crc", "part-notes.txt", "part-00000.tsv.bak"):
        (out / name).write_bytes(b"old")
    graph.write(out)
    cut = TEXT.index(b"p20")
    kept = {"part-notes.txt": b"old", "part-00000.tsv.bak": b"old"}
    assert snapshot(out) == {"part-00000.tsv": TEXT[:cut], "part-00001.tsv": TEXT[cut:], "_SUCCESS": b"", **kept}


@pytest.mark.parametrize(
    "name",
    [
        "part-00003",
        "part-r-00000",
        "part-00000.gz",
        "part-00000-of-00002.tsv",
        "part-00000-0b1c2d3e-4f50-4a6b-8c7d-9e0f1a2b3c4d-c000.csv",
        "part-0.parquet",
        "part.0.parquet",
    ],
)
def test_a_directory_with_another_tools_parts_is_refused(graph, tmp_path, name):
    (out := tmp_path / "out").mkdir()
    (out / name).write_bytes(b"theirs")
    with pytest.raises(OutputError, match="another tool's parts"):
        graph.write(out)
    assert snapshot(out) == {name: b"theirs"}


@pytest.mark.parametrize(
    "names",
    [
        ["part-00003.tsv"],
        ["_SUCCESS", "part-00000.tsv", "part-00000.csv"],
        ["_SUCCESS", "part-00000.jsonl", "part-00000.csv"],
    ],
)
def test_a_stray_file_that_is_named_like_our_parts_is_refused(graph, tmp_path, names):
    (out := tmp_path / "out").mkdir()
    for name in names:
        (out / name).write_bytes(b"theirs")
    with pytest.raises(OutputError, match=f"another tool's parts, such as {names[-1]}"):
        graph.write(out)
    assert snapshot(out) == dict.fromkeys(names, b"theirs")


def test_the_parts_of_an_unfinished_job_are_replaced(graph, tmp_path):
    (out := tmp_path / "out").mkdir()
    for number in range(11):
        (out / f"part-{number:05}.tsv").write_bytes(b"old")
    graph.write(out)
    assert sorted(snapshot(out)) == ["_SUCCESS", "part-00000.tsv"]


@pytest.mark.parametrize("name", ["g.tsv", "g.parquet", "parts"])
def test_a_failure_leaves_all_as_it_was(graph, tmp_path, name):
    graph.write(tmp_path / name)
    (tmp_path / "bad.xml").write_bytes(dump(page("A", "[[B]]"), "<page>&</page>"))
    before = snapshot(tmp_path)
    for target in (tmp_path / name, tmp_path / "not" / "there" / name):
        with pytest.raises(InputError):
            LinkGraph([tmp_path / "in.xml", tmp_path / "bad.xml"]).write(target)
    assert snapshot(tmp_path) == before


def test_what_a_killed_job_staged_is_removed_by_the_next(graph, tmp_path):
    code = "import os, pathlib, sys; from minispark.fs import Commit\n"
    code += "with Commit() as commit: pathlib.Path(commit.file(sys.argv[1])).write_text('half'); os._exit(9)"
    subprocess.run([sys.executable, "-c", code, tmp_path / "g.tsv"], check=False)
    assert len(os.listdir(tmp_path)) == 2
    graph.write(tmp_path / "g.tsv")
    assert sorted(snapshot(tmp_path)) == ["g.tsv", "in.xml"]


def test_an_output_that_is_an_input_or_of_no_known_form_is_refused(graph, tmp_path):
    graph.write(tmp_path / "g.tsv")
    graph.write(tmp_path / "parts")
    for source, target in [("g.tsv", "parts/../g.tsv"), ("parts", "parts"), ("parts/part-00000.tsv", "parts")]:
        with pytest.raises(UsageError, match="also an input"):
            PageRank(tmp_path / source).write(tmp_path / target)
    with pytest.raises(UsageError, match="cannot tell"):
        graph.write(tmp_path / "g.json")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes and symbolic links")
def test_a_pipe_and_a_link_are_written_through(graph, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=graph.write, args=[tmp_path / "pipe"])
    writer.start()
    assert (tmp_path / "pipe").read_bytes() == TEXT
    writer.join()
    (tmp_path / "link.tsv").symlink_to("real.tsv")
    graph.write(tmp_path / "link.tsv")
    assert (tmp_path / "real.tsv").read_bytes() == TEXT
