"""The commands as users run them: arguments, messages and exit statuses."""

import bz2
import os
import signal
import socket
import subprocess

import pytest

from jobs.__main__ import JOBS
from tests import reference
from tests.reference import dump, page, read_ranks, read_rows
from wikigraph import sample_dump

SAMPLE = sample_dump()
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def test_the_three_steps_and_the_pipeline_agree_with_plain_programs(job, tmp_path):
    assert "109 pages, 537 links" in job("linkgraph", SAMPLE).stderr
    assert " sun\n" in job("pagerank", "graph.tsv", "--top", "1").stderr
    job("watch", "ranks/", "--until-done")
    quiet = job("pipeline", "--quiet")
    assert quiet.stdout == quiet.stderr == ""
    rows = reference.links(SAMPLE.read_bytes())
    ranks = reference.pagerank(rows)
    for directory in (tmp_path, tmp_path / "out"):
        assert read_rows(directory / "graph.tsv") == rows
        assert read_ranks(directory / "ranks") == pytest.approx(ranks, rel=1e-12)
        listed = read_ranks(directory / "important.tsv")
        assert listed == pytest.approx({title: rank for title, rank in ranks.items() if rank > 0.5}, rel=1e-12)
        assert list(listed) == sorted(listed, key=lambda title: (-listed[title], title))
    kinds = {line.split()[5] for line in (tmp_path / "out/metrics.log").read_text().splitlines()}
    assert {"2", "3"} <= kinds


@pytest.mark.parametrize("name", JOBS)
def test_help_ends_with_examples_and_loads_nothing_heavy(job, name):
    result = job(name, "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert f"wikigraph {name}" in result.stdout.split("\nexamples:\n")[1]
    assert "argparse" in result.stderr
    assert not any(heavy in result.stderr for heavy in ("numba", "pyarrow", "numpy"))


def test_the_list_of_jobs(job):
    listed = job("__main__").stdout
    assert all(name in listed for name in JOBS)
    assert "Did you mean pagerank?" in job("__main__", "pagernak", status=2).stderr


def test_pipes_carry_utf8_in_any_locale(job):
    xml = bz2.compress(dump(page("Łódź", "[[Ü]]")))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    graph = job("linkgraph", "-", "-o", "-", stdin=xml, env=ascii_only).stdout
    assert graph == "łódź\tü\n"
    ranks = job(
        "pagerank", "-", "-o", "-", "--iterations", "1", "--sort", "title", stdin=graph.encode(), env=ascii_only
    )
    assert ranks.stdout == "ü\t1\nłódź\t0.15\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("linkgraph", None, "input does not exist"),
        ("linkgraph", b"", "input is empty"),
        ("linkgraph", b"<html></html>", "input is an HTML page"),
        ("linkgraph", SAMPLE.read_bytes()[:9000], "input ends early"),
        ("pagerank", None, "input does not exist"),
        ("pagerank", b"a\tb\nc\n", "input, line 2"),
    ],
    ids=range(6),
)
def test_bad_input_gets_one_message_and_leaves_the_earlier_output(job, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / "input").write_bytes(content)
    (tmp_path / "out.tsv").write_text("earlier")
    (line,) = job(name, "input", "-o", "out.tsv", "--quiet", status=1).stderr.splitlines()
    assert message in line
    assert (tmp_path / "out.tsv").read_text() == "earlier"
    assert set(os.listdir(tmp_path)) <= {"input", "out.tsv"}


def test_debug_shows_the_traceback(job):
    assert "Traceback" in job("linkgraph", "missing.xml", "--debug", status=1).stderr


def test_an_empty_graph_gives_an_empty_result_and_a_warning(job, tmp_path):
    (tmp_path / "graph.tsv").touch()
    assert "warning: the graph is empty" in job("pagerank", "graph.tsv", "--quiet").stderr
    assert {path.name: path.read_text() for path in (tmp_path / "ranks").iterdir()} == {
        "part-00000.tsv": "",
        "_SUCCESS": "",
    }


@pytest.mark.parametrize(
    "arguments",
    [
        ("linkgraph", SAMPLE, "-o", "x.json"),
        ("linkgraph", SAMPLE, "--workers", "0"),
        ("pagerank", "g", "--damping", "2"),
        ("pagerank", "g", "--memory", "5"),
        ("watch", ".", "-o", "list.tsv"),
    ],
)
def test_wrong_usage(job, arguments):
    assert "error" in job(*arguments, status=2).stderr


@pytest.mark.slow
@posix_only
def test_a_full_disk(job, tmp_path):
    import resource

    job("linkgraph", SAMPLE, "--limit", "1")

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "cannot write graph.tsv" in job("linkgraph", SAMPLE, status=1, preexec_fn=no_room).stderr
    spilling = job("linkgraph", SAMPLE, "--sort", "--memory", "1K", "--scratch", ".", status=1, preexec_fn=no_room)
    assert "--scratch" in spilling.stderr
    assert os.listdir(tmp_path) == ["graph.tsv"]
    assert (tmp_path / "graph.tsv").read_text() == "solar system\tsun\n"


