"""The kernels for page views, against plain Python."""

import io
import re
from collections import Counter

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.columns.strings import Strings
from wikigraph.engine.choice import open_engine
from wikigraph.index.title_rows import HashedTitles
from wikigraph.io.scratch import Allowance
from wikigraph.read.page_views.rows import RowScanner
from wikigraph.store.tables import MappedTable

CODES = [b"en.wikipedia", b"en", b"en.m"]
TITLE = rb'(?>"(?:[^"\\]|\\.)*+"(?= )|[^ ]++) '
COUNT = rb"[0-9]{1,12}"
ID, DEVICE = rb"(?:null|%s|) " % COUNT, rb"(?:desktop|mobile[^ ]*) "
DAILY = re.compile(rb'(%s)(?>%s(?:%s)?|%s)(%s)(?: [A-_"][^ ]*)?' % (TITLE, ID, DEVICE, DEVICE, COUNT), re.DOTALL)
HOURLY = re.compile(rb"(%s)(%s) %s" % (TITLE, COUNT, COUNT), re.DOTALL)

codes = st.sampled_from([*CODES, b"en.wiktionary", b"en.wikipedia.org", b"en.d", b"e", b'""', b""])
titles = st.sampled_from(
    [b"A", b"A_b", b'"\\"A\\""', b'"A b"', b'"A', b'"A"_b', b'"A\\', b"\xff", b"x" * 70, b"7", b""]
)
fields = st.sampled_from([b"null", b"12", b"0", b"9" * 12, b"9" * 13, b"-1", b"desktop", b"mobile-web", b"A1\\2", b""])
ends = st.sampled_from([b"5 desktop 3 C3", b"null mobile-app 1 _1", b"desktop 4 A4", b"6 2 B2", b"8 0"])
lines = st.tuples(codes, titles, ends | st.lists(fields, max_size=5).map(b" ".join)).map(b" ".join)


def plainly(text):
    views, rows, others, junk = Counter(), Counter(), 0, []
    for whole_line in text.split(b"\n"):
        line = whole_line.rstrip(b" \t\r")
        code, _, rest = line.partition(b" ")
        is_daily = b"wik" in code[:66]
        row = (DAILY if is_daily else HOURLY).fullmatch(rest)
        if row and code in CODES:
            title = row[1][:-1].replace(b"_", b" ")
            views[title] += int(row[2])
            rows[title] += 1
        elif row or (is_daily and rest and code not in CODES):
            others += 1
        elif line:
            junk.append(whole_line[:80])
    return views, rows, others, len(junk), b"".join(junk[:1])


@given(st.lists(lines | st.binary(max_size=9), max_size=40), st.sampled_from([b"\n", b"\r\n"]))
def test_rows_are_found_as_by_patterns(lines, line_end):
    text = b"".join(line + line_end for line in lines) + b"\n"
    scanner = RowScanner("views", [code.decode() for code in CODES])
    (block,) = scanner.blocks(io.BytesIO(text + b"en Half"))
    views, rows = Counter(), Counter()
    for n in range(len(block.titles)):
        title = bytes(block.titles[n : n + 1].joined())
        views[title] += block.views[n]
        rows[title] += block.rows[n]
    assert (views, rows, block.rows_of_other_wikis, block.junk_lines, block.first_junk) == plainly(text)
    assert scanner.rest == b"en Half"


def table_of(titles, batch_rows):
    table = pa.table({"title": pa.array(titles, pa.large_string())})
    stream = pa.BufferOutputStream()
    with pa.ipc.new_file(stream, table.schema) as writer:
        writer.write_table(table, batch_rows)
    return MappedTable("titles", pa.py_buffer(stream.getvalue().to_pybytes()), table.schema, len(titles), batch_rows)


def test_titles_are_found_as_in_a_dict():
    """So many titles have some with equal hashes, which only their bytes tell apart."""
    known = [f"{n} {'é' * (n % 50)}" for n in range(0, 600_000, 2)]
    sought = Strings.of(f"{n} {'é' * (n % 50)}".encode() for n in range(600_000)).spans()
    hashes = sought.hashes()
    assert np.isin(hashes[1::2], hashes[::2]).any()
    with open_engine() as engine:
        allocate = Allowance(1000, engine.scratch_directory).zeros  # The slots go to a scratch file.
        rows = HashedTitles(table_of(known, 70_000), allocate).rows_of(sought)
        assert rows.tolist() == [-1 if n % 2 else n // 2 for n in range(600_000)]
        for count in range(4):
            rows = HashedTitles(table_of(known[:count], 2), allocate).rows_of(sought.select(slice(0, 8, 2)))
            assert rows.tolist() == [*range(count), *[-1] * (4 - count)]
