"""Edge lists and ranks as other tools write them."""

import gzip

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import reference
from tests.reference import as_list, rows_of, small_blocks
from wikigraph import InputError, PageRank, RankList, TextOptions, UsageError
from wikigraph.columns import blocks
from wikigraph.read.tables.arrow_csv import read_columns
from wikigraph.read.tables.dialect import Dialect

NUMBERS = [("1", "2"), ("2", "3")]


@pytest.fixture
def rank(tmp_path):
    def ranks(text, context=None, **options):
        (tmp_path / "g").write_bytes(text.encode())
        return dict(rows_of(PageRank(tmp_path / "g", iterations=2, text=TextOptions(**options)).to_table(context)))

    return ranks


def expected(rows):
    return pytest.approx(reference.pagerank(rows, iterations=2))


SNAP = "# Directed graph\n# Nodes: 3 Edges: 2\n# SrcNId\tDstNId\n"
WIKILINKGRAPHS = "page_id_from\tpage_title_from\tpage_id_to\tpage_title_to\n"
# The file, its rows, and a part of the notice.
FILES = {
    "SNAP": (SNAP + "1\t2\n2\t3\n", NUMBERS, "line 3 looks like a row"),
    "SNAP with spaces": ("# FromNodeId ToNodeId\n1 2\n2 3\n", NUMBERS, "header"),
    "SNAP, joined by cat": (SNAP + "1\t2\n" + SNAP + "2\t3\n", NUMBERS, "comment"),
    "Neo4j": (":START_ID,:END_ID\n1,2\n2,3\n", NUMBERS, "header"),
    "Neo4j with groups": (":END_ID(Page),:TYPE,:START_ID(Page)\nb,LINKS,a\n", [("a", "b")], "not ':TYPE'"),
    "ids": ("source_id\ttarget_id\n1\t2\n2\t3\n", NUMBERS, "header"),
    "words above numbers": ("von;nach\n1;2\n2;3\n", NUMBERS, "header"),
    "words above more numbers": (",u,v,w\n0,1,2,0.5\n1,2,3,7\n", NUMBERS, "not 'w'"),
    "KONECT": ("% asym unweighted\n% 4 3 3\n1\t2\n2\t3\n", NUMBERS, "% asym"),
    "KONECT with times": ("% asym positive\n1 2 1 1200000000 \n2 3 1 1200000001 \n", NUMBERS, "4 columns"),
    "NetworkX": ("1 2 {}\n2 3 {}\n", NUMBERS, "space"),
    "NetworkX with data": ("1 2 {'weight': 3, 'a': 'b c'}\n2 3 {}\n", NUMBERS, "attributes"),
    "danker": ("1\t2\tchwiki-20240501\n2\t3\tchwiki-20240501\n", NUMBERS, "'column 3'"),
    "Gephi": (
        "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,1\n2,3,Undirected,1,,2\n",
        NUMBERS,
        "'Type', 'Id', 'Label', 'Weight'",
    ),
    "underscores": (
        "Paris,_Texas Texas\nTexas Austin,_Texas\n",
        [("Paris,_Texas", "Texas"), ("Texas", "Austin,_Texas")],
        "space",
    ),
    "spaces in CSV": ("New York,Paris\nRome,San Marino\n", [("New York", "Paris"), ("Rome", "San Marino")], "alike"),
    "WikiLinkGraphs": (
        WIKILINKGRAPHS + '1\tA\t2\t"""Heroes"""\n2\t"""Heroes"""\t3\tB\n',
        [("A", '"Heroes"'), ('"Heroes"', "B")],
        "page_id_to",
    ),
    "a page like a comment": ("#a b\nb c\n", [("b", "c")], "line 1 looks like a row"),
    "a page like KONECT's": ("%,Percent\nb,c\n", [("%", "Percent"), ("b", "c")], ""),
    "joined by cat": ("\ufeffsource\ttarget\r\n1\t2\r\n" * 2 + "source\ttarget\n2\t3\n", NUMBERS, "header"),
    "CSV joined by cat": ('"source","target"\n"1","2"\n"source","target"\n"2","3"\n', NUMBERS, "header"),
}


@pytest.mark.parametrize("tool", FILES)
def test_files_are_read_as_they_are(rank, caplog, tool):
    caplog.set_level("INFO")
    text, rows, notice = FILES[tool]
    assert rank(text) == expected(rows)
    assert notice in caplog.text
    with small_blocks(9) as context:
        assert rank(text, context) == expected(rows)


def test_the_clickstream(shared):
    path = shared / "data/downloads/clickstream-enwiki-sample.tsv.gz"
    rows = [tuple(line.split("\t")[:2]) for line in gzip.decompress(path.read_bytes()).decode().split("\n") if line]
    assert dict(rows_of(PageRank(path, iterations=2).to_table())) == expected(rows)


