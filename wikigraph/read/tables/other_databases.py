"""Knows the files of databases that are not read, so that no reader calls one damaged."""

import re

from wikigraph.errors import InputError

# A dump of MySQL's has no line break within a string, so what starts a line here is never a page's text.
_SIGNS = {
    rb"\ASQLite format 3\0": "an SQLite database",
    rb"\APGDMP": "a PostgreSQL dump",
    rb"(?m)^(-- PostgreSQL database (cluster )?dump|COPY \S+ \(.*\) FROM stdin;|SET standard_conforming_strings )": (
        "a PostgreSQL dump"
    ),
    rb"(?m)^-- Adminer \S+ PostgreSQL": "a PostgreSQL dump",
    rb"(?m)^(PRAGMA \w+ ?=.*;|BEGIN TRANSACTION;|-- Adminer \S+ SQLite.*)\r?$": "an SQLite dump",
    rb"(?m)^CREATE TABLE \[\w+\]\.\[": "a script for Microsoft SQL Server",
}


def refuse_other_databases(name: str, head: bytes) -> None:
    for sign, description in _SIGNS.items():
        if re.search(sign, head):
            raise InputError(
                f"{name} is {description}, and only the SQL of MySQL and MariaDB is read. Save the wiki as XML with "
                "MediaWiki's `dumpBackup.php --current`, and give that file; or save a table of links as CSV."
            )
