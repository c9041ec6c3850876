"""Scratch files go on a disk, near the output where there is one, and none is left."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import platformdirs
import pytest

from minispark import SparkContext
from minispark.fs import scratch_place
from wikigraph import sample_dump
from wikigraph.engine.choice import open_engine


@pytest.fixture
def mounts(monkeypatch):
    """The kind of file system at each mount point. All else is on a disk, wherever the tests run."""
    kinds = {}

    def listed(all):
        return [SimpleNamespace(mountpoint=str(path), fstype=kind) for path, kind in kinds.items()]

    monkeypatch.setattr("psutil.disk_partitions", listed)
    return kinds


@pytest.fixture
def cache(tmp_path, monkeypatch, mounts):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def test_beside_a_file_and_inside_a_directory(tmp_path, cache):
    (tmp_path / "volume").mkdir()
    assert scratch_place(tmp_path / "graph.tsv") == tmp_path
    assert scratch_place(f"file:{(tmp_path / 'graph.tsv').as_uri()[5:]}") == tmp_path
    assert scratch_place(tmp_path / "volume") == tmp_path / "volume"
    assert scratch_place(tmp_path / "not" / "there" / "yet") == tmp_path


@pytest.mark.parametrize("output", [None, "-", os.devnull, "tcp://localhost:9999", "hdfs:///ranks"])
def test_in_the_cache_where_the_output_is_no_local_file(cache, output):
    assert scratch_place(output) == cache


def test_not_in_memory_if_a_disk_is_to_be_had(tmp_path, cache, mounts):
    (tmp_path / "memory" / "disk").mkdir(parents=True)
    mounts.update({tmp_path / "memory": "tmpfs", tmp_path / "memory" / "disk": "ext4"})
    assert scratch_place(tmp_path / "memory" / "graph.tsv") == cache
    assert scratch_place(tmp_path / "memory" / "disk" / "graph.tsv") == tmp_path / "memory" / "disk"


def test_not_where_nothing_may_be_written(tmp_path, cache, monkeypatch):
    (tmp_path / "volume").mkdir()
    monkeypatch.setattr(os, "access", lambda path, _: path != tmp_path)
    assert scratch_place(tmp_path / "volume") == tmp_path / "volume"
    assert scratch_place("-") == Path(tempfile.gettempdir())


def test_the_library_and_minispark_take_these_places_and_leave_nothing(tmp_path, cache):
    with open_engine(output=tmp_path / "ranks") as engine, SparkContext() as context:
        assert Path(engine.scratch_directory()).parents[1] == tmp_path
        assert Path(context.scratchDirectory()).parent == cache
    assert list(tmp_path.rglob("*")) == [cache]


def test_what_a_killed_job_left_above_its_new_output_is_removed(tmp_path, cache):
    code = "import os, sys, minispark\n"
    code += "(context := minispark.SparkContext(scratch=sys.argv[1])).scratchDirectory(); os._exit(9)"
    subprocess.run([sys.executable, "-c", code, tmp_path], check=False)
    assert len(os.listdir(tmp_path)) == 1
    (tmp_path / "new" / "index").mkdir(parents=True)
    scratch_place(tmp_path / "new" / "index")
    assert os.listdir(tmp_path) == ["new"]


@pytest.mark.slow
def test_a_command_that_spills_leaves_only_its_output(job, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    untouched = temporary.stat().st_mtime_ns
    for _ in range(2):  # The second run has its scratch files inside the index.
        job("index", sample_dump(), "-o", "new/index", "--memory", "1K", env={"TMPDIR": str(temporary)})
        assert not list(tmp_path.rglob(".*"))
    assert temporary.stat().st_mtime_ns == untouched
