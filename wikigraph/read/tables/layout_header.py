"""The finders of `forms.HEADER_FORMS`: which line of a file, if any, names its columns.

Each finder gives the index of that line, or None. A caption is a line or a few of free text above the header.
"""

import re
from string import digits

from wikigraph.options import TextOptions
from wikigraph.read.tables.column_names import known_columns, names_an_attribute, sure_columns
from wikigraph.read.tables.numbers import GROUPING_MARKS
from wikigraph.read.tables.sampling import CSV_MARKS, FileTop, names_in

_MAX_CAPTION_LINES = 5
# A number in any spelling. One with thousands marks is refused later, so it must not make its row a header here.
_NUMBER = re.compile(rf"\s*[+-]?(\d+([.,]\d+|[{GROUPING_MARKS}\s]\d{{3}})*[.,]?|\.\d+)([eE][+-]?\d+)?\s*")
# A number, a Wikidata item or an address.
_IDENTIFIER = re.compile(rf"{_NUMBER.pattern}|Q\d+|https?://\S+")
_NO_VALUE = re.compile(r"(?i)n/?a|nan|null|none|unknown|missing|[+-]?inf(inity)?|\\N|\W*")


def separator_of_header(top: FileTop) -> str | None:
    """The mark that splits one of the first lines into the usual names, if most rows below that line have it too."""
    lines = top.few_rows
    for place, line in enumerate(lines[: _MAX_CAPTION_LINES + 1]):
        if "\t" in line:
            return None
        below = [row.partition("\t")[0] for row in lines[place + 1 :]]
        for mark in CSV_MARKS:
            is_common = 2 * sum(mark in row for row in below) >= len(below)
            if mark not in line or not is_common:
                continue
            names = _without_numbered_repeats(line.split(mark), top.options)
            if known_columns(names, top.kind, top.options):
                return mark
    return None


def in_last_comment(top: FileTop) -> int | None:
    if not top.first_row:
        return None
    line = top.first_row - 1
    comment = top.lines[line]
    if comment.startswith("#") and sure_columns(names_in(top.dialect, comment), top.kind, top.options):
        return line
    return None


def with_known_names(top: FileTop) -> int | None:
    for line in _candidates(top):
        if _has_known_names(top, line):
            return line
    return None


def as_requested(top: FileTop) -> int | None:
    """With `header=True`, the first line that has two fields, or else the first line of all."""
    if not top.options.header:
        return None
    lines = _candidates(top) or list(top.fields_by_line)
    return lines[0] if lines else None


def above_numbers(top: FileTop) -> int | None:
    candidates = _candidates(top)
    if not candidates or top.options.adjacency:
        return None
    line = candidates[0]
    return line if _are_words_above_numbers(top.fields_by_line[line], _rows_below(top, line), top.kind) else None


def _candidates(top: FileTop) -> list[int]:
    """The lines that may be the header: the first with two fields or more, under any caption."""
    first_lines = list(top.fields_by_line)[: _MAX_CAPTION_LINES + 1]
    with_two_fields = [line for line in first_lines if len(top.fields_by_line[line]) > 1]
    # Without tabs, the first line that has two fields may be a caption with a comma in it.
    count = 1 if top.dialect.separator == "\t" else 2
    return with_two_fields[:count]


def _rows_below(top: FileTop, header: int) -> list[list[str]]:
    """The rows under a line, without that line's repeats, which files have that were joined by `cat`."""
    names = top.fields_by_line[header]
    return [row for line, row in top.fields_by_line.items() if line > header and row != names]


def _has_known_names(top: FileTop, line: int) -> bool:
    options = top.options
    names = _without_numbered_repeats(top.fields_by_line[line], options)
    if options.adjacency and len(names) > 2:  # A longer list just happens to hold such words.
        return False
    if sure_columns(names, top.kind, options) or names_an_attribute(names, options):
        return True
    columns = known_columns(names, top.kind, options)
    if columns is None:
        return False
    return _are_no_pages([names[column] for column in columns], _rows_below(top, line))


def _without_numbered_repeats(names: list[str], options: TextOptions) -> list[str]:
    """An adjacency list's header `source,target1,target2` has only the two names `source` and `target`."""
    if not options.adjacency:
        return names
    targets = dict.fromkeys(name.strip().rstrip(digits) for name in names[1:])
    return [names[0], *targets]


def _are_no_pages(names: list[str], rows: list[list[str]]) -> bool:
    """Whether there are rows, and none of them has a title that is like one of these names."""
    in_rows = {_likeness(title) for row in rows for title in row}
    return bool(rows) and not any(_likeness(name) in in_rows for name in names)


def _likeness(title: str) -> str:
    """What similar titles have in common: `node1` is like `node7`, and `u` is like `w`."""
    if len(title) == 1 and title.isalpha():
        return "a letter"
    return title.rstrip(digits)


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
    if any(_NUMBER.fullmatch(name) for name in names):
        return False
    if not _are_no_pages(names[:2], [row[:2] for row in rows]):
        return False
    further_columns = [column for column in range(2, len(names)) if not _NO_VALUE.fullmatch(names[column].strip())]
    return any(is_word_above(_NUMBER, column) for column in further_columns)
