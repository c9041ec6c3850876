"""A small share of the benchmarks' English Wikipedia, whose generator knows every count."""

import pytest

from benchmarks.inputs import Inputs
from benchmarks.rehearsal import counts_of
from minispark import SparkContext
from wikigraph import Index


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["xml", "sql"])
def test_the_counts_are_the_generators_with_any_workers_and_memory(shared, tmp_path, kind):
    source, true_counts = Inputs(shared / "data/dumps", tmp_path).english(kind, share=1 / 1024)
    manifests = []
    for workers, memory in (1, "4G"), (5, "16M"):
        with SparkContext(f"local[{workers}]", memory=memory, scratch=tmp_path) as context:
            manifests.append(Index.build(source, tmp_path / "index", context).manifest)
        assert counts_of(tmp_path / "index", true_counts) == true_counts
    assert manifests[0] == manifests[1]
