"""Suggested links on real wikis, judged by another parser and by the links that editors made."""

import bz2
import re
from collections import defaultdict

import pytest

from benchmarks import hidden_links
from benchmarks.suggestions import REAL_WIKIS, orphan_test, strict_test
from tests.reference import rows_of
from wikigraph import Index, LinkGraph

CORNISH, TEMPLATES = REAL_WIKIS["Cornish"]
_TAGS_WITHOUT_PROSE = "ref", "math", "nowiki", "pre", "code", "gallery", "source", "timeline"


@pytest.fixture(scope="module")
def cornish(shared):
    return hidden_links.Wiki.read(bz2.decompress((shared / "data" / CORNISH).read_bytes()))


def prose_by(parser, code):
    """The stretches of text outside links, templates, headings, comments, addresses and the like."""
    for node in code.nodes:
        if isinstance(node, parser.nodes.Text):
            yield str(node)
        elif isinstance(node, parser.nodes.Tag) and node.contents and str(node.tag).lower() not in _TAGS_WITHOUT_PROSE:
            yield from prose_by(parser, node.contents)


def check_that_all_can_be_pasted(parser, wiki, texts, before, after):
    rows = wiki.suggest(min_score=0).to_pylist()
    pairs = [(row["source"], row["target"]) for row in rows]
    assert len(set(pairs)) == len(pairs)
    assert not set(pairs) & set(rows_of(wiki.links()))
    by_source = defaultdict(list)
    for row in rows:
        assert row["text"] in row["context"] and row["source"] != row["target"]
        by_source[row["source"]].append(row["text"])
    misplaced = []
    # `texts` lacks the few articles whose titles start like a namespace.
    assert len(by_source.keys() - texts.keys()) < 10
    for source in sorted(by_source.keys() & texts.keys()):
        prose = "\n".join(prose_by(parser, parser.parse(texts[source], skip_style_tags=True)))
        misplaced += [text for text in by_source[source] if not re.search(before + re.escape(text) + after, prose)]
    assert misplaced == []
    return rows


@pytest.mark.slow
def test_cornish_suggestions_can_be_pasted_and_its_anchors_are_its_labels(shared, package, cornish, tmp_path):
    wiki = Index.build(shared / "data" / CORNISH, tmp_path / "index", disambiguation=TEMPLATES)
    wiki.mentions(shared / "data" / CORNISH)
    rows = check_that_all_can_be_pasted(package("mwparserfromhell"), wiki, cornish.pages, r"(?<!\w)", r"(?!\w)")
    assert len(rows) > 5000
    assert not {row["target"] for row in rows} & set(wiki.select(where="disambiguation=true")["title"].to_pylist())

    linking = defaultdict(set)
    for source, target, label in rows_of(
        LinkGraph(shared / "data" / CORNISH, rules="mediawiki", labels=True).to_table()
    ):
        if label.strip(" "):
            linking[label.strip(" "), target].add(source)
    anchors = rows_of(wiki.sql("from anchors"))
    assert {(text, target): links for text, target, links, _ in anchors} == {k: len(v) for k, v in linking.items()}
    assert all(links <= mentions for _, _, links, mentions in anchors)


@pytest.mark.slow
def test_japanese(shared, package, tmp_path):
    dump = shared / "data/dumps/jawiki-2022-truncated.xml.bz2"
    wiki = Index.build(dump, tmp_path / "index", allow_truncated=True)
    (summary,) = wiki.mentions(dump).to_pylist()
    assert summary["precision"] > 0.6 and summary["recall"] > 0.3
    xml = bz2.BZ2Decompressor().decompress(dump.read_bytes())
    texts = hidden_links.Wiki.read(xml[: xml.rindex(b"</page>")] + b"</page></mediawiki>").pages
    rows = check_that_all_can_be_pasted(package("mwparserfromhell"), wiki, texts, "", "")
    between_letters = [row for row in rows if re.search(rf"\w{re.escape(row['text'])}\w", row["context"])]
    assert len(between_letters) > 100


@pytest.mark.slow
def test_hidden_links_come_back_better_than_by_the_plain_method(cornish, tmp_path):
    ours_75, plain_75, ours_90, plain_90, precision = strict_test(cornish, TEMPLATES, tmp_path, seed=11)
    assert ours_75 >= plain_75 > 0.6
    assert ours_90 >= plain_90 + 0.1
    assert precision >= 0.8


@pytest.mark.slow
def test_orphans_get_their_sources_back(cornish, tmp_path):
    ours, plain = orphan_test(cornish, TEMPLATES, tmp_path, seed=11)
    assert ours >= plain > 0.4
