"""Who runs against whom, on what. The first contender of a case is ours."""

import os
import sys
from pathlib import Path

from benchmarks.cluster import report_cluster
from benchmarks.latency import report_latency
from benchmarks.measure import Contender, printed, same_bytes, same_ranks
from benchmarks.star import report_star


def job(name, *arguments):
    return [sys.executable, "-m", f"jobs.{name}", *arguments, "--quiet"]


def peer(name, *arguments):
    return [sys.executable, Path(__file__).parent / "peers" / f"{name}.py", *arguments]


def linkgraph(label, dump, *flags, answer=same_bytes):
    return Contender(label, job("linkgraph", dump, "-o", "{out}", *flags), answer)


def pagerank(label, graph, *flags, answer=same_ranks):
    return Contender(label, job("pagerank", graph, "-o", "{out}", *flags), answer)


def sample(inputs):
    command = job("pipeline", "-o", "{directory}")
    empty_cache = {"NUMBA_CACHE_DIR": str(inputs.directory / "out" / "kernels")}
    return [Contender("pipeline", command), Contender("pipeline, compiling", command, most_runs=1, env=empty_cache)]


def links(inputs):
    dump = inputs["1gb.xml"]
    peers = [Contender(f"lxml + {m}", peer("links_lxml", dump, "{out}", m), same_bytes) for m in ("regex", "re")]
    return [linkgraph("wikigraph", dump), *peers]


def bzip2(inputs):
    dump = inputs["1gb.xml.bz2"]
    return [linkgraph("wikigraph", dump), Contender("lbzip2 -dc alone", ["lbzip2", "-dc", dump])]


def mediawiki(inputs):
    plain, packed, rules = inputs["1gb.xml"], inputs["1gb.xml.bz2"], ("--rules", "mediawiki")
    return [
        linkgraph("MediaWiki rules, plain", plain, *rules),
        Contender("lxml + re, simple rules, plain", peer("links_lxml", plain, "{out}", "re")),
        linkgraph("MediaWiki rules, bzip2", packed, *rules),
        linkgraph("simple rules, bzip2", packed, answer=None),
    ]


def greek(inputs):
    dump = inputs["greek.xml"]
    return [linkgraph("wikigraph", dump), Contender("lxml + re", peer("links_lxml", dump, "{out}", "re"), same_bytes)]


def ranks(inputs):
    graph = inputs["9m.tsv"]
    peers = {"PyArrow + SciPy": "ranks_scipy", "DuckDB": "ranks_duckdb"}
    return [
        pagerank("wikigraph", graph),
        *(Contender(n, peer(p, graph, "{out}"), same_ranks) for n, p in peers.items()),
    ]


def large_ranks(inputs):
    graph = inputs["93m.tsv"]
    return [
        pagerank("wikigraph", graph, answer=same_bytes),
        pagerank("wikigraph --memory 512M", graph, "--memory", "512M", answer=same_bytes),
        pagerank("wikigraph --workers 1", graph, "--workers", "1", answer=same_bytes),
        pagerank("wikigraph, a tenth of the rows", inputs["9m.tsv"], answer=None),
    ]


def tasks(inputs):
    return [Contender(f"20,000 tasks, {name}", peer("tasks", name)) for name in ("minispark", "dask")]


def processes(inputs):
    return [Contender(f"processes[{count}]", peer("pure_python", count)) for count in (2, 1)]


def wordcount(inputs):
    text, engines = inputs["words.txt"], ("pyspark", "dask", "pysparkling")
    ours = Contender("wikigraph wordcount", job("wordcount", text, "--top", 100, "--metrics", os.devnull), printed)
    peers = [Contender(name, peer("wordcount", name, text), printed, most_runs=1) for name in ("minispark", *engines)]
    return [ours, *peers]


def filtering(inputs):
    ranks = inputs["10m-ranks/part-00000.tsv"].parent
    return [
        Contender("watch --once", job("watch", ranks, "--once", "-o", "{out}"), same_ranks),
        Contender("Structured Streaming", peer("spark_stream", ranks, "{out}", "once"), same_ranks, most_runs=1),
    ]


def live(inputs):
    watch = [sys.executable, "-m", "jobs.watch", "{ranks}", "-o", "{out}"]
    report_latency({"watch": watch, "Structured Streaming": peer("spark_stream", "{ranks}", "{out}", "live")})
    return []


def star(inputs):
    report_star(inputs.directory / "star-trace.json")
    return []


ON_SPARK = "--master", "local[*]", "--memory", "6G", "--conf", "spark.ui.enabled=false"


def spark_links(inputs):
    dump = inputs["1gb.xml"]
    theirs = Contender("Spark's XML source", peer("links_spark", dump, "{out}"), same_bytes, most_runs=1)
    return [linkgraph("wikigraph on Spark", dump, *ON_SPARK), theirs]


def spark_ranks(inputs):
    graph = inputs["9m.tsv"]
    theirs = Contender("Spark DataFrames", peer("ranks_spark", graph, "{out}"), same_ranks, most_runs=1)
    return [pagerank("wikigraph on Spark", graph, *ON_SPARK), theirs]


def cluster(inputs):
    report_cluster(inputs["100mb-links.tsv"])
    return []


CASES = [
    sample,
    links,
    bzip2,
    mediawiki,
    greek,
    ranks,
    large_ranks,
    tasks,
    processes,
    wordcount,
    filtering,
    live,
    star,
    spark_links,
    spark_ranks,
    cluster,
]
