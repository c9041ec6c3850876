"""The statements that mysqldump, phpMyAdmin, Adminer and their like write around a table's rows."""

import re
from typing import NamedTuple

_DATABASE = rb"""(?:[`"]?[\w$-]+[`"]?\.)?"""
_NAME = _DATABASE + rb"""[`"]?([\w$-]+)[`"]?"""
_BLANK = rb"(?:\xef\xbb\xbf)?[ \t]*+"
_START = rb"(?i)" + _BLANK
_INSERT_INTO = rb"(?:INSERT|REPLACE)(?: +(?:IGNORE|DELAYED|LOW_PRIORITY|HIGH_PRIORITY))* +INTO +"
_COLUMNS_AND_VALUES = rb"\s*(?:\(([^)]*)\)\s*)?VALUES"
_DELIMITER = rb"DELIMITER +(?!;\s)"
_HARMLESS_WORDS = b"DROP|LOCK|UNLOCK|SET|ALTER|USE|COMMIT|BEGIN|START|FLUSH|CHANGE|CREATE"
_STRING = rb"'(?:[^'\\\n]|\\.)*+'"

# Its groups are the table's name, and the definitions of its columns.
CREATE = re.compile(
    _START + rb"CREATE TABLE (?:IF NOT EXISTS |/\*[^*]*\*/ )?" + _NAME + rb"\s*\((.*?)(?:\n\)[^;]*|\)[^;(),'\n]*);",
    re.DOTALL,
)
# Its groups are the table's name, and any list of columns.
INSERT = re.compile(_START + _INSERT_INTO + _NAME + _COLUMNS_AND_VALUES)
# These change no row: blank lines, comments, the triggers and routines between two DELIMITERs, and other statements.
# One of those that lacks its semicolon ends before the next rows, so that it cannot hide them.
HARMLESS = re.compile(
    _START
    + rb"(?:[;\r]*\n|(?:--|#).*\n|/\*(?s:.*?)\*/;?|%s(?s:.*?)\nDELIMITER +;(?=\s)" % _DELIMITER
    + rb"|(?!CREATE TABLE)(?:%s|DELIMITER(?= +;\s))\b" % _HARMLESS_WORDS
    + rb"(?:%s|'.*|[^;\n]|\n(?!%s(?:INSERT|REPLACE|CREATE TABLE)))*+(?:;(?=.*\n)|\n))" % (_STRING, _BLANK)
)
CREATING = re.compile(_START + rb"CREATE TABLE")
# The start of what may take more lines than have been read.
LONG = re.compile(_START + rb"(?:/\*|%s|(?:%s)\b)" % (_DELIMITER, _HARMLESS_WORDS))
# Its group is the table's name.
EMPTYING = re.compile(_START + rb"(?:TRUNCATE(?: +TABLE)?|DELETE +FROM) +" + _NAME + rb" *;")

_NOT_COLUMNS = b"PRIMARY", b"UNIQUE", b"KEY", b"INDEX", b"FULLTEXT", b"SPATIAL", b"CONSTRAINT", b"FOREIGN", b"CHECK"
_CHARSET = re.compile(rb"(?i)\b(?:CHARSET|CHARACTER SET|COLLATE)[ =]+([a-z0-9]+)")
_TEXT_TYPE = re.compile(rb"(?i)(var)?char\b|(tiny|medium|long)?text\b")
# What is SQL but is not read, as it starts a statement and as it stands in a row.
_UNREAD_STATEMENT = re.compile(rb"(?i)\s*(UPDATE|DELETE|TRUNCATE|LOAD DATA|COPY|RENAME|SOURCE|CALL|PRAGMA)\s")
_UNREAD_IN_ROW = re.compile(
    rb"(?i)\s*\((?:%s|[^'()])*?(?:(?<=[(, ])(?!UNHEX\()([a-z_]\w+\()|\)\s*(ON DUPLICATE KEY))" % _STRING
)


class Definition(NamedTuple):
    """A table's name and columns. `charsets` has the character set of each column that holds text and not bytes."""

    name: str
    columns: list[str]
    charsets: dict[str, str]


def definition_of(create: re.Match[bytes]) -> Definition:
    """From a match of CREATE."""
    plain = re.sub(rb"'(?:[^'\\]|\\.)*'|--.*", b"", create[2])
    while (flatter := re.sub(rb"\([^()]*\)", b"", plain)) != plain:
        plain = flatter
    table_options = create[0][create.end(2) - create.start() :]
    definition = Definition(create[1].decode(), [], {})
    for word, *rest in (each.split(maxsplit=1) for each in plain.split(b",") if each.strip()):
        if word.upper() in _NOT_COLUMNS:
            continue
        column = word.strip(b'`"').decode(errors="replace")
        definition.columns.append(column)
        if rest and _TEXT_TYPE.match(rest[0]):
            named = _CHARSET.search(rest[0]) or _CHARSET.search(table_options)
            charset = named[1].decode().lower() if named else "latin1"  # That was MySQL's default.
            if charset != "binary":
                definition.charsets[column] = charset
    return definition


def next_section(ours: bytes, skipped: bytes | None) -> re.Pattern[bytes]:
    """Finds the end of the line before the next statement that a reader of our table must look at.

    That is any but the rows of the table that is being `skipped`. Of our own, even a broken one is found.
    """
    our_rows = rb"""(?:INSERT|REPLACE)[ A-Z_]+%s[`"]?%s\b""" % (_DATABASE, re.escape(ours))
    not_skipped = rb"""(?!%s[`"]?%s[`"\s(])""" % (_DATABASE, re.escape(skipped)) if skipped else b""
    other_rows = _INSERT_INTO + not_skipped + _NAME + _COLUMNS_AND_VALUES
    return re.compile(rb"\n(?!\()(?=%s(?i:CREATE TABLE|%s|%s|%s))" % (_BLANK, _DELIMITER, our_rows, other_rows))


def unread_feature(text: bytes) -> str | None:
    """For text that starts with a statement or a row, the name of sound SQL in it that is not read."""
    if statement := _UNREAD_STATEMENT.match(text):
        return f"the statement {statement[1].decode().upper()}"
    if found := _UNREAD_IN_ROW.match(text):
        return f"the function {found[1].decode()})" if found[1] else "ON DUPLICATE KEY UPDATE"
    return None
