"""SQL as other programs than mysqldump write it, and rows that no MediaWiki could have."""

import sqlite3
from contextlib import closing

import pytest

from tests.reference import rows_of
from wikigraph import Index, InputError, LinkGraph, TruncatedInputError
from wikigraph.read.sql.statements import TableReader
from wikigraph.read.sql.tokenizer import NUMBER

COLUMNS = {
    "page": "`page_id` int,\n`page_namespace` int,\n`page_title` TITLE,\n`page_is_redirect` int,\n`page_len` int",
    "linktarget": "`lt_id` bigint,\n`lt_namespace` int,\n`lt_title` TITLE",
    "text": "`old_id` int",
    "pagelinks": "`pl_from` int,\n`pl_target_id` bigint",
    "redirect": "`rd_from` int,\n`rd_namespace` int,\n`rd_title` TITLE",
}
ROWS = {
    "page": "(1,0,'Bach',0,9),\n(2,0,'Mühle',0,9),\n(3,0,'Mill',1,9)",
    "linktarget": "(7,0,'Mill'),\n(8,0,'Bach')",
    "text": "(1)",
    "pagelinks": "(1,7),\n(2,8)",
    "redirect": "(3,0,'Mühle')",
}
LINKS = [("Bach", "Mühle"), ("Mühle", "Bach")]
# What exports put between and after their rows.
OTHER_STATEMENTS = """
--
-- Triggers
--
DELIMITER $$
CREATE TRIGGER `noted` AFTER INSERT ON `page` FOR EACH ROW BEGIN
INSERT INTO `pagelinks` VALUES (1,99);
INSERT INTO `log` VALUES (1);
END
$$
DELIMITER ;
/*
Navicat's remarks
*/
ALTER TABLE `page`
  ADD PRIMARY KEY (`page_id`),
  ADD KEY `page_len` (`page_len`) COMMENT 'in; bytes';
/*!50001 CREATE VIEW `v` AS SELECT
 1 AS `a` */;
"""


def sql(title="varbinary(255)", options="", between="", schema_first=False):
    creates = [f"CREATE TABLE `{name}` (\n{each}\n){options};\n" for name, each in COLUMNS.items()]
    inserts = [f"INSERT INTO `{name}` VALUES\n{each};\n{between}" for name, each in ROWS.items()]
    statements = creates + inserts if schema_first else map(str.__add__, creates, inserts)
    return "".join(statements).replace("TITLE", title)


def by_phpmyadmin():
    return f"-- phpMyAdmin SQL Dump\n\nSTART TRANSACTION;\n{sql(between=OTHER_STATEMENTS)}COMMIT;\n"


@pytest.fixture
def links(tmp_path):
    def read(text):
        (tmp_path / "wiki.sql").write_bytes(text.encode())
        return rows_of(LinkGraph(tmp_path / "wiki.sql", sort=True).to_table())

    return read


EXPORTS = {
    "phpMyAdmin": by_phpmyadmin(),
    "phpMyAdmin on Windows": by_phpmyadmin().replace("\n", "\r\n"),
    "delayed": sql().replace("INSERT INTO", "INSERT DELAYED IGNORE INTO"),
    "emptied first": sql().replace("INSERT INTO `page`", "TRUNCATE TABLE `page`;\nINSERT INTO `page`"),
    "statements on one line": sql().replace("INSERT INTO `page`", "LOCK TABLES `page` WRITE; INSERT INTO `page`"),
    "ANSI quotes": sql().replace("`", '"'),
    "the schema first": sql(schema_first=True),
    "hex": sql().replace("'Bach'", "x'42616368'").replace("'Mill'", "UNHEX('4D696C6C')"),
    "quoted numbers": sql().replace("(1,7)", "('1', '7')"),
    "the highest id": sql().replace("7", str(2**64 - 2)),
    "latin1 columns, dumped as latin1": sql("varchar(255)", " DEFAULT CHARSET=latin1"),
}


@pytest.mark.parametrize("how", EXPORTS)
def test_other_exports(links, how):
    assert links(EXPORTS[how]) == LINKS


