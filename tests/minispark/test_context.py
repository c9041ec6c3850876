"""The engine from outside: laziness, stages, failures, threads and files."""

import operator
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from minispark import PermanentError, SparkContext

WAIT = 30


def shuffles(sc):
    return [stage for stage in sc.stageMetrics() if stage.writes_shuffle]


def test_nothing_runs_before_an_action(sc):
    calls = []
    rdd = sc.parallelize([1, 2]).map(lambda x: calls.append(x) or (x, x)).reduceByKey(max).cache()
    rdd = rdd.join(rdd)
    assert calls == []
    assert rdd.count() == 2
    assert sorted(calls) == [1, 2]


def test_narrow_steps_share_one_task(sc):
    order = []
    rdd = sc.parallelize([1, 2], 1).map(lambda x: order.append(f"a{x}") or x)
    rdd.filter(bool).map(lambda x: order.append(f"b{x}")).collect()
    assert order == ["a1", "b1", "a2", "b2"]
    assert [stage.tasks for stage in sc.stageMetrics()] == [1]


def test_a_join_of_rdds_partitioned_alike_shuffles_nothing(sc):
    left = sc.parallelize([(1, "a"), (2, "b")]).partitionBy(4).cache()
    right = sc.parallelize([(2, "c"), (3, "d")]).partitionBy(4).cache()
    left.count(), right.count()
    assert len(shuffles(sc)) == 2
    assert left.mapValues(str.upper).join(right).collect() == [(2, ("B", "c"))]
    assert len(shuffles(sc)) == 2


def test_independent_stages_run_together():
    both_running = threading.Barrier(2, timeout=WAIT)

    def meet(x):
        both_running.wait()
        return x, x

    with SparkContext("local[2]") as sc:
        left, right = (sc.parallelize([7], 1).map(meet) for _ in range(2))
        assert left.join(right).collect() == [(7, (7, 7))]


def test_64_slow_branches_overlap():
    all_running = threading.Barrier(64, timeout=WAIT)
    with SparkContext("local[64]") as sc:
        branches = [sc.parallelize([i], 1).map(lambda x: (0 * all_running.wait(), x)) for i in range(64)]
        assert sc.union([branch.reduceByKey(max) for branch in branches]).values().fold(0, operator.add) == 2016


def test_a_cached_partition_that_two_stages_need_is_computed_once(sc):
    calls = []
    base = sc.parallelize(range(4), 4).map(lambda x: calls.append(x) or x).cache()
    assert base.keyBy(abs).join(base.keyBy(abs)).count() == 4
    assert sorted(calls) == [0, 1, 2, 3]
    base.unpersist().count()
    assert len(calls) == 8


