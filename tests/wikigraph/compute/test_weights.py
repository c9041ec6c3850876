"""Weights, directions and HITS, against NetworkX and igraph."""

import gzip
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reference import files_in, pieces, read_ranks, read_rows, rows_of, small_blocks
from wikigraph import Hits, Index, InputError, PageRank, UsageError
from wikigraph.native.arrays import padded
from wikigraph.read.tables.wide_lines import split_fields

STANDARD = {"dangling": "spread", "normalize": True, "tolerance": 1e-13}
ROWS = st.lists(
    st.tuples(*[st.sampled_from("abcdef")] * 2, st.sampled_from([0, 0.1, 1, 3, 1e9])), min_size=1, max_size=20
)


def table(rows):
    return pa.table(list(zip(*rows, strict=True)), ["source", "target", "w"])


def digraph(networkx, rows):
    graph, sums = networkx.DiGraph(), Counter()
    for source, target, weight in rows:
        sums[source, target] += weight
    graph.add_weighted_edges_from((*link, weight) for link, weight in sums.items())
    return graph


@pytest.mark.slow
@settings(max_examples=40)
@given(ROWS, st.sampled_from(["forward", "reverse", "undirected"]), st.booleans(), st.booleans())
def test_ranks(package, rows, direction, weighted, dynamic):
    networkx, back = package("networkx"), [(b, a, w) for a, b, w in rows]
    graph = digraph(networkx, {"forward": rows, "reverse": back, "undirected": rows + back}[direction])
    expected = networkx.pagerank(graph, tol=1e-15, max_iter=999, weight="weight" if weighted else None)
    options = {"weights": "w" if weighted else None, "dynamic": dynamic} | (
        {} if direction == "forward" else {direction: True}
    )
    assert dict(rows_of(PageRank(table(rows), **STANDARD, **options).to_table())) == pytest.approx(expected, rel=1e-8)


def test_the_clickstream_in_one_command(package, shared, job, tmp_path):
    path = shared / "data/downloads/clickstream-enwiki-sample.tsv.gz"
    every = [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().split("\n")]
    rows = [(a, b, int(n)) for a, b, kind, n in every if kind == "link"]
    said = job(
        "pagerank",
        path,
        "--weights",
        4,
        "--where",
        "3=link",
        "--dangling",
        "spread",
        "--normalize",
        "--tolerance",
        1e-13,
    ).stderr
    assert f"--where leaves out: {len(every) - len(rows):,}" in said and "warning" not in said
    graph = package("igraph").Graph.TupleList(rows, directed=True, weights=True)
    assert read_ranks(tmp_path / "ranks") == pytest.approx(
        dict(zip(graph.vs["name"], graph.pagerank(weights="weight"), strict=True))
    )


FILES = {
    "plain.tsv": "a\tb\tx\t1\na\tc\tx\t3\nb\ta\ty\t9\n",
    "crlf.tsv": "\ufeffsource\ttarget\tkind\tn\r\na\tb\tx\t1\r\n\r\na\tc\tx\t1\r\na\tc\tx\t2e0\r\nb\ta\ty\tnone",
    "quoted.csv": 'prev,curr,kind,n\n"a","b","x","1"\n"a","c","x",3\n"b","a","y,z",9\n',
    "gaps.csv": "Source,Target,Kind,N\na,b,x,1\n,,,\na,c,x,3,\nb,a,,\n",
    "commas.csv": "source;target;kind;n\na;b;x;0,5\na;c;x;1,5\n",
    "spaces.txt": "% konect\na b x 1\na  c x 3\n",
}


@pytest.mark.parametrize("name", [*FILES, "table.parquet"])
def test_files_as_they_are_saved(tmp_path, name):
    if name in FILES:
        (tmp_path / name).write_bytes(FILES[name].encode())
    else:
        pq.write_table(
            pa.table({"n": [1, 3, 9], "source": [*"aab"], "target": [*"bca"], "kind": [*"xxy"]}), tmp_path / name
        )
    weights, kind = (4, 3) if name in ("plain.tsv", "spaces.txt") else ("n", "kind")
    ranks = PageRank(tmp_path / name, weights=weights, where=f"{kind}=x", iterations=1, sort="title").to_table()
    assert dict(rows_of(ranks)) == pytest.approx({"a": 0.15, "b": 0.15 + 0.85 / 4, "c": 0.15 + 0.85 * 3 / 4})