def test_a_closed_pipe_ends_the_job_quietly(start_job, tmp_path):
    (tmp_path / "big.xml").write_bytes(dump(page("A", "[[B]]" * 500_000)))
    process = start_job("linkgraph", "big.xml", "-o", "-", "--quiet")
    assert process.stdout.readline() == b"a\tb\n"
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (0, b"")


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_ctrl_c_stops_a_job_that_waits_for_input_and_leaves_nothing(start_job, tmp_path, number, status):
    process = start_job("linkgraph", "-", "--quiet")
    process.stdin.write(b"<mediawiki>" + page("A", "[[B]]").encode() * 50_000)  # Returns once a task is reading.
    process.stdin.flush()
    process.send_signal(number)
    assert (process.wait(60), process.stderr.read()) == (status, b"")
    assert os.listdir(tmp_path) == []


@posix_only
def test_progress_shows_bytes_rate_and_time_left_on_a_terminal(start_job):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    assert start_job("linkgraph", SAMPLE, stderr=theirs, env={"TQDM_MININTERVAL": "0"}).wait(120) == 0
    shown = os.read(ours, 10_000).decode()
    assert "reading: 100%" in shown
    assert "<00:00" in shown and "B/s]" in shown


def test_the_first_run_says_that_it_compiles(start_job, tmp_path):
    process = start_job(
        "linkgraph", SAMPLE, "--sort", env={"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}, stdin=subprocess.DEVNULL
    )
    assert b"compiling" in process.stderr.readline()


def test_neither_metrics_nor_output_may_replace_an_input(job, tmp_path):
    (tmp_path / "in").mkdir()
    (graph := tmp_path / "in/g.tsv").write_text("a\tb\n")
    job("pagerank", graph, "--metrics", "in/g.tsv", status=2)
    job("pagerank", "missing.tsv", "-o", graph, "--metrics", graph, status=2)
    job("pagerank", "in", "-o", "in", status=2)
    assert graph.read_text() == "a\tb\n"


@pytest.mark.slow
def test_a_pipeline_that_fails_while_ranking_leaves_all_earlier_results(job, tmp_path):
    def results():
        return {path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()}

    job("pipeline", "--rules", "mediawiki")
    before = results()
    assert before[tmp_path / "out/important.tsv"].startswith(b"Sun\t")
    job("pipeline", "--tolerance", "1e-30", "--iterations", "2", status=1)
    assert results() == before


def test_a_url_without_a_master(job):
    assert "--master" in job("pagerank", "hdfs:///graph.tsv", status=1).stderr
    assert "--master" in job("linkgraph", SAMPLE, "-o", "hdfs:///graph.tsv", status=1).stderr
    assert "--master" in job("watch", "hdfs:///ranks", status=1).stderr


@pytest.mark.slow
def test_no_java_and_no_master(job, package, program, tmp_path):
    package("pyspark"), program("java")
    assert "needs Java" in job("pipeline", "--master", "local[1]", env={"JAVA_HOME": str(tmp_path)}, status=1).stderr
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        master = f"spark://127.0.0.1:{unused.getsockname()[1]}"
        assert "cannot reach the master" in job("pipeline", "--master", master, status=1).stderr


def test_no_pyspark(job, tmp_path):
    (tmp_path / "hide").mkdir()
    (tmp_path / "hide/sitecustomize.py").write_text("import sys; sys.modules['pyspark'] = None")
    path = os.pathsep.join([str(tmp_path / "hide"), str(SAMPLE.parents[1])])
    assert ".[spark]" in job("pipeline", "--master", "local[1]", env={"PYTHONPATH": path}, status=1).stderr


@pytest.mark.slow
def test_the_librarys_parameters_are_shown_as_flags(job, tmp_path):
    (tmp_path / "cut.xml").write_bytes(SAMPLE.read_bytes()[:9000])
    (tmp_path / "g.tsv").write_bytes(b"source\ttarget\ncaf\xe9\tb\n")
    assert "--allow-truncated keeps" in job("linkgraph", "cut.xml", status=1).stderr
    assert (
        "--red-links and --ids need --rules mediawiki"
        in job("linkgraph", SAMPLE, "--redirects", "keep", status=2).stderr
    )
    said = job("pagerank", "g.tsv", status=1).stderr
    assert "(--no-header keeps it)" in said and "as in --encoding cp1252" in said
    assert "--from cannot" in job("pagerank", "g.tsv", "--from", "a", "--unlinked", "drop", status=2).stderr
    assert "listed by --once" in job("watch", "g.tsv", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "first_line"),
    [("hits", "title,hub,authority"), ("components", "title,component"), ("pagerank", "a,b\t0.15")],
)
def test_a_name_in_csv_keeps_its_tabs_only_in_the_courses_steps(job, tmp_path, name, first_line):
    (tmp_path / "g.tsv").write_text("a,b\tc\n")
    job(name, "g.tsv", "-o", "out.csv", *(["--sort", "title"] if name == "pagerank" else []))
    assert (tmp_path / "out.csv").read_text().splitlines()[0] == first_line
