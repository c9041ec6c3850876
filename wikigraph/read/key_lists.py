"""Reads a file that has a key a line: plain text, a CSV file of one column, or a list in wikitext."""

import logging
import re
from collections.abc import Sequence
from itertools import dropwhile

import pyarrow as pa

from wikigraph.columns.arrow import text_array
from wikigraph.errors import InputError, quoted
from wikigraph.read.keyed_tables import TextFile

log = logging.getLogger(__name__)

_SAMPLED_LINES = 1000
_QUOTED = re.compile(r'\s*"(?P<content>(?:[^"]++|"")*+)"\s*')
# Spreadsheets put quotes around a field that has one of these.
_NEEDS_QUOTES = re.compile('[,;"]')
_LINK = re.compile(r"\[\[(?P<target>[^\[\]|]+)(?:\||\]\])")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# The lines of wikitext that list nothing: headings, templates with their parameters, tags and rules.
_MARKUP = re.compile(r"\s*(=.*=\s*$|[{}|<]|----)")
_TABLE = re.compile(r"^[ \t]*\{\|.*?(?:^[ \t]*\|\}|\Z)", re.DOTALL | re.MULTILINE)
_START_OF_A_ROW = re.compile(r"^[ \t]*\|-.*", re.MULTILINE)
_START_OF_A_CELL = re.compile(r"^[ \t]*\|(?![+}])", re.MULTILINE)
_START_OF_A_HEADING_CELL = re.compile(r"^[ \t]*!", re.MULTILINE)
# A line of CSV with one column. A field in quotes may hold line breaks.
_CSV_LINE = re.compile(r'^(?:[ \t]*"(?:[^"]++|"")*+"[ \t]*|.*)$', re.MULTILINE)
_BULLET = re.compile(r"\s*(\*+|[-•])\s+")


def lines_of(file: TextFile) -> list[str]:
    """The file's lines, without the quotes that CSV puts around them. Blank lines count, except at the ends."""
    text = file.text.decode()
    lines = _CSV_LINE.findall(text) if file.is_named("csv") and '"' in text else text.split("\n")
    while lines and not lines[-1].strip():
        lines.pop()
    lines = list(dropwhile(lambda line: not line.strip(), lines))
    if b'"' not in file.text or not (file.is_named("csv") or _are_quoted(lines)):
        return lines
    return [_without_quotes(line) for line in lines]


def _are_quoted(lines: list[str]) -> bool:
    """A title may have quotes of its own, as "Heroes" has. They are CSV's if all lines have them, or one needs them."""
    contents = [field["content"] for field in map(_QUOTED.fullmatch, lines) if field]
    others = [line for line in lines if line.strip() and not _QUOTED.fullmatch(line)]
    if not others and len(contents) > 1:
        return True
    return any(map(_NEEDS_QUOTES.search, contents)) and not any('"' in line for line in others)


def _without_quotes(line: str) -> str:
    field = _QUOTED.fullmatch(line)
    return field["content"].replace('""', '"') if field else line


def has_columns(lines: list[str]) -> bool:
    """Whether most lines have a tab between two fields. No title holds one."""
    filled = [line.strip() for line in lines[:_SAMPLED_LINES] if line.strip()]
    return 2 * sum("\t" in line for line in filled) > len(filled)


def is_wikitext(file: TextFile) -> bool:
    """No title of a wiki holds `[[`."""
    return b"[[" in file.text and bool(_LINK.search(file.text.decode()))


def titles_in_wikitext(file: TextFile) -> list[str]:
    """The first link of each line, as in `* [[Moon]], see [[Tide]]`; or the line, if it has none and is no markup."""
    text = _COMMENT.sub("", file.text.decode())
    if rows := _count_rows_without_a_link(text):
        log.warning("%s: rows of a table that have no link, and are left out: %s", file.name, f"{rows:,}")
    # In a table, `!` starts a cell as `|` does. Anywhere else, it may start a title.
    text = _TABLE.sub(lambda table: _START_OF_A_HEADING_CELL.sub("|", table[0]), text)
    titles = []
    later_links = 0
    markup_lines = 0
    for line in text.split("\n"):
        targets = _LINK.findall(line)
        if targets and not line.lstrip().startswith("="):
            titles.append(targets[0])
            later_links += len(targets) - 1
        elif _MARKUP.match(line):
            markup_lines += 1
        else:
            titles.append(_without_bullet(line))
    if markup_lines:
        log.info("%s: lines that are skipped as markup: %s", file.name, f"{markup_lines:,}")
    if later_links:
        log.warning(
            "%s: links that are not the first of their line, and are left out: %s", file.name, f"{later_links:,}"
        )
    return titles


def _count_rows_without_a_link(text: str) -> int:
    rows = (row for table in _TABLE.findall(text) for row in _START_OF_A_ROW.split(table))
    return sum(1 for row in rows if _START_OF_A_CELL.search(row) and not _LINK.search(row))


def without_bullets(lines: list[str]) -> list[str]:
    """A few titles start like an item of a list, as `- (album)` does. So bullets count only if most lines have one."""
    filled = [line for line in lines[:_SAMPLED_LINES] if line.strip()]
    bullets = sum(1 for line in filled if _BULLET.match(line))
    return list(map(_without_bullet, lines)) if 2 * bullets > len(filled) else lines


def _without_bullet(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def key_array(keys: Sequence[str | None]) -> pa.Array:
    """A program's keys as large strings."""
    try:
        return text_array(keys)
    except UnicodeEncodeError as error:
        raise InputError(f"the key {quoted(error.object)} came from bytes that were not UTF-8.") from error
