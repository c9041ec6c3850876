"""Answers as spreadsheets, read back with openpyxl."""

import errno
import itertools
import math
import re
import zipfile
from decimal import Decimal

import pyarrow as pa
import pytest
from lxml import etree

from wikigraph import OutputError, write_table
from wikigraph.write.documents import document

TITLES = ["007", "December 21", "=1+1", "{=1}", "1e5", "TRUE", "http://a.org", "  a ", "'a", "😀", "a\nb", "<&>"]
TITLES += ["_x000D_", "_x0041_x0042_", "<r><t>a</t></r>"]


@pytest.fixture
def sheet_of(package, tmp_path):
    def written(table):
        write_table(table, tmp_path / "a.xlsx")
        assert [path.name for path in tmp_path.iterdir()] == ["a.xlsx"]
        return package("openpyxl").load_workbook(tmp_path / "a.xlsx").active

    return written


def test_a_title_is_always_a_text_cell(sheet_of):
    cells = sheet_of(pa.table({"=title": TITLES}))["A"]
    assert [cell.value for cell in cells] == ["=title", *TITLES]
    assert {(cell.data_type, cell.number_format, cell.hyperlink) for cell in cells} == {("s", "@", None)}


def test_control_characters_are_written_as_excel_reads_them(tmp_path):
    """openpyxl leaves the codes in a cell alone, so they are decoded here, run by run."""
    titles = ["a\x01b\rc", "_x000D_\r", "_x005F_", "\uffff"]
    write_table(pa.table({"title": titles}), tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        cells = etree.fromstring(book.read("xl/worksheets/sheet1.xml")).iter("{*}is")

    def decoded(run):
        return re.sub("_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), run.text)

    assert ["".join(map(decoded, cell.iter("{*}t"))) for cell in cells] == ["title", *titles]


def test_other_values_keep_their_types(sheet_of, caplog):
    row = {"int": 10**15 - 1, "float": 0.1, "sum": Decimal(12), "bool": False, "null": None, "list": ["a", "b"]}
    _, values = sheet_of(pa.Table.from_pylist([row])).rows
    assert [cell.value for cell in values] == [10**15 - 1, 0.1, 12, False, None, "a|b"]
    assert [cell.data_type for cell in values] == ["n", "n", "n", "b", "n", "s"]
    assert not caplog.text


def test_a_number_that_excel_would_change_is_text(sheet_of, caplog):
    row = {"id": 2**53 + 1, "nan": math.nan, "inf": -math.inf, "long": Decimal("0.1234567890123456")}
    _, values = sheet_of(pa.Table.from_pylist([row])).values
    assert values == ("9007199254740993", "nan", "-inf", "0.1234567890123456")
    assert "4 numbers as text" in caplog.text


def test_the_header_is_bold_frozen_and_filters(sheet_of):
    sheet = sheet_of(pa.table({"n": [1, 2], "title": ["日本" * 5, "a"], "note": ["x" * 500, ""]}))
    assert [cell.font.b for cell in sheet["A"]] == [True, False, False]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:C3")
    assert [int(sheet.column_dimensions[letter].width) for letter in "ABC"] == [6, 22, 60]
    assert list(sheet_of(pa.table({"n": [1]}).slice(0, 0)).values) == [("n",)]


def test_a_text_too_long_for_a_cell_says_that_it_was_cut(sheet_of, caplog):
    _, fits, *too_long = (
        cell.value for cell in sheet_of(pa.table({"a": ["x" * 32767, "x" * 32768, "😀" * 16384]}))["A"]
    )
    assert fits == "x" * 32767
    for text in too_long:
        assert text.endswith("[cut: too long for a cell]")
        assert 32766 <= len(text.encode("utf-16-le")) // 2 <= 32767
    assert "2 cells had more than the 32,767 characters" in caplog.text


def test_too_many_rows_are_refused_before_a_cell_is_written(tmp_path, monkeypatch):
    monkeypatch.delattr("xlsxwriter.Workbook")
    (tmp_path / "a.xlsx").write_text("earlier")
    table = pa.table({"n": pa.nulls(1_048_576)})
    endless = pa.RecordBatchReader.from_batches(table.schema, itertools.cycle(table.to_batches(1000)))
    for rows in (table, endless):
        with pytest.raises(OutputError, match="holds 1,048,575 rows"):
            write_table(rows, tmp_path / "a.xlsx")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.xlsx": "earlier"}


def test_the_bytes_depend_on_the_rows_alone(tmp_path):
    table = pa.table({"title": TITLES})
    write_table(table, tmp_path / "a.xlsx")
    in_pieces = document("xlsx", table.schema, [table.slice(0, 3), table.slice(3)], tmp_path)
    assert b"".join(in_pieces) == (tmp_path / "a.xlsx").read_bytes()
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        assert {member.date_time[0] for member in book.infolist()} == {1980}
        assert set(re.findall(rb">(\d{4})-", book.read("docProps/core.xml"))) == {b"2000"}


@pytest.mark.parametrize("pieces_taken", [1, 2, 3])
def test_an_abandoned_workbook_leaves_nothing(tmp_path, pieces_taken):
    table = pa.table({"title": TITLES})
    pieces = document("xlsx", table.schema, [table, table], tmp_path)
    assert len(list(itertools.islice(pieces, pieces_taken))) == pieces_taken
    assert list(tmp_path.iterdir())
    pieces.close()
    assert not list(tmp_path.iterdir())


def test_a_full_scratch_disk_is_named(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("zipfile.ZipFile.write", fail)
    with pytest.raises(OutputError, match=r"cannot write scratch files in .*No space left"):
        write_table(pa.table({"n": [1]}), tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())
