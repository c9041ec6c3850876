"""`attach`: which page a key names, what a column becomes, and what is refused."""

import gzip
import logging
import shutil
from datetime import date
from decimal import Decimal
from unittest.mock import patch
from urllib.parse import quote, unquote

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.added_columns import values_in, wiki_of, write_items
from tests.reference import files_in, graph_table, rows_of
from wikigraph import Index, InputError, UsageError
from wikigraph.index.keys import key_spellings

PAGES = {"Sun": 10, "Solar wind": 11, "Åland": 12, "1984": 13, "Q42": 14, "C": 15, "-ism": 16, "AC/DC?": 1984}
REDIRECTS = {"Sol": "Sun", "Ahvenanmaa": "Åland"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "wiki.xml").write_bytes(wiki_of(PAGES, REDIRECTS))
    items = write_items(folder, {10: "Q525", 11: "Q42"})
    with patch("wikigraph.store.layout.BATCH_ROWS", 3):
        Index.build([folder / "wiki.xml", items], folder / "index")
    return folder / "index"


@pytest.fixture
def wiki(built, tmp_path, caplog):
    caplog.set_level(logging.INFO, "wikigraph")
    with patch("wikigraph.index.keys.page_keys._KEYS_AT_A_TIME", 2):
        yield Index(shutil.copytree(built, tmp_path / "index"))


