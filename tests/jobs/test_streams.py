"""watch and emit as processes: with each other, with pagerank, with other programs, and killed."""

import os
import re
import signal
import socket
import subprocess

import pytest

from tests.reference import read_ranks

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def read_until(stream, text):
    seen = ""
    while text not in seen:
        line = stream.readline().decode()
        assert line, seen
        seen += line
    return seen


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def start_emitter(start_job, *arguments):
    emitter = start_job("emit", arguments[0], "tcp://127.0.0.1:0", *arguments[1:])
    return emitter, int(re.search(r"at port (\d+)", read_until(emitter.stderr, "listening"))[1])


@pytest.fixture
def scowiki(shared):
    path = shared / "data/graphs/scowiki.spark-ranks.tsv"
    important = {title: rank for title, rank in read_ranks(path).items() if rank > 0.5}
    assert len(important) == 168
    return path, important


@pytest.mark.slow
@pytest.mark.parametrize("way", ["directory", "tcp"])
def test_a_watcher_started_first_lists_what_is_emitted(start_job, job, scowiki, tmp_path, way):
    address = "live" if way == "directory" else f"tcp://127.0.0.1:{free_port()}"
    watcher = start_job("watch", address, "--until-done")
    read_until(*(watcher.stdout, "0 pages") if way == "directory" else (watcher.stderr, "waiting for a sender"))
    assert "sent 7,887 rows" in job("emit", scowiki[0], address, "--interval", 0.01).stderr
    assert watcher.wait(60) == 0
    assert read_ranks(tmp_path / "important.tsv") == scowiki[1]
    assert "+\tScotland\t5.154248297679193\n" in watcher.stdout.read().decode()


@pytest.mark.spark
def test_spark_reads_the_emitted_directory_and_the_socket(start_job, job, spark, scowiki, tmp_path):
    from pyspark.sql import SparkSession

    session = SparkSession(spark)
    job("emit", scowiki[0], "live", "--interval", 0)
    files = session.readStream.csv(str(tmp_path / "live"), "title string, rank double", sep="\t", quote="")
    files.where("rank > 0.5").writeStream.format("memory").queryName("files").trigger(
        availableNow=True
    ).start().awaitTermination()
    assert dict(session.table("files").collect()) == scowiki[1]

    emitter, port = start_emitter(start_job, scowiki[0], "--interval", 0)
    lines = session.readStream.format("socket").options(host="127.0.0.1", port=port).load()
    query = lines.writeStream.format("memory").queryName("lines").start()
    assert emitter.wait(120) == 0
    query.processAllAvailable()
    query.stop()
    rows = [row.value.split("\t") for row in session.table("lines").collect() if "\t" in row.value]
    assert {title: float(rank) for title, rank in rows if float(rank) > 0.5} == scowiki[1]


def test_the_watcher_reads_netcat(job, program, tmp_path):
    port = free_port()
    with subprocess.Popen([program("nc"), "-N", "-l", "127.0.0.1", str(port)], stdin=subprocess.PIPE) as netcat:
        netcat.stdin.write(b"a\t0.7\r\nb\t0.1\nc\t2")
        netcat.stdin.close()
        job("watch", f"tcp://127.0.0.1:{port}", "--until-done")
    assert (tmp_path / "important.tsv").read_text() == "c\t2\na\t0.7\n"


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--until-done",)])
def test_a_sender_that_dies_is_not_taken_for_one_that_finished(start_job, tmp_path, flags):
    (tmp_path / "ranks.tsv").write_text("a\t1\nb\t2\n")
    emitter, port = start_emitter(start_job, "ranks.tsv", "--rows", 1, "--interval", 600)
    watcher = start_job("watch", f"tcp://127.0.0.1:{port}", *flags)
    read_until(watcher.stdout, "1 page above")
    emitter.kill()
    assert watcher.wait(60) == 1
    assert "cut off after 1 rows" in watcher.stderr.read().decode()


def test_the_emitter_waits_for_a_receiver_that_takes_it_all(start_job, job, tmp_path):
    (tmp_path / "ranks.tsv").write_text("a\t1\nb\t2\n")
    emitter, port = start_emitter(start_job, "ranks.tsv")
    socket.create_connection(("127.0.0.1", port)).close()
    read_until(emitter.stderr, "left before the end")
    job("watch", f"tcp://127.0.0.1:{port}", "--until-done")
    assert (emitter.wait(60), (tmp_path / "important.tsv").read_text()) == (0, "b\t2\na\t1\n")


@pytest.mark.slow
def test_the_list_moves_while_pagerank_runs_and_ends_on_the_final_ranks(start_job, job, tmp_path):
    # Along a chain, each round takes one more page under the threshold.
    (tmp_path / "graph.tsv").write_text("".join(f"p{k}\tp{k + 1}\n" for k in range(150)))
    watcher = start_job("watch", "ranks", "--until-done")
    read_until(watcher.stdout, "0 pages")
    job("pagerank", "graph.tsv", "--every-round", "--iterations", 140, "--damping", 0.999)
    assert watcher.wait(60) == 0
    counts = re.findall(r"(\d+) pages above", watcher.stdout.read().decode())
    assert len(set(counts)) > 1
    assert counts[-1] == "11"
    assert "from the start" in job("watch", "ranks", "--until-done", "-o", "again.tsv").stderr
    assert (tmp_path / "important.tsv").read_bytes() == (tmp_path / "again.tsv").read_bytes()


@pytest.mark.slow
def test_killed_while_files_change_the_list_is_whole_and_a_restart_settles(start_job, job, tmp_path):
    (ranks := tmp_path / "ranks").mkdir()
    count = 50_000

    def publish(version):
        (ranks / ".next").write_text("".join(f"page {k} of {version}\t{1 + k}\n" for k in range(count)))
        (ranks / ".next").replace(ranks / "part")

    for version in range(3):
        watcher = start_job("watch", "ranks")
        publish(f"{version} first")
        assert read_until(watcher.stdout, "50,000 pages above").count("\n") <= 2  # A count, not a line a page.
        for step in range(version + 1):
            publish(f"{version} {step}")
            assert (tmp_path / "important.tsv").read_bytes().count(b"\n") == count
        watcher.kill()
        watcher.wait()
        assert (tmp_path / "important.tsv").read_bytes().count(b"\n") == count
    (ranks / "_SUCCESS").touch()
    job("watch", "ranks", "--until-done")
    assert read_ranks(tmp_path / "important.tsv") == read_ranks(ranks / "part")
    assert sorted(os.listdir(tmp_path)) == ["important.tsv", "ranks"]


@posix_only
def test_a_terminal_gets_a_panel_that_is_redrawn_and_ctrl_c_leaves_the_list(start_job, tmp_path):
    import pty

    (ranks := tmp_path / "ranks").mkdir()
    (ranks / "a").write_text("first\t2\n")
    ours, theirs = pty.openpty()
    watcher = start_job("watch", "ranks", "--poll", stdout=theirs)
    with open(ours, "rb", buffering=0) as terminal:
        read_until(terminal, "came: first")
        (ranks / ".a").write_text("evil\x1b[2J\t3\n")
        (ranks / ".a").replace(ranks / "a")
        shown = read_until(terminal, "went: first")
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(60) == 130
    assert "\x1b[3F\x1b[J" in shown
    assert "came: evil\\x1b[2J" in shown
    assert (tmp_path / "important.tsv").read_text() == "evil\x1b[2J\t3\n"
