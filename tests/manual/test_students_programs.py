"""The two programs for students give the jobs' answers on both engines, and their page tells the truth about them."""

import bz2
import gzip
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from tests.manual.examples import ROOT, blocks_in
from tests.reference import read_rows

PAGE = ROOT / "docs/students.md"
SAMPLE = ROOT / "data/sample.xml"
LINKS = (ROOT / "examples/links.py").read_text("utf-8")
PAGERANK = (ROOT / "examples/pagerank.py").read_text("utf-8")

AWKWARD_DUMP = """\
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<page><title>AT&amp;T</title><revision><text>[[R&amp;D|a#b]] [[ ΟΔΟΣ ]] [[a#b]] [[]] [[de:X]] [[Category:Y]]
[[File:F|a [[caption]]]] [[[three]]] [[one]bracket]] [[line
break]] [[label|line
break]] [[twice]] [[Twice]] <![CDATA[[[</page>]] ]]></text></revision></page>
<page><title>Empty</title><revision><text /></revision></page>
<page><title>Hidden</title><revision><text deleted="deleted" /></revision></page>
<page><title>No revision</title></page>
<page><title>History</title>
<revision><timestamp>2020-01-01T00:00:00Z</timestamp><text>[[tied]]</text></revision>
<revision><timestamp>2020-01-01T00:00:00Z</timestamp><text>[[newest]]</text></revision>
<revision><timestamp>2010-01-01T00:00:00Z</timestamp><text>[[imported later]]</text></revision></page>
<page><title>Split</title><revision><timestamp>2010-01-01T00:00:00Z</timestamp><text>[[old]]</text></revision></page>
<page><title>Split</title><revision><timestamp>2020-01-01T00:00:00Z</timestamp><text>[[new]]</text></revision></page>
</mediawiki>
"""


