"""Who runs against whom, on what. A case returns a Case to be timed, or prints the table of a probe."""

import gc
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import chain

import wikigraph
from benchmarks.answers import Ranks, digest
from benchmarks.commands import job, peer
from benchmarks.maps import full_map, map_quality, planted_map
from benchmarks.measure import Case, Contender
from benchmarks.measures import measures
from benchmarks.probes.cluster import report_cluster
from benchmarks.probes.converged import report_converged
from benchmarks.probes.explorer import report_explorer
from benchmarks.probes.gil import report_gil
from benchmarks.probes.latency import report_latency
from benchmarks.probes.paths import report_paths
from benchmarks.probes.related import report_related
from benchmarks.probes.star import report_star
from benchmarks.suggestions import full_mentions, full_suggest, mentions, suggestion_quality
from benchmarks.views import views
from benchmarks.work_lists import filters, lookup, query

ROWS, RANKS = {"rows": digest}, {"ranks": Ranks.read}
TRUE_LINKS, SORTED = {"rows by the MediaWiki rules": digest}, {"sorted rows": digest}
MEDIAWIKI = "--rules", "mediawiki"
ON_SPARK = "--master", "local[*]", "--memory", "6G", "--conf", "spark.ui.enabled=false"
RANK_PEERS = {"PyArrow + SciPy": "ranks_scipy", "DuckDB": "ranks_duckdb", "PyArrow + NetworKit": "ranks_networkit"}


def linkgraph(dump, *flags):
    return job("linkgraph", dump, "-o", "{out}", *flags)


def pagerank(graph, *flags):
    return job("pagerank", graph, "-o", "{out}", *flags)


def sample(inputs):
    command = job("pipeline", "-o", "{directory}")
    empty_cache = {"NUMBA_CACHE_DIR": str(inputs.directory / "out" / "kernels")}
    return Case([Contender("pipeline", command), Contender("compiling", command, most_runs=1, env=empty_cache)])


def links(inputs):
    dump = inputs["1gb.xml"]
    return Case(
        [
            Contender("wikigraph", linkgraph(dump), ROWS),
            Contender("wikigraph, one worker", linkgraph(dump, "--workers", 1), ROWS),
            Contender("wikigraph, a tenth of the input", linkgraph(inputs["100mb.xml"])),
            Contender("wikigraph, MediaWiki rules", linkgraph(dump, *MEDIAWIKI)),
            Contender("cat, only reading", ["cat", dump]),
            Contender("lxml + re", peer("links_lxml", dump, "{out}", "re"), ROWS),
            Contender("lxml + regex", peer("links_lxml", dump, "{out}", "regex"), ROWS),
        ]
    )


def bzip2(inputs):
    dump = inputs["1gb.xml.bz2"]
    return Case(
        [
            Contender("wikigraph", linkgraph(dump), ROWS),
            Contender("wikigraph, one worker", linkgraph(dump, "--workers", 1), ROWS),
            Contender("wikigraph, a tenth of the input", linkgraph(inputs["100mb.xml.bz2"])),
            Contender("wikigraph, MediaWiki rules", linkgraph(dump, *MEDIAWIKI)),
            Contender("lbzip2 -dc, only unpacking", ["lbzip2", "-dc", dump]),
        ],
        {"rows": lambda: digest(inputs["1gb-links.tsv"])},
    )


def languages(inputs):
    contenders = []
    for language in ("Greek", "Japanese"):
        dump, rows = inputs[f"{language.lower()}.xml"], {f"{language} rows": digest}
        contenders += [
            Contender(f"{language}: wikigraph", linkgraph(dump), rows),
            Contender(f"{language}: lxml + re", peer("links_lxml", dump, "{out}", "re"), rows),
        ]
    return Case(contenders)


def modern(inputs):
    dump = inputs["modern.xml.bz2"]
    return Case(
        [
            Contender("wikigraph", linkgraph(dump)),
            Contender("wikigraph, MediaWiki rules", linkgraph(dump, *MEDIAWIKI, "--red-links", "keep")),
            Contender("lbzip2 -dc, only unpacking", ["lbzip2", "-dc", dump], most_runs=1),
        ]
    )


def ranks(inputs):
    graph = inputs["9m.tsv"]
    return Case(
        [
            Contender("wikigraph", pagerank(graph), RANKS),
            *(Contender(name, peer(script, graph, "{out}"), RANKS) for name, script in RANK_PEERS.items()),
        ]
    )


