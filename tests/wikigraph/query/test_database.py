"""The tables of `Index.sql`. Their rows are compared with those that a wiki was made from, and with SQLite's."""

import gc
import json
import lzma
import random
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from datetime import date
from decimal import Decimal
from pathlib import Path
from unittest.mock import patch

import duckdb
import pyarrow as pa
import pytest

from tests.reference import dump, page, read_rows
from wikigraph import Index, InputError, UsageError
from wikigraph.errors import OldIndexError

FORMAT_1 = Path(__file__).parent.parent / "store/stored/index-1"

rng = random.Random(7)
TITLES = ["Sun", "SUN", "Évian", "O'Hare", "日本", "007", *(f"A page with a long title {n}" for n in range(30))]
MISSING = [f"Lost {n}" for n in range(12)]
CATEGORIES = [f"Kind {n}" for n in range(11)]
PAIRS = {
    "links": [(a, b) for a in TITLES for b in rng.sample(TITLES, rng.choice([0, 2, 20])) if a != b],
    "red_links": [(a, b) for a in TITLES for b in rng.sample(MISSING, rng.choice([0, 1, 3]))],
    "categories": [(a, b) for a in TITLES for b in rng.sample(CATEGORIES, rng.choice([0, 2]))],
    "subcategories": [(a, b) for a in CATEGORIES for b in rng.sample(CATEGORIES, 2) if a != b],
}
PAIRS["links"] = sorted({*PAIRS["links"], ("Sun", "SUN"), ("SUN", "Sun"), ("Sun", "Évian")})
REDIRECTS = [
    ("Sol", "Sun", "Sun"),
    ("Helios", "Sol", "Sun"),
    ("Broken", "Nowhere", None),
    *((f"Other name {n}", title, title) for n, title in enumerate(TITLES[:12])),
]
COLUMNS = {
    "pages": "title, score",
    "links": "source, target",
    "red_links": "source, target",
    "redirects": "title, target, page",
    "categories": "page, category",
    "subcategories": "category, parent",
}
ROWS = PAIRS | {"redirects": REDIRECTS, "pages": [(title, rng.choice([1, 2, None])) for title in TITLES]}


def wikitext(title, table, prefix=""):
    return "".join(f"[[{prefix}{target}]]" for source, target in PAIRS[table] if source == title)


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    """Each table has several batches, and the longer lists are cut between batches."""
    folder = tmp_path_factory.mktemp("sql")
    pages = []
    for title in TITLES:
        text = wikitext(title, "links") + wikitext(title, "red_links") + wikitext(title, "categories", "Category:")
        pages.append(page(title, text, 0))
    pages += [page(f"Category:{name}", wikitext(name, "subcategories", "Category:"), 14) for name in CATEGORIES]
    pages += [page(title, f"#REDIRECT [[{target}]]", 0, target) for title, target, _page in REDIRECTS]
    (folder / "dump.xml").write_bytes(dump(*pages))
    with patch("wikigraph.store.layout.BATCH_ROWS", 8):
        index = Index.build(folder / "dump.xml", folder / "index")
    index.attach(pa.table(list(zip(*ROWS["pages"], strict=True)), ["title", "score"]))
    with patch("wikigraph.query.database.pairs.PAIRS_IN_A_BATCH", 7):
        yield index


@pytest.fixture(scope="module")
def sqlite():
    connection = sqlite3.connect(":memory:")
    for table, rows in ROWS.items():
        connection.execute(f"create table {table} ({COLUMNS[table]})")
        connection.executemany(f"insert into {table} values ({', '.join('?' * len(rows[0]))})", rows)
    yield connection
    connection.close()


def rows_of(table):
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


@pytest.mark.parametrize("table", COLUMNS)
def test_each_table_has_the_rows_that_the_wiki_was_made_from(wiki, table):
    assert Counter(rows_of(wiki.sql(f"select {COLUMNS[table]} from {table}"))) == Counter(ROWS[table])


def test_pages_is_the_page_table_with_its_added_columns(wiki):
    assert wiki.sql("select * from pages").equals(wiki.pages)
    assert wiki.pages.column_names[-1] == "score"


