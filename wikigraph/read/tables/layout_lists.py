"""Finds how an adjacency list sets a page off from its targets, and the targets from each other.

`list_forms` has the known forms. A *pattern* here is a regular expression that finds the `page` and the `targets` in a
line. A target is *known* if it has a line of its own, which is evidence that the lines were split at the right places.
"""

import logging
import re
from typing import NoReturn

from wikigraph.errors import InputError
from wikigraph.read.tables.list_forms import DOUBTFUL_MARKS, LIST_FORMS, MARK, NUMBERED_LISTS
from wikigraph.read.tables.sampling import (
    CSV_MARKS,
    MANY_LINES,
    QUOTED_CSV_FIELD,
    FileTop,
    fields_of,
    first_filled,
    has_separator,
    is_spaced,
)

log = logging.getLogger(__name__)

_COMMENT = "# "
_SEPARATORS = (*CSV_MARKS, " ")
# As in `Alien: Covenant,Film`.
_CSV_WITH_A_COLON = re.compile(r"[^\d:][^:]*: [^\t]*[,;|]\S")


def is_undeclared_list(top: FileTop) -> bool:
    """Whether a graph that is to be read as rows of two titles has lines such as `1: 2`, where `1:` would be a page."""
    if top.kind != "graph" or top.options.adjacency:
        return False
    lines = _without_ends(top.few_rows)
    has_list = any(re.match(rf"\S+ ?{MARK}[ \t]+\S", line) for line in lines)
    may_be_csv = all(_CSV_WITH_A_COLON.match(line) for line in lines)
    return has_list and not may_be_csv and _known_pattern(lines) is not None


def refuse_undeclared_list(top: FileTop) -> NoReturn:
    example = _without_ends(top.few_rows)[0][:60]
    raise InputError(
        f"{top.name} has a mark after the page in each line, as in {example!r}, so it seems to be an "
        "adjacency list. Give `adjacency=True`; or `sep=`, if the mark is part of the titles."
    )


def read_as_lists(top: FileTop) -> FileTop:
    """The top with the dialect of an adjacency list."""
    name = top.name
    lines = _without_ends(first_filled(top.rows, MANY_LINES))
    if comments := [line for line in lines if line.startswith(_COMMENT)]:
        log.info("%s: comment lines are skipped, such as %r", name, comments[0][:60])
        lines = [line for line in lines if not line.startswith(_COMMENT)]
        top = top.with_dialect(comments=(_COMMENT,))

    separator = top.options.sep
    pattern = _known_pattern(lines)
    if not pattern and not separator:
        _refuse_mixed_lines(name, lines)
        pattern = _doubtful_pattern(lines)
    if pattern:
        log.info("%s: the marks around the targets, as in %r, are no part of a title", name, lines[0][:60])
        are_bracketed = all(_has_closing_bracket(pattern, line) for line in lines)
        lines = [re.sub(pattern, r"\g<page>\t\g<targets>", line) for line in lines]
        targets = _target_texts(lines)
        _refuse_single_quotes(name, targets)
        if not separator and are_bracketed and re.search('[,"]', "".join(targets)):
            separator = ","  # They are lists as JSON has them.
    separator = separator or _find_separator(name, lines)

    top = top.with_dialect(
        separator=separator,
        quoted=top.options.quoted or separator in CSV_MARKS,
        spaced=is_spaced(separator, [line for line in lines if separator in line]),
        adjacency=True,
        list_pattern=pattern,
    )
    rows = [fields_of(top.dialect, line.replace("\t", separator)) for line in lines]
    _refuse_numbered_list(top, rows)
    if any(len(row) == 1 for row in rows):
        log.info("%s: a page that is alone on its line is in the graph only if another links to it", name)
    return top


def _without_ends(lines: list[str]) -> list[str]:
    return [line.rstrip("\r\n") for line in lines]


def _without_lone_pages(lines: list[str]) -> list[str]:
    """A page that is alone on its line needs no mark, and so tells nothing about the form."""
    return [line for line in lines if re.search(r"[\s,:]", line.strip())]


def _known_pattern(lines: list[str]) -> str | None:
    """The pattern of the first known form that all the lines have."""
    lines = _without_lone_pages(lines)
    if not lines:
        return None
    has_tabs = any("\t" in line for line in lines)
    for form in LIST_FORMS:
        if form.has_tabs in (None, has_tabs) and all(re.match(form.pattern, line) for line in lines):
            return form.pattern
    return None


def _doubtful_pattern(lines: list[str]) -> str | None:
    """A pattern for lines such as `A:B,C` and `1 2,3`, where one character follows the page and another each target.

    `Category:A,B` looks the same, so each line must have its own page, and most targets must be known.
    """
    lines = [line for line in lines if re.search(r"[\s:|;,]", line.strip())]
    for mark in DOUBTFUL_MARKS:
        pattern = rf"(?m)^(?P<page>[^\s:|;,]+)[{mark}](?P<targets>[^{mark}\t\r\n]*)\r?$"
        matches = [re.match(pattern, line) for line in lines]
        rows = [[match["page"], *re.findall(r"[^\s|;,]+", match["targets"])] for match in matches if match]
        pages = _pages(rows)
        if len(pages) < len(lines):
            continue
        # With one target a line, any mark but the colon is simply the separator.
        is_mark = mark == ":" or any(len(row) > 2 for row in rows)
        if is_mark and 2 * _count_known(rows, pages) > _count_targets(rows):
            return pattern
    return None


