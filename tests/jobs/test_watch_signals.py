"""watch tells by its status which signal ended it."""

import os
import signal

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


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
