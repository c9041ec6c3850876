"""The jobs on a real standalone cluster over real HDFS. The last test kills part of it."""

import bz2
import gzip
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from minispark.fs import find_files
from tests.reference import dump, links, page, read_ranks, rows_of
from tools.local_cluster import LocalCluster
from wikigraph import Index, InputError, LinkGraph, PageRank, TruncatedInputError, sample_dump

pytestmark = pytest.mark.cluster
MEGABYTE = 1 << 20


@pytest.fixture(scope="module")
def cluster(package, program, tmp_path_factory):
    package("pyspark"), program("java")
    with LocalCluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture(scope="module")
def local(shared, tmp_path_factory):
    """A real dump, and what minispark makes of it."""
    folder = tmp_path_factory.mktemp("local")
    shutil.copy(shared / "data/dumps/enwiki-2016-head.xml.bz2", folder / "dump.xml.bz2")
    (folder / "dump.xml").write_bytes(bz2.decompress((folder / "dump.xml.bz2").read_bytes()))
    LinkGraph(folder / "dump.xml").write(folder / "graph.tsv")
    PageRank(folder / "graph.tsv").write(folder / "ranks.tsv")
    return folder


@pytest.fixture
def on_cluster(cluster, start_job):
    def start(name, *arguments, **options):
        flags = (
            "--master",
            cluster.master,
            "--conf",
            "spark.ui.enabled=false",
            "--conf",
            "spark.hadoop.dfs.replication=2",
        )
        return start_job(name, *arguments, *flags, env=cluster.environment | options.pop("env", {}), **options)

    return start


def finish(process, status=0):
    out, err = process.communicate(timeout=600)
    assert process.returncode == status, err.decode()
    assert b"Traceback" not in err
    return out.decode() + err.decode()


def parse_ranks(data):
    return {title: float(rank) for title, rank in (line.split("\t") for line in data.decode().split("\n")[:-1])}


class TestThroughTheLibrary:
    @pytest.fixture(scope="class")
    @staticmethod
    def context(cluster):
        from wikigraph.engine.spark.session import spark_context

        os.environ.update(cluster.environment)
        with spark_context(cluster.master, {"spark.ui.enabled": "false", "spark.log.level": "OFF"}) as context:
            yield context

    @pytest.fixture
    def files(self, cluster, context):
        """Puts and gets files on HDFS."""
        from wikigraph.engine.spark.hadoop import HadoopFileSystem, hadoop

        hdfs = HadoopFileSystem()

        class Files:
            def put(self, name, data, block_bytes=128 * MEGABYTE):
                files, path = hadoop(url := f"{cluster.hdfs}/{name}")
                stream = files.create(path, True, 4096, 2, block_bytes)
                stream.write(data)
                stream.close()
                return url

            def get(self, name):
                return [hdfs.open(part).readall() for part in find_files([f"{cluster.hdfs}/{name}"], hdfs)]

        return Files()

    @pytest.mark.parametrize("name", ["dump.xml", "dump.xml.bz2"])
    def test_the_block_size_changes_the_partitions_and_not_the_rows(self, cluster, context, files, local, name):
        counts = []
        for size in (MEGABYTE, 128 * MEGABYTE):
            LinkGraph(files.put(name, (local / name).read_bytes(), size)).write(f"{cluster.hdfs}/links/", context)
            parts = files.get("links")
            assert b"".join(parts) == (local / "graph.tsv").read_bytes()
            counts.append(len(parts))
        assert counts[0] > counts[1]

    def test_the_mediawiki_rules_sorted_into_one_compressed_file(self, cluster, context, files, local, tmp_path):
        options = {"rules": "mediawiki", "red_links": "keep", "sort": True, "limit": 20_000}
        url = files.put("wiki [1].xml", (local / "dump.xml").read_bytes(), MEGABYTE)
        summary = LinkGraph(url, **options).write(f"{cluster.hdfs}/true.tsv.gz", context)
        assert LinkGraph(local / "dump.xml", **options).write(tmp_path / "true.tsv") == summary
        assert gzip.decompress(*files.get("true.tsv.gz")) == (tmp_path / "true.tsv").read_bytes()

    def test_a_dump_that_ends_early_is_an_error_and_leaves_the_earlier_output(self, cluster, context, files, local):
        output, xml = files.put("earlier.tsv", b"earlier"), (local / "dump.xml").read_bytes()
        for name, data in {
            "cut.xml": xml[:3_000_000],
            "cut.xml.gz": gzip.compress(xml[: xml.index(b"<page>", 99_999)]),
        }.items():
            with pytest.raises(TruncatedInputError):
                LinkGraph(files.put(name, data)).write(output, context)
        assert files.get("earlier.tsv") == [b"earlier"]
        whole = xml[: xml.rindex(b"<page>", 0, 3_000_000)] + b"</mediawiki>"
        assert rows_of(LinkGraph(f"{cluster.hdfs}/cut.xml", allow_truncated=True).to_table(context)) == links(whole)

    def test_an_index_of_tables_at_a_url_is_written_there(self, cluster, context, files, shared, tmp_path):
        from wikigraph.engine.choice import open_engine
        from wikigraph.index.building import build_index
        from wikigraph.options import IndexOptions, TextOptions

        folder = shared / "data/sql/chwiki-20240501/respelled/target-id-only"
        for path in folder.iterdir():
            files.put(f"tables/{path.name}", path.read_bytes())
        with open_engine(context) as engine:
            build_index(
                engine, f"{cluster.hdfs}/tables", f"{cluster.hdfs}/index", IndexOptions(damping=0), TextOptions()
            )
        Index.build(folder, tmp_path / "index", damping=0)
        assert files.get("index") == [path.read_bytes() for path in sorted((tmp_path / "index").iterdir())]

    def test_a_split_that_falls_in_a_comment(self, context, files):
        xml = b"\xef\xbb\xbf" + dump(
            page("A", "[[B]]"), f"<!-- {page('No', '[[No]]') * 20_000} -->", page("C", "[[D]]")
        )
        assert rows_of(LinkGraph(files.put("odd.xml", xml, MEGABYTE)).to_table(context)) == [("a", "b"), ("c", "d")]

    def test_titles_survive_text_and_parquet(self, cluster, context, files, tmp_path):
        text = '\ufeff# comment\nsource\ttarget\n"Heroes"\tNaN\r\n"\t null \n#x\t😀\\\n😀\\\t"\n'.encode()
        (tmp_path / "g.tsv").write_bytes(text)
        PageRank(files.put("odd.tsv", text), iterations=2).write(f"{cluster.hdfs}/odd.parquet", context)
        expected = PageRank(tmp_path / "g.tsv", iterations=2).to_table()
        assert rows_of(pq.read_table(io.BytesIO(*files.get("odd.parquet")))) == rows_of(expected)
        PageRank(files.put("g.tsv", b"a\tb\n"), checkpoint=f"{cluster.hdfs}/rounds", iterations=1).to_table(context)
        assert files.get("rounds/pagerank.npz")[0].startswith(b"PK")
        LinkGraph(sample_dump()).write(f"{cluster.hdfs}/g.parquet", context)
        ranks = PageRank(f"{cluster.hdfs}/g.parquet", iterations=1).to_table(context)
        assert ranks == PageRank(LinkGraph(sample_dump()).to_table(), iterations=1).to_table()
        with pytest.raises(InputError, match="line 2: 'c'"):
            PageRank(files.put("bad.tsv", b"a\tb\nc\n")).to_table(context)


