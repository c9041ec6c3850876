"""Other processes compile kernels ahead of `index`."""

import os
import subprocess
import sys
import threading
from unittest.mock import patch

import psutil
import pytest

from minispark import SparkContext, usable_cores
from tests.dump_site import PROPS, XML
from wikigraph import Index, sample_dump
from wikigraph.native.warming import WarmUp, warming_up

VEPS = "data/wikis/vepwiki-2022.xml.bz2"


def saved_signatures(cache):
    """For each kernel in a cache, for how many types of arguments it has been compiled."""
    kernels = [path.name.split("-")[0] for path in cache.rglob("*.nbc")]
    return {name: kernels.count(name) for name in kernels}


def running_warm_ups(parent):
    return [child for child in psutil.Process(parent).children() if "wikigraph.warm_ups" in child.cmdline()]


@pytest.mark.slow
def test_the_warm_ups_compile_nearly_all_that_a_real_dump_needs(shared, job, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache := tmp_path / "kernels"))
    with warming_up(list(WarmUp), 2, waits=True):
        pass
    warmed = saved_signatures(cache)
    job("index", shared / VEPS)
    needed = saved_signatures(cache)
    assert warmed["links.read_pages"] == warmed["page_kernels.index_pages"] == warmed["symbols.read_symbols"] == 1
    # A table of titles grows only in a larger wiki.
    assert {name for name in needed if needed[name] != warmed.get(name)} <= {"exchange_kernels.rehash"}


@pytest.mark.slow
@pytest.mark.skipif(usable_cores() < 2, reason="there is no spare core")
@pytest.mark.parametrize(
    ("dump", "workers", "is_compiled", "processes"),
    [(VEPS, 2, False, 1), (VEPS, 1, False, 0), (VEPS, 2, True, 0), (sample_dump(), 2, False, 0)],
)
def test_only_a_first_index_of_a_large_dump_starts_them(shared, tmp_path, dump, workers, is_compiled, processes):
    with (
        patch("wikigraph.read.wikitext.mediawiki.scanner.awaits_compiling", return_value=not is_compiled),
        patch("wikigraph.index.compiling.is_missing_from_cache", return_value=not is_compiled),
        patch("sys.path", [*sys.path, tmp_path]),  # Notebooks add a Path, which Python passes over.
        patch("subprocess.Popen", wraps=subprocess.Popen) as start,
        SparkContext(f"local[{workers}]") as context,
    ):
        Index.build(shared / dump, tmp_path / "index", context)
    assert sum("wikigraph.warm_ups" in call.args[0] for call in start.call_args_list) == processes


def test_they_end_with_a_failed_job_and_leave_no_files(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt), warming_up([WarmUp.INDEX], 1, waits=True):
        assert len(os.listdir(tmp_path)) == 1
        raise KeyboardInterrupt
    assert running_warm_ups(os.getpid()) == os.listdir(tmp_path) == []


def test_a_job_goes_on_where_they_cannot_be_started(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.executable", str(tmp_path / "absent"))
    with warming_up([WarmUp.INDEX], 1, waits=True):
        assert running_warm_ups(os.getpid()) == []


def test_a_download_compiles_while_it_lasts(site, start_job, tmp_path):
    site.add_run("xwiki", "20261001", {XML: bytes(2 << 20), PROPS: b"props"})
    is_asked_for, may_answer = threading.Event(), threading.Event()

    def answer_late(handler):
        is_asked_for.set()
        may_answer.wait()
        handler.send_response(200)
        handler.send_header("Content-Length", "5")
        handler.end_headers()
        handler.wfile.write(b"props")

    site.faults[PROPS].append(answer_late)
    download = start_job("download", "xwiki", "--mirror", site.url, env={"NUMBA_CACHE_DIR": str(tmp_path / "kernels")})
    assert is_asked_for.wait(60)
    compilers = running_warm_ups(download.pid)
    may_answer.set()
    assert download.wait(60) == 0
    assert compilers and not any(each.is_running() for each in compilers)
