"""watch tells by its status which signal ended it."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "status"), [("SIGHUP", 129), ("SIGINT", 130), ("SIGTERM", 143)])
@pytest.mark.parametrize("flags", [[], ["--poll"]])
def test_the_status_after_a_signal(start_job, tmp_path, name, status, flags):
    (tmp_path / "ranks").mkdir()
    watcher = start_job("watch", "ranks", *flags, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    assert b"0 pages" in watcher.stdout.readline()
    # Only a watcher that has begun to wait for events can learn of this file.
    (tmp_path / "ranks" / ".new").write_text("a\t1\n")
    (tmp_path / "ranks" / ".new").replace(tmp_path / "ranks" / "new")
    while b"1 page" not in (line := watcher.stdout.readline()):
        assert line
    watcher.send_signal(getattr(signal, name))
    assert watcher.wait(60) == status
    assert sorted(os.listdir(tmp_path)) == ["important.tsv", "ranks"]


SIGNALLED_IN_A_FINALIZER = """
import signal, sys, threading
from jobs.cli.running import main

class Doomed:
    def __del__(self):
        signal.raise_signal(getattr(signal, sys.argv[1]))

def add_arguments(parser):
    pass

def run(args, console):
    Doomed()
    while not threading.Event().wait(0.05):
        pass

main(arguments=[], name="job")
"""


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_during_a_finalizer_is_not_lost(name, status):
    command = [sys.executable, "-c", SIGNALLED_IN_A_FINALIZER, name]
    done = subprocess.run(command, timeout=60, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert done.returncode == status