@pytest.fixture
def run(tmp_path):
    """Run a program's text as a script in the test's directory, and return what it printed."""

    def run_script(text, *arguments, status=0):
        (tmp_path / "script.py").write_text(text, "utf-8")
        command = [sys.executable, "script.py", *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        ended = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
        assert ended.returncode == status, ended.stderr
        return ended.stdout

    return run_script


@pytest.fixture
def pyspark(package, program, monkeypatch):
    """The package, and settings that keep a script's Spark on loopback."""
    program("java")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    settings = "--master local[2] --conf spark.ui.enabled=false --conf spark.default.parallelism=1"
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", f"{settings} pyspark-shell")
    return package("pyspark")


def edited(program, old, new):
    assert program.count(old) == 1
    return program.replace(old, new)


def for_pyspark(program):
    return edited(program, "from minispark import", "from pyspark import")


def rows_in(path):
    files = sorted(path.glob("part-*")) if path.is_dir() else [path]
    return [row for file in files for row in read_rows(file)]


def assert_same_ranks(rows, expected_rows):
    assert len(rows) == len(expected_rows) > 0
    expected = {title: float(rank) for title, rank in expected_rows}
    assert {title: float(rank) for title, rank in rows} == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.fixture
def check_answers(run, job, tmp_path):
    """Run both programs, into `graph` and `ranks`, and compare with the jobs. Returns what the second printed."""

    def check(*dumps, links=LINKS, pagerank=PAGERANK):
        run(links, *dumps, "graph")
        job("linkgraph", *dumps, "-o", "graph.tsv")
        assert rows_in(tmp_path / "graph") == rows_in(tmp_path / "graph.tsv")

        printed = run(pagerank, "graph", "ranks")
        job("pagerank", "graph.tsv", "-o", "ranks.tsv")
        assert_same_ranks(rows_in(tmp_path / "ranks"), rows_in(tmp_path / "ranks.tsv"))

        job("watch", "ranks", "--once")
        important = [(title, rank) for title, rank in rows_in(tmp_path / "ranks.tsv") if float(rank) > 0.5]
        assert len(rows_in(tmp_path / "important.tsv")) == len(important)
        return printed

    return check


def test_the_page_has_both_programs_in_full():
    assert blocks_in(PAGE, "py")[:2] == [LINKS, PAGERANK]


def test_the_sample_and_a_second_file_of_awkward_pages(check_answers, tmp_path):
    (tmp_path / "awkward.xml.bz2").write_bytes(bz2.compress(AWKWARD_DUMP.encode()))
    check_answers(SAMPLE, "awkward.xml.bz2")
    assert rows_in(tmp_path / "graph")[-2:] == [("history", "newest"), ("split", "new")]


@pytest.mark.parametrize(
    ("name", "content"), [("cut.xml", SAMPLE.read_bytes()[:-100]), ("other.xml.gz", gzip.compress(SAMPLE.read_bytes()))]
)
def test_a_dump_that_cannot_be_read_leaves_no_graph(run, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    run(LINKS, name, "graph", status=1)
    assert not (tmp_path / "graph").exists()


def test_the_stages_and_the_log_are_as_shown(run, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    script = blocks_in(PAGE, "py")[2]
    stages, log_lines = blocks_in(PAGE, "text")
    run(LINKS, SAMPLE, "graph")
    assert run(script) == stages

    log = (tmp_path / "metrics.log").read_text().splitlines()
    assert len(log) == 48
    for line in log_lines.splitlines():
        assert any(fnmatchcase(logged, line.replace("...", "*")) for logged in log)

    old = "mapValues(lambda total: 0.15 + 0.85 * total)"
    new = "map(lambda pair: (pair[0], 0.15 + 0.85 * pair[1]))"
    (tmp_path / "examples/pagerank.py").write_text(edited(PAGERANK, old, new), "utf-8")
    assert run(script).count("\n") == stages.count("\n") + 9


def test_without_one_line_the_unlinked_pages_are_dropped(run, job, tmp_path):
    run(LINKS, SAMPLE, "graph")
    run(edited(PAGERANK, "yield title, 0.0", ""), "graph", "ranks")
    job("pagerank", "graph", "-o", "ranks.tsv", "--unlinked", "drop")
    assert_same_ranks(rows_in(tmp_path / "ranks"), rows_in(tmp_path / "ranks.tsv"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "enwiki-2016-head.xml.bz2",
        "tnwiki-2019-multistream.xml.bz2",
        "bgwiki-2017-utf16.xml.bz2",
        "commons-2025-slots.xml",
    ],
)
def test_real_dumps(check_answers, shared, name):
    check_answers(shared / "data/dumps" / name)


@pytest.mark.slow
def test_sixteen_of_the_top_thirty_link_only_to_themselves(job, shared, tmp_path):
    job("linkgraph", shared / "data/dumps/enwiki-2006-100mb.xml.bz2", "-o", "graph.tsv")
    job("pagerank", "graph.tsv", "-o", "top.tsv", "--limit", 30)
    neighbours = defaultdict(set)
    for source, target in rows_in(tmp_path / "graph.tsv"):
        neighbours[source].add(target)
    assert sum(neighbours[title] == {title} for title, _ in rows_in(tmp_path / "top.tsv")) == 16


@pytest.mark.spark
def test_pyspark_gives_the_same_answers_and_shuffles_the_links_once(check_answers, pyspark, shared):
    saving = "saveAsTextFile(arguments.output)"
    counting_stages = "print(len(sc.statusTracker().getJobInfo(0).stageIds))"
    pagerank = edited(for_pyspark(PAGERANK), saving, f"{saving}; {counting_stages}")
    pagerank = edited(pagerank, "PARTITIONS = 4", "PARTITIONS = 2")  # A task of PySpark is slow to start.
    real_dump = shared / "data/dumps/tnwiki-2019-multistream.xml.bz2"
    assert check_answers(SAMPLE, real_dump, links=for_pyspark(LINKS), pagerank=pagerank) == "12\n"


@pytest.mark.spark
def test_sparks_own_example_drops_the_unlinked_pages(run, job, pyspark, tmp_path):
    rows = job("linkgraph", SAMPLE, "-o", "-").stdout
    (tmp_path / "graph.tsv").write_text(rows.replace(" ", "+"), "utf-8")
    example = Path(pyspark.__path__[0], "examples/src/main/python/pagerank.py").read_text("utf-8")
    printed = run(example, "graph.tsv", 3)
    job("pagerank", "graph.tsv", "-o", "ranks.tsv", "--unlinked", "drop", "--iterations", 3)
    assert_same_ranks(re.findall(r"(.*) has rank: (.*)\.\n", printed), rows_in(tmp_path / "ranks.tsv"))
