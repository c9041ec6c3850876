"""The statements that mysqldump, phpMyAdmin, Adminer and their like write around a table's rows."""

import re
from typing import NamedTuple

# Pieces of the patterns below. A name may be quoted, and may have its database before it.
_DATABASE = rb"""(?:[`"]?[\w$-]+[`"]?\.)?"""
_TABLE = _DATABASE + rb"""[`"]?(?P<table>[\w$-]+)[`"]?"""
# Files that were joined may have a byte order mark on any line.
_INDENT = rb"(?:\xef\xbb\xbf)?[ \t]*+"
_START = rb"(?i)" + _INDENT
_INSERT_INTO = rb"(?:INSERT|REPLACE)(?: +(?:IGNORE|DELAYED|LOW_PRIORITY|HIGH_PRIORITY))* +INTO +"
_COLUMNS_AND_VALUES = rb"\s*(?:\((?P<columns>[^)]*)\)\s*)?VALUES"
_STRING = rb"'(?:[^'\\\n]|\\.)*+'"
# Triggers and routines stand between a DELIMITER that sets something other than `;`, and one that sets `;` again.
_OTHER_DELIMITER = rb"DELIMITER +(?!;\s)"
_HARMLESS_WORDS = b"DROP|LOCK|UNLOCK|SET|ALTER|USE|COMMIT|BEGIN|START|FLUSH|CHANGE|CREATE"

# What changes no row.
_BLANK_LINE = rb"[;\r]*\n"
_LINE_COMMENT = rb"(?:--|#).*\n"
_BLOCK_COMMENT = rb"/\*(?s:.*?)\*/;?"
_ROUTINES = _OTHER_DELIMITER + rb"(?s:.*?)\nDELIMITER +;(?=\s)"
_HARMLESS_KEYWORD = rb"(?!CREATE TABLE)(?:%s|DELIMITER(?= +;\s))\b" % _HARMLESS_WORDS
# A statement that lacks its semicolon ends before the next rows or table, so that it cannot hide them.
_BREAK_WITHIN_STATEMENT = rb"\n(?!%s(?:INSERT|REPLACE|CREATE TABLE))" % _INDENT
# A quote that is never closed takes the rest of its line.
_STATEMENT_BODY = rb"(?:%s|'.*|[^;\n]|%s)*+" % (_STRING, _BREAK_WITHIN_STATEMENT)
# A semicolon counts only once its whole line has been read.
_STATEMENT_END = rb"(?:;(?=.*\n)|\n)"
_HARMLESS_STATEMENT = _HARMLESS_KEYWORD + _STATEMENT_BODY + _STATEMENT_END

HARMLESS = re.compile(
    _START + rb"(?:%s)" % b"|".join([_BLANK_LINE, _LINE_COMMENT, _BLOCK_COMMENT, _ROUTINES, _HARMLESS_STATEMENT])
)
# The start of a comment or a statement that may take more lines than have been read.
MULTILINE_START = re.compile(_START + rb"(?:/\*|%s|(?:%s)\b)" % (_OTHER_DELIMITER, _HARMLESS_WORDS))
CREATE_START = re.compile(_START + rb"CREATE TABLE")
# The bracket after the columns' definitions starts a line, or else only plain options follow it.
_CREATE_END = rb"(?:\n\)[^;]*|\)[^;(),'\n]*);"
CREATE = re.compile(
    _START + rb"CREATE TABLE (?:IF NOT EXISTS |/\*[^*]*\*/ )?" + _TABLE + rb"\s*\((?P<definitions>.*?)" + _CREATE_END,
    re.DOTALL,
)
# An INSERT up to its first row.
INSERT = re.compile(_START + _INSERT_INTO + _TABLE + _COLUMNS_AND_VALUES)
# A statement that removes all rows of a table.
EMPTYING = re.compile(_START + rb"(?:TRUNCATE(?: +TABLE)?|DELETE +FROM) +" + _TABLE + rb" *;")

