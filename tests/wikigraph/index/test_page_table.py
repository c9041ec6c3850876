"""What an index holds, against a plain program over lxml, MediaWiki's own answers, and igraph."""

import bz2
import json
import lzma
import re
from collections import Counter, defaultdict
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.reference import dump, files_in, graph_table, page, pagerank, rows_of, small_blocks
from wikigraph import Index, InputError, LinkGraph, TextOptions, TruncatedInputError, UsageError, sample_dump

AS_WRITTEN = {"rules": "mediawiki", "namespaces": "all", "redirects": "keep", "red_links": "keep"}


def plain_table(xml, path, namespaces):
    """The pages by lxml. Their links are those as written, which other tests hold to MediaWiki's."""
    facts, redirects = {}, {}
    for each in etree.fromstring(xml).iterfind("{*}page"):
        title, text = each.findtext("{*}title"), each.findtext("{*}revision/{*}text") or ""
        if (redirect := each.find("{*}redirect")) is not None:
            redirects[title] = redirect.get("title")
        facts[title] = int(each.findtext("{*}id")), int(each.findtext("{*}ns")), len(text.encode())
    prefixes = {each.text: int(each.get("key")) for each in etree.fromstring(xml).iterfind(".//{*}namespace")}

    def end_of(title, seen=()):
        return title if title not in redirects else None if title in seen else end_of(redirects[title], (*seen, title))

    pages = {title for title in facts if title not in redirects and facts[title][1] in namespaces}
    links = {(a, end_of(b)) for a, b in rows_of(LinkGraph(path, **AS_WRITTEN).to_table()) if a in pages}
    blue = {(a, b) for a, b in links if b in pages and a != b}
    red = {
        (a, b)
        for a, b in links
        if b and b not in facts and (prefixes.get(b.split(":")[0], 0) if ":" in b else 0) in namespaces
    }
    counts = Counter(b for _, b in blue), Counter(a for a, _ in blue), Counter(a for a, _ in red)
    names = defaultdict(list)
    for name in sorted(redirects):
        names[end_of(name)].append(name)
    return {title: (*facts[title], *(each[title] for each in counts), names[title]) for title in pages}, blue, red


def links_of(wiki):
    titles, links = wiki.pages["title"].to_pylist(), wiki.to_scipy().tocoo()
    return {(titles[a], titles[b]) for a, b in zip(*links.coords, strict=True)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "namespaces"),
    [
        ("tnwiki-2019-multistream.xml.bz2", [0]),
        ("tnwiki-2019-multistream.xml.bz2", [0, 14]),
        ("enwiki-2016-head.xml.bz2", [0]),
        ("enwiktionary-2015-multistream.xml.bz2", [0]),
        ("elwiki-2023-truncated.xml.xz", [0]),
    ],
)
def test_real_dumps(shared, package, tmp_path, name, namespaces):
    igraph, _ = package("igraph"), package("scipy")
    packed = (shared / "data/dumps" / name).read_bytes()
    xml = bz2.decompress(packed) if name.endswith("bz2") else lzma.LZMADecompressor().decompress(packed)
    (path := tmp_path / "dump.xml").write_bytes(xml := xml[: xml.rindex(b"</page>")] + b"</page></mediawiki>")
    expected, blue, red = plain_table(xml, path, namespaces)
    wiki = Index.build(path, tmp_path / "index", namespaces=namespaces)
    columns = "title,page_id,namespace,bytes,links_in,links_out,red_links,redirects"
    assert {row[0]: row[1:] for row in rows_of(wiki.select(columns=columns))} == expected
    assert links_of(wiki) == blue
    assert rows_of(wiki.wanted()) == sorted(Counter(b for _, b in red).items(), key=lambda row: (-row[1], row[0]))

    graph = igraph.Graph(directed=True)
    graph.add_vertices(titles := wiki.pages["title"].to_pylist())
    graph.add_edges(sorted(blue))
    ranks = wiki.pages["rank"].to_pylist()
    assert ranks == pytest.approx([len(titles) * rank for rank in graph.pagerank()], rel=1e-6)
    assert list(zip(ranks, titles, strict=True)) == sorted(zip(ranks, titles, strict=True), key=lambda r: (-r[0], r[1]))
    assert wiki.pages["place"].to_pylist() == [1 + sum(other > rank for other in ranks) for rank in ranks]


