"""index and its questions as commands, and the formats of rows."""

import csv
import gzip
import json
import os
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from tests.reference import read_ranks, read_rows
from wikigraph import Index, LinkGraph, PageRank, sample_dump

ODD = ['=cmd|"x"', "a,b", "-1", "back\\slash\x01", "<&>", "日本"]


@pytest.fixture
def wiki(tmp_path):
    return Index.build(sample_dump(), tmp_path / "index")


def test_from_the_sample_to_answers(job, tmp_path):
    assert "91 pages, 400 links" in job("index").stderr
    assert "is whole" in job("index", "--verify", "index").stderr
    assert job("pages", "index", "--limit", 1, "--columns", "place,title,redirects,wikidata").stdout == (
        "place\ttitle\tredirects\twikidata\n1\tSun\tSol|Ήλιος\t\n"
    )
    assert len(job("pages", "index").stdout.splitlines()) == 1 + 91
    assert job("wanted", "index", "--limit", 1).stdout == "title\tlinks_in\nSpace race\t5\n"
    assert len(job("related", "index", "luna").stdout.splitlines()) == 21
    assert "redirects: Luna" in job("explain", "index", "luna").stdout
    assert job("path", "index", "Apollo 11", "Neptune").stdout == "Apollo 11\nEarth\nPlanet\nNeptune\n"
    assert job("path", "index", "Apollo 11", "Neptune", "--all").stdout == (
        "Apollo 11\tEarth\tPlanet\tNeptune\nApollo 11\tEarth\tSolar System\tNeptune\n"
    )
    assert job("path", "index", "Apollo 11", "Neptune", "--count").stdout == "2\n"
    assert "Did you mean 'Moon'" in job("related", "index", "Mooon", status=1).stderr
    assert "--depth needs --category" in job("pages", "index", "--depth", 2, status=2).stderr
    assert "give its RANKS" in job("explain", sample_dump(), "Moon", status=2).stderr
    assert "Sun" in job("report", "index", "-o", "-").stdout


