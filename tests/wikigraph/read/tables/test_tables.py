"""Graph and rank files as spreadsheets, pandas, Spark and Windows editors save them."""

import bz2
import csv
import gzip
import io
import lzma

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from minispark.fs import codec
from tests import reference
from tests.reference import rows_of, small_blocks
from wikigraph import InputError, PageRank, RankList, TextOptions

ROWS = [
    ("Łódź", "Paris, Texas"),
    ("Paris, Texas", "it's; fine"),
    ("back\\slash", 'say "hi"'),
    ("007", "NaN"),
    ("end\\", "Łódź"),
]
TSV = "".join(f"{a}\t{b}\n" for a, b in ROWS)
SPARK_NAME = "part-00000-0b6f1e0c-1111-2222-3333-444455556666-c000.csv"


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def rank(tmp_path):
    def ranks(data, name="graph.tsv", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return dict(rows_of(PageRank(tmp_path / name, iterations=2, text=TextOptions(**options)).to_table()))

    return ranks


def expected(rows=ROWS):
    return pytest.approx(reference.pagerank(rows, iterations=2))


FORMS = {
    "byte-order mark and CRLF": "\ufeff" + TSV.replace("\n", "\r\n"),
    "CR alone": TSV.replace("\n", "\r"),
    "blank rows": "\n" + TSV.replace("\n", "\n\n \n\t\n"),
    "no last newline": TSV[:-1],
    "empty columns": TSV.replace("\n", "\t\t\n"),
    "comments": "# from a crawl\n\n# second, line\n" + TSV,
    "very many comments": "# a licence\n" * 20_000 + TSV,
    "header": "Source\tTARGET\n" + TSV,
    "caption and header": "My links\t\n\nsource\ttarget\n" + TSV,
    "SNAP": "# Directed graph\n# FromNodeId\tToNodeId\n" + TSV,
    "columns swapped": "target\tsource\n" + "".join(f"{b}\t{a}\n" for a, b in ROWS),
    "Excel's Unicode text": TSV.replace("\n", "\r\n").encode("utf-16"),
    "CSV": as_csv(ROWS),
    "CSV with caption and header": "\ufeffLinks, all of them\r\n,\r\n" + as_csv([("source", "target"), *ROWS]),
    "semicolons": as_csv(ROWS, delimiter=";"),
    "Excel's sep line": "sep=;\n" + as_csv([("source", "target"), *ROWS], delimiter=";"),
    "a space after each comma": "".join(", ".join(as_csv([[title]]).strip() for title in row) + "\n" for row in ROWS),
    "Excel's sep line alone": "sep=;\n" + as_csv(ROWS, delimiter=";"),
    "bars": as_csv(ROWS, delimiter="|"),
    "all quoted": as_csv(ROWS, quoting=csv.QUOTE_ALL),
    "R's write.table": as_csv([("source", "target"), *ROWS], delimiter="\t", quoting=csv.QUOTE_ALL),
    "pandas with its index": as_csv([("", "source", "target"), *((k, *row) for k, row in enumerate(ROWS))]),
    "gzip": gzip.compress(TSV.encode()),
    "bzip2": bz2.compress(as_csv(ROWS).encode()),
    "xz": lzma.compress(TSV.encode()),
    "zstd": codec(".zst").compress(TSV.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_ranks(rank, form):
    assert rank(FORMS[form]) == expected()
    if len(FORMS[form]) < 1000:
        with small_blocks(13):
            assert rank(FORMS[form]) == expected()


def test_numbers_between_spaces(rank):
    assert rank("# nodes\n1 2\n2  3\n10 1 \n") == expected([("1", "2"), ("2", "3"), ("10", "1")])


def test_quotes_and_spaces_are_part_of_a_title(rank):
    rows = [(",", ";"), ('"Heroes"', "NaN"), ('"', "None"), ("#1", " a ")]
    assert rank("".join(f"{a}\t{b}\n" for a, b in rows)) == expected(rows)


def test_quoting_is_undone_on_request_and_in_sparks_parts(rank):
    assert rank(as_csv(ROWS, delimiter="\t"), quoted=True) == expected()
    sparks = TSV.replace('say "hi"', r'"say \"hi\""') + 'x\\\t"q\\"and\\\\b"\n'
    assert rank(sparks, SPARK_NAME) == rank(sparks, quoted=True) == expected([*ROWS, ("x\\", 'q"and\\b')])


def test_a_header_is_skipped_with_a_notice_unless_flags_say_otherwise(rank, caplog):
    assert rank("source\ttarget\n" + TSV, header=False) == expected([("source", "target"), *ROWS])
    assert (
        rank("Caption\nvon\tnach\n" + TSV, header=True) == rank("von,nach\n" + as_csv(ROWS), header=True) == expected()
    )
    assert not caplog.text
    rank("source\ttarget\n" + TSV)
    assert "line 1 is taken for a header" in caplog.text


def test_another_separator_or_encoding_on_request(rank):
    assert rank(as_csv(ROWS, delimiter="~"), sep="~") == rank(TSV.encode("cp1250"), encoding="cp1250") == expected()


@pytest.mark.parametrize("bad", ["no tab", "a\tb\t3", "\tb", "a\t", "# late comment"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_bad_row_is_named_by_its_line(rank, bad, pack):
    text = "# comment\n\n" + TSV * 10 + bad + "\n" + TSV
    with small_blocks(100), pytest.raises(InputError) as caught:
        rank(pack(text.encode()))
    assert f"graph.tsv, line 53: {bad!r}" in str(caught.value)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TSV.encode() + b"caf\xe9\tb\n", "line 6.*not UTF-8.*`encoding="),
        (b"a,b\nc,d\ne,f,g\n", "line 3: 'e,f,g'"),
        (b'a,b\n"c,d\n', "line 2"),
        (b"Paris;Paris, Texas\nParis;Rome, Italy\n", "alike. Give `sep=`"),
        (b"word\n", "line 1: 'word'"),
        (b"<mediawiki>\n", "run linkgraph"),
        (gzip.compress(TSV.encode())[:-9], "ends early"),
        (b"PK\x03\x04" + bytes(30), "spreadsheet"),
        (b"PAR1\x15 and no more", "cannot be read"),
        (b"a\tb\n" + b"x" * (70 << 20), "line of more than 64 MB"),
    ],
    ids=range(10),
)
def test_other_bad_files(rank, data, message):
    with small_blocks(1 << 20), pytest.raises(InputError, match=message):
        rank(data)


def test_parquet_by_name_or_by_place(rank):
    def parquet(columns):
        pq.write_table(pa.table(columns), file := io.BytesIO(), row_group_size=2)
        return file.getvalue()

    sources, targets = zip(*ROWS, strict=True)
    assert rank(parquet({"n": range(5), "Target": targets, "Source": sources})) == expected()
    assert rank(parquet({"a": pa.array(sources).dictionary_encode(), "b": targets})) == expected()
    assert rank(parquet({"a": [1, 2], "b": [2, 3]})) == expected([("1", "2"), ("2", "3")])
    for title in (None, "a\tb", "a\n"):
        with pytest.raises(InputError, match="row 3"):
            rank(parquet({"a": ["x", "y", "z"], "b": ["x", "y", title]}))


def test_what_pandas_writes_or_holds(rank, package):
    frame = package("pandas").DataFrame(ROWS, columns=["source", "target"])
    assert (
        rank(frame.to_csv())
        == rank(frame.to_parquet())
        == rank(frame.to_csv(sep="\t", index=False), quoted=True)
        == expected()
    )
    assert dict(rows_of(PageRank(frame[::-1], iterations=2).to_table())) == expected()


def test_a_directory_of_parts(tmp_path, caplog):
    lines = TSV.split("\n")
    files = {"part-00000": lines[:2], "part-00001": lines[2:], ".part-00000.crc": ["x"], "notes.txt": ["x"]}
    for name, content in files.items():
        (tmp_path / name).write_bytes("\n".join(content).encode())
    assert dict(rows_of(PageRank(tmp_path, iterations=2).to_table())) == expected()
    assert "no _SUCCESS" in caplog.text
    assert "not notes.txt" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "a, b\t1.0E7\nc\t0.5\nd\t0.75\ne\tNaN\n",
        '\ufeffRanks\r\nTitle,Rank\r\n"a, b",1e7\r\nd,.75\r\n',
        "a, b;10000000\nd;0,75\nx;0,25\ny;0,1\n",
        "rank\ttitle\tscore\n1\ta, b\t1e7\n2\td\t0.75\n",
        "title;rank\na, b;10000000\nd;0,75\n",
        ",title,rank\n0,d, 0.75\n" + '1,"a, b",+1e+07',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_rank_files(tmp_path, text, encoding):
    (tmp_path / "ranks.csv").write_bytes((text if encoding == "utf-8" else text.lstrip("\ufeff")).encode(encoding))
    for source in (tmp_path, tmp_path / "ranks.csv"):
        assert rows_of(RankList(source).to_table()) == [("a, b", 1e7), ("d", 0.75)]


def test_a_tab_in_a_typed_title_invents_no_link():
    with pytest.raises(InputError, match=r"row 1: \('a\\tb', None\)"):
        PageRank(pa.table({"source": ["a\tb"], "target": pa.array([None], pa.string())})).to_table()


def test_typed_ranks_with_gaps(caplog):
    for kind in (pa.float64(), pa.float32(), pa.string()):
        ranks = pa.array([0.7, None, None, 2.0]).cast(kind)
        assert rows_of(RankList(pa.table({"title": ["a", "b", None, None], "rank": ranks})).to_table()) == [("a", 0.7)]
    assert [f"row {k}" in caplog.text for k in range(1, 5)] == [False, True, False, True]
