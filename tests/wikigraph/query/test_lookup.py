"""`lookup`: which page a key names, and that a user's own table comes out whole."""

import csv
import gzip
import logging
import subprocess
import sys
from datetime import date
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.added_columns import wiki_of, write_items
from tests.conftest import ROOT
from tests.reference import dump, graph_table, page, rows_of
from wikigraph import Index, InputError, UsageError

PAGES = {
    "Sun": 10,
    "Solar wind": 11,
    "Åland": 12,
    "1984": 13,
    "Q42": 14,
    "C": 15,
    "-ism": 16,
    "AT&T": 17,
    "Paris, Texas": 18,
    '"Heroes"': 19,
    "Heroes": 20,
}
SITE = "https://xx.wikipedia.org"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "wiki.xml").write_bytes(wiki_of(PAGES, {"Sol": "Sun"}))
    items = write_items(folder, {10: "Q525", 11: "Q42", 12: "Q5689"})
    with patch("wikigraph.store.layout.BATCH_ROWS", 3):
        return Index.build([folder / "wiki.xml", items], folder / "index")


@pytest.fixture
def wiki(built, caplog):
    caplog.set_level(logging.INFO, "wikigraph")
    return built


@pytest.fixture
def lookup(wiki, tmp_path):
    def looked_up(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return wiki.lookup(tmp_path / name, **options)

    return looked_up


def wiki_with(folder, *pages, language="en"):
    (folder / "wiki.xml").write_bytes(dump(*pages).replace(b'xml:lang="en"', f'xml:lang="{language}"'.encode()))
    return Index.build(folder / "wiki.xml", folder / "index")


def matches(table):
    return rows_of(table.select(["page", "matched"]))


NONE = None, "none"
KEYS = {
    "Sun": ("Sun", "title"),
    " solar__wind ": ("Solar wind", "title"),
    "sol": ("Sun", "redirect"),
    "Sun#Core": ("Sun", "title"),
    "sol#Name_and_origin": ("Sun", "redirect"),
    "C#": NONE,
    "C# (language)": NONE,
    "#Core": NONE,
    ":Sun": ("Sun", "title"),
    "AT&amp;T": ("AT&T", "title"),
    "* [[solar wind|the wind]] (new)": ("Solar wind", "title"),
    f"{SITE}/wiki/Paris,_Texas": ("Paris, Texas", "title"),
    "HTTPS://XX.M.Wikipedia.org/wiki/%C3%85land?useskin=vector#History": ("Åland", "title"),
    f"{SITE}/w/index.php?title=AT%26T&oldid=5": ("AT&T", "title"),
    f"{SITE}/?curid=11": ("Solar wind", "id"),
    f"{SITE}?curid=11": ("Solar wind", "id"),
    "xx.wikipedia.org/?curid=11": ("Solar wind", "id"),
    f"{SITE}/w/index.php?title=Sun&curid=12#Name": ("Åland", "id"),
    f"{SITE}/wiki/Sun?curid=999": NONE,
    "https://de.wikipedia.org/wiki/Sun": NONE,
    "https://de.wikipedia.org/?curid=10": NONE,
    "https://xx.wiktionary.org/wiki/Sun": NONE,
    f"{SITE}.example.org/wiki/Sun": NONE,
    f"{SITE}/de/wiki/Sun": NONE,
    "https://www.wikidata.org/wiki/Q42": ("Solar wind", "item"),
    "Q525": ("Sun", "item"),
    "Q42": ("Q42", "title"),
    "1984": ("1984", "title"),
    "10": NONE,
    "SUN": NONE,
    "Aland": NONE,
    "": NONE,
    None: NONE,
}


@pytest.mark.parametrize(
    ("search", "respelling"), [(0, 0), (1000, 0), (1000, 1000)], ids=["searched", "one scan", "as written first"]
)
def test_the_keys_of_a_mixed_column(wiki, caplog, monkeypatch, search, respelling):
    monkeypatch.setattr("wikigraph.index.keys.title_keys._SCANNED_FOR_A_SEARCH", search)
    monkeypatch.setattr("wikigraph.index.keys.title_keys._SCANNED_FOR_A_RESPELLING", respelling)
    assert dict(zip(KEYS, matches(wiki.lookup(list(KEYS))), strict=True)) == KEYS
    assert "19 of 33 rows found a page (11 title, 2 redirect, 4 id, 2 item, 14 none)" in caplog.text
    assert "keys that are taken for Wikidata items: 1, such as 'Q525'" in caplog.text
    assert "URLs of another wiki than the index's, which is at xx.wikipedia.org: 5" in caplog.text
    assert "rows whose key is empty: 2" in caplog.text


def test_ids_and_items_with_other_keys_among_them(wiki, lookup):
    assert matches(wiki.lookup([10, None, 12.0])) == [("Sun", "id"), NONE, ("Åland", "id")]
    items = ["Q525", "Q5689", "Q7", "C", f"{SITE}/wiki/Sol"]
    found = [("Sun", "item"), ("Åland", "item"), NONE, ("C", "title"), ("Sun", "redirect")]
    assert matches(wiki.lookup(items)) == found
    assert matches(wiki.lookup(pa.table({"wikidata": items}))) == [*found[:3], NONE, found[4]]
    assert matches(wiki.lookup(items, key="item")) == [*found[:2], NONE, NONE, NONE]
    with pytest.raises(UsageError, match="could be titles"):
        wiki.lookup(["Q42", "Q525"])
    assert matches(wiki.lookup(["Q42", *["Q525"] * 30]))[0] == ("Solar wind", "item")


def test_keys_that_the_index_lacks_say_how_to_get_them(tmp_path, caplog):
    wiki = wiki_with(tmp_path, page("Sun", "[[Moon]]"), page("Moon", ""))
    with pytest.raises(InputError, match=r"has Wikidata items in 'key'.* page_props"):
        wiki.lookup(["Q525", "Q405"])
    assert matches(wiki.lookup(["Sun", "Moon", "Q525"]))[2] == NONE
    assert "look like Wikidata items: 1. The index has none: build it again" in caplog.text
    graph = Index.build(graph_table([("a", "b")]), tmp_path / "graph")
    with pytest.raises(InputError, match="has no page ids: build it from a dump"):
        graph.lookup(pa.table({"page_id": [1]}))


def test_a_plain_graph_may_have_any_title(tmp_path):
    graph = Index.build(graph_table([("a", "a#b"), ("S%C3%A3o_Paulo", "_")]), tmp_path / "graph")
    keys = ["a#b", "a#c", "São Paulo", "", "sao paulo"]
    assert graph.lookup(keys, loose=True)["page"].to_pylist() == ["a#b", None, "S%C3%A3o_Paulo", None, "S%C3%A3o_Paulo"]


@pytest.mark.parametrize(
    ("language", "title", "key", "matched"),
    [("zh", "數學", "数学", "title"), ("sr", "Чај", "čaj", "title"), ("sr", "Чај", "ČAJ", "loose")],
)
def test_a_title_in_another_script(tmp_path, language, title, key, matched):
    wiki = wiki_with(tmp_path, page(title, ""), language=language)
    assert matches(wiki.lookup(["a\0b", "", key], loose=True)) == [NONE, NONE, (title, matched)]


def test_loose_spellings(tmp_path, caplog):
    titles = "São Paulo", "ISIS", "Red dwarf", "Red Dwarf", "ハンダ", "Hår", "Ёлка", "Йод", "Straße"
    pages = [page(title, "[[Isis]]") for title in titles]
    wiki = wiki_with(tmp_path, *pages, page("Sampa", "#REDIRECT [[São Paulo]]", redirect="São Paulo"))
    expected = {
        "sao_PAULO#History": ("São Paulo", "loose"),
        "SAMPA": ("São Paulo", "loose"),
        "елка": ("Ёлка", "loose"),
        "STRASSE": ("Straße", "loose"),
        "red dwarf": ("Red dwarf", "title"),
        "RED DWARF": NONE,
        "Isis": NONE,
        "isis": NONE,
        "パンダ": NONE,
        "Här": NONE,
        "Иод": NONE,
    }
    assert dict(zip(expected, matches(wiki.lookup(list(expected), loose=True)), strict=True)) == expected
    assert "like several titles, and match none: 1, such as 'RED DWARF'" in caplog.text
    assert matches(wiki.lookup([""], loose=True)) == matches(wiki.lookup(["SAMPA"])) == [NONE]


def test_the_columns_of_the_page_table(wiki):
    keys = [*reversed(PAGES), "Nowhere", "Sun"]
    table = wiki.lookup(keys, key="title", columns="page_id,redirects")
    assert table.column_names == ["key", "page", "matched", "page_id", "redirects"]
    assert table["page_id"].to_pylist() == [PAGES.get(key) for key in keys]
    assert table["redirects"].to_pylist()[-2:] == [None, ["Sol"]]
    sun = wiki.page("Sun")
    assert rows_of(wiki.lookup(["Sun"])) == [("Sun", "Sun", "title", sun["rank"], sun["place"])]
    assert wiki.lookup([]).column_names == ["key", "page", "matched", "rank", "place"]


def test_a_users_rows_and_columns_come_out_as_typed(job, built, tmp_path):
    rows = [
        ["code", "title", "rank", "a, b", "page", "page_1", "code"],
        ["007", "sol", "-5", ' "x" ', "1.50", "TRUE", "1e3"],
        ["", "", "", "", "", "", ""],
        ["007", "sol", "NA", "two\nlines", "", "", ""],
        ["8", "'-ism", "+4930123", "", "", "", ""],
    ]
    with (tmp_path / "mine.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    said = job("lookup", built.directory, "mine.csv", "--column", "title", "-o", "out.csv").stderr
    with (tmp_path / "out.csv").open(newline="") as file:
        header, *written = csv.reader(file)
    assert header == [*rows[0][:-1], "code_1", "page_2", "matched", "rank_1", "place"]
    assert [row[:7] for row in written] == rows[1:]
    assert [row[7:9] for row in written] == [["Sun", "redirect"], ["", "none"], ["Sun", "redirect"], ["'-ism", "title"]]
    assert "has a column 'rank', so the one that is added is named 'rank_1'" in said


def test_the_output_may_not_replace_the_input(job, built, tmp_path):
    (tmp_path / "mine.csv").write_text("title\nSun\n")
    for given in ("mine.csv", "*.csv"):
        assert "also an input" in job("lookup", built.directory, given, "-o", "./mine.csv", status=2).stderr
    assert (tmp_path / "mine.csv").read_text() == "title\nSun\n"


def test_a_piped_list_may_start_with_a_comma_in_a_title(job, built):
    printed = job("lookup", built.directory, "-", "--columns", "page_id", stdin=b"Paris, Texas\nSol\n").stdout
    assert printed == "key\tpage\tmatched\tpage_id\nParis, Texas\tParis, Texas\ttitle\t18\nSol\tSun\tredirect\t10\n"


def test_typed_columns_keep_their_types(wiki, tmp_path, package):
    mine = pa.table({"page_id": pa.array([10, None], pa.int16()), "day": [date(2024, 2, 29), None], "tags": [[1], []]})
    pq.write_table(mine, tmp_path / "mine.parquet")
    for given in (mine, tmp_path / "mine.parquet"):
        table = wiki.lookup(given)
        assert (table.select(mine.column_names).to_pylist(), matches(table)) == (
            mine.to_pylist(),
            [("Sun", "id"), NONE],
        )
    frame = package("pandas").DataFrame({"title": ["C", "Sol", None]}, index=[7, 3, 1])
    for given in (frame, frame["title"], frame["title"].to_numpy(), pa.chunked_array([["C"], ["Sol", None]])):
        assert wiki.lookup(given)["page"].to_pylist() == ["C", "Sun", None]


LIST = 'Åland\n\nParis, Texas\n"Heroes"\n'


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("keys.txt", LIST + "\n\n", {}),
        ("keys.TXT", "\ufeff" + LIST.replace("\n", "\r\n").rstrip(), {}),
        ("keys.txt", LIST.encode("utf-16"), {}),
        ("keys.txt", LIST.encode("cp1252"), {"encoding": "cp1252"}),
        ("keys.txt.gz", gzip.compress(LIST.encode()), {}),
        ("keys", LIST, {}),
        ("keys", '# [[Åland]]\n\n# [[Paris, Texas]]\n# [["Heroes"]]\n', {}),
        ("keys.tsv", "# by hand\ntitle\n" + LIST, {}),
        ("keys.tsv", LIST, {"lines": True}),
        ("keys.tsv", "title\n" + LIST, {}),
        ("keys.txt", "mine\n" + LIST, {"header": True}),
        ("keys.txt", 'n\tmine\n1\tÅland\n2\t\n3\tParis, Texas\n4\t"Heroes"\n', {"column": "mine"}),
        ("keys.csv", 'sep=,\ntitle\nÅland\n""\n"Paris, Texas"\n"""Heroes"""\n', {}),
        ("keys", '"title"\n"Åland"\n\n"Paris, Texas"\n"""Heroes"""\n', {}),
    ],
)
def test_the_ways_in_which_keys_are_saved(lookup, name, content, options):
    assert lookup(name, content, **options)["page"].to_pylist() == ["Åland", None, "Paris, Texas", '"Heroes"']


