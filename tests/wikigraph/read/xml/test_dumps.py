"""Dumps as people have them, and the files that they mistake for one."""

import bz2
import csv
import gzip
import hashlib
import lzma
import tracemalloc

import pytest

from minispark import SparkContext
from minispark.fs import codec
from tests.reference import dump, links, page, rows_of, small_blocks
from wikigraph import InputError, LinkGraph, TruncatedInputError, sample_dump
from wikigraph.read.wikitext.simple import SimpleScanner

PAGES = [page(f"Łódź {k}", f"[[AT&T]] and [[Target {k}|a label]]") for k in range(40)]
XML = dump(*PAGES)
REAL_DUMPS = [
    "enwiki-2006-100mb.xml.bz2", "enwiki-2016-head.xml.bz2", "enwiki-2022-truncated.xml.bz2", "enwiki-2012-p1.xml.gz",
    "enwiki-2012-p3.xml.gz", "tnwiki-2019-multistream.xml.bz2", "elwiki-2023-truncated.xml.xz",
    "jawiki-2022-truncated.xml.bz2", "bgwiki-2017-utf16.xml.bz2", "enwiktionary-2015-multistream.xml.bz2",
    "aawiki-2026-history.xml.7z", "commons-2025-slots.xml",
]  # fmt: skip


@pytest.fixture
def read(tmp_path):
    def rows(data, context=None, **options):
        (tmp_path / "dump.xml").write_bytes(data)
        return rows_of(LinkGraph(tmp_path / "dump.xml", **options).to_table(context))

    return rows


