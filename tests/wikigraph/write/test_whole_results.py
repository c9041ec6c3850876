"""Status 0 means right and whole: inputs that change, jobs that meet, interruptions, and the loss of power."""

import errno
import os
import subprocess
import sys

import pytest

from minispark.fs import Commit, is_closed_pipe, windows, without_file_scheme
from tests.reference import dump, page, read_rows, small_blocks
from wikigraph import InputError, LinkGraph, OutputError, PageRank, RankList

XML = dump(*(page(f"P{k}", "[[Old]]") for k in range(200)))
TSV = b"".join(b"p%d\told\n" % k for k in range(200))


def replace(path):
    path.with_name("new").write_bytes(path.read_bytes().replace(b"ld", b"LD"))
    path.with_name("new").replace(path)


def rewrite(path):
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:  # File times move in ticks.
        path.write_bytes(path.read_bytes().replace(b"ld", b"LD"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + (os.name != "posix") * 10**9))


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


@pytest.mark.parametrize("change", [replace, rewrite, cut, os.unlink])
@pytest.mark.parametrize(("step", "content"), [(LinkGraph, XML), (PageRank, TSV)], ids=["dump", "graph"])
def test_an_input_that_changes_under_a_job(tmp_path, step, content, change):
    (given := tmp_path / "input").write_bytes(content)
    (output := tmp_path / "out.tsv").write_text("earlier")
    due = [change]
    with small_blocks(500) as context, pytest.raises(InputError, match="input changed while"):
        step(given).write(output, context, progress=lambda _: due and due.pop()(given))
    assert output.read_text() == "earlier"


@pytest.fixture
def graph(tmp_path):
    (tmp_path / "g.tsv").write_text("a\tb\n")
    return PageRank(tmp_path / "g.tsv", sort="title", iterations=1)


def test_a_second_job_on_a_directory_is_refused_and_the_first_is_whole(graph, tmp_path):
    def second(_):
        with pytest.raises(OutputError, match="another job is writing"):
            PageRank(graph.graph).write(tmp_path / "ranks")

    graph.write(tmp_path / "ranks", progress=second)
    assert sorted(os.listdir(tmp_path / "ranks")) == ["_SUCCESS", "part-00000.tsv"]
    assert read_rows(tmp_path / "ranks/part-00000.tsv") == [("a", "0.15"), ("b", "1")]


def write_two_parts(directory, commit):
    os.mkdir(staged := commit.parts(directory, ".tsv"))
    for name in ("part-00000", "part-00001"):
        with open(os.path.join(staged, name), "w") as file:
            file.write("new\t1\n")


def test_ctrl_c_between_two_renames_leaves_one_runs_results(tmp_path, monkeypatch):
    def interrupted(source, target):
        rename(source, target)
        raise KeyboardInterrupt

    rename = os.replace
    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt), Commit() as commit:
        open(commit.file(tmp_path / "graph.tsv"), "w").close()
        write_two_parts(tmp_path / "ranks", commit)
    assert sorted(os.listdir(tmp_path)) == ["graph.tsv", "ranks"]
    assert sorted(os.listdir(tmp_path / "ranks")) == ["_SUCCESS", "part-00000.tsv", "part-00001.tsv"]


def test_parts_that_a_killed_job_half_replaced_are_not_read(graph, tmp_path):
    graph.write(ranks := tmp_path / "ranks")
    code = f"import os, sys; from {__name__} import Commit, write_two_parts\n"
    code += "os.replace = lambda a, b: os.rename(a, b) or os._exit(9)\n"
    code += "with Commit() as commit: write_two_parts(sys.argv[1], commit)"
    assert subprocess.run([sys.executable, "-c", code, ranks], check=False).returncode == 9
    for step in (PageRank, RankList):
        with pytest.raises(InputError, match="of two runs"):
            step(ranks).to_table()
    graph.write(ranks)
    assert sorted(os.listdir(ranks)) == ["_SUCCESS", "part-00000.tsv"]


@pytest.mark.skipif(os.name != "posix", reason="only there are directories synced")
@pytest.mark.parametrize(("output", "file"), [("new/r.tsv", "new/r.tsv"), ("new", "new/part-00000.tsv")])
def test_a_file_is_synced_before_its_rename_and_its_directory_after(graph, tmp_path, monkeypatch, output, file):
    events, rename = [], os.replace
    monkeypatch.setattr(os, "fsync", lambda descriptor: events.append(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(os, "replace", lambda *names: events.append("rename") or rename(*names))
    graph.write(tmp_path / output)
    at = events.index("rename")
    assert (tmp_path / file).stat().st_ino in events[:at]
    assert {(tmp_path / "new").stat().st_ino, tmp_path.stat().st_ino} <= set(events[at:])


class TestAsOnWindows:
    @pytest.fixture(autouse=True)
    def windows(self, monkeypatch):
        monkeypatch.setattr(windows, "IS_WINDOWS", True)
        monkeypatch.setattr(windows, "_PAUSE_SECONDS", 0)

    def test_a_rename_waits_for_a_reader_and_then_says_why_not(self, graph, tmp_path, monkeypatch):
        def while_open(source, target):
            if refusals:
                raise refusals.pop()
            rename(source, target)

        rename, refusals = os.replace, [PermissionError(errno.EACCES, "Access is denied")] * 3
        monkeypatch.setattr(os, "replace", while_open)
        assert graph.write(tmp_path / "r.tsv").rows == len(read_rows(tmp_path / "r.tsv")) == 2
        monkeypatch.setattr(windows, "_PATIENCE_SECONDS", -1)
        refusals.append(PermissionError(errno.EACCES, "Access is denied"))
        with pytest.raises(OutputError, match="another program has it open"):
            graph.write(tmp_path / "r.tsv")

    def test_a_closed_pipe(self):
        assert is_closed_pipe(OSError(errno.EINVAL, "Invalid argument"))
        assert not is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a:b.tsv"))

    def test_file_urls(self):
        assert without_file_scheme("file:///C:/My%20dumps/x.xml") == "C:/My dumps/x.xml"
        assert without_file_scheme("file:/x") == without_file_scheme("file://localhost/x") == "/x"

    def test_wildcards(self, tmp_path):
        for name in ("w1.xml", "w2.xml", "w-index1.txt"):
            (tmp_path / name).write_bytes(dump(page(name, "[[X]]")))
        assert LinkGraph(tmp_path / "w*").to_table()["source"].to_pylist() == ["w1.xml", "w2.xml"]
