"""Files that could be misread: each gives the right rows, or an error that names the cause."""

import csv
import io
import math

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from minispark.fs import LocalFileSystem
from tests.reference import as_list, rows_of, small_blocks
from wikigraph import InputError, RankList, TextOptions
from wikigraph.options import GraphText, WeightOptions
from wikigraph.read.source import Source
from wikigraph.read.tables.layout import find_layout
from wikigraph.read.tables.text_splits import plan_text_splits
from wikigraph.write.printers.rows import CsvPrinter


@pytest.fixture(scope="module")
def links(tmp_path_factory):
    """The rows of a graph's text, which must not depend on where its blocks end."""
    path = tmp_path_factory.mktemp("layouts") / "g"

    def rows_in(source, layout, step):
        blocks = (lines.links() for split in plan_text_splits(source, layout, step) for lines in split.read(step))
        columns = ([as_list(each.packed()) for each in (block.source, block.target)] for block in blocks)
        return [(a.decode(), b.decode()) for pair in columns for a, b in zip(*pair, strict=True)]

    def read(text, **options):
        path.write_bytes(text.encode())
        layout = find_layout("g", text.encode(), True, "graph", TextOptions(**options))
        source = Source.at(str(path), LocalFileSystem())
        rows = rows_in(source, layout, 1 << 16)
        assert rows_in(source, layout, 5) == rows
        return rows

    return read


@pytest.fixture
def ranks(tmp_path):
    def read(text, context=None, **options):
        (tmp_path / "r").write_bytes(text.encode())
        return dict(
            rows_of(RankList(tmp_path / "r", threshold=-math.inf, text=TextOptions(**options)).to_table(context))
        )

    return read


@pytest.mark.parametrize(
    "text",
    [
        "1: 2 3\n2: 3\n3:\n",
        "1:2 3\r\n2:3\r\n3\r\n",
        "1 : 2, 3\n2 : 3\n",
        "1:\t2\t3\n2:\t3\n",
        "1: 2\t3\n2: 3\n",
        "1\t2,3\n2\t3\n",
        "1\t2 3\n2\t3\n",
        "1, 2, 3\n2, 3\n",
        "1 -> 2;3\n2 -> 3\n",
        "1: [2, 3]\n2: [3]\n3: []\n",
        '1\t["2", "3"]\n2\t["3"]\n',
        "1: 2 3 -1\n2: 3 -1\n3: -1\n",
        "node neighbors\n1 2 3\n2 3\n",
        "source,target1,target2\n1,2,3\n2,3,\n",
    ],
)
def test_adjacency_lists_with_marks(links, text):
    assert links(text, adjacency=True) == [("1", "2"), ("1", "3"), ("2", "3")]


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("New York: Rome, San Marino\nRome: New York\n", ["Rome", "San Marino", "New York"]),
        ('New York,"Paris, Texas",Rome\nRome,New York\n', ["Paris, Texas", "Rome", "New York"]),
        ("Help:A Help:B Paris,_Texas\nHelp:B Help:A\n", ["Help:B", "Paris,_Texas", "Help:A"]),
        ("Alien: Covenant\tParis, Texas\tC\n", ["Paris, Texas", "C"]),
        ("1984\tApollo 11\nYork\tA\nA\tNew York\nB\tA\n", ["Apollo 11", "A", "New York", "A"]),
        ("page source target\n", ["source", "target"]),
    ],
)
def test_marks_within_the_titles_of_an_adjacency_list(links, text, targets):
    assert [target for _, target in links(text, adjacency=True)] == targets


def test_lists_that_are_not_plain_are_refused(links):
    for text in ("1: 2\n2: 3\n", "a -> b\nb -> c\n", "a:\tb\nb:\tc\n"):
        with pytest.raises(InputError, match="seems to be an adjacency list"):
            links(text)
    assert links("a:\tb\n", sep="\t") == [("a:", "b")]
    assert links("Alien: Covenant,Film\n", header=False) == [("Alien: Covenant", "Film")]
    with pytest.raises(InputError, match="',' may separate titles"):
        links("Texas\tParis,Dallas\n", adjacency=True)
    with pytest.raises(InputError, match="single quotes"):
        links("a: ['b', 'c']\n", adjacency=True)


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
@pytest.mark.parametrize(
    "header",
    [
        *("prev|curr", "from_title|to_title", "Source Page|Target Page", "page_from|page_to", "from.name|to.name"),
        *("node1|node2", "parent|child", "citing|cited", "page|link", "Quelle|Ziel", "source_url|destination_url"),
    ],
)
def test_usual_headers(links, header, separator):
    assert links(f"{header}\nSun|Moon\nMoon|Sun\n".replace("|", separator)) == [("Sun", "Moon"), ("Moon", "Sun")]