def test_doubts_about_the_header_and_the_column_are_said(lookup, caplog):
    assert lookup("a.csv", "Sun\nC\n")["page"].to_pylist() == ["C"]
    assert "the first line, 'Sun', is taken for the header. If it is a key, give `lines=True`" in caplog.text
    assert lookup("a.csv", f"{SITE}/wiki/Sun\nC\n")["page"].to_pylist() == ["Sun", "C"]
    assert lookup("a.csv", "grade,title\nC,Sun\n")["page"].to_pylist() == ["C"]
    assert "If they are in 'title', say so with `column=`" in caplog.text
    lookup("a.csv", "My list,\ntitle,n\nSun,1\n")
    assert "If the header is the line with 'title', delete the lines above it" in caplog.text
    assert matches(lookup("a.txt", "Nowhere\n")) == [NONE]
    assert "no key names a page, such as 'Nowhere'" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "", {}, "is empty"),
        ("a.csv", "Sun,1\nC,2\n", {}, "seems to have no header"),
        ("a.txt", "title\tn\nSun\t1\n", {}, "has columns with tabs .* `header=True`"),
        ("a.txt", "Åland\n".encode("cp1252"), {}, "Give its `encoding=`"),
        ("a.txt", b"some\0binary\0data\n", {}, "has zero bytes"),
        ("a.xlsx", b"PK\x03\x04 and so on", {}, "a spreadsheet"),
        ("views", "xx.wikipedia Sun 10 desktop 5 A5\n", {}, "only `attach` reads"),
        ("a.txt", '["Sun", "C"]', {}, "JSON"),
        ("a.csv", "title\nSun\n", {"column": "page"}, "'page' does not; it has 'title'"),
        ("a.txt", "Sun\n", {"columns": "size"}, "there is no column 'size'"),
        ("a.txt", "Sun\n", {"lines": True, "header": True}, "not with `header=`"),
    ],
)
def test_what_is_refused(lookup, name, content, options, message):
    with pytest.raises((InputError, UsageError), match=message):
        lookup(name, content, **options)