def test_the_tswana_wikipedia(shared, tmp_path):
    wiki = Index.build(shared / "data/dumps/tnwiki-2019-multistream.xml.bz2", tmp_path / "index")
    assert (len(wiki), wiki.count(orphans=True), wiki.count(dead_ends=True)) == (776, 545, 255)
    assert wiki.title("Mogae") == "Festus Mogae"
    about = wiki.manifest
    assert (about["wiki"], about["address"], about["partial"]) == (
        "tnwiki",
        "https://tn.wikipedia.org/wiki/Main_Page",
        False,
    )


@pytest.mark.parametrize("oddity", ["", "<!-- for lxml -->"])
def test_categories_are_those_that_mediawiki_found(shared, tmp_path, oddity):
    folder = shared / "data/mediawiki"
    cases = [json.loads(line) for line in (folder / "link-cases.jsonl").read_bytes().splitlines()]
    cases = [case for case in cases if not case["redirect"] and not case.get("quirk")]
    pages = "".join(page(case["title"], case["wikitext"]).replace("<title>", oddity + "<title>") for case in cases)
    (tmp_path / "dump.xml").write_bytes((folder / "header.xml").read_bytes() + f"{pages}</mediawiki>".encode())
    wiki = Index.build(tmp_path / "dump.xml", tmp_path / "index", namespaces="all")
    expected = {case["title"]: sorted(name.removeprefix("Category:") for name in case["categories"]) for case in cases}
    assert dict(rows_of(wiki.select(columns="title,categories"))) == expected
    assert sum(map(bool, expected.values())) > 3


def test_odd_pages(tmp_path):
    (tmp_path / "dump.xml").write_bytes(
        dump(
            page(
                "A", "[[B]] [[To B]] [[To A]] [[Loop]] [[Broken]] [[Gone]] [[gone]] [[Away]] [[User:U]] [[:Category:K]]"
            ),
            page("B", "[[Category:K|key]] [[category:k]] [[Category:É]] é"),
            page("Alone", ""),
            page("B", "[[Alone]] [[Gone]] [[Category:L]]"),
            page("To B", "#REDIRECT [[Also B]]"),
            page("Also B", "#REDIRECT [[B]] [[Alone]]"),
            page("User:U", "#REDIRECT [[Alone]]"),
            page("To A", "#REDIRECT [[A]]"),
            page("Loop", "#REDIRECT [[Loop]]"),
            page("Broken", "#REDIRECT [[Gone]]"),
            page("Away", "#REDIRECT [[wikt:away]]"),
        )
    )
    wiki = Index.build(tmp_path / "dump.xml", tmp_path / "index")
    assert rows_of(
        wiki.select(columns="title,page_id,links_in,links_out,red_links,redirects,categories", sort="title")
    ) == [
        ("A", None, 0, 2, 1, ["To A"], []),
        ("Alone", None, 2, 0, 0, ["User:U"], []),
        ("B", None, 1, 1, 1, ["Also B", "To B"], ["K", "L", "É"]),
    ]
    assert wiki.page("B")["bytes"] == 52
    assert rows_of(wiki.wanted()) == [("Gone", 2)]


def test_a_link_in_another_variant(tmp_path):
    header = "<siteinfo><dbname>zhwiki</dbname></siteinfo>"
    pages = page("中国", "[[Category:国家]]"), page("A", "[[中國]] [[Category:國家]]"), page("Category:国家", "")
    (tmp_path / "dump.xml").write_bytes(dump(*pages, header=header))
    wiki = Index.build(tmp_path / "dump.xml", tmp_path / "index")
    assert (wiki.path("A", "中国"), wiki.count(category="国家"), len(wiki.wanted())) == (["A", "中国"], 2, 0)


NAMES = st.sampled_from(["a", "A", "á", "b", "a b", "a_b", "é" * 40, "\0", "a\0", *"cdefg"])


