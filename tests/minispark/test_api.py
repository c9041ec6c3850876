"""The RDD API against plain lists, against PySpark's documented examples, and against PySpark itself."""

import operator
import statistics
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minispark import SparkConf, SparkContext

OTHER = [(0, 5), (1, 6), (1, 7), (9, 8)]


def grouped(pairs):
    return {key: [v for k, v in pairs if k == key] for key, _ in pairs}


def outer(left, right):
    a, b = grouped(left), grouped(right)
    return [(k, (x or 0) - (y or 0)) for k in a | b for x in a.get(k, [None]) for y in b.get(k, [None])]


# Each takes pairs of integers to pairs of integers: on an RDD (with a second one), and on a list.
OPERATORS = {
    "map": (lambda r, _: r.map(lambda p: (p[1] % 4, p[0])), lambda x: [(v % 4, k) for k, v in x]),
    "filter": (lambda r, _: r.filter(lambda p: p[1] % 2), lambda x: [p for p in x if p[1] % 2]),
    "flatMapValues": (
        lambda r, _: r.flatMapValues(lambda v: range(v % 3)),
        lambda x: [(k, i) for k, v in x for i in range(v % 3)],
    ),
    "reduceByKey": (lambda r, _: r.reduceByKey(operator.add), lambda x: [(k, sum(v)) for k, v in grouped(x).items()]),
    "groupByKey": (lambda r, _: r.groupByKey(2).mapValues(len), lambda x: [(k, len(v)) for k, v in grouped(x).items()]),
    "aggregateByKey": (
        lambda r, _: r.aggregateByKey([], lambda a, v: [*a, v], operator.iadd, 3).mapValues(max),
        lambda x: [(k, max(v)) for k, v in grouped(x).items()],
    ),
    "distinct": (lambda r, _: r.distinct(), lambda x: list(set(x))),
    "union": (lambda r, o: r + o, lambda x: x + OTHER),
    "self-union": (lambda r, _: r.union(r), lambda x: x + x),
    "join": (lambda r, o: r.join(o).mapValues(sum), lambda x: [(k, v + w) for k, v in x for j, w in OTHER if j == k]),
    "fullOuterJoin": (
        lambda r, o: r.fullOuterJoin(o).mapValues(lambda p: (p[0] or 0) - (p[1] or 0)),
        lambda x: outer(x, OTHER),
    ),
    "subtract": (lambda r, o: r.subtract(o), lambda x: [p for p in x if p not in OTHER]),
    "subtractByKey": (lambda r, o: r.subtractByKey(o), lambda x: [p for p in x if p[0] not in dict(OTHER)]),
    "intersection": (lambda r, o: r.intersection(o), lambda x: list(set(x) & set(OTHER))),
    "cartesian": (lambda r, o: r.keys().cartesian(o.values()), lambda x: [(k, w) for k, _ in x for _, w in OTHER]),
    "sort and number": (
        lambda r, _: r.sortBy(lambda p: p, False, 3).keys().zipWithIndex(),
        lambda x: [(p[0], i) for i, p in enumerate(sorted(x, reverse=True))],
    ),
    "zip": (lambda r, _: r.values().zip(r.keys()), lambda x: [p[::-1] for p in x]),
    "partitionBy": (lambda r, _: r.partitionBy(3), list),
    "repartition": (lambda r, _: r.repartition(4), list),
    "coalesce": (lambda r, _: r.coalesce(2), list),
    "cache": (lambda r, _: r.cache(), list),
}


def apply(sc, pairs, partitions, names):
    rdd, other = sc.parallelize(pairs, partitions), sc.parallelize(OTHER, 2)
    for name in names:
        rdd = OPERATORS[name][0](rdd, other)
    return rdd


@given(
    st.lists(st.tuples(st.integers(-1, 4), st.integers(0, 9)), max_size=12),
    st.integers(1, 4),
    st.lists(st.sampled_from(list(OPERATORS)), max_size=5),
    st.sampled_from(["1G", 600]),
)
def test_any_chain_of_operators_against_plain_lists(pairs, partitions, names, memory):
    expected = pairs
    for name in names:
        expected = OPERATORS[name][1](expected)
    with SparkContext("local[2]", memory=memory) as sc:
        rdd = apply(sc, pairs, partitions, names)
        assert sorted(collected := rdd.collect()) == sorted(expected)
        assert (rdd.take(3), list(rdd.toLocalIterator())) == (collected[:3], collected)
        assert (rdd.top(2), rdd.countByValue()) == (sorted(expected, reverse=True)[:2], Counter(expected))


@pytest.mark.spark
@pytest.mark.parametrize(
    "names",
    [
        ("union", "fullOuterJoin", "map", "reduceByKey"),
        ("cartesian", "distinct", "sort and number"),
        ("join", "flatMapValues", "aggregateByKey"),
        ("subtract", "repartition", "zip", "subtractByKey", "groupByKey"),
    ],
)
def test_chains_against_pyspark(sc, spark, names):
    def answers(context):
        rdd = apply(context, [(k % 5, k * k % 11) for k in range(30)], 2, names).cache()
        return sorted(rdd.collect()), rdd.takeOrdered(3), rdd.values().histogram(3), round(rdd.values().stdev(), 9)

    assert answers(sc) == answers(spark)