@pytest.mark.parametrize("keys", [7, {"title": ["Sun"]}, ["Sun", 7], ["\udcff"]])
def test_keys_that_are_no_list_of_one_kind(wiki, keys):
    with pytest.raises((InputError, UsageError), match="key"):
        wiki.lookup(keys)


def test_neither_kernels_nor_pandas_are_loaded(built, tmp_path):
    (tmp_path / "a.csv").write_text("k,n\n" + "".join(f'"{key or ""}",1\n' for key in [*KEYS, "a\u030aland", "%FF"]))
    (tmp_path / "ids.txt").write_text("10\n11\n")
    (tmp_path / "list.txt").write_text("Sun\nNowhere\n")
    script = (
        "import sys, wikigraph; wiki = wikigraph.Index(sys.argv[1]); folder = sys.argv[2];"
        "wiki.lookup(f'{folder}/a.csv', loose=True); wiki.lookup(f'{folder}/ids.txt');"
        "wiki.count(in_=f'{folder}/list.txt'); print({'numba', 'pandas'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, built.directory, tmp_path]
    assert subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout == "set()\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [("keys.txt", "* Sol\n* Åland\n"), ("keys.wiki", "{|\n! title\n|-\n| [[Sol]] || 1\n|-\n| [[Åland]] || 2\n|}\n")],
)
def test_an_editors_list(lookup, name, content):
    assert matches(lookup(name, content)) == [("Sun", "redirect"), ("Åland", "title")]


def test_a_line_break_in_a_quoted_key_starts_no_row(lookup):
    assert lookup("keys.csv", 'title\n"a\nb"\n\nSun\n')["title"].to_pylist() == ["a\nb", "", "Sun"]


def test_the_shell_is_advised_of_flags(wiki, job, tmp_path):
    (tmp_path / "keys.csv").write_text("Sun\nC\n")
    assert "If it is a key, give --lines" in job("lookup", wiki.directory, "keys.csv").stderr