@pytest.mark.slow
@settings(max_examples=25)
@given(st.lists(st.tuples(NAMES, NAMES), max_size=30), st.sampled_from([0.85, 0.5, 0]))
def test_any_graph_in_small_batches(tmp_path_factory, rows, damping):
    graph = graph_table(rows)
    with patch("wikigraph.store.layout.BATCH_ROWS", 3), small_blocks(200) as context:
        wiki = Index.build(graph, tmp_path_factory.mktemp("any") / "index", context, damping=damping)
    ranks = dict(rows_of(wiki.select(columns="title,rank")))
    assert ranks == pytest.approx(pagerank(rows, 200, damping, "spread"), rel=1e-7)
    assert wiki.pages["page_id"].null_count == wiki.pages["bytes"].null_count == len(ranks)
    assert wiki.pages["place"].to_pylist() == [1 + sum(b > a for b in ranks.values()) for a in ranks.values()]
    for title in ranks:
        assert set(wiki.links_from(title)["title"].to_pylist()) == {b for a, b in rows if a == title}
        assert set(wiki.links_to(title)["title"].to_pylist()) == {a for a, b in rows if b == title}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["dumps/tnwiki-2019-multistream.xml.bz2", "graphs/scowiki.tsv"])
def test_the_bytes_do_not_depend_on_the_engine(shared, tmp_path, name):
    with patch("wikigraph.store.layout.BATCH_ROWS", 100):
        Index.build(shared / "data" / name, tmp_path / "usual")
        with small_blocks(20_000, workers=3, memory="300K") as context:
            Index.build(shared / "data" / name, tmp_path / "tight", context)
    assert files_in(tmp_path / "usual") == files_in(tmp_path / "tight")


@pytest.mark.spark
def test_on_spark(spark, tmp_path):
    for name, context in {"here": None, "there": spark}.items():
        Index.build(sample_dump(), tmp_path / name, context, damping=0.1)
    assert files_in(tmp_path / "here") == files_in(tmp_path / "there")


def test_other_programs_open_the_page_table(package, tmp_path):
    wiki = Index.build(sample_dump(), tmp_path / "index")
    for frame in (package("pandas").read_feather, package("polars").read_ipc):
        table = frame(tmp_path / "index/pages.arrow")
        assert list(table["title"]) == wiki.pages["title"].to_pylist()
        assert list(table["redirects"][0]) == ["Sol", "Ήλιος"]
        assert np.mean(list(table["rank"])) == pytest.approx(1, abs=1e-12)


def test_a_partial_dump_says_so(tmp_path):
    whole = sample_dump().read_bytes()
    (cut := tmp_path / "xwiki-20260301-pages-articles.xml").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(TruncatedInputError):
        Index.build(cut, tmp_path / "index")
    about = Index.build(cut, tmp_path / "index", allow_truncated=True).manifest
    assert (about["partial"], about["gaps"], about["date"]) == (True, [f"{cut.name} ends early"], "2026-03-01")
    (part := tmp_path / "xwiki-20260301-pages-articles1.xml-p1p99").write_bytes(whole)
    assert Index.build(part, tmp_path / "index").manifest["gaps"] == ["part 2 of the dump is not among the files"]
    newest = max(re.findall(r"<timestamp>(.{10})", whole.decode()))
    assert Index.build(sample_dump(), tmp_path / "index").manifest["date"] == newest


def test_content_tells_the_sources_apart(tmp_path):
    (tmp_path / "wiki.txt").write_bytes(bz2.compress(sample_dump().read_text("utf-8").encode("utf-16")))
    (tmp_path / "triples.txt").write_text("<http://a>\t<http://b>\n")
    assert len(Index.build(tmp_path / "wiki.txt", tmp_path / "index")) == 91
    assert len(Index.build(tmp_path / "triples.txt", tmp_path / "index")) == 2
    with pytest.raises(InputError, match="is a dump and"):
        Index.build([tmp_path / "wiki.txt", tmp_path / "triples.txt"], tmp_path / "index")
    with pytest.raises(UsageError, match="are for dumps"):
        Index.build(tmp_path / "triples.txt", tmp_path / "index", namespaces="all")
    with pytest.raises(UsageError, match="this is a dump"):
        Index.build(tmp_path / "wiki.txt", tmp_path / "index", text=TextOptions(sep=","))
