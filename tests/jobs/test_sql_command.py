"""`wikigraph sql` as a user runs it."""

import csv
import io
import json
import os
import signal
import sys
from datetime import date

import pyarrow.parquet as pq
import pytest

from wikigraph import Index

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals or a terminal of POSIX")
# Each expression, its value in JSON, and its text in the other formats.
VALUES = [
    ("sum(170000000000000000000)", 170000000000000000000, "170000000000000000000"),
    ("1.50::decimal(4, 2)", 1.5, "1.50"),
    (f"{2**128 - 1}::uhugeint", 2**128 - 1, str(2**128 - 1)),
    ("date '2026-01-02'", "2026-01-02", "2026-01-02"),
    ("'infinity'::date", "infinity", "infinity"),
    ("timestamptz '2026-01-02 03:04:05+02'", "2026-01-02 01:04:05+00", "2026-01-02 01:04:05+00"),
    ("interval 14 months", "1 year 2 months", "1 year 2 months"),
    ("['a', 'b']", ["a", "b"], "a|b"),
    ("[1, null]", [1, None], "[1,null]"),
    ("{'NaN': ['nan'::double, 1]}", {"NaN": [None, 1.0]}, '{"NaN":[null,1.0]}'),
    ("map {'k': date '2026-01-02'}", {"k": "2026-01-02"}, '{"k":"2026-01-02"}'),
    ("'[1,\n 2]'::json", [1, 2], "[1,2]"),
    (r"'a\xFF'::blob", r"a\xFF", r"a\xFF"),
    ("'b'::enum('a', 'b')", "b", "b"),
    (f"'{32 * 'f'}'::uuid", "ffffffff-ffff-ffff-ffff-ffffffffffff", "ffffffff-ffff-ffff-ffff-ffffffffffff"),
    ("null", None, ""),
]
ALL_VALUES = "set timezone = 'UTC'; select " + ", ".join(f"{each[0]} as c{n}" for n, each in enumerate(VALUES))
# The sort does not fit in 64M.
SPILLING = "select n from (select range::varchar || repeat('x', 80) as n from range(1000000) order by hash(n) offset 1)"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """Thirty pages that each link to 日本."""
    folder = tmp_path_factory.mktemp("sql")
    (folder / "graph.tsv").write_text("".join(f"p{n}\t日本\n" for n in range(30)), "utf-8")
    return Index.build(folder / "graph.tsv", folder / "index").directory


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_query_comes_from_standard_input(job, index, encoding):
    saved = "-- Who links?\r\nselect count(*) as n\r\nfrom links where target = '日本'; -- all\r\n".encode(encoding)
    assert job("sql", index, "-", stdin=saved).stdout == "n\n30\n"


def test_a_query_that_cannot_be_read_gets_its_cause(job, index, tmp_path):
    assert "not UTF-8" in job("sql", index, "-", stdin="select 'é'".encode("latin-1"), status=1).stderr
    (tmp_path / "query.sql").write_text("select 1")
    assert "- < query.sql" in job("sql", index, "query.sql", status=2).stderr


def test_a_query_joins_the_users_file_and_another_index(job, index, tmp_path):
    (tmp_path / "mine.csv").write_text("title,note\n日本,big\nnone,lost\n", "utf-8")
    query = "select note, b.links_in from 'mine.csv' join pages using (title) join other.pages b using (title)"
    assert job("sql", index, query, "--with", f"other={index}").stdout == "note\tlinks_in\nbig\t30\n"
    job("sql", index, "from 'mine.csv' limit 1", "-o", "mine.csv", status=2)
    assert "lost" in (tmp_path / "mine.csv").read_text("utf-8")


def test_each_type_is_printed_with_its_value(job, index):
    as_json = json.loads(job("sql", index, ALL_VALUES, "--format", "jsonl").stdout)
    assert list(as_json.values()) == [value for _, value, _ in VALUES]
    _header, as_csv = csv.reader(io.StringIO(job("sql", index, ALL_VALUES, "--format", "csv").stdout))
    assert as_csv == [text for _, _, text in VALUES]


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["tsv", "jsonl", "wiki", "xlsx"])
def test_every_type_of_duckdbs_can_be_written(job, index, ending):
    assert "wrote 3 rows" in job("sql", index, "from test_all_types()", "-o", f"all.{ending}").stderr


def test_parquet_keeps_dates_and_structs(job, index, tmp_path):
    job("sql", index, "select date '2026-01-02' as day, {'n': 1} as pair, * from test_all_types()", "-o", "a.parquet")
    first = pq.read_table(tmp_path / "a.parquet", columns=["day", "pair"]).to_pylist()[0]
    assert first == {"day": date(2026, 1, 2), "pair": {"n": 1}}


@posix_only
def test_a_terminal_gets_twenty_rows_of_an_endless_answer(start_job, index):
    import pty

    ours, theirs = pty.openpty()
    query = "select range * 1000::hugeint as n, date '2026-01-02' as day from range(1000000000000)"
    process = start_job("sql", index, query, stdout=theirs)
    assert b"the first 20 rows" in process.communicate()[1]
    shown = b""
    while shown.count(b"\n") < 21:
        shown += os.read(ours, 1 << 16)
    assert shown.decode().splitlines()[20:] == ["19,000  2026-01-02"]
    os.close(ours), os.close(theirs)


def test_an_error_among_the_rows_leaves_no_file(job, index, tmp_path):
    query = "select if(range < 3000000, range, error('too far')) from range(3000001)"
    assert "too far" in job("sql", index, query, "-o", "out.tsv", status=1).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(("ending", "status"), [("closed pipe", 0), (signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_query_that_is_ended_leaves_no_scratch_files(start_job, index, tmp_path, ending, status):
    process = start_job("sql", index, SPILLING, "--memory", "64M", "--scratch", "new/place")
    process.stdout.readline()
    assert list((tmp_path / "new/place").glob("*/*"))
    if ending == "closed pipe":
        process.stdout.close()
    else:
        process.send_signal(ending)
        process.stdout.read()
    assert process.wait(60) == status
    assert not process.stderr.read()
    assert not list((tmp_path / "new/place").iterdir())


@posix_only
def test_ctrl_c_ends_a_query_that_gives_no_rows(start_job, index):
    process = start_job("sql", index, "select 1; select max(hash(range)) from range(1000000000000)")
    assert b"statement 1" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
