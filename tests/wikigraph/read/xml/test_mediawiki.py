"""The MediaWiki rules against MediaWiki's own parser, and redirects against a plain program."""

import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobs.cli.arguments import as_flags
from tests.reference import dump, page, pages_of, read_rows, rows_of, small_blocks
from wikigraph import InputError, LinkGraph, UsageError, sample_dump
from wikigraph.columns.exchange import Dictionary
from wikigraph.read.wikitext.mediawiki.scanner import MediaWikiScanner

AS_WRITTEN = {"rules": "mediawiki", "namespaces": "all", "redirects": "keep", "red_links": "keep"}
# The cases marked as quirks that are not followed. docs/link-rules.md lists them.
KNOWN_DIFFERENCES = {"ref-list-defined-unused", "ref-group-without-list", "ref-name-redefined", "html-attribute"}


def header(base="https://en.wikipedia.org/wiki/Main_Page", case="first-letter", **names):
    namespaces = "".join(f'<namespace key="{number}">{name}</namespace>' for name, number in names.items())
    return f"<siteinfo><base>{base}</base><case>{case}</case><namespaces>{namespaces}</namespaces></siteinfo>"


@pytest.fixture
def read(tmp_path):
    def rows(*pages, context=None, site="", **options):
        (tmp_path / "dump.xml").write_bytes(dump(*pages, header=site))
        return rows_of(LinkGraph(tmp_path / "dump.xml", **{"rules": "mediawiki"} | options).to_table(context))

    return rows


@pytest.mark.parametrize("oddity", ["", "<!-- for lxml -->"])
@pytest.mark.parametrize("file", ["link-cases.jsonl", "template-cases.jsonl"])
def test_the_cases_that_mediawiki_answered(shared, tmp_path, file, oddity):
    folder = shared / "data/mediawiki"
    cases = [json.loads(line) for line in (folder / file).read_bytes().splitlines()]
    pages = "".join(page(case["title"], case["wikitext"]).replace("<title>", oddity + "<title>") for case in cases)
    (tmp_path / "dump.xml").write_bytes((folder / "header.xml").read_bytes() + f"{pages}</mediawiki>".encode())
    rows = rows_of(LinkGraph(tmp_path / "dump.xml", **AS_WRITTEN).to_table())
    wrong = {}
    for case in cases:
        found = sorted(target for source, target in rows if source == case["title"])
        if found != sorted({*case["links"], *case["categories"]} - {case["title"]}):
            wrong[case["name"]] = found
    assert wrong.keys() == KNOWN_DIFFERENCES & {case["name"] for case in cases if case.get("quirk")}, wrong


def test_precision_and_recall_on_real_pages(shared):
    expected = {row[:2] for row in read_rows(shared / "data/mediawiki/enwiki-2016-head.links.tsv") if row[0] != row[1]}
    found = rows_of(LinkGraph(shared / "data/dumps/enwiki-2016-head.xml.bz2", **AS_WRITTEN).to_table())
    right = len(expected.intersection(found))
    print(f"{right} right of {len(found)} found and {len(expected)} expected", expected.symmetric_difference(found))
    assert right / len(found) >= 0.999
    assert right / len(expected) >= 0.999


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "enwiki-2016-head.xml.bz2",
        "tnwiki-2019-multistream.xml.bz2",
        "enwiktionary-2015-multistream.xml.bz2",
        "bgwiki-2017-utf16.xml.bz2",
        "jawiki-2022-truncated.xml.bz2",
        "elwiki-2023-truncated.xml.xz",
    ],
)
def test_the_kernels_agree_with_the_rules_on_real_dumps(shared, tmp_path, monkeypatch, name):
    graph = LinkGraph(shared / "data/dumps" / name, allow_truncated=True, **AS_WRITTEN)
    fast = graph.write(tmp_path / "fast.tsv")
    monkeypatch.setattr(MediaWikiScanner, "add_plain", lambda self, pages: list(map(self.add_parsed, pages_of(pages))))
    assert graph.write(tmp_path / "slow.tsv") == fast
    assert (tmp_path / "slow.tsv").read_bytes() == (tmp_path / "fast.tsv").read_bytes()


def test_a_colon_makes_a_namespace_only_after_its_name(read):
    assert read(page("P", "[[Alien: Isolation]] [[Talk:Pear]]"), red_links="keep") == [("P", "Alien: Isolation")]


