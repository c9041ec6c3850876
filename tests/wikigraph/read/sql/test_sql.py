"""SQL tables: real sets against MariaDB's answers, and written ones against answers worked out by hand."""

import gzip
import re
import shutil
import zlib
from collections import Counter

import pytest

from tests.reference import dump, files_in, page, read_rows, rows_of, small_blocks
from wikigraph import Index, InputError, LinkGraph, TruncatedInputError, UsageError
from wikigraph.engine.choice import open_engine
from wikigraph.read.sql.tables import find_tables
from wikigraph.read.sql.tokenizer import NUMBER

SETS = ["chwiki-20240501", "chwiki-20240120", "mtwiki-20160111", "zuwiki-20160111", "crwiki-20160111"]
RESPELLED = ["target-id-only", "skip-extended-insert", "complete-insert", "hex-blob", "one-file", "mysql-binary-prefix"]


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS + [f"{SETS[0]}/respelled/{how}" for how in RESPELLED])
def test_real_sets_give_mariadbs_answers(shared, tmp_path, name):
    folder, answers = shared / "data/sql" / name, shared / "data/sql" / name.split("/")[0]
    links = read_rows(answers / "expected-links.tsv")
    assert rows_of(LinkGraph(folder, sort=True).to_table()) == links
    wiki = Index.build(folder, tmp_path / "index")
    assert +Counter(dict(rows_of(wiki.select(columns="title,links_in")))) == Counter(target for _, target in links)
    if name.startswith("ch"):
        items = dict(read_rows(answers / "expected-wikidata.tsv"))
        assert {title: item for title, item in rows_of(wiki.select(columns="title,wikidata")) if item} == items
        expected = sorted((items[a], items[b]) for a, b in links if a in items and b in items)
        assert rows_of(LinkGraph(folder, ids="wikidata", sort=True).to_table()) == expected


@pytest.mark.parametrize(
    ("file", "column", "count"),
    [
        ("aawiki-20260101-pagelinks", "pl_target_id", 637),
        ("aawiki-20260101-categorylinks", "cl_target_id", 156),
        ("loginwiki-20240501-page_props", "pp_page", 0),
    ],
)
def test_the_newest_schemas_and_an_empty_table(shared, file, column, count):
    with open_engine() as engine:
        (found,) = find_tables(engine, [f"{shared}/data/sql/partial/{file}.sql.gz"], allow_truncated=False).values()
        *lengths, ending = found.read(engine, {column: NUMBER}, lambda blocks: map(len, blocks)).collect()
    assert (sum(lengths), ending.is_cut) == (count, False)


def test_an_empty_graph(shared, tmp_path):
    assert len(Index.build(shared / "data/sql/hzwiki-20160111", tmp_path / "index")) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mtwiki-20160111", "chwiki-20240501/respelled/target-id-only"])
def test_the_bytes_do_not_depend_on_the_engine(shared, tmp_path, name):
    links = LinkGraph(folder := shared / "data/sql" / name, red_links="keep", namespaces="all")
    Index.build(folder, tmp_path / "usual")
    with small_blocks(20_000, workers=3, memory="300K") as context:
        Index.build(folder, tmp_path / "tight", context)
        assert links.to_table(context) == links.to_table()
    assert files_in(tmp_path / "usual") == files_in(tmp_path / "tight")


@pytest.mark.spark
def test_on_spark(spark, tmp_path):
    folder = written(tmp_path)
    for name, context in {"here": None, "there": spark}.items():
        Index.build(folder, tmp_path / name, context, damping=0)
    assert files_in(tmp_path / "here") == files_in(tmp_path / "there")
    assert LinkGraph(folder).to_table(spark) == LinkGraph(folder).to_table()


ODD = "It's_),(_\\"
PAGES = {
    1: (0, "A", 0), 2: (0, ODD, 0), 3: (0, "Alone", 0), 4: (14, "Top", 0), 5: (14, "Low", 0), 6: (2, "User", 0),
    10: (0, "Far", 1), 11: (2, "Hop", 1), 12: (0, "Away", 1), 13: (0, "Loop", 1), 14: (0, "Pool", 1),
    15: (0, "Broken", 1), 16: (0, "No_row", 1), 17: (0, "To_A", 1),
}  # fmt: skip
REDIRECTS = [
    (10, 2, "Hop", ""), (11, 0, ODD, None), (12, 0, "Alone", "de"), (13, 0, "Pool", ""), (14, 0, "Loop", ""),
    (15, 0, "Gone", ""), (17, 0, "A", ""), (3, 0, "A", ""), (99, 0, "A", ""),
]  # fmt: skip
TARGETS = ["Far", ODD, "Away", "Loop", "Broken", "Gone", "No_row", "To_A", "A"]
LINKS = [
    *((1, 0, title) for title in TARGETS), (1, 14, "Top"), (1, 0, ""), (1, 0, b"Cut\xc3"), (1, -1, "Search"),
    (2, 0, "To_A"), (2, 0, "Gone"), (6, 0, "Alone"), (10, 2, "Hop"), (17, 0, "A"), (98, 0, "Alone"),
]  # fmt: skip
FILED = [(1, "Top"), (2, "Low"), (2, "No_page"), (5, "Top"), (6, "Top"), (97, "Top")]
TITLE = ODD.replace("_", " ")