def large_ranks(inputs):
    """Against the fastest of the peers of `ranks`."""
    graph = inputs["93m.tsv"]
    return Case(
        [
            Contender("wikigraph", pagerank(graph), ROWS | RANKS),
            Contender("wikigraph, --memory 512M", pagerank(graph, "--memory", "512M"), ROWS),
            Contender("wikigraph, one worker", pagerank(graph, "--workers", 1), ROWS),
            Contender("wikigraph, a tenth of the input", pagerank(inputs["9m.tsv"])),
            Contender("PyArrow + SciPy", peer("ranks_scipy", graph, "{out}"), RANKS),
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


def index(inputs):
    graph, converged = inputs["93m.tsv"], ("--dangling", "spread", "--tolerance", "1e-9")
    command, same = job("index", graph, "-o", "{out}"), {"index": lambda out: digest(out / "manifest.json")}
    manifest = wikigraph.Index(inputs["93m-index"]).manifest
    lists = sum(about["bytes"] for name, about in manifest["files"].items() if name != "pages.arrow")
    print(f"{lists / manifest['totals']['links']:.2f} bytes a link beyond the page table\n")
    return Case(
        [
            Contender("index", command, same),
            Contender("index, --memory 1G", [*command, "--memory", "1G"], same, most_runs=1),
            Contender("pagerank to the same tolerance", pagerank(graph, *converged)),
        ]
    )


def index_xml(inputs):
    dump = inputs["1gb.xml"]
    index = Contender("index", job("index", dump, "-o", "{out}"))
    return Case([index, Contender("lxml + re, only the links", peer("links_lxml", dump, "{out}", "re"), most_runs=1)])


def questions(inputs, index=None):
    index = index or inputs["93m-index"]
    wiki = wikigraph.Index(index)
    hub, page, far = (wiki.select(limit=1, offset=row)["title"][0].as_py() for row in (0, 123_456, 3_000_000))
    linking = wiki.links_to(page, 1)["title"][0].as_py()
    commands = {
        "import numpy, pyarrow": [sys.executable, "-c", "import numpy, pyarrow"],
        "pages --limit 20": job("pages", index, "--limit", 20),
        "path": job("path", index, linking, far),
        "explain": job("explain", index, page),
        "related": job("related", index, page),
        "path to the largest hub": job("path", index, linking, hub),
        "explain the largest hub": job("explain", index, hub),
        "related to the largest hub": job("related", index, hub),
    }
    return Case([Contender(name, command) for name, command in commands.items()])


def full_index(inputs):
    """The rows come through a pipe, from a process that shares the machine but is not measured."""
    pipe, index, counts = inputs.directory / "710m.pipe", inputs.directory / "710m-index", []

    def start_writing():
        pipe.unlink(missing_ok=True)
        os.mkfifo(pipe)
        counts.append(ProcessPoolExecutor(1).submit(inputs.graph("710m.tsv").write, pipe))

    command = job("index", pipe, "-o", index, "--memory", "8G")
    counted = {"count": lambda _: wikigraph.Index(index).manifest["totals"]["links"]}
    ours = Contender("index --memory 8G", command, counted, most_runs=1, before=start_writing)
    return Case([ours], {"count": lambda: counts[0].result()})


def full_questions(inputs):
    """On the index that `full-index` leaves. Before a cold run, the system is told to forget the index's files."""
    index = inputs.directory / "710m-index"

    def forget():
        for path in index.iterdir():
            with open(path, "rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    imports, *asked = questions(inputs, index).contenders
    gc.collect()  # Pages that are mapped would stay.
    pairs = ((replace(each, name=f"{each.name}, cold", before=forget), each) for each in asked)
    return Case([imports, *chain.from_iterable(pairs)])


def converged(inputs):
    report_converged(inputs["9m.tsv"])


def full_converged(inputs):
    report_converged(inputs["93m.tsv"], runs=1)


def paths(inputs):
    report_paths(inputs["93m-index"])


def explore(inputs):
    report_explorer(inputs["93m-index"])


def related(inputs):
    report_related(inputs["100mb.xml"])


def sql(inputs, name="sql"):
    """The tables are made by a program among the outside data, which also counts their links."""
    tables = inputs[name]
    expected = {"count": lambda: int(tables.with_suffix(".expected").read_text())}
    counted = {"count": lambda out: wikigraph.Index(out).manifest["totals"]["links"]}
    return Case(
        [
            Contender("index --memory 8G", job("index", tables, "-o", "{out}", "--memory", "8G"), counted),
            Contender("gzip -dc, only unpacking", ["gzip", "-dc", *sorted(tables.glob("*.gz"))]),
        ],
        expected,
    )


def full_sql(inputs):
    """Ten times the rows, with ten 32nds of the memory: as the English Wikipedia has it in 8 GB."""
    case = sql(inputs, "sql-10")
    ours = case.contenders[0]
    case.contenders.insert(1, replace(ours, name="index --memory 2560M", command=[*ours.command, "--memory", "2560M"]))
    return case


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


def dialects(inputs):
    plain = Contender("two columns and a tab", pagerank(inputs["9m.tsv"]), ROWS)
    return Case([plain, Contender("quoted CSV with a third column", pagerank(inputs["9m.csv"]), ROWS)])


def weights(inputs):
    graph = inputs["9m-weighted.tsv"]
    plain = Contender("pagerank", pagerank(inputs["9m.tsv"]))
    return Case([plain, Contender("the same rows with --weights", pagerank(graph, "--weights", 3))])


def history(inputs):
    dump = inputs["history.xml"]
    dates = (Contender(f"--as-of {day}", linkgraph(dump, "--as-of", day)) for day in ("2008-01-01", "2026-01-01"))
    return Case([Contender("the newest revisions", linkgraph(dump)), *dates])


def full_links(inputs):
    dump, rows, tight = inputs["10gb.xml"], inputs["10gb-links.tsv"], ("--memory", "1G")
    sort = ["sort", "-S", "1G", "-o", "{out}", rows]
    unwritten = job("linkgraph", dump, "-o", os.devnull)  # Else the writer keeps a second core busy beside one worker.
    return Case(
        [
            Contender("simple rules", linkgraph(dump), ROWS),
            Contender("simple rules, one worker", linkgraph(dump, "--workers", 1), ROWS),
            Contender("simple rules, output discarded", unwritten),
            Contender("simple rules, output discarded, one worker", [*unwritten, "--workers", 1]),
            Contender("simple rules, a tenth of the input", linkgraph(inputs["1gb.xml"])),
            Contender("MediaWiki rules", linkgraph(dump, *MEDIAWIKI), TRUE_LINKS, most_runs=1),
            Contender("MediaWiki rules, --memory 1G", linkgraph(dump, *MEDIAWIKI, *tight), TRUE_LINKS, most_runs=1),
            Contender("--sort --memory 1G", linkgraph(dump, "--sort", *tight), SORTED, most_runs=1),
            Contender("sort, only sorting the rows", sort, SORTED, most_runs=1, env={"LC_ALL": "C"}),
        ],
        {"rows": lambda: digest(rows)},
    )


def full_ranks(inputs):
    ours = Contender("wikigraph, --memory 5G", pagerank(inputs["400m.tsv"], "--memory", "5G"), RANKS, most_runs=1)
    return Case([ours], {"ranks": lambda: Ranks(inputs.graph("400m.tsv").ranks())})


def full_gil(inputs):
    report_gil({"pagerank, --memory 5G": pagerank(inputs["400m.tsv"], "--memory", "5G")}, inputs.directory)


def gil(inputs):
    plain, packed, graph = inputs["modern-5gb.xml"], inputs["modern.xml.bz2"], inputs["93m.tsv"]
    true_links = *MEDIAWIKI, "--red-links", "keep"
    commands = {
        "linkgraph, bzip2": linkgraph(packed),
        "linkgraph, bzip2, MediaWiki rules": linkgraph(packed, *true_links),
        "linkgraph, plain": linkgraph(plain),
        "linkgraph, plain, MediaWiki rules": linkgraph(plain, *MEDIAWIKI),
        "linkgraph, plain, --sort": linkgraph(plain, "--sort"),
        "pagerank": pagerank(graph),
        "pagerank, --memory 512M": pagerank(graph, "--memory", "512M"),
        "index of XML": job("index", plain, "-o", "{out}"),
        "index of SQL tables": job("index", inputs["sql"], "-o", "{out}"),
        "index of SQL tables, --memory 256M": job("index", inputs["sql"], "-o", "{out}", "--memory", "256M"),
        "components": job("components", graph, "-o", "{out}"),
        "watch --once": job("watch", inputs["10m-ranks/part-00000.tsv"].parent, "--once", "-o", "{out}"),
    }
    report_gil(commands, inputs.directory)


def filtering(inputs):
    ranks = inputs["10m-ranks/part-00000.tsv"].parent
    theirs = Contender("Structured Streaming", peer("spark_stream", ranks, "{out}", "once"), RANKS, most_runs=1)
    return Case([Contender("watch --once", job("watch", ranks, "--once", "-o", "{out}"), RANKS), theirs])


def live(inputs):
    watch = [sys.executable, "-m", "jobs.watch", "{ranks}", "-o", "{out}"]
    report_latency({"watch": watch, "Structured Streaming": peer("spark_stream", "{ranks}", "{out}", "live")})


def tasks(inputs):
    return Case([Contender(f"20,000 tasks, {name}", peer("tasks", name)) for name in ("minispark", "dask")])


def processes(inputs):
    return Case([Contender(f"processes[{count}]", peer("pure_python", count)) for count in (2, 1)])


def wordcount(inputs):
    text, engines = inputs["100mb.xml"], ("minispark", "pyspark", "dask", "pysparkling")
    ours = job("wordcount", text, "--top", 100, "--metrics", os.devnull)
    peers = [Contender(name, peer("wordcount", name, text), ROWS, most_runs=1, prints=True) for name in engines]
    return Case([Contender("wikigraph wordcount", ours, ROWS, prints=True), *peers])


def star(inputs):
    report_star(inputs.directory / "star-trace.json")


def cluster(inputs):
    report_cluster(inputs["100mb-links.tsv"])


CASES = [
    sample, links, bzip2, languages, modern, ranks, large_ranks, converged, index, index_xml, questions, paths, related,
    sql, explore, weights, history, bounds, dialects, gil, filtering, live, tasks, processes, wordcount, star, spark,
    cluster, filters, lookup, query, views, measures, planted_map, map_quality, mentions, suggestion_quality,
]  # fmt: skip
# These need 50 GB of disk more, so they run only when named.
FULL_SIZE = [
    full_index, full_questions, full_sql, full_links, full_ranks, full_converged, full_gil, full_map, full_mentions,
    full_suggest,
]  # fmt: skip