@pytest.mark.parametrize(
    ("site", "targets"),
    [
        (header(), ["Apple", "AIDS", "Aids", "IPod"]),
        (header(case="case-sensitive"), ["apple", "AIDS", "Aids", "iPod"]),
        (header(base="https://tr.wikipedia.org/wiki/Anasayfa"), ["Apple", "AIDS", "Aids", "İPod"]),
    ],
)
def test_letter_case(tmp_path, site, targets):
    xml = dump(page("P", "[[apple]] [[AIDS]] [[Aids]] [[iPod]]"), header=site).replace(b' xml:lang="en"', b"")
    (tmp_path / "dump.xml").write_bytes(xml)
    assert LinkGraph(tmp_path / "dump.xml", **AS_WRITTEN).to_table()["target"].to_pylist() == targets


@pytest.mark.parametrize("marked", ['<redirect title="B" />', "<redirect />", ""])
def test_a_portuguese_wiki_in_a_new_an_old_and_a_very_old_dump(tmp_path, marked):
    site = header("https://pt.wikipedia.org/wiki/P", Ficheiro=6, Categoria=14)
    pages = [page("A", "[[Imagem:x.png]] [[R]] [[en:B]] [[pt:c]] [[category:k]]"), page("B", ""), page("C", "")]
    redirect = page("R", "#REDIRECIONAMENTO [[B]]").replace("<revision>", marked + "<revision>")
    xml = dump(*pages, redirect, page("Categoria:K", "[[A]]"), header=site)
    (tmp_path / "d.xml").write_bytes(xml.replace(b'xml:lang="en"', b'version="0.10"' if marked else b'version="0.3"'))
    assert rows_of(LinkGraph(tmp_path / "d.xml", rules="mediawiki").to_table()) == [("A", "B"), ("A", "C")]
    both = LinkGraph(tmp_path / "d.xml", rules="mediawiki", namespaces="0, categoria").to_table()
    assert rows_of(both)[2:] == [("A", "Categoria:K"), ("Categoria:K", "A")]


def test_only_some_content_models_have_links(read):
    pages = [
        page(m, "a=[[1]]").replace("<text", f"<model>{m}</model><text") for m in ("javascript", "json", "Scribunto")
    ]
    assert read(*pages, **AS_WRITTEN) == [("javascript", "1")]


def test_what_is_dropped_is_counted_by_reason(tmp_path, caplog):
    text = "[[B]] [[To B]] [[Own]] [[Loop 1]] [[Broken]] [[Away]] [[Red]] [[To A]]"
    text += "[[#x]] [[Talk:B]] [[de:B]] [[File:F]] [[a{]]"
    redirects = {
        "To B": "B",
        "Own": "Own",
        "Loop 1": "Loop 2",
        "Loop 2": "Loop 1",
        "Broken": "Red",
        "Away": "wikt:b",
        "To A": "A",
    }
    pages = [page("A", text), page("B", ""), *(page(a, f"#REDIRECT [[{b}]]") for a, b in redirects.items())]
    (tmp_path / "d.xml").write_bytes(dump(*pages))
    summary = LinkGraph(tmp_path / "d.xml", rules="mediawiki").write(tmp_path / "g.tsv")
    assert read_rows(tmp_path / "g.tsv") == [("A", "B")]
    assert summary.ignored == {
        "repeated": 1,
        "into a redirect loop": 2,
        "to a broken redirect": 2,
        "to a missing page": 1,
        "to the page itself": 2,
        "to another namespace": 1,
        "to another site": 1,
        "showing a file": 1,
        "not a valid title": 1,
    }
    assert "looks partial" in caplog.text
    assert "--red-links keep" in as_flags(caplog.text)


def test_a_long_chain_across_parts(tmp_path, caplog):
    chain = [page(f"R{k}", f"#REDIRECT [[R{k + 1}]]") for k in range(300)]
    (tmp_path / "p1.xml").write_bytes(
        dump(page("A", "[[R0]] [[Kategorie:K]]"), *chain[::2], header=header(Kategorie=14))
    )
    (tmp_path / "p2.xml").write_bytes(dump(*chain[1::2], page("R300", "[[A]] [[Kategorie:K]]")))
    with small_blocks(1000) as context:
        assert rows_of(LinkGraph(tmp_path, rules="mediawiki").to_table(context)) == [("A", "R300"), ("R300", "A")]
    assert not caplog.text


TITLES = st.sampled_from(["A", "B", "C", "D", "E", "Help:F", "Help:G"])


