"""Who runs against whom, on what. A case returns a Case to be timed, or prints the table of a probe."""

import sys

import wikigraph
from benchmarks.answers import Ranks, digest
from benchmarks.commands import job, peer
from benchmarks.cores import gil, scaling
from benchmarks.inputs import VEPS
from benchmarks.maps import map_quality, planted_map
from benchmarks.measure import Case, Contender
from benchmarks.measures import measures
from benchmarks.probes.cluster import report_cluster
from benchmarks.probes.explorer import report_explorer
from benchmarks.probes.latency import report_latency
from benchmarks.probes.related import report_related
from benchmarks.rehearsal import rehearse_questions, rehearse_sql, rehearse_xml
from benchmarks.suggestions import mentions, suggestion_quality
from benchmarks.views import views
from benchmarks.work_lists import filters, lookup, query

ROWS, RANKS = {"rows": digest}, {"ranks": Ranks.read}
MEDIAWIKI = "--rules", "mediawiki"
ON_SPARK = "--master", "local[*]", "--memory", "6G", "--conf", "spark.ui.enabled=false"
RANK_PEERS = {"PyArrow + SciPy": "ranks_scipy", "DuckDB": "ranks_duckdb", "PyArrow + NetworKit": "ranks_networkit"}


def linkgraph(dump, *flags):
    return job("linkgraph", dump, "-o", "{out}", *flags)


def pagerank(graph, *flags):
    return job("pagerank", graph, "-o", "{out}", *flags)


def first_run(inputs):
    """The kernels are compiled into a directory that is cleared away after each run."""
    empty_cache = {"NUMBA_CACHE_DIR": str(inputs.directory / "out" / "kernels")}
    veps = job("index", inputs.dumps.parent / VEPS, "-o", "{out}")
    sample = job("index", "-o", "{out}")
    return Case(
        [
            Contender("Veps", veps),
            Contender("Veps, nothing compiled", veps, env=empty_cache),
            Contender("the sample", sample),
            Contender("the sample, nothing compiled", sample, env=empty_cache),
        ]
    )


def index_xml(inputs):
    dump = inputs["1gb.xml"]
    return Case(
        [
            Contender("wikigraph", job("index", dump, "-o", "{out}")),
            Contender("wikigraph, from bzip2", job("index", inputs["1gb.xml.bz2"], "-o", "{out}")),
            Contender("lxml + re, only the links", peer("links_lxml", dump, "{out}", "re"), most_runs=1),
        ]
    )


def links(inputs):
    dump = inputs["1gb.xml"]
    return Case(
        [
            Contender("wikigraph", linkgraph(dump), ROWS),
            Contender("wikigraph, MediaWiki rules", linkgraph(dump, *MEDIAWIKI)),
            Contender("wikigraph, --sort --memory 256M", linkgraph(dump, "--sort", "--memory", "256M")),
            Contender("cat, only reading", ["cat", dump]),
            Contender("lxml + re", peer("links_lxml", dump, "{out}", "re"), ROWS, most_runs=1),
            Contender("lxml + regex", peer("links_lxml", dump, "{out}", "regex"), ROWS, most_runs=1),
        ]
    )


def bzip2(inputs):
    dump = inputs["1gb.xml.bz2"]
    return Case(
        [
            Contender("wikigraph", linkgraph(dump), ROWS),
            Contender("wikigraph, MediaWiki rules", linkgraph(dump, *MEDIAWIKI)),
            Contender("lbzip2 -dc, only unpacking", ["lbzip2", "-dc", dump], most_runs=1),
        ],
        {"rows": lambda: digest(inputs["1gb-links.tsv"])},
    )


def ranks(inputs):
    graph = inputs["9m.tsv"]
    return Case(
        [
            Contender("wikigraph", pagerank(graph), RANKS),
            *(Contender(name, peer(script, graph, "{out}"), RANKS, most_runs=1) for name, script in RANK_PEERS.items()),
        ]
    )


def large_ranks(inputs):
    """Against the fastest of the peers of `ranks`."""
    graph = inputs["93m.tsv"]
    return Case(
        [
            Contender("wikigraph", pagerank(graph), ROWS | RANKS),
            Contender("wikigraph, --memory 512M", pagerank(graph, "--memory", "512M"), ROWS),
            Contender("PyArrow + SciPy", peer("ranks_scipy", graph, "{out}"), RANKS, most_runs=1),
        ]
    )