@pytest.mark.parametrize("weight", ["-1", "nan", "inf", "1e999", "many", ""])
def test_a_bad_weight_names_its_line(tmp_path, weight):
    (tmp_path / "g.tsv").write_text(f"a\tb\t1\n\nb\tc\t{weight}\n")
    with pytest.raises(InputError, match=r"line 3.*has a weight"):
        PageRank(tmp_path / "g.tsv", weights=3).to_table()
    with pytest.raises(InputError, match="no column 4"):
        PageRank(tmp_path / "g.tsv", weights=4).to_table()


@given(pieces(b"a", b",", b",", b"\n", b"\r\n", b"\t", b"a,b,c\n", b"b" * 63, most=8))
def test_the_kernel_that_splits_fields(text):
    lines = [line.removesuffix(b"\r").split(b",") for line in text.split(b"\n")]
    rows = [(number, fields) for number, fields in enumerate(lines) if fields != [b""]]
    bounds, numbers = np.empty((2, 3, len(lines)), np.int64), np.empty(len(lines), np.int64)
    count = split_fields(padded(text + b"\n"), len(text) + 1, ord(","), bounds, numbers)
    found = (
        [(numbers[row], [text[a:b] for a, b in bounds[:, :, row].T]) for row in range(count)] if count >= 0 else None
    )
    assert found == (
        rows if b"\t" not in text and all(len(fields) == 3 and all(fields) for _, fields in rows) else None
    )


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    rng, path = np.random.default_rng(1), tmp_path_factory.mktemp("large") / "g.tsv"
    path.write_text("".join(f"p{a}\tp{b}\t{rng.random()}\n" for a, b in (200 * rng.random((6000, 2)) ** 3).astype(int)))
    return path


@pytest.mark.slow
def test_the_bytes_do_not_depend_on_the_engine(large, tmp_path):
    jobs = PageRank(large, weights=3, undirected=True), Hits(large, weights=3)
    Index.build(large, tmp_path / "usual", weights=3)
    with small_blocks(3000, workers=3, memory="200K") as context:
        assert [job.to_table(context) for job in jobs] == [job.to_table() for job in jobs]
        Index.build(large, tmp_path / "tight", context, weights=3)
    assert files_in(tmp_path / "usual") == files_in(tmp_path / "tight")


@pytest.mark.spark
def test_on_spark(spark, large):
    for job in PageRank(large, weights=3, reverse=True, iterations=1), Hits(large, weights=3, tolerance=0.5):
        assert job.to_table(spark) == job.to_table()


@pytest.mark.slow
def test_hits(package, shared, large, job, tmp_path):
    networkx = package("networkx")
    path = shared / "data/graphs/scowiki.tsv"
    plain = [(*row, 1) for row in sorted(set(read_rows(path)))]
    for graph, flags, rows in [(path, [], plain), (large, ["--weights", 3], read_rows(large))]:
        job("hits", graph, *flags)
        found = read_rows(tmp_path / "hits.tsv")
        for k, expected in enumerate(
            networkx.hits(digraph(networkx, [(a, b, float(w)) for a, b, w in rows]), tol=0), 1
        ):
            assert {row[0]: float(row[k]) for row in found} == pytest.approx(expected, abs=1e-9)


def test_an_index_keeps_its_weights(package, large, tmp_path):
    graph = digraph(networkx := package("networkx"), [(a, b, float(w)) for a, b, w in read_rows(large)])
    wiki, expected = (
        Index.build(large, tmp_path / "index", weights=3),
        networkx.pagerank(graph, tol=1e-15, max_iter=999),
    )
    titles, ranks = wiki.pages["title"].to_pylist(), wiki.pages["rank"].to_pylist()
    assert ranks == pytest.approx([len(titles) * expected[title] for title in titles], rel=1e-7)
    assert dict(rows_of(PageRank(tmp_path / "index", **STANDARD).to_table())) == pytest.approx(expected)
    assert wiki.to_scipy().toarray() == pytest.approx(networkx.to_numpy_array(graph, titles))
    for each in wiki.explain("p7").contributions:
        part = graph[each.title]["p7"]["weight"] / graph.out_degree(each.title, "weight")
        assert each.amount == pytest.approx(0.85 * each.rank * part)
    with pytest.raises(UsageError, match="has none"):
        PageRank(tmp_path / "index", weights=3).to_table()
    assert Index.build(large, tmp_path / "index").to_scipy().max() == 1
    assert not list((tmp_path / "index").glob("*.float64"))


def test_a_checkpoint_is_of_its_weights(tmp_path):
    PageRank(table([("a", "b", 1), ("a", "c", 1)]), weights="w", checkpoint=tmp_path).to_table()
    with pytest.raises(InputError, match="another graph"):
        PageRank(table([("a", "b", 1), ("a", "c", 2)]), weights="w", checkpoint=tmp_path).to_table()