@pytest.fixture
def attach(wiki, tmp_path):
    """Attach a file with this content, and return the values of its column `v`."""

    def attached(content, **options):
        (tmp_path / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        wiki.attach(tmp_path / "t.csv", **options)
        return values_in(Index(tmp_path / "index"), "v")

    return attached


@pytest.mark.parametrize(
    ("key", "title"),
    [
        ("solar_wind", "Solar wind"),
        (" Solar\u00a0 wind\u200e_", "Solar wind"),
        ("a\u030aland", "Åland"),
        ("%C3%85land", "Åland"),
        ("sol", "Sun"),
        ("https://xx.wikipedia.org/wiki/%C3%85land#History", "Åland"),
        ("http://xx.m.wikipedia.org/wiki/AC/DC%3F?oldid=3", "AC/DC?"),
        ("xx.wikipedia.org/w/index.php?action=view&title=Solar+wind", "Solar wind"),
        ("/wiki/Ahvenanmaa", "Åland"),
        ("'-ism", "-ism"),
        ("1984", "1984"),
        ("Q42", "Q42"),
        ("SUN", None),
        ("Solar Wind", None),
        ("Aland", None),
        ("C#", None),
        ("%FFland", None),
        ("https://de.wikipedia.org/wiki/Sun", None),
        ("", None),
    ],
)
def test_a_key_is_normalised_as_the_wiki_would_and_no_further(wiki, key, title):
    wiki.attach(pa.table({"k": ["Nowhere", None, "C", key], "v": [1, 2, 3, 4]}))
    assert values_in(wiki, "v") == {"C": 3} | ({title: 4} if title else {})


@given(st.lists(st.one_of(st.text("%4aCf3é9"), st.text("aé% 日").map(quote))))
def test_percent_codes_are_decoded_as_python_does(keys):
    assert key_spellings._percent_decoded(pa.array(keys, pa.large_string())).to_pylist() == list(map(unquote, keys))


def test_a_wiki_that_keeps_case_and_a_graph_with_underscores(tmp_path):
    wiki = Index.build(graph_table([("apple", "Bank"), ("S%C3%A3o_Paulo", "a_b"), ("a b", "7")]), tmp_path / "index")
    wiki.attach(pa.table({"k": ["apple", "bank", "São Paulo", "a_b", "a b", "7"], "v": range(6)}))
    assert values_in(wiki, "v") == {"apple": 0, "S%C3%A3o_Paulo": 2, "a_b": 3, "a b": 4, "7": 5}
    wiki.attach(pa.table({"id": [7], "v": [1]}))
    assert values_in(wiki, "v") == {"7": 1}


def test_a_title_of_another_namespace(tmp_path):
    (tmp_path / "wiki.xml").write_bytes(wiki_of({"Help:Editing": 1, "Re:Zero": 2}))
    wiki = Index.build(tmp_path / "wiki.xml", tmp_path / "index", namespaces="all")
    wiki.attach(pa.table({"k": ["HELP: editing", "Re:zero"], "v": [1, 2]}))
    assert values_in(wiki, "v") == {"Help:Editing": 1}


def test_rows_without_a_page_are_counted_and_shown(attach, caplog):
    assert attach("k,v\nSol,1\nMars,2\nC,3\nVenus,4\n") == {"Sun": 1, "C": 3}
    assert "2 of 4 rows found a page by the titles in 'k', 1 of those through a redirect" in caplog.text
    assert "are left out: 2, such as 'Mars', 'Venus'" in caplog.text


def test_ids_and_items(attach, caplog):
    assert attach("k,v\n10,1\n12.0,2\nTotal,3\n") == {"Sun": 1, "Åland": 2}
    assert "the keys in 'k' are taken for page ids" in caplog.text
    assert attach("k,v\nhttp://www.wikidata.org/entity/Q525,1\nQ7,2\n") == {"Sun": 1}
    assert "the keys in 'k' are taken for Wikidata items" in caplog.text


@pytest.mark.parametrize(
    ("key", "kind", "header", "other"), [("1984", "id", "Page ID", "AC/DC?"), ("Q42", "item", "qid", "Solar wind")]
)
def test_a_title_that_looks_like_an_id_or_an_item_is_not_guessed(attach, key, kind, header, other):
    with pytest.raises(UsageError, match=f'could be titles .* Give `key="title"` or `key="{kind}"`'):
        attach(f"id,v\n{key},1\n")
    assert attach(f"id,v\n{key},1\n", key="title") == attach(f"title,v\n{key},1\n") == {key: 1}
    assert attach(f"id,v\n{key},1\n", key=kind) == attach(f"{header},v\n{key},1\n") == {other: 1}


def test_two_rows_for_a_page(attach):
    table = "k,v,f\nSun,9007199254740993,0.5\nC,,\nSol,2,\nC,,1.5\nMars,1,1\nMars,1,1\n"
    with pytest.raises(InputError, match=r"'Sun' has two rows, 'Sun' in row 1 of .* and 'Sol' in row 3 .*`sum=True`"):
        attach(table)
    assert attach(table, sum=True) == {"Sun": 9007199254740995}
    assert attach(table, sum=True, columns="f", rename="f=v") == {"Sun": 0.5, "C": 1.5}
    with pytest.raises(InputError, match="no numbers to add up"):
        attach("k,v\nSun,a\nSol,b\n", sum=True)
    with pytest.raises(InputError, match="too large"):
        attach(f"k,v\nSun,{2**63 - 1}\nSol,5\n", sum=True)


@pytest.mark.parametrize(
    ("fields", "values", "said"),
    [
        (["7", "-3", ""], [7, -3, None], ""),
        (["7", " 0.25 ", "1e3"], [7.0, 0.25, 1000.0], ""),
        (["TRUE", "false", ""], [True, False, None], ""),
        (["1234567890123456789", "1", "2"], [1234567890123456789, 1, 2], ""),
        (["12345678901234567890", "1", "2"], ["12345678901234567890", "1", "2"], ""),
        (["1234567890123456789", "1.5", "2"], ["1234567890123456789", "1.5", "2"], ""),
        (["00123", "45", ""], ["00123", "45", None], ""),
        (["+4930123", "45", ""], ["+4930123", "45", None], ""),
        (["NA", "DE", ""], ["NA", "DE", None], ""),
        (["NA", "1", "NaN"], [None, 1, None], "fields such as NA are taken for empty: 2"),
        (['"1,250"', "900", "3"], ["1,250", "900", "3"], "'1,250' has what may be a thousands mark"),
        (["1", "2", "many"], ["1", "2", "many"], "kept as text, as 'many' is no number"),
        (['"a\nb"', '"c ""d"""', "e"], ["a b", 'c "d"', "e"], "line breaks become spaces: 1"),
        (["", "", ""], [None, None, None], "has no value for any page"),
    ],
)
def test_what_a_column_of_text_becomes(attach, caplog, fields, values, said):
    titles = ["Sun", "C", "Åland"]
    found = attach("k,v\n" + "".join(f"{title},{field}\n" for title, field in zip(titles, fields, strict=True)))
    assert [repr(found.get(title)) for title in titles] == list(map(repr, values))
    assert said in caplog.text


def test_what_typed_columns_become(wiki, tmp_path, caplog):
    table = pa.table(
        {
            "small": pa.array([1, None], pa.int8()),
            "page_id": [10, 15],
            "huge": pa.array([2**64 - 1, 1], pa.uint64()),
            "share": pa.array([0.5, float("nan")], pa.float32()),
            "price": [Decimal("1.25"), None],
            "code": pa.array(["007", ""]).dictionary_encode(),
            "day": [date(2024, 2, 29), None],
            "nothing": [None, None],
            "tags": [["a"], []],
        }
    )
    pq.write_table(table, tmp_path / "t.parquet")
    changes = wiki.attach(tmp_path / "t.parquet", column="page_id")
    assert changes["type"].to_pylist() == ["integer", "text", "float", "float", "text", "text", "text"]
    assert changes["pages"].to_pylist() == [1, 2, 1, 1, 1, 1, 0]
    assert list(wiki.page("Sun").values())[13:] == [1, str(2**64 - 1), 0.5, 1.25, "007", "2024-02-29", None]
    assert "'tags' is of the type list" in caplog.text
    assert len(wiki.select(sort="nothing", limit=1)) == 1


def test_a_dataframe(wiki, package):
    frame = package("pandas").DataFrame({"page_id": [10, None, 15], "v": [1.5, 2, None]}, index=[5, 3, 9])
    assert rows_of(wiki.attach(frame)) == [("v", "float", "added", 1)]
    assert values_in(wiki, "v") == {"Sun": 1.5}


PLAIN = "k,v\nÅland,0.5\nC,2\n"


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r").rstrip(),
        PLAIN.encode("utf-16"),
        gzip.compress(PLAIN.encode()),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", ", "),
        "sep=;\nk;v;\n;;\nÅland;0,5;\n\nC;2;\n",
        '# by hand\n"k"\t"v"\n"Åland"\t0.5\n"C"\t2\n',
    ],
)
def test_the_ways_in_which_a_table_is_saved(attach, content):
    assert attach(content) == {"Åland": 0.5, "C": 2}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("k,v\n", {}, "has no rows"),
        ("k\nSun\n", {}, "no column to attach"),
        ("k,v\nMars,1\n", {}, "no row of .* names a page by the titles in 'k', such as 'Mars'"),
        ("Sun,1\nC,2\n", {}, "seems to have no header"),
        ("k,v\nSun,1\n\nC,2,3\n", {}, "line 4: the header in line 1 has 2 fields, and this row has 3"),
        ('k,v\nSun,"a\nC,b\n', {}, "line 2: a field starts with a quote"),
        ("k,a;v\nSun,1;2\n", {}, "fit ',' and ';' alike"),
        (PLAIN.encode("cp1252"), {}, "not text in utf-8. Give its `encoding=`"),
        (gzip.compress(PLAIN.encode())[:-9], {}, "cut short"),
        (b"PAR1\x15 and no more", {}, "Parquet file that is damaged"),
        ('{"k": "Sun", "v": 1}\n', {}, "no CSV, TSV or Parquet"),
        ("k,v,Rank\nSun,1,2\n", {}, "'Rank', which is the name of one of the index's own"),
        ("k,v,V\nSun,1,2\n", {}, "two columns named 'V'"),
        ('k,v,"a,b"\nSun,1,2\n', {}, "cannot hold a comma"),
        ("k,v,a\x1b[2J\nSun,1,2\n", {}, "control character"),
        ("k,v,=cmd\nSun,1,2\n", {}, "formula"),
        (PLAIN, {"column": "page"}, "'page' does not; it has 'k', 'v'"),
        (PLAIN, {"columns": "v,w"}, "no table has a column 'w'"),
        (PLAIN, {"remove": "rank"}, "no added column 'rank'"),
    ],
)
def test_what_is_refused_changes_nothing(attach, tmp_path, built, content, options, message):
    with pytest.raises((InputError, UsageError), match=message):
        attach(content, **options)
    assert files_in(tmp_path / "index") == files_in(built)