def test_a_balanced_tree_of_512_joined_rdds(sc):
    level = [sc.parallelize([("k", i)], 1) for i in range(512)]
    while len(level) > 1:
        level = [a.join(b).mapValues(sum) for a, b in zip(level[::2], level[1::2], strict=True)]
    assert level[0].collect() == [("k", 511 * 512 // 2)]


def test_a_chain_of_511_joins(sc):
    rdd = sc.parallelize([("k", 0)], 1)
    for i in range(1, 512):
        rdd = rdd.join(sc.parallelize([("k", i)], 1)).mapValues(sum)
    assert rdd.collect() == [("k", 511 * 512 // 2)]


def test_repeated_self_joins_do_not_multiply_the_work(sc):
    rdd = sc.parallelize([("k", 1)], 1).partitionBy(1)
    for _ in range(40):
        rdd = rdd.join(rdd).mapValues(sum)
    assert rdd.collect() == [("k", 2**40)]


def test_a_chain_of_5000_maps(sc):
    rdd = sc.parallelize([0, 1], 1)
    for _ in range(5000):
        rdd = rdd.map(lambda x: x + 1)
    assert rdd.collect() == [5000, 5001]


def test_a_chain_of_1500_shuffles(sc):
    rdd = sc.parallelize([(0, 0)], 1)
    for _ in range(1500):
        rdd = rdd.map(lambda pair: (pair[0] + 1, pair[1])).partitionBy(1)
    assert rdd.collect() == [(1500, 0)]


def test_524288_rows_through_two_shuffles(sc):
    rdd = sc.range(524_288).keyBy(int).partitionBy(128).partitionBy(53)
    assert rdd.keys().glom().map(sorted).collect() == [list(range(i, 524_288, 53)) for i in range(53)]


def test_1000_files_in_one_rdd(sc, tmp_path):
    for i in range(1000):
        (tmp_path / f"{i:04}.txt").write_text(f"line {i}\n")
    assert sc.textFile(tmp_path / "*.txt").collect() == [f"line {i}" for i in range(1000)]


def test_an_exception_reaches_the_caller_with_its_cause(sc):
    def parse(text):
        try:
            return int(text)
        except ValueError as error:
            raise KeyError(text) from error

    with pytest.raises(KeyError) as caught:
        sc.parallelize(["1", "x"], 2).keyBy(parse).groupByKey().collect()
    assert isinstance(caught.value.__cause__, ValueError)
    assert "parse" in [entry.name for entry in caught.traceback]
    assert "partition 1" in caught.value.__notes__[0]
    assert sc.parallelize([1]).count() == 1


def test_stop_iteration_in_a_function_is_an_error_and_not_a_short_result(sc):
    with pytest.raises(RuntimeError, match="StopIteration"):
        sc.parallelize([[1], [], [2]], 1).map(lambda x: next(iter(x))).collect()


def test_a_permanent_error_is_not_retried(sc):
    attempts = []

    def fail(x):
        attempts.append(x)
        raise PermanentError("bad input")

    with pytest.raises(PermanentError):
        sc.parallelize([1], 1).foreach(fail)
    assert attempts == [1]


def test_an_action_inside_a_task_is_refused_and_does_not_hang(sc):
    inner = sc.parallelize([1])
    with pytest.raises(RuntimeError, match="inside a task"):
        sc.parallelize(range(9), 9).map(lambda _: inner.count()).collect()


def test_20_callers_share_a_context(sc):
    shared = sc.range(100, numSlices=5).keyBy(lambda x: x % 10).reduceByKey(operator.add)
    with ThreadPoolExecutor(20) as callers:
        totals = list(callers.map(lambda n: sum(shared.values().map(lambda x: x * n).collect()), range(20)))
    assert totals == [4950 * n for n in range(20)]


def test_ctrl_c_stops_an_endless_job():
    before = set(threading.enumerate())

    def interrupt_once(x):
        if x == 0:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt), SparkContext("local[2]") as sc:
        sc.range(10**15, numSlices=4).foreach(interrupt_once)
    assert set(threading.enumerate()) <= before


def test_stop_leaves_no_thread_and_no_file(tmp_path):
    before = set(threading.enumerate())
    with SparkContext(memory="10K", scratch=tmp_path / "scratch", metrics=tmp_path / "metrics.log") as sc:
        cached = sc.range(20_000).cache()  # Its files would go as soon as nothing referred to it.
        cached.count()
        assert list((tmp_path / "scratch").glob("*/*"))
    assert set(threading.enumerate()) <= before
    assert not list((tmp_path / "scratch").iterdir())
    with pytest.raises(RuntimeError, match="stopped"):
        sc.range(1).count()


def test_the_metrics_log_has_one_line_for_each_task(tmp_path):
    (tmp_path / "in.txt").write_text("a\n")
    with SparkContext("local[2]", metrics=tmp_path / "metrics.log") as sc:
        lines = sc.textFile(tmp_path / "in.txt", 1)
        pairs = lines.keyBy(len)
        for rdd in (lines, pairs, pairs.filter(bool), pairs.join(pairs, 3)):
            rdd.count()
    time = r"(?=[ \d]{10}\.) *\d+\.\d{6}"
    shape = rf"RDD 0x[0-9a-f]+ Part (\d+) Trans (\d) -- creation {time}, scheduled {time}, execution \(usec\) \d+"
    logged = [re.fullmatch(shape, line).groups() for line in (tmp_path / "metrics.log").read_text().splitlines()]
    assert [kind for _, kind in logged] == list("40133222")
    assert sorted(part for part, _ in logged[-3:]) == ["0", "1", "2"]


def test_a_streamed_result_starts_before_its_partition_ends(sc):
    first_taken = threading.Event()

    def slow(_):
        yield "first"
        assert first_taken.wait(WAIT)
        yield "second"

    stream = sc.parallelize([0], 1).flatMap(slow).toLocalIterator()
    assert next(stream) == "first"
    first_taken.set()
    assert list(stream) == ["second"]


def test_a_streamed_result_runs_only_a_little_ahead_of_its_reader(sc):
    computed = []
    stream = sc.range(1000, numSlices=1000).map(lambda x: computed.append(x) or x).toLocalIterator()
    assert [next(stream), next(stream)] == [0, 1]
    assert sc.range(10).count() == 10
    assert max(computed) <= 2 * sc.defaultParallelism


def test_a_streamed_partition_that_is_retried_repeats_nothing(sc):
    attempts = []

    def flaky(_):
        attempts.append(1)
        yield from range(50 * len(attempts))
        if len(attempts) < 3:
            raise OSError("injected")

    assert list(sc.parallelize([0], 1).flatMap(flaky).toLocalIterator()) == list(range(150))


@pytest.mark.parametrize("master", ["spark://host:7077", "local[0]", "yarn"])
def test_other_masters_are_refused(master):
    with pytest.raises(ValueError, match="one machine"):
        SparkContext(master)