def expected_digest(shared, name):
    with open(shared / "data/dumps/expected.tsv") as file:
        rows = {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
    assert sorted(rows) == sorted(REAL_DUMPS)
    return rows[name]["sha256"]


@pytest.mark.parametrize("name", REAL_DUMPS)
def test_real_dumps_give_the_rows_of_another_program(shared, program, tmp_path, name):
    path = shared / "data/dumps" / name
    if name.endswith(".7z"):
        program("7z")
    LinkGraph(path, allow_truncated="truncated" in name).write(tmp_path / "graph.tsv")
    assert hashlib.sha256((tmp_path / "graph.tsv").read_bytes()).hexdigest() == expected_digest(shared, name)


@pytest.mark.parametrize(("block_bytes", "workers"), [(100_000, 1), (3_000_000, 3)])
@pytest.mark.parametrize("plain", [False, True])
def test_a_real_dump_gives_the_same_bytes_for_any_splits(shared, tmp_path, block_bytes, workers, plain):
    path = shared / "data/dumps" / (name := "tnwiki-2019-multistream.xml.bz2")
    if plain:
        (tmp_path / "plain.xml").write_bytes(bz2.decompress(path.read_bytes()))
    with small_blocks(block_bytes, workers) as context:
        LinkGraph(tmp_path / "plain.xml" if plain else path).write(tmp_path / "graph.tsv", context)
    assert hashlib.sha256((tmp_path / "graph.tsv").read_bytes()).hexdigest() == expected_digest(shared, name)


@pytest.mark.parametrize("name", ["elwiki-2023-truncated.xml.xz", "jawiki-2022-truncated.xml.bz2"])
def test_other_scripts_stay_on_the_fast_path(shared, tmp_path, monkeypatch, name):
    monkeypatch.delattr(SimpleScanner, "add_parsed")
    assert LinkGraph(shared / "data/dumps" / name, allow_truncated=True).write(tmp_path / "graph.tsv").rows > 80_000


FORMS = {
    "gzip": gzip.compress(XML),
    "xz": lzma.compress(XML),
    "zstd": codec(".zst").compress(XML[:500]) + codec(".zst").compress(XML[500:]),
    "three bzip2 streams": b"".join(map(bz2.compress, [XML[:76], XML[76:-13], XML[-13:]])),
    "byte-order mark and CRLF": b"\xef\xbb\xbf" + XML.replace(b"\n", b"\r\n"),
    "declaration and comments": b'<?xml version="1.0" encoding="UTF-8"?>\n<!-- hi -->' + XML + b"<!-- <page> -->\n",
    "blank line on top": b'\n<?xml version="1.0"?>' + XML,
    "UTF-16": XML.decode().encode("utf-16"),
    "UTF-16, big-endian, declared as UTF-8": f'\ufeff<?xml version="1.0" encoding="utf-8"?>{XML.decode()}'.encode(
        "utf-16-be"
    ),
    "Latin-2": f'<?xml version="1.0" encoding="ISO-8859-2"?>{XML.decode()}'.encode("iso-8859-2"),
    "character references": XML.decode().encode("ascii", "xmlcharrefreplace"),
    "no namespace, no attributes": b"<mediawiki>" + XML[XML.index(b"\n") :].replace(b' xml:space="preserve"', b""),
    "prefixed names": XML.replace(b"<", b"<m:").replace(b"<m:/", b"</m:").replace(b"xmlns=", b"xmlns:m="),
    "an internal entity": b'<!DOCTYPE mediawiki [<!ENTITY t "Target">]>' + XML.replace(b"Target", b"&t;"),
    "bare pages": "".join(PAGES).encode(),
    "bare pages in UTF-16": "".join(PAGES).encode("utf-16"),
    "two dumps run together": dump(*PAGES[:15]) + b'<?xml version="1.0"?>\n' + dump(*PAGES[15:]),
    "one line": XML.replace(b"\n", b""),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_rows(read, form):
    expected = [row for k in range(40) for row in [(f"łódź {k}", "at&t"), (f"łódź {k}", f"target {k}")]]
    assert read(FORMS[form]) == expected
    with small_blocks(700) as context:
        assert read(FORMS[form], context) == expected


def test_an_empty_text_does_not_swallow_the_next_page(read):
    empty = '<page><title>E</title><revision><text bytes="0" /></revision></page>'
    assert read(dump(empty, page("A", "[[B]]"))) == [("a", "b")]


def test_only_the_main_slot_of_the_newest_revision_counts(read):
    def revision(year, text):
        slot = "<content><role>x</role><text>[[Slot]]</text></content><novel><text>[[Novel]]</text></novel>"
        return f"<revision><timestamp>{year}-01-01T00:00:00Z</timestamp><text>{text}</text>{slot}</revision>"

    revisions = (
        revision(2001, "[[Old]]") + revision(2009, "[[Tie]]") + revision(2009, "[[B]]") + revision(2005, "[[C]]")
    )
    for oddity in ("", "<!-- for lxml -->"):
        assert read(dump(f"<page><title>A</title>{oddity}{revisions}</page>")) == [("a", "b")]


def test_parts_in_a_directory_come_in_page_order(tmp_path):
    for number in (10, 2, 1):
        part = bz2.compress(dump(page(f"P{number}", "[[X]]")))
        (tmp_path / f"wiki-pages-articles-multistream{number}.xml-p{number}p{number}9.bz2").write_bytes(part)
    for other in ("wiki-multistream-index1.txt-p1p19.bz2", "wiki-md5sums.txt", "wiki.xml.bz2-rss.xml", ".hidden.xml"):
        (tmp_path / other).write_text("no dump")
    assert rows_of(LinkGraph(tmp_path).to_table()) == [("p1", "x"), ("p2", "x"), ("p10", "x")]


@pytest.mark.parametrize(
    "names", [("w.xml", "w-multistream.xml.bz2"), ("w.xml.bz2", "w1.xml-p1p9.bz2"), ("w1.xml", "w2.xml.part")]
)
def test_a_directory_with_pages_twice_or_half_fetched_is_refused(tmp_path, names):
    for name in names:
        (tmp_path / name).write_bytes(XML)
    with pytest.raises(InputError, match=r"twice|not finished"):
        LinkGraph(tmp_path).to_table()


LAUGHS = "".join(f'<!ENTITY e{k + 1} "{f"&e{k};" * 10}">' for k in range(10))
WRONG = [
    (b"", "is empty"),
    (gzip.compress(b"\n"), "is empty"),
    (b"<!DOCTYPE html>\n<html><body>404</body></html>", "an HTML page"),
    (b"7z\xbc\xaf\x27\x1c" + bytes(30), r"a \.7z archive"),
    (gzip.compress(b"-- MySQL dump 10.19\nCREATE TABLE x"), "an SQL dump.*pages-articles"),
    (b"/*M!999999\\- enable the sandbox mode */\n-- MariaDB dump", "an SQL dump"),
    (dump("<logitem><id>1</id></logitem>"), "a logging dump.*pages-articles"),
    (
        dump('<page><title>A</title><revision><text id="7" bytes="9" /></revision></page>'),
        "a stub dump.*pages-articles",
    ),
    (bz2.compress(b"597:10:AccessibleComputing\n"), "the index"),
    (b"<catalog><book/></catalog>", "the root <catalog>"),
    (b"a\tb\n", "does not start with a tag"),
    (XML.replace(b"Target 7", b"Target & 7"), r"not well-formed.*at byte [\d,]+, after the page 'Łódź 6'"),
    (XML.replace(b"Target 7", b"Target \xe9"), "not well-formed"),
    (XML.replace(b"Target 7", b"\0" * 512), "not well-formed"),
    (XML.replace(b"Target 7", b"<!-- open"), "not well-formed"),
    (XML.replace(b"Target 7", b"&nbsp;"), "not well-formed"),
    (XML + b"junk\n" + XML, "not well-formed"),
    (dump("<page><revision/></page>"), "without a <title>"),
    (dump(page("x" * 5000, "")), "title of more than 4,096 bytes"),
    (f'<!DOCTYPE m [<!ENTITY e0 "ha">{LAUGHS}]>'.encode() + XML.replace(b"Target 7", b"&e10;"), "[Ee]ntity"),
    (gzip.compress(XML)[:-8] + bytes(8), "damaged"),
    (lzma.compress(XML)[:100] + bytes(900), "damaged"),
]


@pytest.mark.parametrize(("data", "message"), WRONG, ids=[message for _, message in WRONG])
def test_the_wrong_kind_of_file_is_named_for_what_it_is(read, data, message):
    with pytest.raises(InputError, match=rf"dump\.xml .*{message}"):
        read(data)


def test_a_real_stub_dump_is_refused(shared):
    with pytest.raises(InputError, match="a stub dump"):
        LinkGraph(shared / "data/dumps/stub-history.xml.gz").to_table()


def test_an_external_entity_is_not_loaded(read, tmp_path):
    (tmp_path / "secret.txt").write_text("Secret")
    doctype = f'<!DOCTYPE mediawiki [<!ENTITY s SYSTEM "{(tmp_path / "secret.txt").as_uri()}">]>'
    with pytest.raises(InputError, match="Entity 's' not defined"):
        read(doctype.encode() + XML.replace(b"Target 7", b"&s;"))


CUT = XML.index("Łódź 30".encode())
TRUNCATED = {
    "inside a page": XML[: CUT + 60],
    "inside a character": XML[: CUT + 1],
    "between pages": XML[: XML.rindex(b"<page>", 0, CUT)],
    "between bzip2 streams": bz2.compress(XML[:CUT]),
    "inside a bzip2 block": bz2.compress(XML[:CUT]) + bz2.compress(XML[CUT:])[:-30],
    "gzip": gzip.compress(XML[:CUT]) + gzip.compress(XML[CUT:])[:12],
    "zstd": codec(".zst").compress(XML[:CUT]) + codec(".zst").compress(XML[CUT:])[:-9],
    "UTF-16": XML[:CUT].decode().encode("utf-16") + b"A",
    "bare pages": XML[XML.index(b"<page>") : CUT],
}


@pytest.mark.parametrize("how", TRUNCATED)
@pytest.mark.parametrize("sort", [False, True])
def test_a_dump_that_ends_early(read, caplog, how, sort):
    with small_blocks(900) as context:
        with pytest.raises(TruncatedInputError, match=r"dump\.xml ends early.*`allow_truncated=True`"):
            read(TRUNCATED[how], context, sort=sort)
        assert sorted(read(TRUNCATED[how], context, sort=sort, allow_truncated=True)) == sorted(links(XML)[:60])
    assert "ends early" in caplog.text


@pytest.mark.parametrize("how", ["inside a page", "between pages", "inside a bzip2 block"])
def test_a_file_that_visibly_ends_early_is_refused_before_any_task(read, how):
    with SparkContext() as context:
        with pytest.raises(TruncatedInputError):
            read(TRUNCATED[how], context)
        assert context.stageMetrics() == []


@pytest.mark.parametrize("stream", range(1, 8))
@pytest.mark.parametrize("byte", [0, 5, 11, 60, -2], ids=["header", "magic", "checksum", "data", "stream checksum"])
def test_a_damaged_bzip2_block_is_never_a_silent_gap(read, stream, byte):
    # Each stream holds whole pages, so the XML would be well-formed without it.
    streams = [bytearray(bz2.compress(text.encode())) for text in ["<mediawiki>", *PAGES[:7], "</mediawiki>"]]
    streams[stream][byte] ^= 0x10
    with small_blocks(2500) as context, pytest.raises(InputError, match="damaged"):
        read(b"".join(streams), context, allow_truncated=True)


def peak_memory(path, output):
    with SparkContext("local[1]") as context:
        LinkGraph(path, limit=1).write(output, context)
        tracemalloc.start()
        summary = LinkGraph(path).write(output, context)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return summary, peak


def test_a_long_history_is_not_held_in_memory(tmp_path):
    def revision(year):
        return (
            f"<revision><timestamp>{year}-01-01T00:00:00Z</timestamp><text>[[Y{year}]]{'x' * 200_000}</text></revision>"
        )

    years = [1000 + k * 37 % 500 for k in range(500)]
    (tmp_path / "dump.xml").write_bytes(dump(f"<page><title>A</title>{''.join(map(revision, years))}</page>"))
    assert peak_memory(tmp_path / "dump.xml", tmp_path / "graph.tsv")[1] < 20e6
    assert (tmp_path / "graph.tsv").read_text() == "a\ty1499\n"


def test_many_pages_are_not_held_in_memory(tmp_path):
    (tmp_path / "dump.xml").write_bytes(
        dump(page("A title of ordinary length", "[[A target]] and more text. " * 99) * 50_000)
    )
    summary, peak = peak_memory(tmp_path / "dump.xml", tmp_path / "graph.tsv")
    assert summary.rows == 4_950_000
    assert peak < (tmp_path / "graph.tsv").stat().st_size / 2


@pytest.mark.parametrize("oddity", ["", "<!-- for lxml -->"])
def test_a_revision_may_be_large_but_has_a_limit(read, oddity):
    def with_text(size):
        return dump(f"<page><title>A</title>{oddity}<revision><text>{'x' * size}[[B]]</text></revision></page>")

    assert read(with_text(30 << 20)) == [("a", "b")]
    with pytest.raises(InputError, match="more than 64 MB"):
        read(with_text(66 << 20))


@pytest.mark.parametrize("rules", ["simple", "mediawiki"])
def test_a_small_dump_gives_the_same_rows_without_the_page_kernel(monkeypatch, tmp_path, rules):
    graph = LinkGraph(sample_dump(), rules=rules)
    summary = graph.write(tmp_path / "kernel.tsv")
    monkeypatch.setattr("wikigraph.read.xml.reader._SMALL_BYTES", 1 << 16)
    monkeypatch.delattr("wikigraph.read.xml.reader.index_pages")
    assert graph.write(tmp_path / "lxml.tsv") == summary
    assert (tmp_path / "lxml.tsv").read_bytes() == (tmp_path / "kernel.tsv").read_bytes() != b""