@pytest.mark.parametrize("table", PAIRS)
def test_each_test_that_a_table_applies_itself_gives_sqlites_rows(wiki, sqlite, table):
    first, second = COLUMNS[table].split(", ")
    a, b = (title.replace("'", "''") for title in PAIRS[table][0])
    c, d = (title.replace("'", "''") for title in PAIRS[table][-1])
    conditions = [
        f"{first} = '{a}'",
        f"{second} = '{b}'",
        f"{first} = '{a}' and {second} = '{b}'",
        f"{first} in ('{a}', '{c}', 'none', '{c}') and {second} in ('{b}', '{d}')",
        f"{first} in ('{a}', '{c}') and {first} in ('{c}', 'none')",
        f"{first} in ('{a}', null)",
        f"{first} not in ('{a}', '{c}')",
        f"{first} = '{a}' or {second} = '{d}'",
        f"{first} = '{a.swapcase()}' or {first} = '{a} '",
        f"{second} = ''",
        f"{second} > '{b}' and {first} is not null",
        f"{first} is null",
    ]
    with wiki.to_duckdb() as connection:
        for condition in conditions:
            for columns in (first, second, f"{second}, {first}", "count(*)"):
                query = f"select {columns} from {table} where {condition}"
                assert Counter(connection.sql(query).fetchall()) == Counter(sqlite.execute(query)), query


@pytest.mark.parametrize(
    "query",
    [
        "select target from links where source = 'Sun'",
        "select count(*) from links join pages on links.target = pages.title where pages.score > 1",
        "select a.source, b.target from links a join links b on a.target = b.source where a.source = 'Sun'",
        "select a.source from links a join links b on a.source = b.target and a.target = b.source",
        "select s.score, t.score, count(*) from links join pages s on source = s.title "
        "join pages t on target = t.title group by 1, 2",
        "select title from pages where title not in (select source from links union select page from categories)",
        "select a.title from redirects a join redirects b on a.target = b.title",
        "select title from redirects where page is null",
        "select (select count(*) from red_links), (select count(*) from red_links where target = 'Lost 1')",
        "with recursive seen(title) as (select 'Sun' union select target from links join seen on source = title) "
        "select title from seen",
        "with recursive below(name) as (select 'Kind 0' union select category from subcategories join below "
        "on parent = name) select distinct page from categories join below on category = name",
    ],
)
def test_joins_and_recursion_give_sqlites_rows(wiki, sqlite, query):
    expected = Counter(sqlite.execute(query))
    assert expected
    assert Counter(rows_of(wiki.sql(query))) == expected


@pytest.mark.slow
def test_the_links_of_real_dumps_are_mariadbs(shared, tmp_path):
    folder = shared / "data/sql/zuwiki-20160111"
    links = Index.build(folder, tmp_path / "index").sql("select * from links")
    assert sorted(rows_of(links)) == sorted(read_rows(folder / "expected-links.tsv"))


def test_the_links_and_red_links_of_a_real_wiki_are_mediawikis(shared, tmp_path):
    lines = lzma.decompress((shared / "data/wikis/kwwiki-2022.links.tsv.xz").read_bytes()).decode().splitlines()
    written = [tuple(line.split("\t")) for line in lines]
    wiki = Index.build(shared / "data/wikis/kwwiki-2022.xml.bz2", tmp_path / "index")
    found = set(rows_of(wiki.sql("select * from red_links where target = 'Konteth' or source = 'Kernow'")))
    assert {link for link in written if link[1] == "Konteth"} <= found <= set(written)
    assert len(found) > 100


def test_weights_stay_beside_their_links_from_either_end(tmp_path):
    links = [("a", "b", 2.0), ("a", "c", 0.5), ("c", "b", 3.0), ("b", "a", 7.0)]
    (tmp_path / "graph.tsv").write_text("source\ttarget\tweight\n" + "".join(f"{a}\t{b}\t{w}\n" for a, b, w in links))
    wiki = Index.build(tmp_path / "graph.tsv", tmp_path / "index", weights="weight")
    assert sorted(rows_of(wiki.sql("from links"))) == sorted(links)
    assert sorted(rows_of(wiki.sql("from links where target = 'b'"))) == [("a", "b", 2.0), ("c", "b", 3.0)]
    assert rows_of(wiki.sql("select weight from links where source = 'a' and target = 'c'")) == [(0.5,)]
    assert rows_of(wiki.sql("select sum(weight) from links")) == [(12.5,)]
    for table in ("red_links", "redirects", "categories", "subcategories"):
        assert not wiki.sql(f"from {table}")