def test_a_header_tells_the_direction_and_the_titles(links):
    assert links("to_title,from_title\nMoon,Sun\n") == [("Sun", "Moon")]
    assert links("prev_id\tcurr_id\tn\tprev_title\tcurr_title\n1\t2\t9\tSun\tMoon\n") == [("Sun", "Moon")]
    assert links("child,parent\nMoon,Earth\n") == [("Moon", "Earth")]


def test_any_words_above_numbers_or_items_are_a_header(links):
    assert links("wer\twen\twie oft\nSun\tMoon\t3\n") == [("Sun", "Moon")]
    assert links("this\tthat\nQ1\tQ2\n") == [("Q1", "Q2")]


@pytest.mark.parametrize(
    "text",
    ["parent\tchild\nchild\ttoy\n", "node1\tnode2\nnode3\tnode4\n", "start\tend\n", "Sun\tMoon\tNA\nMars\tIo\t1\n"],
)
def test_a_row_that_only_looks_like_a_header_is_kept(links, text):
    assert links(text) == [tuple(line.split("\t")[:2]) for line in text.splitlines()]


@pytest.mark.parametrize("header", [[], [("source", "target", "label")]])
@pytest.mark.parametrize("label", ["the\tmoon", "the\nmoon", 'a "b"\r\n\r\nSun,Mars,c'])
@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
def test_tabs_and_line_breaks_in_a_quoted_field(links, header, label, quoting):
    csv.writer(text := io.StringIO(), quoting=quoting).writerows([*header, ("Sun", "Moon", label), ("Moon", "Io", 1)])
    assert links(text.getvalue()) == [("Sun", "Moon"), ("Moon", "Io")]


def test_a_space_after_each_comma_but_those_before_a_quote(links):
    assert links('source, target\nSun, Moon\nMoon,"Io, a moon"\nIo, Sun\n') == [
        ("Sun", "Moon"),
        ("Moon", "Io, a moon"),
        ("Io", "Sun"),
    ]


def test_a_title_cannot_run_over_lines(links):
    with pytest.raises(InputError, match=r"line 4.*cannot hold a tab or a line break"):
        links('source,target,label\na,b,"x\ny"\n"c\nd",e,z\n')


def test_a_line_break_far_down_is_explained(ranks, caplog):
    text = "title,score,note\n" + "".join(f"page {k},0.5,\n" for k in range(9000)) + 'last,2,"a\nb"\n'
    assert "last" not in ranks(text)
    assert "if fields run over lines, give `quoted=True`" in caplog.text
    assert ranks(text, quoted=True)["last"] == 2


TITLES = st.lists(st.sampled_from([*"'=-+@＝,;|\" #\\a1", "source", "target"]), min_size=1, max_size=3).map("".join)


@given(st.lists(st.tuples(*[TITLES.filter(str.strip)] * 2), min_size=1, max_size=4))
@example([("-ism", "'-ism"), ("'Tis", "=1;=2"), ("source", "target")])
def test_our_own_csv_reads_back_as_it_was_written(links, rows):
    columns = [pa.array(column, pa.large_string()) for column in zip(*rows, strict=True)]
    text = b"".join(CsvPrinter(["source", "target"]).document([pa.table(columns, ["source", "target"])])).decode()
    assert not [cell for row in csv.reader(io.StringIO(text)) for cell in row if cell[0] in "=-+@＝"]
    assert links(text) == rows


def test_a_guard_is_taken_off_only_in_a_file_like_ours(links, ranks):
    assert ranks("title,rank\r\n'-ism,0.5\r\n") == {"-ism": 0.5}
    for text in ("source\ttarget\n'-'\tb\n", "'-',b\n", "source,target\n'-',b\n-ism,b\n"):
        assert links(text)[0] == ("'-'", "b")