def table(name, columns, rows, database="xwiki", day="2026-10-01"):
    def value(each):
        if isinstance(each, str | bytes):
            return b"'%s'" % re.sub(rb"['\\]", rb"\\\g<0>", each.encode() if isinstance(each, str) else each)
        return b"NULL" if each is None else b"%d" % each

    head = f"-- MariaDB dump 10.19\n--\n-- Host: h    Database: {database}\nCREATE TABLE `{name}` (\n"
    head += ",\n".join(f"  `{column}` blob" for column in columns.split()) + "\n) ENGINE=InnoDB;\n"
    values = b",\n".join(b"(%s)" % b",".join(map(value, row)) for row in rows)
    return (
        head.encode()
        + b"INSERT INTO `%s` VALUES\n%s;\n" % (name.encode(), values)
        + f"-- Dump completed on {day}  6:50:55\n".encode()
    )


def written(tmp_path, schema="ids", first_id=1):
    """One wiki, with its targets as `ids` or as `titles`."""
    targets = dict.fromkeys([row[1:] for row in LINKS] + [(14, name) for _, name in FILED])
    ids = {target: first_id + 7 * k for k, target in enumerate(targets)}
    tables = {
        "page": (
            "page_id page_len page_namespace page_title page_is_redirect",
            [(k, 10 * k, *row) for k, row in PAGES.items()],
        ),
        "redirect": ("rd_from rd_namespace rd_title rd_interwiki", REDIRECTS),
        "page_props": (
            "pp_page pp_propname pp_value",
            [(1, "wikibase_item", "Q42"), (2, "defaultsort", "Q1"), (3, "wikibase_item", "Q7")],
        ),
        "pagelinks": ("pl_from pl_namespace pl_title", LINKS),
        "categorylinks": ("cl_from cl_sortkey cl_to", [(k, b"\xff", name) for k, name in FILED]),
    }
    if schema == "ids":
        tables["linktarget"] = "lt_id lt_namespace lt_title", [(k, *target) for target, k in ids.items()]
        tables["pagelinks"] = (
            "pl_from pl_from_namespace pl_target_id",
            [*((row[0], 0, ids[row[1:]]) for row in LINKS), (1, 0, 5)],
        )
        tables["categorylinks"] = "cl_from cl_sortkey cl_target_id", [(k, b"\xff", ids[14, name]) for k, name in FILED]
    (folder := tmp_path / "tables").mkdir()
    for name, content in tables.items():
        (folder / f"xwiki-20261001-{name}.sql.gz").write_bytes(gzip.compress(table(name, *content)))
    return folder


@pytest.mark.parametrize(("schema", "first_id"), [("ids", 1), ("ids", 2**63 - 50), ("titles", 1)])
def test_what_the_samples_lack(tmp_path, caplog, schema, first_id):
    caplog.set_level("INFO")
    folder = written(tmp_path, schema, first_id)

    def rows(**options):
        return rows_of(LinkGraph(folder, sort=True, **options).to_table())

    assert LinkGraph(folder).write(tmp_path / "g.tsv").ignored == {
        "to a missing page": 3, "not a valid title": 3, "to the page itself": 2, "repeated": 1,
        "to another namespace": 1,
        "into a redirect loop": 1, "to a broken redirect": 1, "with an id that no row has": 2 + (schema == "ids"),
    }  # fmt: skip
    assert "left out: 2" in caplog.text and "lead nowhere: 1" in caplog.text
    assert rows() == [("A", TITLE), (TITLE, "A")]
    assert rows(ids="page") == [("1", "2"), ("2", "1")]
    assert rows(red_links="keep") == [("A", "Gone"), ("A", TITLE), (TITLE, "A"), (TITLE, "Gone")]
    assert rows(namespaces="0,User,14") == [("A", "Category:Top"), ("A", TITLE), (TITLE, "A"), ("User:User", "Alone")]
    kept = [("A", name) for name in ("Away", "Broken", "Far", TITLE, "Loop", "No row", "To A")]
    assert rows(redirects="keep") == [*kept, (TITLE, "To A"), ("To A", "A")]

    wiki = Index.build(folder, tmp_path / "index")
    assert rows_of(
        wiki.select(columns="title,page_id,bytes,red_links,redirects,categories,wikidata", sort="title")
    ) == [
        ("A", 1, 10, 1, ["To A"], ["Top"], "Q42"),
        ("Alone", 3, 30, 0, [], [], "Q7"),
        (TITLE, 2, 20, 1, ["Far", "User:Hop"], ["Low", "No page"], None),
    ]
    assert (rows_of(wiki.wanted()), wiki.count(category="Top", depth=1)) == ([("Gone", 2)], 2)
    assert [wiki.manifest[key] for key in ("wiki", "date")] == ["xwiki", "2026-10-01"]


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("dewiki-2022-siteinfo-namespaces.json.gz", "Kategorie"),
        ("dewiki-2026-siteinfo2-namespacesv2.json.gz", "Kategorie"),
        ("alswiktionary-20180101-siteinfo-namespaces.json.gz", "Category"),
    ],
)
def test_the_names_of_namespaces(shared, tmp_path, file, name):
    folder = written(tmp_path)
    for path in list(folder.iterdir()):
        path.rename(folder / path.name.replace("xwiki", "dewiki"))
    shutil.copy(shared / "data/downloads" / file, folder / "siteinfo-namespaces.json.gz")
    assert ("A", f"{name}:Top") in rows_of(LinkGraph(folder, namespaces=[0, name]).to_table())


