import operator
from collections import Counter
from http import HTTPStatus

import numpy as np
import pytest

from minispark import ScratchError, SparkContext, resources
from minispark.storage.budget import Budget
from minispark.storage.sizes import footprint


def spilled(sc):
    return sum(stage.spilled_bytes for stage in sc.stageMetrics())


def test_cached_arrays_spill_and_come_back_writable(tight):
    rdd = tight.parallelize(range(8), 8).map(lambda i: np.full(50_000, i)).cache()
    rdd.count()
    assert spilled(tight) >= 8 * 400_000
    assert [(a.sum(), a.flags.writeable) for a in rdd.collect()] == [(50_000 * i, True) for i in range(8)]


def test_records_within_the_budget_are_passed_by_reference(sc):
    array = np.arange(10)
    assert sc.parallelize([(0, array)]).partitionBy(2).values().collect()[0] is array
    assert spilled(sc) == 0


def test_row_shuffles_spill(tight):
    words = [f"word{i * i % 7919}" for i in range(30_000)]
    pairs = tight.parallelize(words, 3).map(lambda word: (word, 1))
    assert pairs.reduceByKey(operator.add).collectAsMap() == Counter(words)
    assert pairs.groupByKey().mapValues(len).collectAsMap() == Counter(words)
    assert all(stage.spilled_bytes for stage in tight.stageMetrics())


def test_a_shuffle_keeps_the_order_of_pairs_when_it_spills(tight):
    pairs = [(i % 3, i) for i in range(20_000)]
    assert tight.parallelize(pairs, 4).partitionBy(3).glom().collect() == [pairs[i::3] for i in range(3)]


def test_shuffle_output_can_be_freed_once_it_is_read(tight, tmp_path):
    rdd = tight.freeingShuffles().range(20_000, numSlices=2).keyBy(int)
    for count in (3, 4, 2):
        rdd = rdd.partitionBy(count)
    assert rdd.count() == 20_000
    assert len(list(tmp_path.glob("scratch/*/*"))) == 4  # What the last stage read.
    tight.range(1).count()
    assert not list(tmp_path.glob("scratch/*/*"))
    assert rdd.count() == 20_000


def test_the_view_that_frees_shuffles_has_the_contexts_checkpoint_directory(tight, tmp_path):
    view = tight.freeingShuffles()
    tight.setCheckpointDir(tmp_path)
    assert view.getCheckpointDir() == str(tmp_path)


def test_a_merge_function_that_changes_its_argument_does_not_corrupt_stored_records(sc):
    source = sc.parallelize([("k", [1]), ("k", [2]), ("k", [3]), ("k", [4])], 2).cache()
    merged = source.reduceByKey(operator.iadd)
    assert merged.collect() == merged.collect() == [("k", [1, 2, 3, 4])]
    assert source.values().collect() == [[1], [2], [3], [4]]


def test_scratch_space_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with SparkContext(memory="1K", scratch=tmp_path / "file") as sc, pytest.raises(ScratchError) as caught:
        sc.range(10_000).cache().count()
    assert caught.value.filename == str(tmp_path / "file")


def test_views_of_one_buffer_are_charged_once():
    base = np.zeros(1_000_000, np.uint8)
    first, second = footprint([base[:10], base[10:20]]), footprint([base[20:]])
    budget = Budget(1_500_000)
    assert budget.reserve(first) and budget.reserve(second)
    assert not budget.reserve(footprint([base.copy()]))
    budget.release(first)
    assert budget.used >= 1_000_000
    budget.release(second)
    assert budget.used == 0


@pytest.mark.parametrize(("text", "size"), [("5G", 5 << 30), ("512m", 512 << 20), ("1.5 GiB", 3 << 29), (7, 7)])
def test_sizes(text, size):
    assert resources.parse_size(text) == size


@pytest.mark.parametrize("text", ["", "lots", "-1G", "0"])
def test_bad_sizes(text):
    with pytest.raises(ValueError, match="512M"):
        resources.parse_size(text)


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "max 100000", "a/memory.max": "1048576"}),
        (
            "4:memory:/a\n3:cpu,cpuacct:/a",
            {
                "cpu/a/cpu.cfs_quota_us": "100",
                "cpu/a/cpu.cfs_period_us": "100",
                "memory/memory.limit_in_bytes": "1048576",
            },
        ),
    ],
)
def test_a_containers_limits_are_respected(tmp_path, monkeypatch, own, files):
    for name, content in {**files, "own": own}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(resources, "_CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(resources, "_OWN_CGROUPS", tmp_path / "own")
    assert (resources.usable_cores(), resources.usable_memory()) == (1, 1 << 20)


def test_the_members_of_an_enum_are_shared_and_take_no_room():
    assert footprint([[HTTPStatus.OK]]).total <= footprint([[None]]).total
