"""`write_table` takes any Arrow table, whatever its types, names and texts."""

import csv
import datetime
import gzip
import json
import uuid
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from jobs.cli.terminal_table import aligned
from wikigraph import UsageError, write_table
from wikigraph.write.answers import AnswerRows

ID = "12345678-1234-5678-1234-567812345678"
# A value, its type, its text, and what it is in JSON.
VALUES = [
    (True, pa.bool_(), "true", True),
    (2**64 - 1, pa.uint64(), "18446744073709551615", 2**64 - 1),
    (float("inf"), pa.float32(), "inf", None),
    (Decimal("1.50"), pa.decimal128(5, 2), "1.50", 1.5),
    ("a", pa.string(), "a", "a"),
    ("a", pa.dictionary(pa.int8(), pa.string()), "a", "a"),
    (datetime.date(2020, 1, 2), pa.date32(), "2020-01-02", "2020-01-02"),
    (datetime.datetime(2020, 1, 2, 3, 4, 5), pa.timestamp("s"), "2020-01-02 03:04:05", "2020-01-02 03:04:05"),
    (pa.MonthDayNano([0, 3, 1_500_000_000]), pa.month_day_nano_interval(), "3 days 1.5 seconds", "3 days 1.5 seconds"),
    (b"a\xff", pa.binary(), r"a\xFF", r"a\xFF"),
    (uuid.UUID(ID).bytes, pa.uuid(), ID, ID),
    ('{"a":\n1}', pa.json_(), '{"a":\n1}', {"a": 1}),
    ([1, None, 2], pa.list_(pa.int8()), "1||2", [1, None, 2]),
    ([1, 2], pa.list_(pa.int8(), 2), "1|2", [1, 2]),
    (["a", None], pa.large_list(pa.large_string()), "a|", ["a", None]),
    ([["a"], [], None], pa.list_(pa.list_(pa.string())), '[["a"],[],null]', [["a"], [], None]),
    ({"a": 1, "b": None}, pa.struct({"a": pa.int8(), "b": pa.string()}), '{"a":1,"b":null}', {"a": 1, "b": None}),
    ([("k", 1)], pa.map_(pa.string(), pa.int8()), '[{"key":"k","value":1}]', [{"key": "k", "value": 1}]),
    (None, pa.null(), "", None),
]


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(("value", "kind", "text", "in_json"), VALUES, ids=str)
def test_every_type_in_every_format(tmp_path, value, kind, text, in_json):
    table = pa.table({"v": pa.array([value, None, value], kind)}).slice(1)
    for ending in ("tsv", "csv", "jsonl", "wiki", "xlsx", "parquet"):
        assert write_table(table, tmp_path / f"a.{ending}") == 2
    assert read_csv(tmp_path / "a.csv") == [["v"], [""], [text]]
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())) == [{"v": None}, {"v": in_json}]
    assert pq.read_table(tmp_path / "a.parquet")["v"].null_count == table["v"].null_count
    assert len(aligned(table).split("\n")) == 3


def test_names_may_be_any_text_and_may_repeat(tmp_path, caplog):
    table = pa.table([[1], [2], [3], [4], [5]], ["a", "a", "a_1", 'round("x", 2)', "-b\tc"])
    for ending in ("tsv", "csv", "jsonl", "parquet"):
        write_table(table, tmp_path / f"a.{ending}")
    assert read_csv(tmp_path / "a.csv")[0] == ["a", "a", "a_1", 'round("x", 2)', "'-b\tc"]
    assert (tmp_path / "a.tsv").read_text() == 'a\ta\ta_1\tround("x", 2)\t-b\\tc\n1\t2\t3\t4\t5\n'
    distinct = {"a": 1, "a_2": 2, "a_1": 3, 'round("x", 2)': 4, "-b\tc": 5}
    assert json.loads((tmp_path / "a.jsonl").read_text()) == distinct
    assert pq.read_table(tmp_path / "a.parquet").to_pylist() == [distinct]
    assert "written as 'a_2'" in caplog.text
    assert aligned(table).splitlines()[1].split() == list("12345")


def test_a_line_break_breaks_no_row_of_tsv(tmp_path, caplog):
    write_table(pa.table({"a": ["x\ty\r\nz", "back\\slash\r."], "b": [["\n"], []]}), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_bytes() == b"a\tb\nx\\ty\\r\\nz\t\\n\nback\\slash\r.\t\n"
    assert "in 2 fields, tabs and line breaks" in caplog.text


def test_csv_guards_every_formula_but_a_number_that_is_no_title(tmp_path):
    texts = ["-5", "+1.5e3", "-1+1"]
    write_table(pa.table({"title": texts, "mine": texts, "redirects": [["=a", "b,c"], [], []]}), tmp_path / "a.csv")
    assert read_csv(tmp_path / "a.csv")[1:] == [
        ["'-5", "-5", "'=a|b,c"],
        ["'+1.5e3", "+1.5e3", ""],
        ["'-1+1", "'-1+1", ""],
    ]


def test_wikitext_by_any_of_its_names(tmp_path):
    table = pa.table({"title": ["Sun"]})
    write_table(table, tmp_path / "a.WIKI")
    write_table(table, tmp_path / "a.wikitext.gz")
    write_table(table, tmp_path / "a.txt", format="wikitext")
    text = (tmp_path / "a.WIKI").read_bytes()
    assert b"| [[Sun]]\n" in text
    assert gzip.decompress((tmp_path / "a.wikitext.gz").read_bytes()) == (tmp_path / "a.txt").read_bytes() == text


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("a.xlsx", "csv", "asks for a spreadsheet"),
        ("a.csv", "xlsx", "ends in .xlsx"),
        ("parts/", "xlsx", "ends in .xlsx"),
        ("parts/", "wikitext", "is one file"),
        ("a.xlsx.gz", None, "cannot tell what to write"),
        ("a.graphml", None, "linkgraph or links"),
        ("a.txt", "html", "must be tsv or"),
    ],
)
def test_a_name_and_a_format_that_do_not_fit(tmp_path, name, format, message):
    with pytest.raises(UsageError, match=message):
        write_table(pa.table({"n": [1]}), f"{tmp_path}/{name}", format=format)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("limit", "pieces_taken"), [(0, 0), (3, 1), (4, 2), (10**30, 3)])
def test_a_limit_takes_no_more_pieces_than_it_needs(limit, pieces_taken):
    table = pa.table({"n": range(9)})
    pieces = iter(table.to_batches(3))
    assert AnswerRows(table.schema, pieces).first(limit).table()["n"].to_pylist() == list(range(9))[:limit]
    assert len(list(pieces)) == 3 - pieces_taken