def changed(path, change):
    path.write_bytes(gzip.compress(change(gzip.decompress(path.read_bytes()))))


def undated(path):
    for each in list(path.parent.iterdir()):
        each.rename(each.with_name(each.name.replace("20261001", "latest")))
    changed(
        path.with_name(path.name.replace("20261001", "latest")), lambda sql: sql.replace(b"on 2026-10", b"on 2026-09")
    )


STRANGERS = table("pagelinks", "pl_from pl_target_id", [(500 + k, 1) for k in range(50)])


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("linktarget", lambda path: path.unlink(), "linktarget is missing.*xwiki-20261001-linktarget.sql.gz"),
        ("redirect", lambda path: path.unlink(), "redirect is missing"),
        ("page", lambda path: path.write_bytes(path.read_bytes()[:-9]), "page.sql.gz ends early"),
        ("pagelinks", lambda path: changed(path, lambda sql: sql[: sql.rindex(b"--")]), "pagelinks.sql.gz ends early"),
        (
            "pagelinks",
            lambda path: path.write_bytes(path.read_bytes()[:-8] + bytes(4) + path.read_bytes()[-4:]),
            "damaged.*(CRC|checksum)",
        ),
        (
            "pagelinks",
            lambda path: changed(path, lambda sql: sql.replace(b"pl_target_id", b"pl_x")),
            "schema.*lacks pl_target_id",
        ),
        (
            "pagelinks",
            lambda path: changed(path, lambda sql: sql.replace(b"(1,0,", b"(1,")),
            "does not fit the columns",
        ),
        ("pagelinks", lambda path: path.write_bytes(STRANGERS), "different wikis or dates"),
        ("page", lambda path: changed(path, lambda sql: sql.replace(b"xwiki", b"ywiki")), "different wikis.*ywiki"),
        ("page", lambda path: path.rename(str(path).replace("20261001", "20260901")), "different dates.*20260901"),
        ("page", undated, "different dates.*2026-09-01"),
        ("page", lambda path: path.rename(f"{path}.part"), "has not finished"),
        ("page", lambda path: path.write_bytes(b"<html>Not found</html>"), "HTML page"),
        ("page", lambda path: shutil.copy(path, path.with_name("copy.sql")), "both hold"),
        ("page", lambda path: changed(path, lambda sql: sql.replace(b"'Alone'", b"'A'")), "one title"),
    ],
)
def test_each_error_names_its_cause(tmp_path, name, spoil, message):
    spoil((folder := written(tmp_path)) / f"xwiki-20261001-{name}.sql.gz")
    with pytest.raises(InputError, match=message):
        LinkGraph(folder).write(tmp_path / "g.tsv")
    assert not (tmp_path / "g.tsv").exists()


def test_a_cut_table_can_be_allowed(tmp_path):
    changed(
        (folder := written(tmp_path)) / "xwiki-20261001-pagelinks.sql.gz", lambda sql: sql[: sql.index(b"(2,0,") + 3]
    )
    with pytest.raises(TruncatedInputError):
        Index.build(folder, tmp_path / "index")
    about = Index.build(folder, tmp_path / "index", allow_truncated=True).manifest
    assert (about["partial"], about["totals"]["links"]) == (True, 1)


