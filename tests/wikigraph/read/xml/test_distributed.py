"""The task that scans a dump in a distributed file system, given the pieces that Hadoop would cut."""

from tests.reference import dump, page
from wikigraph.engine.local import LocalEngine
from wikigraph.read.source import Source
from wikigraph.read.wikitext.simple import SimpleScanner
from wikigraph.read.xml.distributed import scan_partition
from wikigraph.read.xml.header import open_dump
from wikigraph.read.xml.scan import Closing, Opening, ScannedBatch


def records_of(xml, tmp_path):
    path = tmp_path / "dump.xml"
    path.write_bytes(xml)
    opened = open_dump(Source.at(str(path), LocalEngine.file_system(str(path))))
    pieces = [b"<page>" + piece for piece in xml.split(b"<page>")]
    return list(scan_partition(opened, SimpleScanner, b"", 0, pieces))


def test_the_pieces_are_read_as_one_file(tmp_path):
    _, *batches, closing = records_of(dump(page("A", "[[B]]"), page("C", "[[D]]"), page("E", "[[F]]")), tmp_path)
    assert b"".join(batch.block.lines.joined() for batch in batches) == b"a\tb\nc\td\ne\tf\n"
    assert closing.closes_root
    assert not closing.truncated


def test_the_scan_ends_at_a_damaged_page_however_many_pieces_are_left(tmp_path, monkeypatch):
    monkeypatch.setattr("wikigraph.read.xml.window.READ_BYTES", 200)
    damaged = "<page><title>X</wrong></page>"
    later = [page(f"P{k}", "[[A]]") for k in range(50)]
    records = records_of(dump(page("A", "[[B]]"), page("C", "[[D]]"), damaged, *later), tmp_path)
    assert [type(record) for record in records] == [Opening, ScannedBatch, Closing]
    assert "not well-formed" in records[-1].problem
