"""The SQL kernels against plain versions, on generated and on spoilt statements."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reference import as_list, pieces
from wikigraph import InputError
from wikigraph.columns.strings import Strings
from wikigraph.read.sql.statements import TableReader
from wikigraph.read.sql.tokenizer import NUMBER, TEXT, TITLE, mark_titles

CREATE = b"CREATE TABLE `t` (\n  `n` int,\n  `skipped` blob,\n  `text` blob,\n  `title` blob,\n  KEY (`n`)\n);\n"
OPENING = b"INSERT INTO `t` VALUES"
HEX = rb"(?:[0-9a-fA-F]{2})*+"
STRING = rb"NULL|(?:_binary )?(?:'(?:[^'\\]|\\.|'')*+'|0x%s|[xX]'%s'|(?:UNHEX|unhex)\('%s'\))" % (HEX, HEX, HEX)
SPACE = rb"[ \t\r\n]*+"
ROW = re.compile(
    SPACE.join(
        [
            b"",
            rb"\(",
            rb"(NULL|-?[0-9]+|'-?[0-9]+')",
            b",",
            rb"(?:%s|(?:_binary )?[-+.eE0-9]+)" % STRING,
            *[b",", b"(%s)" % STRING] * 2,
            rb"\)",
            b"([,;])",
        ]
    ),
    re.DOTALL,
)
ESCAPES = {b"0": b"\0", b"n": b"\n", b"r": b"\r", b"Z": b"\x1a", b"t": b"\t", b"b": b"\b"}


def plain_text(value):
    value = value.removeprefix(b"_binary ")
    if not value.startswith(b"'"):
        return b"" if value == b"NULL" else bytes.fromhex(re.sub(r"(?i)^(0?x|unhex)|['()]", "", value.decode()))
    return re.sub(rb"[\\'](.)", lambda escape: ESCAPES.get(escape[1], escape[1]), value[1:-1], flags=re.DOTALL)


def plain_rows(text):
    """Those of one statement, or None if it is not whole and right."""
    rows, at = [], 0
    while row := ROW.match(text, at):
        number = -1 if row[1] == b"NULL" else int(row[1].strip(b"'"))
        if not -(2**63) < number < 2**64:
            return None
        number = (number + 2**63) % 2**64 - 2**63
        rows.append((number, plain_text(row[2]), plain_text(row[3]).replace(b"_", b" ")))
        if row[4] == b";":
            return rows
        at = row.end()
    return None


def read(sql, step):
    reader = TableReader("f", "t", ["n", "skipped", "text", "title"], {"n": NUMBER, "text": TEXT, "title": TITLE})
    rows = [
        row
        for block in reader.read(sql[at : at + step] for at in range(0, len(sql), step))
        for row in zip(block["n"].tolist(), *(as_list(block.text(c).packed()) for c in ("text", "title")), strict=True)
    ]
    return None if reader.is_cut else rows


INSIDE = pieces(b"a", b"_", b"),(", b"\\'", b"''", b"\\\\", b"\\0", b"\\Z", b"\\\xff", b"\t", b";", b"x" * 61, most=6)
TEXTS = (
    INSIDE.map(b"'%s'".__mod__)
    | INSIDE.map(b"_binary '%s'".__mod__)
    | st.binary(max_size=4).map(lambda data: b"0x" + data.hex().upper().encode())
    | st.builds(lambda form, data: form % data.hex().encode(), st.sampled_from([b"x'%s'", b"UNHEX('%s')"]), st.binary())
    | st.just(b"NULL")
)
VALUES = st.integers(0, 64).flatmap(lambda bits: st.integers(-9, 2**bits - 1)) | st.just(2**64 - 1)
NUMBERS = VALUES.map(b"%d".__mod__) | VALUES.map(b"'%d'".__mod__) | st.just(b"NULL")
ROWS = st.builds(
    lambda comma, *values: b"(%s)" % comma.join(values),
    st.sampled_from([b",", b",", b" , "]),
    NUMBERS,
    TEXTS | NUMBERS | st.sampled_from([b"0.25", b"1.5e-20"]),
    TEXTS,
    TEXTS,
)
STATEMENT = st.builds(
    lambda gap, rows: gap + (b"," + gap).join(rows) + b";",
    st.sampled_from([b"", b" ", b"\n", b"\r\n"]),
    st.lists(ROWS, min_size=1, max_size=4),
)


@given(st.lists(STATEMENT, max_size=3), st.sampled_from([1, 7, 64, 9999]))
def test_rows_do_not_depend_on_the_pieces(statements, step):
    other = b"CREATE TABLE `u` (\n  `x` int\n);\nINSERT INTO `u` VALUES\n(1),\n(2);\n"
    sql = other + CREATE + b"".join(OPENING + each + b"\n" for each in statements) + b"UNLOCK TABLES;\n" + other
    assert read(sql, step) == [row for each in statements for row in plain_rows(each)]


@pytest.mark.slow
@settings(max_examples=5 * settings.default.max_examples)
@given(
    STATEMENT,
    st.integers(0, 999),
    st.integers(0, 3),
    pieces(*(bytes([c]) for c in b"'\\,()0x-N \0\xff"), most=2),
    st.integers(1, 99),
)
def test_spoilt_rows_are_read_as_the_plain_version_reads_them_or_refused(statement, place, dropped, added, step):
    place %= len(statement) - 1
    spoilt = statement[:place] + added + statement[min(place + dropped, len(statement) - 1) :]
    try:
        rows = read(CREATE + OPENING + spoilt + b"\n", step)
    except InputError:
        rows = None
    expected = plain_rows(spoilt)
    # A quote less can end the statement inside a string, and what follows is then refused.
    assert rows == expected or (rows is None and spoilt.count(b";") > 1)


def test_a_spoilt_keyword_does_not_lose_a_statement():
    with pytest.raises(InputError, match="does not write"):
        read(CREATE + OPENING + b" (1,2,'','');\nINSERT INTP `t` VALUES (1,2,'','');\n-- end\n", 999)


@given(
    st.lists(
        pieces(
            b"a",
            b"\t",
            "é".encode(),
            "€".encode(),
            "😀".encode(),
            b"\xc3",
            b"\xe2\x82",
            b"\x80",
            b"\xf0\x9f\x98",
            b"b" * 62,
            most=4,
        )
    )
)
def test_which_spans_are_titles(texts):
    found = np.empty(len(texts), np.bool_)
    mark_titles(*Strings.of(texts).spans(), found)
    assert found.tolist() == [
        bool(text) and b"\t" not in text and text.decode(errors="ignore").encode() == text for text in texts
    ]
