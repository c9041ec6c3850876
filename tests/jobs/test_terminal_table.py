"""Tables on a terminal."""

import os
import subprocess
import sys

import pyarrow as pa
import pytest

from jobs.cli.terminal_table import aligned
from tests.reference import graph_table
from wikigraph import Index
from wikigraph.store.column_writing import changing_columns
from wikigraph.store.store import Store


def test_wide_letters_and_accents_are_aligned_and_ids_have_no_commas():
    table = pa.table({"title": ["日本", "e\u0301", "[b]x"], "page_id": [12345, 1, 2], "rank": [1234.5, 0.001, 0.0]})
    assert aligned(table).splitlines() == [
        "title  page_id       rank",
        "日本     12345  1,234.500",
        "e\u0301            1   1.00e-03",
        "[b]x         2      0.000",
    ]


def test_a_users_names_and_values_stay_on_their_line():
    table = pa.table({"a\x1b": ["x\ny\tz", None], "good": [True, False], "n": [None, 0]})
    assert aligned(table).splitlines() == [r"a\x1b     good  n", r"x\ny\tz   true", "         false  0"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_pages_shows_added_columns_on_a_terminal_and_in_an_export(job, start_job, tmp_path):
    import pty

    Index.build(graph_table([("a", "b"), ("b", "a")]), tmp_path / "index")
    with changing_columns(Store(tmp_path / "index")) as writer:
        writer.attach("views", pa.array([None, 1500]))
        writer.attach("good", pa.array([False, True]))
    ours, theirs = pty.openpty()
    start_job("pages", "index", "--sort", "views", stdout=theirs, stderr=subprocess.PIPE).communicate()
    shown = b""
    while shown.count(b"\n") < 3:
        shown += os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert shown.decode().splitlines() == [
        "place  title   rank  links_in  links_out  views   good",
        "    1  b      1.000         1          1  1,500   true",
        "    1  a      1.000         1          1         false",
    ]
    exported = [line.split("\t")[-2:] for line in job("pages", "index").stdout.splitlines()]
    assert exported == [["views", "good"], ["", "false"], ["1500", "true"]]