def test_quotes_in_a_tsv_file_are_text_unless_the_file_shows_that_it_is_quoted(attach):
    assert attach('k\tv\nSun\t"open\nC\t12"\n') == {"Sun": '"open', "C": '12"'}
    assert attach('k\tv\nSun\t"a ""b"""\nC\t"c"\n') == {"Sun": 'a "b"', "C": "c"}


def test_names(wiki, attach, tmp_path, caplog):
    before = {path.name for path in tmp_path.rglob("*")}
    assert attach("k,../../Größe,CON,,rank\nSun,1,2,3,4\n", rename={"rank": "v"}) == {"Sun": 4}
    assert wiki.pages.column_names[13:] == ["../../Größe", "CON", "v"]
    assert "column 4 has no name, and is left out" in caplog.text
    assert {path.name[:6] for path in tmp_path.rglob("*") if path.name not in before} == {"t.csv", "added-"}
    assert rows_of(wiki.attach(pa.table({"k": ["C"], "con": ["x"]}))) == [("con", "text", "replaced", 1)]
    assert wiki.pages.column_names[13:] == ["../../Größe", "v", "con"]


def test_several_files(wiki, tmp_path):
    files = {"1.csv": "k,v,code\nSun,1,5\n", "2.tsv": "k\tcode\tv\nC\t05\t2\n", "3.csv": "page_id,w\n10,3\n"}
    (tmp_path / "parts").mkdir()
    for name, text in files.items():
        (tmp_path / "parts" / name).write_text(text)
    wiki.attach(tmp_path / "parts")
    expected = [{"Sun": 1, "C": 2}, {"Sun": "5", "C": "05"}, {"Sun": 3}]
    assert [values_in(wiki, name) for name in ("v", "code", "w")] == expected
    with pytest.raises(UsageError, match="given twice"):
        wiki.attach([tmp_path / "parts", tmp_path / "parts/1.csv"], sum=True)


