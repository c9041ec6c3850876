"""What programs written for PySpark use besides RDD methods."""

import gc
import os
import subprocess
import sys
import zipfile
from functools import partial

import pytest

from minispark import SparkConf, SparkContext, SparkFiles, StorageLevel


def test_a_session_gives_a_context_and_says_that_there_is_no_sql():
    from minispark.sql import Row, SparkSession
    from minispark.sql.functions import col
    from minispark.sql.types import StructType

    with SparkSession.builder.master("local[3]").appName("n").config("spark.x", 1).getOrCreate() as spark:
        sc = spark.sparkContext
        assert (sc.defaultParallelism, sc.appName, sc.getConf().get("spark.x"), sc.range(3).sum()) == (3, "n", "1", 3)
        assert sc.version == spark.version
        for use in (lambda: Row(a=1), lambda: col("a"), StructType, lambda: spark.read.csv("x"), lambda: spark.sql("")):
            with pytest.raises(NotImplementedError, match="only RDDs"):
                use()
        with pytest.raises(AttributeError, match=r"RDD\.toDF: minispark has only RDDs"):
            sc.range(1).toDF()
        with pytest.raises(AttributeError, match="no Hadoop"):
            sc.newAPIHadoopFile("x")


def test_settings_and_levels():
    conf = SparkConf().set("a", 1).setIfMissing("a", 2).setIfMissing("b", 3)
    assert (conf.getAll(), conf.contains("b"), conf.contains("c")) == ([("a", "1"), ("b", "3")], True, False)
    assert str(StorageLevel.MEMORY_AND_DISK_2) == "Disk Memory Serialized 2x Replicated"
    attempts = []
    with SparkContext("local[2,5]") as sc, pytest.raises(ZeroDivisionError):
        sc.parallelize([0], 1).foreach(lambda x: attempts.append(x) or 1 / x)
    assert len(attempts) == 5


def test_urls_and_braces(sc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, url in {"a": f"file:{tmp_path.as_uri()[7:]}/a", "b": f"{tmp_path.as_uri()}/b", "c": "c"}.items():
        sc.parallelize([name], 1).saveAsTextFile(url)
    assert sc.textFile("{a,b}/part-*,c").collect() == ["a", "b", "c"]
    for url in ("s3a://bucket/x", "hdfs:///x", "hdfs:/x"):
        for use in (sc.range(1).saveAsTextFile, sc.textFile, sc.setCheckpointDir):
            with pytest.raises(ValueError, match="only local files"):
                use(url)
    assert sorted(os.listdir()) == ["a", "b", "c"]


@pytest.mark.parametrize("kind", ["local", "processes"])
def test_files_and_modules_reach_the_tasks(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / f"first_{kind}.py").write_text("A = 1")
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        archive.writestr(f"second_{kind}.py", "B = 2")
    (tmp_path / "data.txt").write_text("123")

    def task(_):
        return (
            __import__(f"first_{kind}").A,
            __import__(f"second_{kind}").B,
            os.path.getsize(SparkFiles.get("data.txt")),
        )

    with SparkContext(f"{kind}[1]", pyFiles=[tmp_path / f"first_{kind}.py"]) as sc:
        sc.range(1).count()
        sc.addPyFile(tmp_path / "more.zip")
        sc.addFile(tmp_path / "data.txt")
        assert sc.range(1).map(task).collect() == [(1, 2, 3)]


def test_variables_behind_a_partial_are_fixed_as_those_of_closures(sc):
    rdds = []
    for factor in (1, 10):
        rdds.append(sc.parallelize([1]).map(partial(lambda a, x: a + factor * x, 100)).cache())  # noqa: B023
    assert [rdd.collect() for rdd in rdds] == [[101], [110]]


def test_a_join_under_one_custom_partitioner_shuffles_nothing(sc):
    left, right = (sc.parallelize([("ab", k), ("c", k)]).partitionBy(2, len) for k in (1, 2))
    assert sorted(left.join(right).collect()) == [("ab", (1, 2)), ("c", (1, 2))]
    assert left.join(right).toDebugString().count(b"shuffle from") == 2


def test_what_nothing_refers_to_is_freed(tmp_path):
    with SparkContext("processes[1]", scratch=tmp_path) as sc:
        shared = sc.broadcast(list(range(1000)))
        child = sc.range(10).cache().map(partial(lambda b, x: b.value[x], shared))
        assert child.sum() == 45
        gc.collect()
        sc.range(1).count()
        assert len(list(tmp_path.glob("*/*"))) == 2
        del shared, child
        gc.collect()
        sc.range(1).count()
        assert not list(tmp_path.glob("*/*"))


def test_the_scratch_of_a_killed_process_goes_and_that_of_a_live_one_stays(tmp_path):
    code = "import os, sys, minispark; sc = minispark.SparkContext(memory=1, scratch=sys.argv[1])\n"
    code += "(kept := sc.range(9).cache()).count(); os._exit(9)"
    with SparkContext(memory=1, scratch=tmp_path) as sc:
        (kept := sc.range(9).cache()).count()
        own = os.listdir(tmp_path)
        subprocess.run([sys.executable, "-c", code, tmp_path], check=False)
        assert len(os.listdir(tmp_path)) == 2
        SparkContext(scratch=tmp_path).stop()
        assert os.listdir(tmp_path) == own
        assert kept.count() == 9