def test_columns_are_picked_by_number_or_name(rank):
    assert rank("x\t2\t1\ny\t3\t2\n", columns="3,2") == expected(NUMBERS)
    assert rank(WIKILINKGRAPHS + "1\ta\t2\tb\n2\tb\t3\tc\n", columns="page_id_from, page_id_to") == expected(NUMBERS)
    assert rank("Wer,Wann,Wen\na,b,c\n", columns=["wer", 3]) == expected([("a", "c")])
    table = pa.table({"n": [7], "wen": ["b"], "wer": ["a"]})
    assert dict(rows_of(PageRank(table, iterations=2, text=TextOptions(columns="wer,wen")).to_table())) == expected(
        [("a", "b")]
    )
    for columns in ("1,4", "a,nothing"):
        with pytest.raises(InputError, match="has no columns"):
            rank("a\tb\tc\n", columns=columns)
    with pytest.raises(UsageError, match="two columns"):
        TextOptions(columns="1")


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_an_adjacency_list(rank, separator):
    text = "# by NetworkX\n" + "a b c d\r\nb c\n\nd\nc  a\n".replace(" ", separator)
    with pytest.raises(InputError, match="`adjacency="):
        rank(text)
    assert rank(text, adjacency=True) == expected([tuple(pair) for pair in ["ab", "ac", "ad", "bc", "ca"]])


def test_a_row_that_looks_like_a_comment_can_be_kept(rank):
    assert rank("#a b\nb c\n", header=False) == expected([("#a", "b"), ("b", "c")])


def test_a_clean_file_gets_no_notice(rank, caplog):
    caplog.set_level("INFO")
    assert rank("a\t1\n1\t2\n") == expected([("a", "1"), ("1", "2")])
    assert "/g" not in caplog.text


def test_an_unused_column_of_a_table_is_named(caplog):
    PageRank(pa.table({"source": ["a"], "target": ["b"], "weight": [2.0]})).to_table()
    assert "not 'weight'" in caplog.text


def test_categorical_columns(package, tmp_path):
    polars, pandas = package("polars"), package("pandas")
    columns = {"source": ["a", "b", None], "target": ["b", "c", None]}
    frames = [
        polars.DataFrame(columns).cast(kind)
        for kind in (polars.Categorical, polars.Enum(["a", "b", "c"]), polars.String)
    ]
    frames[0].write_parquet(tmp_path / "g.parquet")
    for graph in [*frames, pandas.DataFrame(columns, dtype="category"), tmp_path / "g.parquet"]:
        assert dict(rows_of(PageRank(graph, iterations=2).to_table())) == expected([("a", "b"), ("b", "c")])


def test_a_decimal_comma_and_ranks_that_are_none(tmp_path):
    (path := tmp_path / "r.tsv").write_text("a\t1,25\nb\t0,15\n")
    assert rows_of(RankList(path).to_table()) == [("a", 1.25)]
    path.write_text("a\t1,250\nb\t0.75\n")  # Beside a point, the comma may mark thousands.
    with pytest.raises(InputError, match="thousands"):
        RankList(path).to_table()
    path.write_text("a\tb\nb\tc\n")
    for ranks in (path, tmp_path, pa.table({"title": ["a"], "rank": ["high"]})):
        with pytest.raises(InputError, match="No row there can be read"):
            RankList(ranks).to_table()


def test_a_very_long_first_line(rank):
    # Were the time quadratic, this would take hours.
    assert rank("x" * 5_000_000 + "\tb\n") == expected([("x" * 5_000_000, "b")])


def test_a_tables_columns_come_in_chunks_that_fit_32_bit_offsets(monkeypatch):
    monkeypatch.setattr(blocks, "MOST_PRINTED_BYTES", 1000)
    ranks = pa.table({"title": [f"{k:099}" for k in range(100)], "rank": [1.0] * 100})
    listed = RankList(ranks).to_table()
    assert listed == ranks
    assert max(chunk.nbytes for chunk in listed["title"].chunks) < 1200


FIELDS = st.sampled_from(
    ["a", "é", "b c", '"q"', '"x,y"', '"a""b"', '"a"b', 'a"b', '"\\""', "", " ", "\t", '"', "\r", "\\"]
)


@given(
    st.lists(st.lists(FIELDS, min_size=2, max_size=4), min_size=1, max_size=3),
    st.sampled_from(", \t"),
    st.booleans(),
    st.sampled_from([2, 3]),
)
def test_what_arrow_reads_the_plain_dialect_reads_alike(rows, separator, quoted, width):
    dialect = Dialect(separator, quoted, columns=(1, 0), width=width)
    text = "".join(separator.join(row) + "\n" for row in rows).encode()
    if columns := read_columns(text, dialect):
        fast = [b"\t".join(row) for row in zip(*(as_list(column.packed()) for column in columns), strict=True)]
        assert fast == [line for line in dialect.as_tabs(text).split(b"\n") if line]


def test_quotes_and_extra_columns_stay_on_the_fast_path(rank, monkeypatch):
    monkeypatch.delattr(Dialect, "_line_as_tabs")
    assert rank('source,target,n\r\n"a,b","c""d",1\r\ne,f,\r\n') == expected([("a,b", 'c"d'), ("e", "f")])
    assert rank("1 2 {}\n2 3 {}\n") == rank("1 2 5 \n2 3 6 \n") == expected(NUMBERS)
