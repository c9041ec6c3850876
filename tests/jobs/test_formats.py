"""Wikitext, spreadsheets and `links` as commands."""

import argparse
import io
import os
import subprocess
import sys

import pyarrow as pa
import pytest

from jobs.cli import answers
from jobs.cli.console import Console
from wikigraph import Index, sample_dump

needs_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return Index.build(sample_dump(), tmp_path_factory.mktemp("formats") / "index").directory


@pytest.fixture
def on_a_terminal(start_job):
    """Runs a job whose standard output is a terminal, and gives its status and messages."""
    import pty

    def run(*arguments):
        ours, theirs = pty.openpty()
        process = start_job(*arguments, stdout=theirs, stderr=subprocess.PIPE)
        _, messages = process.communicate()
        os.close(ours)
        os.close(theirs)
        return process.returncode, messages.decode()

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "link"),
    [
        ("pages INDEX", "[[Sun]]"),
        ("wanted INDEX", "]] || "),
        ("related INDEX Moon", "[[Earth]]"),
        ("path INDEX Moon Sun", "[[Sun]]"),
        ("explain INDEX Moon", "[[Earth]]"),
        ("compare INDEX INDEX", "[[Sun]]"),
        ("links INDEX", "[[Sun]] || [[Earth]]"),
        ("categories INDEX", "[[:Category:Planets|Planets]]"),
    ],
)
def test_every_question_writes_both_formats(job, package, index, tmp_path, command, link):
    words = [index if word == "INDEX" else word for word in command.split()]
    wikitext = job(*words, "--format", "wikitext").stdout
    assert link in wikitext
    rows = wikitext.count("|-\n")
    assert f"wrote {rows} " in job(*words, "-o", "a.xlsx").stderr
    assert package("openpyxl").load_workbook(tmp_path / "a.xlsx").active.max_row == 1 + rows
    assert os.listdir(tmp_path) == ["a.xlsx"]


@pytest.mark.parametrize(
    "command",
    ["pagerank g.tsv -o a.xlsx", "hits g.tsv -o a.wiki", "watch g.tsv --once -o a.wiki", "hits g.tsv --format xlsx"],
)
def test_other_jobs_refuse_them(job, tmp_path, command):
    (tmp_path / "g.tsv").write_text("a\t1\n")
    message = job(*command.split(), status=2).stderr
    assert "only the questions to an index" in message or "invalid choice: 'xlsx'" in message
    assert os.listdir(tmp_path) == ["g.tsv"]


def test_a_spreadsheet_goes_down_a_pipe(start_job, package, index, tmp_path):
    process = start_job("links", index, "--format", "xlsx", "--limit", 1, env={"XDG_CACHE_HOME": str(tmp_path)})
    content, _ = process.communicate()
    sheet = package("openpyxl").load_workbook(io.BytesIO(content)).active
    assert list(sheet.values) == [("source", "target"), ("Sun", "Earth")]
    assert not os.listdir(tmp_path)


@needs_a_terminal
def test_what_a_terminal_gets(on_a_terminal, index):
    status, message = on_a_terminal("pages", index, "--format", "xlsx")
    assert status == 2 and "cannot be shown on a terminal" in message
    assert on_a_terminal("links", index) == (0, "20 rows of 400; --limit gives more\n")


@pytest.mark.parametrize(("rows", "message"), [(20, ""), (21, "the first 20 rows; --limit gives more\n")])
def test_a_terminal_gets_the_start_of_an_answer_in_pieces(capsys, monkeypatch, rows, message):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    table = pa.table({"n": range(rows)})
    args = argparse.Namespace(output="-", format=None, limit=None)
    answers.show_pieces(table.schema, table.to_batches(5), args, Console(quiet=False))
    shown = capsys.readouterr()
    assert (shown.out.split(), shown.err) == (["n", *map(str, range(20))], message)


def test_links_loads_no_kernel_and_spares_its_inputs(job, index, tmp_path):
    (tmp_path / "list.txt").write_text("Moon\nEarth\nNeptune\n")
    assert job("links", index, "--in", "list.txt").stdout == "source\ttarget\nEarth\tMoon\nMoon\tEarth\n"
    assert "also an input" in job("links", index, "--in", "list.txt", "-o", "list.txt", status=2).stderr
    (tmp_path / "more.txt").write_text("Sun\n")
    for name in "links", "pages":
        assert "also an input" in job(name, index, "--not-in", "more.txt|list.txt", "-o", "list.txt", status=2).stderr
    imported = job("links", index, "-o", "a.graphml", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "wrote 400 links among 91 pages" in imported
    assert not [each for each in ("numba", "minispark.context", "pandas", "xlsxwriter") if each in imported]
