import dataclasses
import datetime
import enum
import operator
import os
import subprocess
import sys
import threading
import traceback

import psutil
import pytest

from minispark import SparkContext


@pytest.fixture(scope="module")
def sc():
    with SparkContext("processes[2]") as context:
        yield context


def test_closures_broadcasts_and_accumulators(sc):
    factor, total = sc.broadcast({"by": 3}), sc.accumulator(0)
    rdd = sc.range(100, numSlices=5).map(lambda x: total.add(1) or (x % 2, x * factor.value["by"])).cache()
    assert rdd.reduceByKey(operator.add).sortByKey().collect() == [(0, 7350), (1, 7500)]
    assert list(rdd.keys().toLocalIterator()) == [0, 1] * 50
    assert total.value == 100
    assert os.getpid() not in rdd.map(lambda _: os.getpid()).collect()


def test_equal_keys_meet_whichever_process_hashed_them(sc):
    colour = enum.Enum("Colour", "RED")
    keys = ["a", b"b", None, ("c", None), 1.5, frozenset("xyz"), datetime.date(2001, 1, 15), colour.RED, int]
    keys.append(dataclasses.make_dataclass("Key", ["a"], frozen=True)(None))
    counts = sc.parallelize(keys * 40, 40).map(lambda key: (key, 1)).reduceByKey(operator.add, 7).values()
    assert counts.collect() == [40] * len(keys)


def test_a_killed_worker_is_replaced(sc, tmp_path):
    def die_once(pair):
        if pair[0] == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            psutil.Process().kill()
        return pair[1]

    assert sc.range(100, numSlices=4).keyBy(lambda x: x % 5).reduceByKey(operator.add).map(die_once).sum() == 4950
    assert sum(stage.failed_attempts for stage in sc.stageMetrics()[-2:]) == 1
    with pytest.raises(RuntimeError, match="died"):
        sc.parallelize([1], 1).foreach(lambda _: os._exit(3))


def test_the_users_traceback_comes_back(sc):
    class Awkward(Exception):
        def __init__(self, a, b):
            super().__init__(f"{a} and {b}")

    def users_function(x):
        raise Awkward(x, x) if x else KeyError("plain")

    for value, kind in [(0, KeyError), (1, RuntimeError)]:
        with pytest.raises(kind) as caught:
            sc.parallelize([value], 1).foreach(users_function)
        assert "in users_function" in "".join(traceback.format_exception(caught.value))
    with pytest.raises(TypeError, match="pickle"):
        sc.parallelize([threading.Lock()]).count()


def test_under_spawn_and_nothing_is_left(tmp_path):
    (tmp_path / "program.py").write_text(
        "import multiprocessing, os, threading, psutil, minispark\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    with minispark.SparkContext('processes[2]', scratch='.') as sc:\n"
        "        print(sorted(sc.parallelize('abab', 4).keyBy(str).groupByKey().mapValues(len).collect()))\n"
        "        pids = sc.range(4).map(lambda _: os.getpid()).collect()\n"
        "    print(threading.active_count(), any(map(psutil.pid_exists, pids)), os.listdir())\n"
    )
    done = subprocess.run([sys.executable, "program.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("[('a', 2), ('b', 2)]\n1 False ['program.py']\n", "")