def test_a_connection_outlives_its_index_and_its_cursors_have_the_tables(wiki, tmp_path):
    connection = Index(shutil.copytree(wiki.directory, tmp_path / "copy")).to_duckdb()
    gc.collect()
    for each in (connection, connection.cursor(), connection):
        for table, rows in ROWS.items():
            assert each.sql(f"select count(*) from {table}").fetchall() == [(len(rows),)]


def test_a_query_reads_only_the_tables_that_it_names(wiki):
    with patch("wikigraph.store.lists.Lists.all", side_effect=AssertionError), wiki.to_duckdb() as connection:
        assert connection.sql("select count(*) from pages").fetchall() == [(len(TITLES),)]


@pytest.mark.parametrize(
    ("joined", "built_from"),
    [
        ("links join pages on target = title", "title"),
        ("pages join links on target = title", "title"),
        ("links a join links b on a.target = b.source where a.source = 'Sun'", "Sun"),
        ("links b join links a on a.target = b.source where a.source = 'Sun'", "Sun"),
    ],
)
def test_a_join_builds_its_hash_table_from_the_smaller_side(wiki, joined, built_from):
    ((_kind, plan),) = wiki.to_duckdb().sql(f"explain (format json) select count(*) from {joined}").fetchall()
    (step,) = json.loads(plan)
    while step["name"] != "HASH_JOIN":
        (step,) = step["children"]
    probed, built = map(json.dumps, step["children"])
    assert built_from in built
    assert built_from not in probed


def test_another_index_has_the_tables_under_its_name(wiki):
    old = Index(FORMAT_1)
    counts = wiki.sql("select (select count(*) from old.links), count(*) from links", with_={"old": FORMAT_1})
    assert rows_of(counts) == [(old.manifest["totals"]["links"], len(PAIRS["links"]))]


@pytest.mark.parametrize(
    "options",
    [
        {"with_": {"main": "x"}},
        {"with_": {'a"b': "x"}},
        {"with_": "x"},
        {"memory": "much"},
        {"memory": 1},
        {"workers": 0},
    ],
)
def test_bad_options_are_refused(wiki, options):
    with pytest.raises(UsageError, match=f"`{next(iter(options))}=`"):
        wiki.to_duckdb(**options)


@pytest.mark.parametrize(
    "query",
    [
        "select count(*) from red_links",
        "select count(*) from redirects",
        "select title from redirects where page is null",
        "select title from redirects where page is not null and target > ''",
        "select title from pages where not disambiguation",
        "select p.Disambiguation from pages p",
    ],
)
def test_an_index_of_format_1_says_what_it_lacks(query):
    with pytest.raises(OldIndexError, match="Build it again"):
        Index(FORMAT_1).sql(query)


def test_an_index_of_format_1_gives_what_it_has():
    old = Index(FORMAT_1)
    redirects = [(name, row["title"]) for row in old.pages.to_pylist() for name in row["redirects"]]
    assert sorted(rows_of(old.sql("select title, page from redirects where page is not null"))) == sorted(redirects)
    title = redirects[0][1]
    of_one_page = old.sql("select title from redirects where page = ?", params=[title])
    assert sorted(of_one_page["title"].to_pylist()) == sorted(old.page(title)["redirects"])
    assert old.sql("from pages").equals(old.pages)
    with pytest.raises(duckdb.Error, match="Build it again"):
        old.to_duckdb().sql("from red_links").fetchall()


