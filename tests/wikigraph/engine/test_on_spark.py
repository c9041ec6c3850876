"""The same code on Apache Spark gives the same bytes."""

import pytest

from tests.reference import small_blocks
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
