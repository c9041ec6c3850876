"""`Index.mentions` and `Index.suggest` on the wiki of `towns`, with pages of which it is known what they lack."""

import re
import shutil
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pytest

from minispark import SparkContext
from tests import towns
from tests.reference import files_in, graph_table, rows_of, small_blocks
from tests.small_wikis import write_sql, write_xml
from wikigraph import Index, InputError, NoMentionsError, UnknownTitleError, UsageError, sample_dump
from wikigraph.sample import sample_directory

STORED = Path(__file__).parents[1] / "store/stored"
HIDDEN = """{{Box|near=Belford}} It is old.<ref>Corford</ref> <!-- Dunford --> <math>Elmford</math> [[Lost Fenford]]
[[File:A.png|thumb|Garford]] http://a.org/Holford [http://a.org Ingford] Jarfordshire <nowiki>Kelford</nowiki>
== Lanford ==
A road leads to Ashwick from here.
== Sources ==
* Annals of Belwick"""
MORE = {
    "Hidden": HIDDEN,
    "Twice": "Since 3 May it has a harbour. A road leads to Old Ashford from here. A road leads to Ashford from there.",
    "Linked": "'''Corford''' has roads to Ashford. A road leads to Belford from here. {{Box|[[Old Ashford]]}}",
    "Endings": "It is known to Ashforders. It has two boats and a ferry.",
    "Lonely Rock (islet)": "It lies off [[Keeper]].",
    "Keeper": "A road leads to [[Ashford]] from here. Gulls nest on Lonely Rock in spring. It is bare.",
    "Unnamed": "Nothing names it.",
}


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    return towns.build(tmp_path_factory.mktemp("towns"), MORE)


@pytest.fixture
def copy(wiki, tmp_path):
    shutil.copytree(Path(wiki.directory).parent, tmp_path, dirs_exist_ok=True)
    return Index(tmp_path / "index")


def everything(wiki, **options):
    return wiki.suggest(min_score=0, details=True, **options).to_pylist()


def test_only_prose_is_suggested(wiki):
    assert [(row["target"], row["context"]) for row in everything(wiki, from_="Hidden")] == [
        ("Ashwick", "A road leads to Ashwick from here.")
    ]


def test_a_target_is_suggested_once_at_its_first_mention_and_no_date_or_disambiguation_page_at_all(wiki):
    (row,) = everything(wiki, from_="Twice")
    assert (row["text"], row["wikitext"], row["start"]) == ("Old Ashford", "[[Ashford|Old Ashford]]", 16)


def test_a_link_anywhere_in_the_page_counts_also_through_a_redirect(wiki):
    assert [row["target"] for row in everything(wiki, from_="Linked")] == ["Belford"]


def test_a_text_that_means_the_page_itself_or_that_it_links_elsewhere_is_left_alone(tmp_path):
    more = {
        "Ashford (horse)": "A road leads to Ashford from here. A road leads to Belford from here.",
        "Other sense": "A road leads to [[Belford|Corford]] from here. A road leads to Corford from here.",
    }
    wiki = towns.build(tmp_path, more)
    assert [row["target"] for row in everything(wiki, from_="Ashford (horse)")] == ["Belford"]
    assert everything(wiki, from_="Other sense") == []


def test_endings_are_joined_to_the_link(wiki):
    links = {row["target"]: (row["text"], row["wikitext"]) for row in everything(wiki, from_="Endings")}
    assert links == {"Ashford": ("Ashforders", "[[Ashford]]ers"), "Ferry": ("boats", "[[Ferry|boats]]")}


def test_an_orphan_is_found_by_its_name_without_its_qualifier(wiki):
    (row,) = everything(wiki, incoming=True, orphans=True, to="Lonely Rock (islet)")
    assert (row["source"], row["wikitext"]) == ("Keeper", "[[Lonely Rock (islet)|Lonely Rock]]")
    assert row["context"] == "Gulls nest on Lonely Rock in spring."
    assert everything(wiki, to="Unnamed") == []


def test_the_towns_that_are_named_without_a_link_are_the_likely_suggestions(wiki):
    texts = towns.pages()
    unlinked = {
        (town, other)
        for town in towns.TOWNS
        for other in re.findall(r"leads to (\w+)", texts[town])
        if f"[[{other}]]" not in texts[town]
    }
    assert len(unlinked) > 20
    assert {row[:2] for row in rows_of(wiki.suggest(in_=set(towns.TOWNS), min_score=0))} <= unlinked
    likely = wiki.suggest(in_=set(towns.TOWNS))
    assert len(likely) > 0.8 * len(unlinked)
    assert likely.column_names == ["source", "target", "text", "score", "context"]