@pytest.mark.slow
@settings(max_examples=settings.default.max_examples // 2)
@given(
    st.dictionaries(TITLES, TITLES | st.lists(TITLES, max_size=5)),
    st.sampled_from(["0", "all"]),
    st.sampled_from(["resolve", "keep"]),
    st.sampled_from(["drop", "keep"]),
    st.sampled_from([30, 10**6]),
    st.booleans(),
)
def test_redirects_and_red_links_against_a_plain_program(
    read, wiki, namespaces, redirects, red_links, block_bytes, sort
):
    def end_of(title):
        for _ in range(10):
            if redirects == "keep" or not isinstance(wiki.get(title), str):
                return title
            title = wiki[title]
        return None

    expected = []
    for source, content in wiki.items():
        links = content if isinstance(content, list) else [content] * (redirects == "keep")
        for target in dict.fromkeys(map(end_of, links)):
            is_wanted = target and (namespaces == "all" or ":" not in source + target)
            if is_wanted and target != source and (target in wiki or red_links == "keep"):
                expected.append((source, target))
    pages = [
        page(title, f"#REDIRECT [[{to}]]" if isinstance(to, str) else "".join(f"[[{t}]]" for t in to))
        for title, to in wiki.items()
    ]
    options = {"namespaces": namespaces, "redirects": redirects, "red_links": red_links, "sort": sort, "distinct": sort}
    with small_blocks(block_bytes, memory="2K" if sort else "1G") as context:
        assert read(*pages, context=context, **options) == (sorted(expected) if sort else expected)


def chain_of_pages(count):
    """Each page links to a redirect to the next, so nearly every wave names titles that a later one has."""
    pages = [page(f"P{k}", f"[[R{(k + 1) % count}]] [[Missing]]") for k in range(count)]
    pages += [page(f"R{k}", f"#REDIRECT [[P{k}]]") for k in range(count)]
    return pages, [(f"P{k}", f"P{(k + 1) % count}") for k in range(count)]


def test_a_task_that_fails_while_it_numbers_titles_is_repeated(read, monkeypatch):
    number, calls = Dictionary.number, itertools.count(1)

    def failing(self, request, **options):
        answers = number(self, request, **options)
        if next(calls) in (3, 50):
            raise OSError("injected")
        return answers

    monkeypatch.setattr(Dictionary, "number", failing)
    pages, expected = chain_of_pages(60)
    with small_blocks(400) as context:
        assert read(*pages, context=context) == expected
    assert next(calls) > 50


@pytest.mark.spark
def test_several_waves_on_spark(read, spark, monkeypatch):
    monkeypatch.setattr("wikigraph.engine.spark.engine.SparkEngine.split_bytes", 2000)
    monkeypatch.setattr("wikigraph.engine.spark.engine.SparkEngine.block_bytes", 8000)
    monkeypatch.setattr("wikigraph.read.xml.reading._SPLITS_A_WAVE", 1)
    pages, expected = chain_of_pages(40)
    assert read(*pages, context=spark) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    "junk",
    [
        "[[",
        "[[a|",
        "]]",
        "{{",
        "<!--",
        "<ref>",
        "<ref ",
        "<nowiki>",
        "<gallery>a|",
        "[[File:a|link=b{{",
        "[[en:",
        "&a",
        "</ref  ",
    ],
)
@pytest.mark.parametrize("oddity", ["", "<!-- for lxml -->"])
def test_megabytes_of_unclosed_markup_are_read(read, junk, oddity):
    # Were the time quadratic, this would take hours.
    text = "[[First]]<ref>" + junk * (1_000_000 // len(junk))
    assert read(page("P", text).replace("<title>", oddity + "<title>"), **AS_WRITTEN) == [("P", "First")]


def test_wrong_usage_and_two_wikis(read, tmp_path):
    with pytest.raises(UsageError, match='`rules="mediawiki"`'):
        LinkGraph("dump.xml", rules="simple", redirects="keep")
    with pytest.raises(UsageError, match='`rules="mediawiki"`'):
        LinkGraph(sample_dump(), redirects="keep").to_table()
    with pytest.raises(UsageError, match=r"no namespace 'Catgory'.*14 Category"):
        read(page("A", ""), namespaces="0,Catgory")
    for name in ("dewiki", "enwiki"):
        (tmp_path / f"{name}.xml").write_bytes(dump(header=f"<siteinfo><dbname>{name}</dbname></siteinfo>"))
    with pytest.raises(InputError, match="one wiki"):
        LinkGraph(tmp_path, rules="mediawiki").to_table()
