"""Retries, lost data and checkpoints on the real engine, with exact counts."""

import json
import operator
from collections import Counter

import pytest

from minispark import AccumulatorParam, SparkContext, StorageLevel


def test_only_the_failed_partition_is_retried_and_it_counts_once(sc):
    attempts, total = [], sc.accumulator(0)

    def fail_once_on_two(n):
        attempts.append(n)
        total.add(n)
        if attempts.count(2) == 1 and n == 2:
            raise OSError("injected")
        return -n

    assert sc.parallelize([1, 2, 3], 3).map(fail_once_on_two).cache().collect() == [-1, -2, -3]
    assert sorted(attempts) == [1, 2, 2, 3]
    assert total.value == 6
    assert sc.stageMetrics()[0].failed_attempts == 1


@pytest.mark.parametrize(("options", "count"), [({}, 3), ({"max_attempts": 1}, 1)])
def test_the_number_of_attempts(options, count):
    attempts = []
    with SparkContext(**options) as sc, pytest.raises(ZeroDivisionError):
        sc.parallelize([0], 1).foreach(lambda x: attempts.append(x) or 1 / x)
    assert len(attempts) == count


def test_an_accumulator_of_another_type(sc):
    class Union(AccumulatorParam):
        def addInPlace(self, value1, value2):
            return value1 | value2

    seen = sc.accumulator({0}, Union())
    sc.parallelize([1, 2, 2]).foreach(lambda x: seen.add({x}))
    assert seen.value == {0, 1, 2}


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:9])])
@pytest.mark.parametrize("keep", [lambda rdd: rdd.persist(StorageLevel.DISK_ONLY), lambda rdd: rdd.partitionBy(2)])
def test_a_lost_file_is_recomputed_alone(tmp_path, keep, damage):
    computed = []
    with SparkContext("local[1]", memory="1K", scratch=tmp_path) as sc:
        rdd = keep(sc.range(4, numSlices=4).flatMap(lambda i: computed.append(i) or [(k, i) for k in range(500)]))
        before = rdd.collect()
        damage(next(tmp_path.glob("*/*")))
        assert rdd.collect() == before
    assert sorted(Counter(computed).values()) == [1, 1, 1, 2]


def test_what_memory_alone_cannot_hold_is_recomputed(tight):
    computed = []
    rdd = tight.parallelize([10, 50_000], 2).flatMap(lambda n: computed.append(n) or range(n))
    rdd.persist(StorageLevel.MEMORY_ONLY)
    assert rdd.count() == rdd.count() == 50_010
    assert sorted(computed) == [10, 50_000, 50_000]


@pytest.mark.parametrize("method", ["checkpoint", "localCheckpoint"])
def test_a_checkpoint_cuts_the_lineage_and_keeps_the_partitioner(sc, tmp_path, method):
    computed = []
    sc.setCheckpointDir(tmp_path / "saved")
    rdd = sc.range(6).map(lambda x: computed.append(x) or (x % 3, x)).reduceByKey(operator.add)
    getattr(rdd, method)()
    assert (computed, rdd.isCheckpointed()) == ([], False)
    assert rdd.values().sum() == 15
    sc.range(1).count()
    assert sorted(rdd.join(rdd).collect()) == [(0, (3, 3)), (1, (5, 5)), (2, (7, 7))]
    assert sorted(computed) == list(range(6))
    assert rdd.join(rdd).toDebugString().count(b"Stage") == 1
    assert (tmp_path / "saved").exists() == (method == "checkpoint")


def test_sorts_spill_and_scratch_files_go_after_an_error(tmp_path):
    keys = [k * 7919 % 1000 for k in range(30_000)]
    with pytest.raises(ZeroDivisionError), SparkContext("local[2]", memory="100K", scratch=tmp_path) as sc:
        ordered = sc.parallelize(enumerate(keys), 3).sortBy(lambda pair: pair[1], ascending=False)
        assert ordered.collect() == sorted(enumerate(keys), key=lambda pair: -pair[1])
        assert sc.stageMetrics()[-2].spilled_bytes and sc.stageMetrics()[-1].spilled_bytes
        ordered.map(lambda pair: 1 / pair[1]).count()
    assert not list(tmp_path.iterdir())


def test_a_chrome_trace_has_a_row_for_each_worker(tmp_path):
    with SparkContext("local[1]", metrics=tmp_path / "trace.json") as sc:
        sc.range(6, numSlices=3).keyBy(abs).groupByKey(2).count()
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    tasks = [event for event in events if event["ph"] == "X"]
    assert [task["name"] for task in tasks] == ["partitionBy"] * 3 + ["groupByKey"] * 2
    assert all(a["ts"] + a["dur"] <= b["ts"] for a, b in zip(tasks, tasks[1:], strict=False))  # noqa: RUF007
    assert [event["args"]["name"] for event in events if event["name"] == "thread_name"] == ["worker 0"]
