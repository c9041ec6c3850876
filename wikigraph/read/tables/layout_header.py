"""Which line of a file, if any, names its columns."""

import re

from wikigraph.options import TextOptions
from wikigraph.read.tables.column_names import known_columns, names_an_attribute, sure_columns
from wikigraph.read.tables.dialect import Dialect
from wikigraph.read.tables.sampling import CSV_MARKS, first_rows, names_in

_MAX_CAPTION_LINES = 5
_DIGITS = "0123456789"
# Thousands marks are refused later, so they must not make a row a header.
_NUMBER = re.compile(r"\s*[+-]?(\d+([.,]\d+|['\u2019\s]\d{3})*[.,]?|\.\d+)([eE][+-]?\d+)?\s*")
# A number, a Wikidata item or an address.
_IDENTIFIER = re.compile(rf"{_NUMBER.pattern}|Q\d+|https?://\S+")
_NO_VALUE = re.compile(r"(?i)n/?a|nan|null|none|unknown|missing|[+-]?inf(inity)?|\\N|\W*")


def separator_of_header(lines: list[str], kind: str, options: TextOptions) -> str | None:
    """The mark that splits one of the first lines into the usual names, if most rows below that line have it too."""
    for k, line in enumerate(lines[: _MAX_CAPTION_LINES + 1]):
        if "\t" in line:
            return None
        below = [row.partition("\t")[0] for row in lines[k + 1 :]]
        for mark in CSV_MARKS:
            is_common = 2 * sum(mark in row for row in below) >= len(below)
            if mark in line and is_common and known_columns(_distinct(line.split(mark), options), kind, options):
                return mark
    return None


def find_header(lines: list[str], top: int, dialect: Dialect, kind: str, options: TextOptions) -> int | None:
    """The header's line: one with known names, under any caption or as the last comment; or words above numbers."""
    if top and lines[top - 1].startswith("#") and sure_columns(names_in(dialect, lines[top - 1]), kind, options):
        return top - 1
    rows = first_rows(lines, top, dialect)

    def below(line: int) -> list[list[str]]:
        """Without the line's own repeats, which files have that were joined by `cat`."""
        return [row for k, row in rows.items() if k > line and row != rows[line]]

    # Without tabs, the first line that has two fields may be a caption with a comma in it.
    tries = 1 if dialect.separator == "\t" else 2
    candidates = [k for k in list(rows)[: _MAX_CAPTION_LINES + 1] if len(rows[k]) > 1][:tries]
    for k in candidates:
        if _has_known_names(rows[k], below(k), kind, options):
            return k
    if options.header:
        return next(iter([*candidates, *rows]), None)
    if candidates and not options.adjacency:
        first = candidates[0]
        return first if _are_words_above_numbers(rows[first], below(first), kind) else None
    return None


def _has_known_names(names: list[str], rows: list[list[str]], kind: str, options: TextOptions) -> bool:
    names = _distinct(names, options)
    if options.adjacency and len(names) > 2:  # A longer list just happens to hold such words.
        return False
    if sure_columns(names, kind, options) or names_an_attribute(names, options):
        return True
    columns = known_columns(names, kind, options)
    return columns is not None and _are_no_pages([names[column] for column in columns], rows)


def _distinct(names: list[str], options: TextOptions) -> list[str]:
    """An adjacency list's `source,target1,target2` has only two names."""
    if not options.adjacency:
        return names
    return [names[0], *dict.fromkeys(name.strip().rstrip(_DIGITS) for name in names[1:])]


def _are_no_pages(names: list[str], rows: list[list[str]]) -> bool:
    """Whether there are rows, and none has a title like these names. `node1` is like `node7`, and `u` like `w`."""

    def likeness(title: str) -> str:
        return "a letter" if len(title) == 1 and title.isalpha() else title.rstrip(_DIGITS)

    return bool(rows) and {likeness(title) for row in rows for title in row}.isdisjoint(map(likeness, names))


def _are_words_above_numbers(names: list[str], rows: list[list[str]], kind: str) -> bool:
    """A title may be a number, so in a graph it takes both columns of titles to show this, or a further column."""

    def is_word_above(values: re.Pattern[str], column: int) -> bool:
        if not rows or values.fullmatch(names[column]):
            return False
        return all(len(row) > column and values.fullmatch(row[column]) for row in rows)

    if kind == "ranks" and is_word_above(_NUMBER, 1):
        return True
    if kind == "graph" and is_word_above(_IDENTIFIER, 0) and is_word_above(_IDENTIFIER, 1):
        return True
    if any(map(_NUMBER.fullmatch, names)) or not _are_no_pages(names[:2], [row[:2] for row in rows]):
        return False
    return any(is_word_above(_NUMBER, k) for k in range(2, len(names)) if not _NO_VALUE.fullmatch(names[k].strip()))