@pytest.mark.parametrize("file", ["links_out.uint32", "pages.arrow"])
def test_a_damaged_file_is_named(wiki, tmp_path, file):
    path = shutil.copytree(wiki.directory, tmp_path / "copy") / file
    content = path.read_bytes()
    path.write_bytes(content.replace(b"SUN", b"S\xffN") if file == "pages.arrow" else b"\xff" * len(content))
    with pytest.raises(InputError, match=f"the checksum of {file} is wrong"):
        Index(path.parent).sql("from links")


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("selec 1", 'syntax error at or near "selec"'),
        ("select 1 /* cut off", "unterminated"),
        ("from page_links", "subcategories(category, parent)"),
        ("from query", "Table with name query does not exist"),
        ("select origin from links", "links(source, target)"),
        ("select views from pages", "attach INDEX pageviews-*"),
        ('from pages where title = "Sun"', "single quotes"),
        (" -- nothing\n;", "the query is empty"),
        ("select '\udcff'", "not UTF-8"),
        ("select 1\0", "NUL"),
        (b"select 1", "must be text"),
    ],
)
def test_a_bad_query_gets_its_cause(wiki, query, said):
    with pytest.raises(UsageError) as raised:
        wiki.sql(query)
    assert said in str(raised.value)
    assert "pg_" not in str(raised.value)


def test_an_error_among_the_rows_is_ours(wiki):
    with pytest.raises(InputError, match="too far"):
        wiki.sql("select if(range < 3000000, range, error('too far')) from range(3000001)")


def test_a_column_without_values_is_pointed_out(wiki, caplog):
    assert len(wiki.sql("from pages where title <> 'disambiguation' -- disambiguation")) == len(TITLES)
    assert not caplog.text
    assert not wiki.sql("select title from pages where not disambiguation")
    assert "page_props" in caplog.text


def test_the_last_of_several_statements_gives_the_rows(wiki, caplog):
    script = "create table t as select 1 as n; from t; insert into t values (2); select sum(n) + $more from t; -- end"
    assert rows_of(wiki.sql(script, params={"more": 10})) == [(13,)]
    assert "those of statement 2 are not shown" in caplog.text
    assert not wiki.sql("set threads = 1")


def test_a_repeated_name_is_numbered(wiki):
    assert wiki.sql("select 1 as a, 2 as a, 3 as a_1").to_pylist() == [{"a": 1, "a_2": 2, "a_1": 3}]


def test_types_are_kept_unless_arrow_would_change_their_values(wiki):
    values = {
        "sum(2)": Decimal(2),
        "date '2026-01-02'": date(2026, 1, 2),
        "{'a': [1, null]}": {"a": [1, None]},
        f"{2**128 - 1}::uhugeint": str(2**128 - 1),
        "'101'::bit": "101",
        "['01:02:03+04'::timetz]": '["01:02:03+04"]',
    }
    assert rows_of(wiki.sql(f"select {', '.join(values)}")) == [tuple(values.values())]


def test_order_by_holds_across_batches(wiki):
    numbers = wiki.sql("select range as n from range(300000) order by -n", workers=4, limit=200_000)["n"]
    assert numbers.to_pylist() == list(range(299_999, 99_999, -1))


def test_no_extension_is_fetched(wiki, tmp_path):
    """Each query names an empty folder as the place of extensions, so a failure of this test asks no site."""
    with pytest.raises(UsageError, match="exists in the spatial extension"):
        wiki.sql(f"set autoinstall_extension_repository = '{tmp_path}'; select st_point(1, 2)")
    with pytest.raises(UsageError, match="fetches no extension"):
        wiki.sql(f"/* first */ FORCE INSTALL spatial FROM '{tmp_path}'")


def test_what_cannot_spill_names_the_option(wiki, tmp_path):
    with pytest.raises(InputError, match="Raise `memory=`"):
        wiki.sql("select len(list(range)) from range(20000000)", memory="32M", scratch=tmp_path)


def test_duckdb_is_imported_only_for_sql_and_an_unread_answer_lets_python_end(wiki):
    code = f"""
import sys, jobs.sql
from wikigraph import Index
wiki = Index({wiki.directory!r})
wiki.select(category="Kind 1"), wiki.explain("Sun"), wiki.wanted()
assert "duckdb" not in sys.modules
rows = wiki.sql_lazily("from links, range(1000000)")
rows.read_next_batch()
assert "duckdb" in sys.modules and "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120, cwd=Path(__file__).parents[3])