_NOT_COLUMNS = b"PRIMARY", b"UNIQUE", b"KEY", b"INDEX", b"FULLTEXT", b"SPATIAL", b"CONSTRAINT", b"FOREIGN", b"CHECK"
_CHARSET = re.compile(rb"(?i)\b(?:CHARSET|CHARACTER SET|COLLATE)[ =]+([a-z0-9]+)")
_TEXT_TYPE = re.compile(rb"(?i)(var)?char\b|(tiny|medium|long)?text\b")
# Sound SQL that is not read: other statements, and a call of a function or ON DUPLICATE KEY in a row.
_UNREAD_STATEMENT = re.compile(rb"(?i)\s*(UPDATE|DELETE|TRUNCATE|LOAD DATA|COPY|RENAME|SOURCE|CALL|PRAGMA)\s")
_UNREAD_IN_ROW = re.compile(
    rb"(?i)\s*\((?:%s|[^'()])*?(?:(?<=[(, ])(?!UNHEX\()(?P<call>[a-z_]\w+\()|\)\s*ON DUPLICATE KEY)" % _STRING
)


class Definition(NamedTuple):
    """A table's name and columns. `charsets` has the character set of each column that holds text and not bytes."""

    name: str
    columns: list[str]
    charsets: dict[str, str]


def definition_of(create: re.Match[bytes]) -> Definition:
    """From a match of CREATE."""
    table_options = create.string[create.end("definitions") : create.end()]
    columns = []
    charsets = {}
    for definition in _split_definitions(create["definitions"]):
        first_word = definition.split()[0]
        if first_word.upper() in _NOT_COLUMNS:
            continue
        column = first_word.strip(b'`"').decode(errors="replace")
        columns.append(column)
        column_type = definition.removeprefix(first_word).lstrip()
        if charset := _charset_of(column_type, table_options):
            charsets[column] = charset
    return Definition(create["table"].decode(), columns, charsets)


def _split_definitions(text: bytes) -> list[bytes]:
    """The definitions of columns and keys. Strings, comments and brackets are removed, as they may hold commas."""
    text = re.sub(rb"'(?:[^'\\]|\\.)*'|--.*", b"", text)
    innermost_brackets = re.compile(rb"\([^()]*\)")
    while innermost_brackets.search(text):
        text = innermost_brackets.sub(b"", text)
    return [each.strip() for each in text.split(b",") if each.strip()]


def _charset_of(column_type: bytes, table_options: bytes) -> str | None:
    """None for a column that holds bytes or numbers."""
    if not _TEXT_TYPE.match(column_type):
        return None
    named = _CHARSET.search(column_type) or _CHARSET.search(table_options)
    charset = named[1].decode().lower() if named else "latin1"  # That was MySQL's default.
    return None if charset == "binary" else charset


def next_section(ours: bytes, skipped: bytes | None) -> re.Pattern[bytes]:
    """A pattern for the line end before the next statement that the reader of the table `ours` must look at.

    That is a CREATE TABLE, a routine, or an INSERT into any table but the one that is being `skipped`.
    An INSERT into `ours` is found even if it is broken.
    """
    our_rows = rb"""(?:INSERT|REPLACE)[ A-Z_]+%s[`"]?%s\b""" % (_DATABASE, re.escape(ours))
    not_skipped = rb"""(?!%s[`"]?%s[`"\s(])""" % (_DATABASE, re.escape(skipped)) if skipped else b""
    other_rows = _INSERT_INTO + not_skipped + _TABLE + _COLUMNS_AND_VALUES
    return re.compile(rb"\n(?!\()(?=%s(?i:CREATE TABLE|%s|%s|%s))" % (_INDENT, _OTHER_DELIMITER, our_rows, other_rows))


def unread_feature(text: bytes) -> str | None:
    """For text that starts with a statement or a row, the name of sound SQL in it that is not read."""
    if statement := _UNREAD_STATEMENT.match(text):
        return f"the statement {statement[1].decode().upper()}"
    if found := _UNREAD_IN_ROW.match(text):
        return f"the function {found['call'].decode()})" if found["call"] else "ON DUPLICATE KEY UPDATE"
    return None