def test_each_way_to_choose_gives_its_part_of_the_whole(wiki):
    rows = everything(wiki)
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    middle = rows[len(rows) // 2]["score"]
    assert wiki.suggest(min_score=middle, details=True).to_pylist() == [r for r in rows if r["score"] >= middle]
    assert everything(wiki, match="ford") == [row for row in rows if "ford" in row["source"]]
    assert everything(wiki, match="ford", incoming=True) == [row for row in rows if "ford" in row["target"]]
    assert everything(wiki, to="Old Ashford") == [row for row in rows if row["target"] == "Ashford"]
    assert everything(wiki, to="Ashford", match="twice") == everything(wiki, from_="Twice")
    assert everything(wiki, from_="Twice", match="ford") == []
    assert everything(wiki, limit=3, offset=2) == rows[2:5]
    firsts = {row["target"]: row for row in reversed(rows)}
    assert everything(wiki, incoming=True, each=1) == [row for row in rows if firsts[row["target"]] is row]
    assert wiki.suggest_and_count(min_score=0, limit=0)[1] == len(rows)
    with pytest.raises(UnknownTitleError):
        wiki.suggest(to="No such page")
    with pytest.raises(UsageError, match="from 0 to 1"):
        wiki.suggest(min_score=80)


def test_the_tables_of_sql(wiki):
    assert sorted(rows_of(wiki.sql("from suggestions"))) == sorted(rows_of(wiki.suggest(min_score=0)))
    assert rows_of(wiki.sql("select count(*) from suggestions")) == [(len(everything(wiki)),)]
    # Every town links "boats" and "harbour". One more page has each without a link.
    assert rows_of(wiki.sql("from anchors where text in ('boats', 'harbour', 'Old Ashford') order by text")) == [
        ("Old Ashford", "Ashford", 1, 2),
        ("boats", "Ferry", 120, 121),
        ("harbour", "Harbour", 120, 121),
    ]


def test_the_summary(copy, tmp_path):
    (summary,) = copy.mentions(tmp_path / "wiki.xml").to_pylist()
    assert summary["articles"] == len(towns.pages() | MORE)
    assert (summary["suggestions"], summary["likely"]) == (len(everything(copy)), len(copy.suggest()))
    assert summary["anchors"] == len(copy.sql("from anchors"))
    assert summary["orphans"] == copy.count(orphans=True)
    assert summary["orphans_named"] == len(everything(copy, incoming=True, orphans=True, each=1)) > 0
    assert 8 <= summary["held_out"] <= 16
    # Editors linked 95% of the towns that they named, and each link of theirs is in prose.
    assert 0.9 < summary["precision"] <= 1 and 0.8 < summary["recall"] <= 1
    assert len(list((tmp_path / "index").glob("added-*"))) == 4


def added_bytes(wiki):
    return [path.read_bytes() for path in sorted(Path(wiki.directory).glob("added-*"))]


def test_the_bytes_are_the_same_for_any_workers_and_blocks(wiki, tmp_path):
    with SparkContext("local[1]") as context:
        assert added_bytes(towns.build(tmp_path, MORE, context=context)) == added_bytes(wiki)
    with small_blocks(3000) as context:
        assert added_bytes(towns.build(tmp_path, MORE, context=context)) == added_bytes(wiki)


@pytest.mark.spark
def test_on_spark(wiki, spark, tmp_path):
    assert added_bytes(towns.build(tmp_path, MORE, context=spark)) == added_bytes(wiki)


def test_progress_is_told(copy, tmp_path):
    reports = []
    copy.mentions(tmp_path / "wiki.xml", progress=reports.append)
    last = {report.step: report for report in reports}
    assert {"reading", "counting mentions", "scoring mentions"} <= last.keys()
    assert last["scoring mentions"].done == last["scoring mentions"].total


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: xml.replace("enwiki", "dewiki").replace("//en.", "//de."), "of another wiki than the index"),
        (
            lambda xml: re.sub("<siteinfo>.*</siteinfo>", "", xml).replace("<title>", "<title>X"),
            "seems to be a dump of",
        ),
        (lambda xml: re.sub("(?s)<text>.*?</text>", '<text id="1" bytes="9" />', xml), "is a stub dump"),
        (lambda xml: xml[: len(xml) // 2], "ends"),
        (lambda xml: xml.replace("[[", ""), "too small to learn from"),
    ],
)
def test_a_wrong_dump_leaves_the_index_as_it_was(change, message, copy, tmp_path):
    before = files_in(tmp_path / "index")
    (tmp_path / "wrong.xml").write_text(change((tmp_path / "wiki.xml").read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=message):
        copy.mentions(tmp_path / "wrong.xml")
    assert files_in(tmp_path / "index") == before


def test_a_failure_while_it_writes_leaves_the_index_as_it_was(copy, tmp_path):
    before = files_in(tmp_path / "index")
    with patch("wikigraph.index.mentions.storing._anchor_columns", side_effect=KeyError), pytest.raises(KeyError):
        copy.mentions(tmp_path / "wiki.xml")
    assert files_in(tmp_path / "index") == before


def test_what_has_no_text_or_too_little_is_refused(copy, tmp_path):
    with pytest.raises(InputError, match="has no text of pages"):
        copy.mentions(write_sql(tmp_path, {"A": []}, {}))
    tiny = sample_directory() / "german/pages.xml"
    with pytest.raises(InputError, match="too small to learn from"):
        Index.build(tiny, tmp_path / "tiny").mentions(tiny)
    plain = Index.build(graph_table([("a", "b")]), tmp_path / "plain")
    with pytest.raises(UsageError, match="list of links"):
        plain.mentions(sample_dump())
    with pytest.raises(NoMentionsError, match="need an index of a wiki's dump"):
        plain.suggest()


def test_a_newer_dump_is_read_as_it_is_and_the_differences_are_told(copy, tmp_path, caplog):
    newer = towns.pages() | MORE | {"Twice": "Ashford and [[Ashford]].", "New": "Ashford."}
    del newer["Hidden"]
    copy.mentions(write_xml(tmp_path, newer, towns.REDIRECTS))
    assert everything(copy, from_="Twice") == everything(copy, from_="Hidden") == []
    for notice in ("that the index lacks", "that the dump lacks", "have changed since"):
        assert re.search(f"{notice}.*: 1$", caplog.text, re.MULTILINE)


def test_a_page_that_comes_twice_counts_once(wiki, copy, tmp_path, caplog):
    copy.mentions([tmp_path / "wiki.xml", shutil.copy(tmp_path / "wiki.xml", tmp_path / "again.xml")])
    assert "only the first is read" in caplog.text
    assert everything(copy) == everything(wiki)


def test_an_index_of_sql_tables_takes_mentions_from_xml(tmp_path, caplog):
    texts = towns.pages() | MORE
    links = {title: re.findall(r"\[\[([A-Z]\w+)[]|]", text) for title, text in texts.items()}
    links["Hidden"] = ["Ashwick"]  # As if a template made that link.
    of_sql = Index.build(write_sql(tmp_path, links, towns.REDIRECTS), tmp_path / "index")
    of_sql.mentions(write_xml(tmp_path, texts, towns.REDIRECTS))
    assert everything(of_sql, from_="Hidden") == []
    assert everything(of_sql, from_="Linked", to="Belford")
    assert "does not know its disambiguation pages" in caplog.text


def test_columns_leave_the_suggestions_and_a_new_build_drops_them(wiki, copy, tmp_path, caplog):
    copy.attach(pa.table({"title": ["Twice"], "mine": [1]}))
    assert everything(Index(copy.directory), where="mine=1") == everything(wiki, from_="Twice")
    rebuilt = Index.build(tmp_path / "wiki.xml", copy.directory)
    assert re.search("suggested links .* are dropped. `wikigraph mentions .* DUMP`", caplog.text)
    assert (rebuilt.has_mentions, rebuilt.added_columns) == (False, ["mine"])
    with pytest.raises(NoMentionsError, match="wikigraph mentions"):
        rebuilt.suggest()
    with pytest.raises(UsageError, match="wikigraph mentions"):
        rebuilt.sql("from anchors")


def test_a_damaged_file_is_told(copy, tmp_path):
    sentences = min((tmp_path / "index").glob("added-*"))
    content = bytearray(sentences.read_bytes())
    del copy
    frame = content.index(b"\x28\xb5\x2f\xfd")  # The start of a frame of Zstandard.
    content[frame : frame + 4] = b"oops"
    sentences.write_bytes(content)
    with pytest.raises(InputError, match="is damaged"):
        Index(tmp_path / "index").suggest()


def test_stored_suggestions_of_format_1():
    """They are of the towns and of the page Twice."""
    stored = Index(STORED / "mentions-1")
    stored.verify()
    (row,) = everything(stored, from_="Twice", to="Ashford")
    assert (row["wikitext"], row["context"]) == ("[[Ashford|Old Ashford]]", "A road leads to Old Ashford from here.")
    assert rows_of(stored.sql("select target, links from anchors where text = 'boats'")) == [("Ferry", 120)]