def spark(inputs):
    """Each writes a directory of parts."""
    dump, graph, parts = inputs["1gb.xml"], inputs["9m.tsv"], ("-o", "{out}/", *ON_SPARK)
    return Case(
        [
            Contender("linkgraph", job("linkgraph", dump, *parts), ROWS),
            Contender("Spark's XML source", peer("links_spark", dump, "{out}"), ROWS),
            Contender("pagerank", job("pagerank", graph, *parts), RANKS),
            Contender("Spark DataFrames", peer("ranks_spark", graph, "{out}"), RANKS),
        ]
    )


def explore(inputs):
    report_explorer(inputs["93m-index"])


def related(inputs):
    report_related(inputs["100mb.xml"])


def sql(inputs):
    """The tables are made by a program among the outside data, which also counts their links."""
    tables = inputs["sql"]
    expected = {"count": lambda: int(tables.with_suffix(".expected").read_text())}
    counted = {"count": lambda out: wikigraph.Index(out).manifest["totals"]["links"]}
    return Case(
        [
            Contender("index --memory 8G", job("index", tables, "-o", "{out}", "--memory", "8G"), counted),
            Contender("gzip -dc, only unpacking", ["gzip", "-dc", *sorted(tables.glob("*.gz"))]),
        ],
        expected,
    )


def bounds(inputs):
    """Skewed input and many workers. Compare each peak with its --memory."""
    tight, tighter, weighted = ("--memory", "256M"), ("--memory", "64M"), ("--weights", 3)
    listed = inputs["10m-ranks/part-00000.tsv"].parent

    def index_of(name, *flags):
        return job("index", inputs[name], "-o", "{out}", *flags)

    commands = {
        "bzip2, --workers 64 --memory 1G": linkgraph(inputs["1gb.xml.bz2"], "--workers", 64, "--memory", "1G"),
        "--sort, one link 60 M times": linkgraph(inputs["one-link.xml"], "--sort", *tight),
        "--distinct, one link 60 M times": linkgraph(inputs["one-link.xml"], "--distinct", *tight),
        "a title of 4,000 bytes with 400,000 links": linkgraph(inputs["long-title.xml"], *tight),
        "pagerank, one row 60 M times": pagerank(inputs["one-row.tsv"], *tight),
        "pagerank --count-repeats, the same": pagerank(inputs["one-row.tsv"], "--count-repeats", *tight),
        "pagerank --weights, the same": pagerank(inputs["one-weighted-row.tsv"], *weighted, *tight),
        "index, one row 60 M times": index_of("one-row.tsv", *tight),
        "index --weights, the same": index_of("one-weighted-row.tsv", *weighted, *tight),
        "index --weights, 4 M links from one page": index_of("one-source.tsv", *weighted, *tight),
        "index --weights, 4 M links to one page": index_of("one-target.tsv", *weighted, *tight),
        "index, a page of XML with 2 M links": index_of("many-links.xml", *tight),
        "index, 200,000 pages in 60 categories each": index_of("many-categories.xml", *tighter),
        "index, the same from SQL tables": index_of("many-categories-sql", *tighter),
        "index, 200,000 categories in 60 others each": index_of("many-subcategories.xml", *tighter),
        "index, 1 M pages in one category": index_of("one-category.xml", *tighter),
        "watch, 10 M listed rows": job("watch", listed, "--once", "--threshold", 0, "-o", "{out}", *tight),
    }
    return Case([Contender(name, command, most_runs=1) for name, command in commands.items()])


def live(inputs):
    watch = [sys.executable, "-m", "jobs.watch", "{ranks}", "-o", "{out}"]
    report_latency({"watch": watch, "Structured Streaming": peer("spark_stream", "{ranks}", "{out}")})


def cluster(inputs):
    report_cluster(inputs["100mb-links.tsv"])


CASES = [
    first_run, index_xml, sql, links, bzip2, ranks, large_ranks, explore, related, filters,
    lookup, query, views, planted_map, map_quality, measures, mentions, suggestion_quality, bounds, live,
    spark, cluster,
]  # fmt: skip
# These use the generated English Wikipedia, which is large, so they run only when named.
ON_ENGLISH = [rehearse_xml, rehearse_sql, rehearse_questions, scaling, gil]