def test_pysparks_documented_examples(shared, package):
    package("pyspark")
    command = [sys.executable, shared / "tools/run_rdd_doctests.py", "minispark.SparkContext()", "--portable"]
    done = subprocess.run([*command, "--min", "80"], capture_output=True, text=True, check=False)
    failed = {line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAIL")}
    left_out = {"countApprox", "countApproxDistinct", "meanApprox", "sumApprox"}
    # These three expect PySpark's storage level, its order of a shuffle, and its random numbers.
    assert failed <= left_out | {"cache", "intersection", "sample"}
    assert done.returncode == 0


def test_take_stops_early(sc):
    assert sc.range(10**12, numSlices=50).map(str).filter(lambda s: s.endswith("7")).take(2) == ["7", "17"]
    assert [(stage.tasks, stage.records_read) for stage in sc.stageMetrics()] == [(1, 18)]


def test_reductions_combine_before_the_shuffle(sc):
    sc.range(9000, numSlices=3).keyBy(lambda x: x % 10).reduceByKey(operator.add).count()
    (written,) = [stage for stage in sc.stageMetrics() if stage.writes_shuffle]
    assert (written.records_read, written.shuffle_records) == (9000, 30)
    assert written.shuffle_bytes > 0 and written.seconds > 0


def test_top_and_take_ordered_need_no_shuffle(sc):
    rdd = sc.range(1000, numSlices=4)
    assert (rdd.top(2), rdd.takeOrdered(2, key=lambda x: abs(x - 500.1))) == ([999, 998], [500, 501])
    assert [(stage.tasks, stage.writes_shuffle) for stage in sc.stageMetrics()] == [(4, False)] * 2


def test_a_sort_spreads_its_keys_evenly(sc):
    sizes = sc.parallelize([[*range(9000)], [*range(9000, 9100)]], 2).flatMap(list).sortBy(abs, True, 4).glom().map(len)
    assert all(2000 < size < 2550 for size in sizes.collect())


def test_statistics(sc):
    values = [1e9 + k * k % 17 for k in range(100)]
    stats = sc.parallelize(values, 7).stats()
    assert (stats.count(), stats.min(), stats.mean()) == (100, 1e9, pytest.approx(statistics.mean(values), rel=1e-15))
    assert stats.sampleVariance() == pytest.approx(statistics.variance(values), rel=1e-7)


def test_samples_are_repeatable_and_of_the_right_size(sc):
    rdd = sc.range(4000, numSlices=4)
    thrice = rdd.sample(True, 3.0)
    assert thrice.collect() == thrice.collect()
    assert rdd.sample(True, 3.0, seed=1).count() == pytest.approx(12_000, rel=0.04)
    a, b = (part.collect() for part in rdd.randomSplit([1, 3], seed=1))
    assert sorted(a + b) == list(range(4000))
    assert len(a) == pytest.approx(1000, rel=0.1)


def test_pipe_reports_a_failing_program(sc):
    python = f'"{sys.executable}" -c'
    assert sc.parallelize("ab", 1).pipe(f"{python} 'import sys; print(len(sys.stdin.read()))'").collect() == ["4"]
    with pytest.raises(subprocess.CalledProcessError):
        sc.range(100_000).pipe(f"{python} 'exit(3)'", checkCode=True).collect()


def test_print_and_the_debug_string(sc, capsys):
    rdd = sc.parallelize("aab", 2).map(lambda c: (c, 1)).reduceByKey(operator.add, 1)
    rdd.print()
    assert capsys.readouterr().out == "('a', 2)\n('b', 1)\n"
    lines = [line.partition("] ")[2] or line for line in rdd.toDebugString().decode().splitlines()]
    assert lines == [
        "Stage 0 (2 partitions)", "parallelize", "map", "combine",
        "Stage 1 (1 partitions)", "partitionBy <- shuffle from stage 0", "combineByKey",
    ]  # fmt: skip


def test_a_context_from_a_conf():
    with SparkContext(conf=SparkConf().setMaster("local[3]").setAppName("a").set("spark.driver.memory", "2g")) as sc:
        assert (sc.defaultParallelism, sc.appName, sc.memory) == (3, "a", 2 << 30)
        assert SparkContext.getOrCreate() is sc


def test_a_loop_variable_is_fixed_where_pyspark_fixes_it(sc):
    shuffled, cached, calls = sc.parallelize([("a", 0)]), sc.range(1, 7), 0
    for k in (2, 3):
        shuffled = shuffled.mapValues(lambda v: 10 * v + k).reduceByKey(operator.add)  # noqa: B023
        cached = cached.filter(lambda x: x % k).cache()  # noqa: B023

    def count(x):
        nonlocal calls
        calls += 1
        return x

    assert (shuffled.collect(), cached.coalesce(1).map(count).collect(), calls) == ([("a", 23)], [1, 5], 2)


def test_a_fold_that_adopts_a_record_does_not_change_it(sc):
    def extend(total, more):
        return operator.iadd(total, more) if total else more

    rdd = sc.parallelize([(1, [1]), (1, [2])], 1).cache()
    assert (rdd.foldByKey([], extend).collect(), rdd.values().fold([], extend)) == ([(1, [1, 2])], [1, 2])
    assert rdd.collect() == [(1, [1]), (1, [2])]


def test_a_join_takes_the_first_two_fields_of_longer_rows(sc):
    assert sc.parallelize([["a", 1, "x"]]).join(sc.parallelize([("a", 2)])).collect() == [("a", (1, 2))]
