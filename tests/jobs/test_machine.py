"""The machine around a job: closed pipes, terminals, hang-ups, few descriptors, and nowhere to write."""

import os
import signal
import subprocess
import sys
from argparse import Namespace

import pytest

from jobs.cli import engines
from tests.reference import dump, page
from wikigraph import sample_dump

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, terminals and limits")


@pytest.mark.slow
def test_a_closed_pipe_for_messages_does_not_end_the_job(start_job, job, tmp_path):
    for name, *arguments in [("pipeline",), ("watch", "out/ranks", "--until-done")]:
        reading, writing = os.pipe()
        os.close(reading)
        assert start_job(name, *arguments, stdout=writing, stderr=writing).wait(120) == 0
        os.close(writing)
    assert (tmp_path / "important.tsv").read_bytes() == (tmp_path / "out/important.tsv").read_bytes() != b""


@pytest.mark.slow
def test_summaries(job, tmp_path):
    (tmp_path / "d.xml").write_bytes(dump(page("Łódź", "[[B]] [[C]] [[D]] [[E]] [[Kategorie:X]]")))
    assert "use --rules mediawiki" in job("linkgraph", "d.xml").stderr
    result = job("pagerank", "graph.tsv", "-o", "-", "--limit", 3, "--sort", "title")
    assert "to standard output" in result.stderr and len(result.stderr.splitlines()) == 4
    assert job("path", "graph.tsv", "Łódź", "b", env={"PYTHONIOENCODING": "cp1252"}).stdout == "łódź\nb\n"


@posix_only
def test_rows_on_a_terminal_stay_text(start_job, job, tmp_path):
    import pty

    (tmp_path / "g.tsv").write_text("a\x1b[2J\tb\n")
    ours, theirs = pty.openpty()
    assert start_job("pagerank", "g.tsv", "-o", "-", "--quiet", stdout=theirs).wait(120) == 0
    assert b"a\\x1b[2J\t0.15" in os.read(ours, 1000)
    assert "a\x1b[2J\t0.15" in job("pagerank", "g.tsv", "-o", "-").stdout


@posix_only
def test_a_hang_up_leaves_nothing(start_job, tmp_path):
    process = start_job("linkgraph", "-", "--quiet", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    process.stdin.write(b"<mediawiki>" + page("A", "[[B]]").encode() * 50_000)
    process.stdin.flush()
    process.send_signal(signal.SIGHUP)
    assert (process.wait(60), os.listdir(tmp_path)) == (129, [])


@pytest.mark.slow
def test_with_nowhere_to_cache_kernels_it_says_so_once(job, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(
        "import tempfile\ndef refuse(*_, **__): raise PermissionError(30, 'Read-only file system')\n"
        "tempfile.TemporaryFile = refuse  # How Numba tries a directory.\n"
    )
    path = os.pathsep.join([str(tmp_path / "site"), str(sample_dump().parents[1])])
    said = job("linkgraph", sample_dump(), "--sort", env={"PYTHONPATH": path}).stderr
    assert said.count("NUMBA_CACHE_DIR") == 1 and "537 links" in said


@posix_only
def test_a_looping_link_does_not_end_the_watcher(job, tmp_path):
    (ranks := tmp_path / "ranks").mkdir()
    (ranks / "a").write_text("a\t1\n")
    (ranks / "loop").symlink_to("loop")
    (ranks / "_SUCCESS").touch()
    assert "loop is left out" in job("watch", "ranks", "--until-done").stderr
    assert (tmp_path / "important.tsv").read_text() == "a\t1\n"
    assert "loop" in job("pagerank", "ranks", "-o", "r.tsv", status=1).stderr


@pytest.mark.slow
@posix_only
def test_mapreduce_with_the_most_splits_and_few_descriptors(job, tmp_path):
    import resource

    (tmp_path / "text").write_text("ab\n" * 1000)
    job("mapreduce", "counter", "text", 256, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))
    assert (tmp_path / "mr.rst").read_text().startswith("A 1000\nB 1000\nC 0\n")


def test_the_workers_of_a_killed_mapreduce_end(tmp_path):
    (tmp_path / "text").write_text("a\n" * 9)
    code = "import os, sys, threading; from minispark.mapreduce import map_reduce\n"
    code += "def wait(_): os.write(1, b'%d\\n' % os.getpid()); threading.Event().wait()\n"
    code += "map_reduce(sys.argv[1] + '/text', 3, wait, iter, sys.argv[1])"
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], stdout=subprocess.PIPE) as process:
        assert len({process.stdout.readline() for _ in range(3)}) == 3
        process.kill()
        assert process.communicate(timeout=60)[0] == b""  # The pipe ends once no worker holds it.


def test_schema_refuses_a_huge_attribute(job, tmp_path):
    (tmp_path / "d.xml").write_bytes(b'<a><page b="' + b"x" * (70 << 20) + b'"/></a>')
    assert "more than 64 MB" in job("schema", "d.xml", status=1).stderr


@pytest.mark.parametrize(
    ("workers", "memory", "mostly_waits", "is_shared"),
    [
        (4, None, False, True),
        (4, 1024 << 20, False, True),
        (4, 1023 << 20, False, False),
        (64, 1024 << 20, False, False),
        (4, None, True, False),
    ],
)
def test_only_a_busy_job_with_256_mb_a_worker_shares_one_heap(
    monkeypatch, tmp_path, workers, memory, mostly_waits, is_shared
):
    calls = []
    monkeypatch.setattr(engines, "reuse_freed_memory", lambda: calls.append("shared"))
    args = Namespace(workers=workers, memory=memory, scratch=tmp_path, metrics=None, master=None, conf=[])
    with engines.open_context(args, mostly_waits=mostly_waits):
        assert bool(calls) == is_shared
