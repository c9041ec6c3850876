"""`about`, and the published sums that an index keeps for it."""

import hashlib
import shutil
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa
import pytest

from tests.reference import dump, graph_table, page, rows_of
from wikigraph import Index, sample_dump
from wikigraph.read.download_list import LIST_NAME, DownloadList, ListedFile

NAME = "xxwiki-20261001-pages-articles.xml"
CONTENT = sample_dump().read_bytes()
SHA1 = hashlib.sha1(CONTENT).hexdigest()
MD5 = hashlib.md5(CONTENT).hexdigest()
SUMS = "xxwiki-20261001-sha1sums.txt"


def facts_of(wiki):
    rows = rows_of(wiki.about())
    assert len(dict(rows)) == len(rows)
    return dict(rows)


def facts_beside(folder, files, **options):
    for name, content in (files | {NAME: CONTENT}).items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return facts_of(Index.build(folder / NAME, folder / "index", **options))


def download_list(size):
    return DownloadList("xxwiki", "20261001", [ListedFile(NAME, size, "md5", MD5)]).to_json()


def test_a_dump(tmp_path):
    facts = facts_beside(tmp_path, {SUMS: f"{SHA1}  {NAME}\n"}, damping=0.5)
    expected = {"date": "2026-10-01", "source": NAME, "source bytes": str(len(CONTENT)), "damping": "0.5"}
    expected |= {"pages": "91", "links": "400", "format": "2", "version": version("wikigraph"), "partial": "no"}
    assert facts.items() >= expected.items()
    assert facts["citation"] == (
        f"PageRank (damping 0.5) over 91 pages and 400 links was computed with wikigraph {version('wikigraph')} from "
        f"the XML dump of {facts['wiki']} dated 2026-10-01 ({NAME}, SHA-1 {SHA1})."
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "unknown"),
        ({SUMS: f"{'0' * 40}  {NAME}\n{SHA1}  {NAME}\n"}, f"SHA-1 {SHA1}"),
        ({SUMS: f"\ufeff{SHA1.upper()} *{NAME}\r\n"}, f"SHA-1 {SHA1}"),
        ({SUMS: f"{SHA1}  ./{NAME}".encode("utf-16")}, f"SHA-1 {SHA1}"),
        ({SUMS: f"{SHA1}  {NAME}\n", "xxwiki-20261001-md5sums.txt": f"{MD5}  {NAME}\n"}, f"SHA-1 {SHA1}"),
        ({SUMS: f"{MD5}  other\r{SHA1}  {NAME}\r"}, f"SHA-1 {SHA1}"),
        ({"SHA256SUMS": f"{'a' * 64}  {NAME}\n"}, f"SHA-256 {'a' * 64}"),
        ({SUMS: f"{SHA1}  {NAME}.bz2\n{SHA1[1:]}  {NAME}\n"}, "unknown"),
        ({SUMS: "<html>404</html>"}, "unknown"),
        ({LIST_NAME: download_list(len(CONTENT)), SUMS: f"{SHA1}  {NAME}\n"}, f"MD5 {MD5}"),
    ],
)
def test_a_published_sum_is_copied_and_never_invented(tmp_path, files, expected):
    assert facts_beside(tmp_path, files)["source published sum"] == expected


def test_a_file_that_has_changed_since_its_download_gets_no_sum(tmp_path, caplog):
    assert facts_beside(tmp_path, {LIST_NAME: download_list(len(CONTENT) + 1)})["source published sum"] == "unknown"
    assert "published checksum is not kept" in caplog.text


def test_a_list_that_cannot_be_read_does_not_cost_the_index(tmp_path, caplog):
    (tmp_path / LIST_NAME).write_text("{")
    (tmp_path / "graph.tsv").write_text("a\tb\n")
    assert facts_of(Index.build(tmp_path / "graph.tsv", tmp_path / "index"))["source published sum"] == "unknown"
    assert "published checksums are not kept" in caplog.text


def test_sql_tables_with_wikimedias_list(shared, tmp_path):
    """The list is of another wiki, whose name the tables take."""
    for table in ("page", "pagelinks", "redirect"):
        original = shared / f"data/sql/crwiki-20160111/crwiki-20160111-{table}.sql.gz"
        shutil.copy(original, tmp_path / f"frwiki-20261001-{table}.sql.gz")
    shutil.copy(shared / "data/downloads/frwiki-20261001-sha1sums.head.txt", tmp_path / "frwiki-20261001-sha1sums.txt")
    facts = facts_of(Index.build(sorted(tmp_path.glob("*.gz")), tmp_path / "index"))
    assert facts["source 2"] == "frwiki-20261001-pagelinks.sql.gz"
    assert facts["source 2 published sum"] == "SHA-1 f5409c486caf367a7d08e7f687303cbdbdf8800b"
    assert facts["citation"].endswith("dated 2026-10-01 (frwiki-20261001-pagelinks.sql.gz and 2 more files).")


@pytest.mark.parametrize(("red_links", "is_doubted"), [(3, False), (4, True)])
def test_a_dump_of_mostly_red_links_is_not_called_whole(tmp_path, red_links, is_doubted):
    text = "[[B]]" + "".join(f"[[Missing {number}]]" for number in range(red_links))
    (tmp_path / "head.xml").write_bytes(dump(page("A", text), page("B", "")))
    facts = facts_of(Index.build(tmp_path / "head.xml", tmp_path / "index"))
    assert facts["partial"].startswith("probably" if is_doubted else "no")
    assert ("probably a part of the XML dump" in facts["citation"]) == is_doubted


def test_a_partial_dump_is_cited_as_one(tmp_path):
    (tmp_path / "cut.xml").write_bytes(CONTENT[:9000])
    facts = facts_of(Index.build(tmp_path / "cut.xml", tmp_path / "index", allow_truncated=True))
    assert "ends early" in facts["partial"]
    assert "from part of the XML dump" in facts["citation"]


def test_a_graph_with_added_columns(tmp_path, job):
    wiki = Index.build(graph_table([("a", "b")]), tmp_path / "index")
    wiki.attach(pa.table({"title": ["a"], "note": ["x"]}))
    wiki.measure("cheirank")
    facts = facts_of(wiki)
    assert (facts["column note"], facts["column cheirank"]) == ("text, attached", "float, by `measure cheirank`")
    assert not facts.keys() & {"wiki", "redirects"}
    assert facts["citation"].endswith("from a graph.")
    assert job("about", "index").stdout.splitlines() == ["fact\tvalue", *map("\t".join, facts.items())]


def test_format_1_says_what_it_did_not_keep():
    facts = facts_of(Index(Path(__file__).parents[1] / "store/stored/index-1"))
    not_kept = {fact for fact, value in facts.items() if "format 1 did not keep" in value}
    assert not_kept == {"source published sum", "broken redirects", "disambiguation pages", "version"}
    assert (facts["pages"], facts["format"]) == ("3", "1")
    assert "wikigraph (version unknown)" in facts["citation"]