@pytest.mark.parametrize("name", ["xwiki-20261001-pagelinks.sql.gz", "links.sql.gz"])
def test_a_cut_gzip_file_keeps_all_that_zlib_gets_from_it(shared, tmp_path, name):
    others = [
        shared / f"data/sql/zuwiki-20160111/zuwiki-20160111-{table}.sql.gz"
        for table in ("page", "redirect", "pagelinks")
    ]
    (packed := tmp_path / name.replace("xwiki-20261001", "zuwiki-20160111")).write_bytes(
        others.pop().read_bytes()[:30_000]
    )
    (plain := tmp_path / "plain.sql").write_bytes(zlib.decompressobj(31).decompress(packed.read_bytes()))
    ours, expected = (LinkGraph([*others, path], allow_truncated=True).to_table() for path in (packed, plain))
    assert ours == expected and 0 < len(ours) < 7123


def joined(folder):
    return b"".join(gzip.decompress(path.read_bytes()) for path in sorted(folder.iterdir()))


RESAVED = {
    "crlf": lambda sql: sql.replace(b"\n", b"\r\n"),
    "boms": lambda sql: sql.replace(b"-- MariaDB", b"\xef\xbb\xbf-- MariaDB"),
    "lower case": lambda sql: sql.replace(b"INSERT INTO", b"  insert into").replace(b"CREATE TABLE", b"create table"),
    "one line": lambda sql: re.sub(rb"(?<=[(,])\n  |\n(?=\))", b"", sql).replace(b" blob", b" enum('a,b','(')"),
    "qualified": lambda sql: sql.replace(b"INSERT INTO ", b"CREATE TABLE x (a int);\nINSERT INTO `xwiki`."),
}


@pytest.mark.parametrize("how", RESAVED)
def test_tables_in_one_file_as_people_save_them(tmp_path, how):
    sql = RESAVED[how](joined(written(tmp_path)))
    (path := tmp_path / "categorylinks.sql.gz").write_bytes(
        gzip.compress(sql[:500]) + gzip.compress(sql[500:]) + bytes(9)
    )
    assert rows_of(LinkGraph(path, sort=True).to_table()) == [("A", TITLE), (TITLE, "A")]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda sql: b"ywiki".join(sql.rsplit(b"xwiki", 1)), "different wikis"),
        (lambda sql: b"2026-08".join(sql.rsplit(b"2026-10", 1)), "different dates"),
        (lambda sql: sql[: sql.rindex(b"INSERT")], "ends early"),
        (lambda sql: sql.decode("latin-1").encode("utf-16"), "UTF-16"),
    ],
)
def test_one_file_is_checked_as_several_are(tmp_path, spoil, message):
    (tmp_path / "all.sql").write_bytes(spoil(joined(written(tmp_path))))
    with pytest.raises(InputError, match=message):
        LinkGraph(tmp_path / "all.sql").to_table()


@pytest.mark.slow
def test_the_simple_rules_are_wrong_usage(job, tmp_path):
    folder = written(tmp_path)
    assert "these are SQL tables" in job("linkgraph", folder, "--rules", "simple", status=2).stderr
    assert "3 links" in job("linkgraph", folder, "--namespaces", "0,14").stderr


def test_ids_for_xml(tmp_path):
    pages = {
        1: page("A", "[[R]] [[C]] [[Red]]"),
        3: page("B", "[[A]]"),
        2: page("C", ""),
        9: page("R", "#REDIRECT [[B]]"),
    }
    xml = [text.replace("</title>", f"</title><id>{number}</id>") for number, text in pages.items()]
    (path := tmp_path / "dump.xml").write_bytes(dump(*xml, page("No id", "[[A]]")))
    assert rows_of(LinkGraph(path, ids="page").to_table()) == [("1", "3"), ("1", "2"), ("3", "1")]
    files = [path, written(tmp_path) / "xwiki-20261001-page_props.sql.gz"]
    summary = LinkGraph(files, ids="wikidata").write(tmp_path / "g.tsv")
    assert read_rows(tmp_path / "g.tsv") == [("Q42", "Q7"), ("Q7", "Q42")]
    assert (summary.links, summary.ignored["with an end that has no such id"]) == (2, 2)
    with pytest.raises(InputError, match="page_props"):
        LinkGraph(path, ids="wikidata").to_table()
    with pytest.raises(UsageError):
        LinkGraph(path, ids="page", rules="simple")

    ours, theirs = Index.build(files, tmp_path / "xml"), Index.build(tmp_path / "tables", tmp_path / "sql")
    assert ours.page("B")["wikidata"] == "Q7"
    matched = [row["title"] for row in ours.compare(theirs).to_pylist() if row["old_place"] and row["new_place"]]
    assert sorted(matched) == ["A", "Alone"]
