"""What a file is, and that no reader is put off by the signs that only another reader needs."""

import gzip
import io
import lzma
import tarfile

import pytest

from minispark.fs import LocalFileSystem, codec
from tests.reference import rows_of
from wikigraph import Index, InputError, PageRank
from wikigraph.read.kinds import FileKind, finished_name, kind_by_name, likely_kind, proven_kind
from wikigraph.read.run_names import dated_name, run_named
from wikigraph.read.source import Source
from wikigraph.read.xml.header import open_dump


def source_with(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    return Source.at(str(tmp_path / "file"), LocalFileSystem())


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("enwiki-20261001-pages-articles1.xml-p1p41242.bz2", FileKind.XML_DUMP),
        ("enwiki-2026-10-01-p1p9.xml.bz2.crdownload", FileKind.XML_DUMP),
        ("EXPORT.XML", FileKind.XML_DUMP),
        ("enwiki-20261001-page.sql.gz.part", FileKind.SQL_DUMP),
        ("enwiki-20261001-siteinfo-namespaces.json.gz", FileKind.SITE_INFO),
        ("siteinfo.json", FileKind.SITE_INFO),
        ("enwiki-20261001-pages-articles-multistream-index1.txt-p1p41242.bz2", FileKind.MULTISTREAM_INDEX),
        ("enwiki-latest-page.sql.gz-rss.xml", FileKind.RSS_FEED),
        ("enwiki-20261001-sha1sums.txt", FileKind.CHECKSUM_LIST),
        ("SHA256SUMS", FileKind.CHECKSUM_LIST),
        ("dump.xml.md5", FileKind.OTHER_CHECKSUMS),
        ("._dump.xml", None),
        ("links.tsv.gz", None),
    ],
)
def test_names(name, kind):
    assert kind_by_name(name) is kind


def test_the_name_of_a_download_once_it_is_whole():
    assert [finished_name(name) for name in ("a.xml.partial", "a.xml.PART", "a.xml")] == ["a.xml"] * 3


@pytest.mark.parametrize(
    ("head", "kind"),
    [
        (b"PAR1\x15\x04", FileKind.PARQUET),
        (b"-- MariaDB dump 10.19\n", FileKind.SQL_DUMP),
        (b"--\n-- PostgreSQL database dump\n", FileKind.POSTGRESQL_DUMP),
        (b'{"source":"A","target":"B"}\n', FileKind.JSON_LINES),
    ],
)
def test_proofs(head, kind):
    assert proven_kind(head) is likely_kind(head) is kind


@pytest.mark.parametrize(
    ("head", "kind"),
    [
        ("\ufeff\n<mediawiki>".encode("utf-16-le"), FileKind.XML_DUMP),
        (b'<?xml version="1.0"?>\n<!-- a proxy -->\n<!DOCTYPE html>', FileKind.HTML),
        (b"<!-- a --><mediawiki><!-- b --><html>", FileKind.XML_DUMP),
        (b"  create table page (", FileKind.SQL_DUMP),
        (b"615:10:AccessibleComputing\n", FileKind.MULTISTREAM_INDEX),
        (b"[1, 2]", FileKind.JSON),
    ],
)
def test_hints_prove_nothing(head, kind):
    assert (likely_kind(head), proven_kind(head)) == (kind, None)


# A graph with one of these as its first title is not taken for a wiki's file.
ODD_TITLES = ["[citation needed]", "{a}", "<3", "--", "12:3: A film", "PAR1", "PK", "ARROW1", "SQLite format 3"]
# These are hints of XML or SQL, so only the jobs that take nothing but a table can read such a graph.
HINTING_TITLES = ["<html>", "<page>", "<?xml", "-- MySQL", "INSERT INTO", "CREATE TABLE", "PRAGMA a=b"]


@pytest.mark.parametrize("title", ODD_TITLES + HINTING_TITLES)
def test_the_reader_of_tables_takes_any_first_title(tmp_path, title):
    (tmp_path / "graph").write_text(f"{title}\tB\nB\t{title}\nB\tC\n")
    assert {row[0] for row in rows_of(PageRank(tmp_path / "graph", iterations=1).to_table())} == {title, "B", "C"}


@pytest.mark.parametrize("title", ODD_TITLES)
def test_an_odd_first_title_does_not_make_a_graph_a_wiki(tmp_path, title):
    lines = [f"{title}\tB", *(f"B\tPage {number}" for number in range(9)), "BEGIN TRANSACTION;\tB"]
    (tmp_path / "graph").write_text("\n".join(lines) + "\n")
    assert len(Index.build(tmp_path / "graph", tmp_path / "index")) == 12


def test_a_page_about_a_database_does_not_make_a_dump_one(tmp_path):
    text = "A script:\nBEGIN TRANSACTION;\n-- PostgreSQL database dump\n"
    page = f"<page><title>SQL</title><revision><text>{text}</text></revision></page>"
    xml = f"<mediawiki><siteinfo><dbname>xwiki</dbname></siteinfo>{page}</mediawiki>".encode()
    assert likely_kind(xml) is FileKind.XML_DUMP
    assert open_dump(source_with(tmp_path, xml)).site.database == "xwiki"


def test_an_archive_is_refused_even_if_it_is_packed(tmp_path):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.addfile(tarfile.TarInfo("dump.xml"))
    with pytest.raises(InputError, match=r"file is a tar archive\. Unpack it first\."):
        source_with(tmp_path, gzip.compress(archive.getvalue())).head(1000)


@pytest.mark.parametrize("library", [gzip, lzma, codec(".zst")], ids=["gzip", "xz", "zstd"])
def test_the_error_of_each_decompressor_means_damage(tmp_path, library):
    packed = library.compress(b"A\tB\n" * 1000)
    with pytest.raises(InputError, match="is damaged"):
        source_with(tmp_path, packed[:6] + b"\xff" * 100).head(1000)


def test_the_run_in_a_name():
    assert run_named("dumps/enwiki-20261001-page.sql.gz") == ("enwiki", "20261001")
    assert run_named("enwiki-2026-10-01-p1p9.xml.bz2") == ("enwiki", "20261001")
    assert run_named("my-wiki.org-20261001-history.xml") == ("my-wiki.org", "20261001")
    assert run_named("enwiki-20261001-files/page.sql") is None
    assert dated_name("enwiki-latest-page.sql.gz").is_classic
    assert not dated_name("backup-2026-10-01-page.sql").is_classic


@pytest.mark.parametrize("title", ["Set in Stone", "Set theory (music)", "Drop table", "Insert into"])
@pytest.mark.parametrize("separator", "\t,")
def test_a_graph_whose_first_title_starts_as_a_statement_does(tmp_path, title, separator):
    (tmp_path / "links.txt").write_text(f"{title}{separator}Moon\nMoon{separator}Sun\n")
    assert Index.build(tmp_path / "links.txt", tmp_path / "index").path(title, "Sun") == [title, "Moon", "Sun"]


@pytest.mark.parametrize(
    "start",
    [
        "SET NAMES utf8mb4;",
        'SET SQL_MODE = "NO_AUTO_VALUE_ON_ZERO";',
        "SET FOREIGN_KEY_CHECKS=0;",
        "DROP TABLE IF EXISTS page;",
        "CREATE TABLE `page`\n(",
        "create table page (",
        "INSERT INTO page VALUES\n(1);",
    ],
)
def test_sql_that_starts_with_a_statement(start):
    assert likely_kind(start.encode()) is FileKind.SQL_DUMP