def _has_closing_bracket(pattern: str, line: str) -> bool:
    match = re.match(pattern, line)
    return match is not None and line[match.end("targets") :].startswith(("]", "}", ")"))


def _target_texts(lines: list[str]) -> list[str]:
    """What follows the first tab, in each line that has anything there."""
    texts = (line.partition("\t")[2] for line in lines)
    return [text for text in texts if text]


def _refuse_single_quotes(name: str, targets: list[str]) -> None:
    if targets and all(text.startswith("'") and text.endswith("'") for text in targets):
        raise InputError(f"{name} has its targets in single quotes, as Python prints a list. Save it as TSV.")


def _refuse_mixed_lines(name: str, lines: list[str]) -> None:
    """If most lines have a mark after their page, a line without one must not make the marks part of titles."""
    lines = _without_lone_pages(lines)
    unmarked = [line for line in lines if not re.match(rf"\S+ ?{MARK}(\s|$)", line)]
    if unmarked and 2 * len(unmarked) < len(lines):
        raise InputError(
            f"{name} has a mark after the page in most lines, but not in {unmarked[0][:60]!r}. Mend that line; "
            "or give `sep=`, if the marks are part of the titles."
        )


def _refuse_numbered_list(top: FileTop, rows: list[list[str]]) -> None:
    """Other programs keep a page's rank before its targets, or a weight after each target."""
    linking = [row for row in rows if len(row) > 1]
    if not linking:
        return
    for form in NUMBERED_LISTS:
        if not all(form.sign(row) for row in linking):
            continue
        numbers = form.description.format(linking[0][1])
        if top.options.sep:
            log.warning("%s seems to have %s. Those numbers are read as titles", top.name, numbers)
            return
        raise InputError(
            f"{top.name} seems to have {numbers}, and an adjacency list has only titles. Take those numbers out; "
            "or give `sep=`, if they belong to the titles."
        )


def _find_separator(name: str, lines: list[str]) -> str:
    """The character between targets. Titles may hold any but the tab, so the one that gives most known targets wins."""
    lines = [QUOTED_CSV_FIELD.sub("x", line.strip()) for line in lines]
    most_tabs = max((line.count("\t") for line in lines), default=0)
    if most_tabs > 1:
        return "\t"
    if most_tabs == 1:
        return _separator_after_tab(name, lines)
    lines_with = {mark: sum(has_separator(mark, line) for line in lines) for mark in _SEPARATORS}
    most_lines = max(lines_with.values())
    common = [mark for mark, count in lines_with.items() if count and 2 * count >= most_lines]

    def evidence(mark: str) -> tuple[int, int]:
        rows = [_split(line, mark) for line in lines]
        return _count_known(rows, _pages(rows)), lines_with[mark]

    return max(common, key=evidence, default=" ")


def _separator_after_tab(name: str, lines: list[str]) -> str:
    """The separator in lines such as `1<TAB>2,3`, whose second field is either one target or a list of them."""
    rows = [line.split("\t") for line in lines]
    pages = _pages(rows)
    linking = [row for row in rows if len(row) == 2]
    doubted = []
    for mark in _SEPARATORS:
        split_rows = [[page, *_split(targets, mark)] for page, targets in linking if has_separator(mark, targets)]
        if not split_rows or any(has_separator(mark, page) for page in pages):
            continue
        known = _count_known(split_rows, pages)
        most_are_known = 2 * known >= _count_targets(split_rows)
        # One word of a title is often a page too, as in `New York`. So a space needs more than one known target a line.
        if most_are_known and (mark != " " or known > len(split_rows)):
            return mark
        is_in_most_lines = 2 * len(split_rows) > len(linking)
        if is_in_most_lines or (known and mark != " "):
            doubted.append(mark)
    if doubted:
        raise InputError(
            f"{name} has one field of targets in each line, in which {doubted[0]!r} may separate titles or be part of "
            "one. Give `sep=`: that mark, or a tab."
        )
    return "\t"


def _split(text: str, mark: str) -> list[str]:
    """The titles between the marks. There is always at least one, if only an empty one."""
    return [title.strip() for title in text.split(mark) if title.strip()] or [""]


def _pages(rows: list[list[str]]) -> set[str]:
    return {row[0] for row in rows}


def _count_targets(rows: list[list[str]]) -> int:
    return sum(len(row) - 1 for row in rows)


def _count_known(rows: list[list[str]], pages: set[str]) -> int:
    """How many targets are among the pages. In a line of nothing but numbers, all count as known."""
    count = 0
    for page, *targets in rows:
        if page.isdecimal() and all(target.isdecimal() for target in targets):
            count += len(targets)
        else:
            count += sum(target in pages for target in targets)
    return count
