"""--as-of against a plain lxml program, and --labels against mwparserfromhell."""

import bz2
import re
import subprocess
from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tests import reference
from tests.reference import dump, page, rows_of, small_blocks
from wikigraph import Index, LinkGraph, PageRank, sample_dump

AS_WRITTEN = {"rules": "mediawiki", "namespaces": "all", "redirects": "keep", "red_links": "keep"}


def as_it_was(xml, day):
    """The dump that would have been made at the end of that day."""
    root = etree.fromstring(xml)
    for each in root.findall("{*}page"):
        revisions = each.findall("{*}revision")
        earlier = [revision for revision in revisions if revision.findtext("{*}timestamp")[:10] <= day]
        newest = max(reversed(earlier), key=lambda revision: revision.findtext("{*}timestamp"), default=None)
        for other in [*each.findall("{*}redirect"), *revisions]:
            if other is not newest:
                each.remove(other)
        if newest is None:
            root.remove(each)
    return etree.tostring(root)


@pytest.mark.slow
@pytest.mark.parametrize("day", ["2001-01-01", "2005-07-07", "2007-12-31", "2013-06-01", "2030-01-01"])
def test_a_real_history(shared, program, tmp_path, day):
    packed = shared / "data/dumps/aawiki-2026-history.xml.7z"
    (whole := tmp_path / "whole.xml").write_bytes(
        subprocess.run([program("7z"), "x", "-so", packed], capture_output=True).stdout
    )
    (then := tmp_path / "then.xml").write_bytes(as_it_was(whole.read_bytes(), day))
    with small_blocks(300_000) as context:
        assert rows_of(LinkGraph(whole, as_of=day).to_table(context)) == reference.links(then.read_bytes())
    ours, expected = (
        Index.build(path, tmp_path / path.stem, namespaces="all", as_of=on) for path, on in ((whole, day), (then, None))
    )
    assert (ours.pages, ours.manifest["date"]) == (expected.pages, day)


def history(title, revisions, oddity=""):
    texts = (
        f"<revision><timestamp>2010-01-{day:02}T23:59:59Z</timestamp><text>{text}</text></revision>"
        for day, text in revisions
    )
    return f"<page>{oddity}<title>{title}</title><redirect title='Z' />{''.join(texts)}</page>".replace("'", '"')


@settings(max_examples=30)
@given(
    st.lists(st.lists(st.integers(1, 5), max_size=5), max_size=4),
    st.sampled_from(["", "<!-- lxml -->"]),
    st.sampled_from([0, 400_000]),
)
def test_revisions_in_any_order(tmp_path_factory, days, oddity, padding):
    pages = (
        history(f"P{k}", [(day, f"[[R{n}]]{' ' * padding}") for n, day in enumerate(each)], oddity)
        for k, each in enumerate(days)
    )
    (path := tmp_path_factory.mktemp("history") / "pages-meta-history.xml").write_bytes(dump(*pages))
    assert rows_of(LinkGraph(path, as_of="2010-01-03").to_table()) == reference.links(
        as_it_was(path.read_bytes(), "2010-01-03")
    )


@pytest.mark.parametrize("oddity", ["", "<!-- lxml -->"])
def test_redirects_are_as_they_then_were(tmp_path, oddity):
    pages = {
        "A": [(1, "[[B]] [[C]]")],
        "B": [(1, "text"), (2, "#REDIRECT [[C]]"), (3, "#REDIRECT [[Z]]")],
        "C": [(2, "")],
        "Z": [(3, "")],
    }
    (path := tmp_path / "d.xml").write_bytes(dump(*(history(*each, oddity) for each in pages.items())))
    found = [
        LinkGraph(path, rules="mediawiki", as_of=f"2010-01-0{day}").to_table()["target"].to_pylist()
        for day in (1, 2, 3)
    ]
    assert found == [["B"], ["C"], ["Z", "C"]]


@pytest.mark.slow
def test_the_cornish_history(shared, program, tmp_path):
    """Of 794 MB, the plain program keeps a page at a time."""
    day, whole = "2012-06-30", tmp_path / "whole.xml"
    with whole.open("wb") as file:
        subprocess.run([program("7z"), "x", "-so", shared / "data/wikis/kwwiki-2022-history.xml.7z"], stdout=file)
    expected = []
    for _, each in etree.iterparse(whole, tag="{*}page"):
        expected += reference.links(as_it_was(dump(etree.tostring(each, encoding="unicode")), day))
        each.clear()
    assert len(expected) > 20_000
    assert rows_of(LinkGraph(whole, as_of=day).to_table()) == expected
    whole.unlink()


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(1, 5), st.booleans()), min_size=1, max_size=6, unique_by=lambda each: each[0]),
    st.sampled_from(["", "<!-- lxml -->"]),
    st.sampled_from([70_000, 900_000]),
)
def test_hidden_text_gives_way_to_the_last_visible_text(tmp_path_factory, revisions, oddity, padding):
    """The padding makes the kernels read the file, in one piece or in several."""
    texts = [(day, "HIDDEN" if is_hidden else f"[[Day {day}]]") for day, is_hidden in revisions]
    xml = history("P", texts, oddity).replace("<text>HIDDEN</text>", '<text bytes="9" deleted="deleted" />')
    xml = xml.replace("</revision>", f"<comment>{' ' * padding}</comment></revision>")
    path = tmp_path_factory.mktemp("history") / "pages-meta-history.xml"
    path.write_bytes(dump(xml, history("Q", [(1, "[[P]]")])))
    with patch("wikigraph.read.xml.reading.log") as log:
        rows = rows_of(LinkGraph(path, as_of="2010-01-03", rules="mediawiki", red_links="keep").to_table())

    by_then = sorted(each for each in revisions if each[0] <= 3)
    last_visible = [day for day, is_hidden in by_then if not is_hidden][-1:]
    assert rows == [("P", f"Day {day}") for day in last_visible] + [("Q", "P")]
    was_hidden = bool(by_then) and by_then[-1][1]
    assert [call.args[1] for call in log.warning.call_args_list] == (["1"] if was_hidden else [])