@pytest.mark.parametrize("step", [1, 2, 7, 30])
def test_other_statements_do_not_depend_on_the_pieces(step):
    data = by_phpmyadmin().encode()
    reader = TableReader("f", "pagelinks", ["pl_from", "pl_target_id"], {"pl_target_id": NUMBER})
    blocks = reader.read(data[at : at + step] for at in range(0, len(data), step))
    assert [target for rows in blocks for target in rows["pl_target_id"].tolist()] == [7, 8]
    assert not reader.is_cut


def test_an_export_that_lacks_its_commit_is_cut(links):
    with pytest.raises(TruncatedInputError):
        links(by_phpmyadmin().partition("INSERT INTO `redirect`")[0])


@pytest.mark.parametrize("schema_first", [False, True])
@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("INTO `pagelinks`", "INTO `pagelijks`", "rows for pagelijks, a table that it has not created"),
        ("(8,0,", "(7,0,", r"linktarget with one id \(lt_id\)"),
        ("(8,0,", f"({2**50},0,'A'),({2**50},0,", r"linktarget with one id \(lt_id\)"),
        ("(3,0,'Mühle')", "(3,0,'Mühle'),(3,0,'Bach')", r"redirect with one id \(rd_from\)"),
        ("(2,0,", "(1,0,", r"page with one id \(page_id\)"),
        ("(1,7)", f"(1,{2**64 + 7})", "more than 64 bits"),
        ("(1,7)", f"(1,{10**30})", "more than 64 bits"),
        ("(1,7)", f"(-{2**64 - 1},7)", "more than 64 bits"),
        ("'Bach',0,9", f"'Bach',0,{2**32}", "page_len that is NULL, negative or past"),
    ],
)
def test_rows_that_would_be_dropped_replaced_or_wrapped(links, right, wrong, message, schema_first):
    with pytest.raises(InputError, match=message):
        links(sql(schema_first=schema_first).replace(right, wrong))


@pytest.mark.parametrize(
    ("right", "unread", "message"),
    [
        ("(2,8);", "(2,8);\nUPDATE `pagelinks` SET `pl_from` = 3;", "the statement UPDATE"),
        ("(2,8);", "(2,8);\nDELETE FROM `pagelinks`;", "the statement DELETE"),
        ("(2,8);", "(2,8)\nON DUPLICATE KEY UPDATE `pl_from` = VALUES(`pl_from`);", "ON DUPLICATE KEY UPDATE"),
        ("'Bach'", "FROM_BASE64('QmFjaA==')", r"the function FROM_BASE64\(\)"),
    ],
)
def test_sound_sql_that_is_not_read_is_named(links, right, unread, message):
    with pytest.raises(InputError, match=f"uses {message}") as caught:
        links(sql().replace(right, unread))
    assert "damaged" not in str(caught.value)


@pytest.mark.parametrize(("title", "spoilt"), [("Mühle", "MÃ¼hle"), ("Ра", "Ð\u00a0Ð°"), ("ся", "Ñ\x81Ñ\x8f")])
@pytest.mark.parametrize(
    ("column", "options"), [("varchar(255) CHARACTER SET latin1", " CHARSET=utf8"), ("varchar(255)", " CHARSET=latin1")]
)
def test_titles_that_were_encoded_twice(links, title, spoilt, column, options):
    with pytest.raises(InputError, match=f"'{title}' has become .* latin1 column .*default-character-set=latin1"):
        links(sql(column, options).replace("Mühle", spoilt))


def test_a_binary_column_holds_what_the_wiki_shows(links):
    assert links(sql().replace("Mühle", "MÃ¼hle"))[0] == ("Bach", "MÃ¼hle")


def test_other_databases_are_named(links, tmp_path):
    with closing(sqlite3.connect(tmp_path / "wiki.sqlite")) as database:
        database.executescript(sql())
        with pytest.raises(InputError, match=r"an SQLite dump.*dumpBackup"):
            links("\n".join(database.iterdump()))
    with pytest.raises(InputError, match="an SQLite database"):
        Index.build(tmp_path / "wiki.sqlite", tmp_path / "index")
    with pytest.raises(InputError, match="a PostgreSQL dump"):
        links("CREATE TABLE page (\n  page_id integer\n);\nCOPY page (page_id) FROM stdin;\n1\n\\.\n")
