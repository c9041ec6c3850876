"""The same code on Apache Spark gives the same bytes."""

import pyarrow.parquet as pq
import pytest

from tests import reference
from tests.reference import read_rows, rows_of, small_blocks
from wikigraph import LinkGraph, PageRank, sample_dump

pytestmark = pytest.mark.spark


@pytest.mark.parametrize("options", [{}, {"distinct": True, "sort": True}])
def test_links(spark, options):
    links = LinkGraph(sample_dump(), **options)
    with small_blocks(6000) as context:
        assert links.to_table(spark) == links.to_table(context)


def test_a_real_dump_to_ranks(spark, shared, tmp_path):
    links = LinkGraph(shared / "data/dumps/enwiki-2016-head.xml.bz2")
    outputs = []
    for context in (None, spark):
        links.write(tmp_path / "graph.tsv", context)
        PageRank(tmp_path / "graph.tsv", iterations=3, dangling="spread").write(tmp_path / "ranks.tsv", context)
        outputs.append([(tmp_path / name).read_bytes() for name in ("graph.tsv", "ranks.tsv")])
    assert outputs[0] == outputs[1]
    assert outputs[0][0].count(b"\n") == 30951


def test_the_clusters_compression_does_not_change_what_is_written(spark, tmp_path):
    from pyspark.sql import SparkSession

    hadoop, session, links = spark._jsc.hadoopConfiguration(), SparkSession(spark), LinkGraph(sample_dump())
    hadoop.set("mapreduce.output.fileoutputformat.compress", "true")
    session.conf.set("spark.sql.parquet.compression.codec", "zstd")
    try:
        for name in ("g.tsv", "parts", "g.parquet"):
            links.write(tmp_path / name, spark)
    finally:
        hadoop.unset("mapreduce.output.fileoutputformat.compress")
        session.conf.unset("spark.sql.parquet.compression.codec")
    rows = reference.links(sample_dump().read_bytes())
    assert read_rows(tmp_path / "g.tsv") == rows == rows_of(pq.read_table(tmp_path / "g.parquet"))
    assert [row for part in sorted(tmp_path.glob("parts/part-*.tsv")) for row in read_rows(part)] == rows


def test_watch_on_spark_refuses_the_flags_that_it_cannot_follow(job, program, package):
    program("java")
    package("pyspark")
    assert "text flags" in job("watch", ".", "--master", "local[1]", "--sep", ",", status=2).stderr