def test_a_page_whose_every_text_is_hidden_still_exists(tmp_path):
    hidden = history("P", [(1, "")]).replace("<text></text>", '<text deleted="deleted" />')
    (path := tmp_path / "d.xml").write_bytes(dump(hidden, history("Q", [(1, ""), (2, "[[P]]")])))
    assert rows_of(LinkGraph(path, as_of="2010-01-03", rules="mediawiki").to_table()) == [("Q", "P")]


@pytest.mark.parametrize("command", ["linkgraph", "index"])
def test_a_dump_without_history_is_refused(job, tmp_path, command):
    done = job(command, sample_dump(), "--as-of", "2030-01-01", "-o", tmp_path / "out", status=1)
    assert "one revision of each page" in done.stderr
    assert "--as-of needs a dump with history" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_day_must_exist(job):
    assert "a day, such as" in job("linkgraph", sample_dump(), "--as-of", "2030-02-30", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, AS_WRITTEN], ids=["simple", "mediawiki"])
def test_labels_on_real_pages(shared, package, options):
    parser, path = package("mwparserfromhell"), shared / "data/dumps/enwiki-2016-head.xml.bz2"
    expected = Counter()
    for (title, _), _, text in reference.newest_revisions(bz2.decompress(path.read_bytes()))[:120]:
        at = 0
        for link in parser.parse(text, skip_style_tags=True).filter_wikilinks():
            at = text.index(str(link), at) + 1
            if not re.search("[:#]", str(link.title)) and not text.startswith("#"):  # A redirect has no label.
                label = re.sub("'{2,5}", "", re.sub("[\t\n]", " ", str(link.title if link.text is None else link.text)))
                ending = re.compile("[a-z]*").match(text, at - 1 + len(str(link)))[0]
                expected[title.lower(), label + ending] += 1
    rows, titles = rows_of(LinkGraph(path, labels=True, **options).to_table()), {title for title, _ in expected}
    found = Counter(
        (source.lower(), label) for source, target, label in rows if source.lower() in titles and ":" not in target
    )
    # The parser passes over galleries. The simple rules look into comments, and MediaWiki's keep links to sections.
    assert expected.total() > 5000 and (expected - found).total() < 0.002 * expected.total()
    assert (found - expected).total() < 0.04 * expected.total()
    assert {row[:2] for row in rows} == set(rows_of(LinkGraph(path, **options).to_table()))


@pytest.mark.parametrize("oddity", ["", "<!-- lxml -->"])
def test_labels_by_hand(tmp_path, oddity):
    text = (
        "[[b]] [[B|a\tb\nc|d]] [[%42|{{t|x}}]] [[%3C|bad]] [[File:F|link=B|see [[R|it]]]] [[de:x|no]] [[Red|no]] [[b]]"
    )
    pages = page("A", text).replace("<title>", oddity + "<title>"), page("B", ""), page("R", "#REDIRECT [[B]]")
    (path := tmp_path / "d.xml").write_bytes(dump(*pages))
    labels = ["b", "a b c|d", "{{t|x}}", "it", "", "b"]
    assert rows_of(LinkGraph(path, rules="mediawiki", labels=True).to_table()) == [
        ("A", "B", label) for label in labels
    ]
    LinkGraph(path, rules="mediawiki", labels=True).write(tmp_path / "g.tsv")
    assert len(PageRank(tmp_path / "g.tsv").to_table()) == 2
    arranged = LinkGraph(path, rules="mediawiki", labels=True, sort=True, distinct=True).to_table()
    assert arranged["label"].to_pylist() == sorted(set(labels))
    assert rows_of(LinkGraph(path, labels=True, distinct=True, limit=2).to_table()) == [
        ("a", "b", "b"),
        ("a", "b", "a b c|d"),
    ]


# The endings are those that `$linkTrail` takes in MediaWiki's file for each language.
@pytest.mark.parametrize("oddity", ["", "<!-- lxml -->"])
@pytest.mark.parametrize("rules", ["simple", "mediawiki"])
@pytest.mark.parametrize(
    ("language", "text", "labels"),
    [
        ("en", "[[Egypt]]ian [[Egypt]]'s [[Egypt]]Ian [[Egypt|x]]sé [[Egypt]]s", "Egyptian|Egypt|Egypt|xs|Egypts"),
        ("en", "[[Egypt|'''a''' ''b'']]c [[Egypt|'''''d''''']] [[Egypt|l''''e''']]", "a bc|d|l'e"),
        ("en", "[[Egypt]]<nowiki/>ian ''[[Egypt]]''ian", "Egypt|Egypt"),
        ("de", "[[Egypt]]größe", "Egyptgröße"),
        ("ru", "[[Egypt|Египт]]ом, [[Egypt|Египт]]Ом", "Египтом|Египт"),
        ("ca", "[[Egypt]]'s ''[[Egypt]]s''", "Egypt's|Egypts"),
        ("zh", "[[Egypt]]ian[[Egypt]]人", "Egypt|Egypt"),
    ],
)
def test_a_label_has_its_ending_and_no_emphasis(tmp_path, oddity, rules, language, text, labels):
    pages = page("A", text).replace("<title>", oddity + "<title>"), page("Egypt", "")
    (path := tmp_path / "d.xml").write_bytes(dump(*pages).replace(b'lang="en"', f'lang="{language}"'.encode()))
    assert LinkGraph(path, rules=rules, labels=True).to_table()["label"].to_pylist() == labels.split("|")