def test_the_pipeline_under_spark_submit(cluster, job, tmp_path):
    import jobs

    command = [
        Path(sys.executable).with_name("spark-submit"),
        "--master",
        cluster.master,
        "--conf",
        "spark.ui.enabled=false",
    ]
    command += [Path(jobs.__file__).with_name("pipeline.py"), "--iterations", "2", "-o", f"{cluster.hdfs}/sample"]
    environment = os.environ | cluster.environment | {"PYTHONPATH": str(sample_dump().parents[1])}
    finish(subprocess.Popen(command, env=environment, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
    job("pipeline", "--iterations", 2)
    for name in ("graph.tsv", "important.tsv"):
        assert cluster.dfs("-cat", f"/sample/{name}") == (tmp_path / "out" / name).read_bytes()


def test_a_watcher_started_first_ends_with_the_batch_filters_list(cluster, on_cluster, job, shared):
    ranks = shared / "data/graphs/scowiki.spark-ranks.tsv"
    command = "watch", f"{cluster.hdfs}/live", "-o", f"{cluster.hdfs}/important", "--until-done"
    watcher = on_cluster(*command)
    job("emit", ranks, f"{cluster.hdfs}/live", "--master", "local[1]", "--interval", 1, env=cluster.environment)
    assert "168 pages above 0.5" in finish(watcher)
    finish(on_cluster(*command))  # A restart adds nothing.
    listed = cluster.dfs("-cat", "/important/part-*")
    assert listed.count(b"\n") == 168
    assert parse_ranks(listed) == {title: rank for title, rank in read_ranks(ranks).items() if rank > 0.5}


def test_an_executor_that_lacks_a_dependency(on_cluster, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    process = on_cluster("linkgraph", sample_dump(), env={"PYSPARK_PYTHON": str(tmp_path / "bare/bin/python")})
    assert "an executor's Python lacks" in finish(process, status=1)


def test_a_worker_and_a_datanode_are_killed_in_mid_job(cluster, on_cluster, local, tmp_path):
    import watchfiles

    cluster.dfs("-put", local / "graph.tsv", "/graph.tsv")
    (tmp_path / "rounds").mkdir()
    process = on_cluster(
        "pagerank", f"{cluster.hdfs}/graph.tsv", "-o", f"{cluster.hdfs}/ranks", "--checkpoint", "rounds"
    )
    for _ in watchfiles.watch(tmp_path / "rounds", debounce=50, rust_timeout=500, yield_on_timeout=True):
        assert process.poll() is None, process.stderr.read()
        if (tmp_path / "rounds/pagerank.npz").exists():
            break
    cluster.kill("worker1")
    cluster.kill("datanode1")
    assert process.poll() is None
    finish(process)
    assert cluster.dfs("-cat", "/ranks/part-*") == (local / "ranks.tsv").read_bytes()