@pytest.mark.parametrize(
    "numbers",
    [
        *(("1,250", "900"), ("1.250", "900"), ("1.255", "900"), ("2.500", "1"), ("1,250,000", "9"), ("1 250", "9")),
        *(("1.250.000", "9"), ("1'250", "9"), ("1\u202f250", "9"), ("1,250.5", "9.5"), ("1.250", "0,5")),
        ("1,25,000", "9"),
    ],
)
@pytest.mark.parametrize("separator", ["\t", ";"])
def test_a_thousands_mark_is_refused(ranks, numbers, separator):
    with pytest.raises(InputError, match=r"line 2: .*thousands mark"):
        ranks("title|views\nSun|{}\nMoon|{}\n".format(*numbers).replace("|", separator))


@pytest.mark.parametrize("mark", ["'", "\u2019", " ", "\u00a0", "\u202f"])
def test_a_thousands_mark_in_the_first_row_makes_no_header(ranks, mark):
    with pytest.raises(InputError, match=r"line 1: .*thousands mark"):
        ranks(f"Sun\t1{mark}250\nMoon\t900\n")


def test_a_thousands_mark_is_refused_far_down_and_in_weights_and_tables(ranks):
    with small_blocks(5000), pytest.raises(InputError, match=r"line 9001: .*thousands mark"):
        ranks("".join(f"page {k}\t900\n" for k in range(9000)) + "Sun\t1.250\n")
    with pytest.raises(InputError, match=r"row 1: .*thousands mark"):
        RankList(pa.table({"title": ["a", "b"], "score": ["1.250", "900"]})).to_table()
    with pytest.raises(InputError, match="thousands mark"):
        find_layout("g", b"a\tb\t1.250\nb\tc\t900\n", True, "graph", GraphText(attributes=WeightOptions(weights=3)))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a\t1,250\nb\t0,150\nc\t900\n", [1.25, 0.15, 900]),
        ("a\t1.250\nb\t2.5\nc\t900\n", [1.25, 2.5, 900]),
        ("a\t1.425\nb\t1\n", [1.425, 1]),
        ("a\t1.250\nb\t2.000\n", [1.25, 2]),
        ("a;1,250\nb;2,000\n", [1.25, 2]),
        ("title,rank\na,1\nb,1\n", [1, 1]),
        ("title,rank\na,40\nb,7\n", [40, 7]),
        ("title,score\na,1\nb,2\n", [1, 2]),
    ],
)
def test_numbers_that_are_plain_are_read(ranks, text, values):
    assert ranks(text) == dict(zip("abc", values, strict=False))


@pytest.mark.parametrize(
    "text",
    [
        "rank,title,views\n1,Sun,900\n2,Moon,500\n3,Earth,20\n",
        "Title;Rank\nEarth;3\nMoon;1\nSun;1\n",
        "title\trank\nMoon\t1\nSun\t0\n",
        "rank,article\n101,Sun\n117,Moon\n140,Earth\n",
        "title\tposition\nSun\t17\nMoon\t4\n",
        "title,rank\n" + "".join(f"page {k},{k * 7 % 12 + 1}.0\n" for k in range(12)),
    ],
)
def test_places_are_not_taken_for_ranks(ranks, text):
    with pytest.raises(InputError, match=r"seems to hold places.*upside down"):
        ranks(text)


def test_places_in_tables_and_on_request(ranks, tmp_path, caplog):
    table = pa.table({"title": ["Sun", "Moon"], "rank": [1, 2]})
    pq.write_table(table, tmp_path / "r.parquet")
    for given_table in (table, tmp_path / "r.parquet"):
        with pytest.raises(InputError, match="places"):
            RankList(given_table).to_table()
    assert ranks("rank,title,views\n1,Sun,900\n2,Moon,500\n", columns="title,views") == {"Sun": 900, "Moon": 500}
    assert ranks("rank,title\n1,Sun\n2,Moon\n", columns="title,rank") == {"Sun": 1, "Moon": 2}
    assert "seems to hold places" in caplog.text