def test_an_index_without_pages(tmp_path):
    (tmp_path / "empty.xml").write_bytes(wiki_of({}))
    wiki = Index.build(tmp_path / "empty.xml", tmp_path / "index")
    with pytest.raises(InputError, match="has no pages"):
        wiki.attach(pa.table({"k": ["Sun"], "v": [1]}))
    with pytest.raises(InputError, match="has no pages"):
        wiki.measure("hits")


def test_row_numbers_without_a_name_are_not_the_keys(attach):
    assert attach(",article,v\n10,C,1\n11,Sol,2\n") == {"C": 1, "Sun": 2}
    assert attach(",v\nC,1\n1984,2\n") == {"C": 1, "1984": 2}


def test_numbers_beside_the_titles_of_other_pages_are_not_taken_for_ids(attach):
    top_list = "No.,Article,v\n10,C,1\n11,Sun,2\n"
    with pytest.raises(UsageError, match=r"'No\.' has numbers, and 'Article' has the titles of other pages"):
        attach(top_list)
    assert attach(top_list, column="Article") == {"C": 1, "Sun": 2}
    assert attach("id,name,v\n10,Sun,1\n15,C,2\n") == {"Sun": 1, "C": 2}
    assert attach("id,grade,v\n10,C,1\n11,C,2\n") == {"Sun": 1, "Solar wind": 2}


def test_the_index_of_a_dataframe_has_the_keys(wiki, package, tmp_path):
    views = package("pandas").DataFrame({"article": ["Sun", "C", "Sun"], "v": [5, 11, 7]})
    sums = views.groupby("article").sum()
    sums.to_parquet(tmp_path / "sums.parquet")
    for table in (sums, sums["v"], sums.rename_axis(None), tmp_path / "sums.parquet"):
        wiki.attach(table)
        assert values_in(wiki, "v") == {"Sun": 12, "C": 11}


def test_a_first_line_that_is_a_row(attach, wiki, caplog):
    for content in ("Vulcan,12\nSun,3\n", "Sun,FA\nC,GA\nÅland,FA\n"):
        with pytest.raises(InputError, match="seems to have no header"):
            attach(content)
    assert attach("Sun,v\nC,3\n") == {"C": 3}
    assert "taken for the header" not in caplog.text
    assert attach("Sun,v\nC,GA\n") == {"C": "GA"}
    assert "the first line is taken for the header, although 'Sun' is a page" in caplog.text
    assert attach("title,2020\nC,3\n", rename="2020=v") == {"C": 3}


def test_our_own_csv_gives_its_text_back(attach, job, tmp_path):
    texts = {"Sun": "=GA", "C": "'=1", "Åland": "'tis"}
    assert attach("k\tv\n" + "".join(f"{title}\t{text}\n" for title, text in texts.items())) == texts
    job("pages", "index", "--columns", "title,V", "--sort", "V", "-o", "out.csv")
    assert attach((tmp_path / "out.csv").read_bytes()) == texts