@pytest.mark.slow
@pytest.mark.parametrize("source", [sample_dump().read_bytes(), b"a\tb\n"], ids=["dump", "graph"])
def test_a_source_on_standard_input(job, tmp_path, source):
    job("index", "-", stdin=source)
    assert len(Index(tmp_path / "index")) == (2 if len(source) < 9 else 91)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["pages", "wanted", "explain Moon", "path Moon Sun", "related Moon", "compare index", "report"]
)
def test_a_question_loads_no_kernel_and_no_engine(wiki, job, command):
    name, *more = command.split()
    imported = job(name, "index", *more, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "wikigraph.store.store" in imported
    assert not [each for each in ("numba", "minispark.context", "pandas") if each in imported]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_twenty_aligned_rows(job, start_job, tmp_path):
    import pty

    (tmp_path / "g.tsv").write_text("".join(f"p{k}\t日本\n日本\t\x1b[2J\n" for k in range(30)), "utf-8")
    job("index", "g.tsv")
    ours, theirs = pty.openpty()
    process = start_job("pages", "index", "--columns", "title,links_in", stdout=theirs, stderr=subprocess.PIPE)
    assert b"20 rows of 32" in process.communicate()[1]
    shown = b""
    while shown.count(b"\n") < 21:
        shown += os.read(ours, 1 << 16)
    assert shown.decode().splitlines()[:3] == ["title    links_in", "日本           30", "\\x1b[2J         1"]
    os.close(ours), os.close(theirs)


@pytest.mark.slow
def test_comparing_rank_files_and_indexes(job, wiki, tmp_path):
    (tmp_path / "old.tsv").write_text("a\t4\nb\t2\nc\t1\ngone\t0.5\n")
    (tmp_path / "new.csv").write_text("title,rank\na,1\nb,2\nc,3\nnew,0.25\n")
    result = job("compare", "old.tsv", "new.csv")
    assert [line.split("\t") for line in result.stdout.splitlines()] == [
        ["title", "old_place", "new_place", "old_rank", "new_rank", "change"],
        ["a", "1", "3", "4", "1", "-3"],
        ["c", "3", "1", "1", "3", "2"],
        ["gone", "4", "", "0.5", "", "-0.5"],
        ["new", "", "4", "", "0.25", "0.25"],
        ["b", "2", "2", "2", "2", "0"],
    ]
    assert "3 of the top 4 are the same; Kendall's tau is -1.000" in result.stderr
    assert "also an input" in job("compare", "old.tsv", "new.csv", "-o", "old.tsv", status=2).stderr
    job("pagerank", "index")
    assert "91 pages in both" in job("compare", "index", "ranks").stderr
    assert "place 4 of 91" in job("explain", "index", "ranks", "Moon").stdout


def test_a_chain_of_many_links(job, tmp_path):
    (tmp_path / "g.tsv").write_text("".join(f"{k}\t{k + 1}\n" for k in range(5000)))
    assert job("path", "g.tsv", "0", "5000").stdout.split() == list(map(str, range(5001)))


def test_formats_keep_titles_as_text(job, tmp_path):
    (tmp_path / "g.tsv").write_text("".join(f"x\t{title}\n" for title in ODD), "utf-8")
    job("index", "g.tsv")
    expected = Index(tmp_path / "index").pages.to_pylist()
    assert "before 2 fields" in job("pages", "index", "-o", "p.csv").stderr
    with open(tmp_path / "p.csv", newline="", encoding="utf-8") as file:
        rows = [(row["title"], float(row["rank"])) for row in csv.DictReader(file, strict=True)]
    assert rows == [("'" * (row["title"][0] in "=-") + row["title"], row["rank"]) for row in expected]
    assert (tmp_path / "p.csv").read_bytes().count(b"\r\n") == 8
    job("pages", "index", "-o", "p.jsonl.gz")
    assert list(map(json.loads, gzip.decompress((tmp_path / "p.jsonl.gz").read_bytes()).splitlines())) == expected
    job("pages", "index", "-o", "p.parquet")
    assert pq.read_table(tmp_path / "p.parquet").to_pylist() == expected


def test_lists_in_json(wiki, job):
    assert (
        list(map(json.loads, job("pages", "index", "--format", "jsonl").stdout.splitlines())) == wiki.pages.to_pylist()
    )


@pytest.mark.slow
def test_the_released_jobs_keep_their_tabs(job, tmp_path):
    (tmp_path / "g.tsv").write_text("a,1\tb\n")
    assert "--format csv" in job("pagerank", "g.tsv", "-o", "r.csv").stderr
    ranks = read_ranks(tmp_path / "r.csv")
    job("pagerank", "g.tsv", "--format", "csv", "--sort", "title")
    assert (tmp_path / "ranks/part-00000.csv").read_bytes() == b'title,rank\r\n"a,1",0.15\r\nb,%r\r\n' % ranks["b"]
    assert job("watch", "ranks", "--once", "--threshold", 0.2, "-o", "-", "--format", "jsonl").stdout == (
        f'{{"title":"b","rank":{ranks["b"]}}}\n'
    )
    assert job("components", "g.tsv", "-o", "-", "--format", "csv").stdout.startswith("title,component\r\n")
    assert "GraphML" in job("pagerank", "g.tsv", "-o", "r.graphml", status=2).stderr
    assert "Parquet" in job("pagerank", "g.tsv", "--format", "csv", "-o", "r.parquet", status=2).stderr


def test_graphml(package, tmp_path):
    (tmp_path / "d.xml").write_bytes(sample_dump().read_bytes().replace(b"[[Sun]]", b'[[&lt;"Sun" &amp; co]]'))
    for name in ("g.graphml", "g.tsv"):
        LinkGraph(tmp_path / "d.xml").write(tmp_path / name)
    graph, rows = package("igraph").Graph.Read_GraphML(str(tmp_path / "g.graphml")), read_rows(tmp_path / "g.tsv")
    assert [tuple(graph.vs[edge.tuple]["name"]) for edge in graph.es] == rows
    assert (tmp_path / "g.graphml").read_bytes().count(b"<node ") == len({title for row in rows for title in row})


@pytest.mark.spark
def test_formats_on_spark(spark, tmp_path):
    LinkGraph(sample_dump()).write(tmp_path / "g.tsv")
    for name, context in {"here.txt": None, "there.txt": spark}.items():
        PageRank(tmp_path / "g.tsv", iterations=1).write(tmp_path / name, context, format="csv")
    assert (tmp_path / "here.txt").read_bytes() == (tmp_path / "there.txt").read_bytes()
