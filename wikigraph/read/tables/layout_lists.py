"""How an adjacency list sets a page off from its targets, and those from each other."""

import logging
import re
from dataclasses import replace

from wikigraph.errors import InputError
from wikigraph.options import TextOptions
from wikigraph.read.tables.dialect import Dialect
from wikigraph.read.tables.sampling import CSV_MARKS, MANY_LINES, QUOTED_CSV_FIELD, fields_of, first_filled, is_spaced

log = logging.getLogger(__name__)

_COMMENT = "# "
_MARK = "(?::|->|=>|→)"
_PAGE = r"(?P<page>[^\t\n]*?[^ \t\n])"
_TARGETS = r"(?P<targets>[^\r\n]*)"
_LINE_END = r"(?=\r?$)"
# How a line starts. A title may have a colon too, so a mark counts only before a space, a tab or numbers.
_BEFORE_SPACE = rf"{_PAGE} *{_MARK}(?: +|{_LINE_END})"
_BEFORE_TAB = rf"{_PAGE} *{_MARK} *(?:\t|{_LINE_END})"
_BEFORE_NUMBERS = rf"(?P<page>\d+) *{_MARK}[ \t]*+(?=[-\d\t ,;\[\]{{}}()]*\r?$)"
# A dash is common in titles, as in `Adele - Hello,Pop`, so it counts only before numbers or words between spaces.
_DASH_BEFORE_WORDS = rf"(?P<page>\S+) +--?(?: +|{_LINE_END})(?=[^\t\n,;|]*$|[\d ,;]*\r?$)"
# As Spark saves a pair: `(1, [2, 3])` from Python, and `(1,CompactBuffer(2, 3))` from Scala.
_SAVED_PAIR = rf"\({_PAGE}, ?(?:\[|\{{|[A-Z]\w+\(){_TARGETS}[\]}})]\)"
_FRACTION = re.compile(r"\d+\.\d+([eE][+-]?\d+)?")
_WEIGHTED_TARGET = re.compile(r"\d+:\d+(\.\d+)?")


def with_lists(name: str, rows: list[str], dialect: Dialect, options: TextOptions) -> Dialect:
    lines = [line.rstrip("\r\n") for line in first_filled(rows, MANY_LINES)]
    if comments := [line for line in lines if line.startswith(_COMMENT)]:
        log.info("%s: comment lines are skipped, such as %r", name, comments[0][:60])
        lines = [line for line in lines if not line.startswith(_COMMENT)]
        dialect = replace(dialect, comments=(_COMMENT,))
    separator = options.sep
    pattern = _find_list_pattern(lines)
    if not pattern and not separator:
        _refuse_mixed_lines(name, lines)
        pattern = _find_bare_mark(lines)
    if pattern:
        is_bracketed = all(_has_closing_mark(pattern, line) for line in lines)
        log.info("%s: the marks around the targets, as in %r, are no part of a title", name, lines[0][:60])
        lines = [re.sub(pattern, r"\g<page>\t\g<targets>", line) for line in lines]
        lists = list(filter(None, (line.partition("\t")[2] for line in lines)))
        if lists and all(each[0] == each[-1] == "'" for each in lists):
            raise InputError(f"{name} has its targets in single quotes, as Python prints a list. Save it as TSV.")
        if not separator and is_bracketed and re.search('[,"]', "".join(lists)):
            separator = ","  # They are lists as JSON has them.
    separator = separator or _find_separator(name, lines)
    dialect = replace(
        dialect,
        separator=separator,
        quoted=options.quoted or separator in CSV_MARKS,
        spaced=is_spaced(separator, [line for line in lines if separator in line]),
        adjacency=True,
        list_pattern=pattern,
    )
    fields = [fields_of(dialect, line.replace("\t", separator)) for line in lines]
    if numbers := _find_ranks_or_weights(fields):
        if not options.sep:
            raise InputError(
                f"{name} seems to have {numbers}, and an adjacency list has only titles. Take those numbers out; "
                "or give `sep=`, if they belong to the titles."
            )
        log.warning("%s seems to have %s. Those numbers are read as titles", name, numbers)
    if any(len(row) == 1 for row in fields):
        log.info("%s: a page that is alone on its line is in the graph only if another links to it", name)
    return dialect


def refuse_lists(name: str, rows: list[str]) -> None:
    """For a file that is to be read as rows of two titles, where `1:` would be a page."""
    lines = [line.rstrip("\r\n") for line in first_filled(rows)]
    has_list = any(re.match(rf"\S+ ?{_MARK}[ \t]+\S", line) for line in lines)
    may_be_csv = all(re.match(r"[^\d:][^:]*: [^\t]*[,;|]\S", line) for line in lines)  # As `Alien: Covenant,Film`
    if has_list and not may_be_csv and _find_list_pattern(lines):
        raise InputError(
            f"{name} has a mark after the page in each line, as in {lines[0][:60]!r}, so it seems to be an "
            "adjacency list. Give `adjacency=True`; or `sep=`, if the mark is part of the titles."
        )


def _find_list_pattern(lines: list[str]) -> str | None:
    """A pattern for the lines, if all have marks beside their titles: `1: 2 3`, `a -> b, c`, `1 [2, 3]`, `1: 2 -1`."""
    lines = [line for line in lines if re.search(r"[\s,:]", line.strip())]  # A page that is alone needs no mark.
    has_tabs = any("\t" in line for line in lines)
    starts = [_BEFORE_TAB if has_tabs else _BEFORE_SPACE, _BEFORE_NUMBERS]
    without_mark = rf"{_PAGE}[\t ]"
    in_brackets = [
        *(_enclosed(start, brackets) for brackets in ("[]", "{}") for start in (*starts, without_mark)),
        _enclosed(_BEFORE_NUMBERS, "()"),  # Titles have round brackets too, so these count only around numbers.
    ]
    closed_by_minus_one = rf"(?>{_BEFORE_NUMBERS}){_TARGETS}(?<!\d)-1"
    bare = [f"(?>{start}){_TARGETS}" for start in (*starts, _DASH_BEFORE_WORDS)]
    for form in (_SAVED_PAIR, *in_brackets, closed_by_minus_one, *bare):
        pattern = rf"(?m)^{form} *\r?$"
        if lines and all(re.match(pattern, line) for line in lines):
            return pattern
    return None


def _enclosed(start: str, brackets: str) -> str:
    """A pattern for the start of a line, and then its targets between the two brackets."""
    opening, closing = map(re.escape, brackets)
    return f"(?>{start}{opening}){_TARGETS}{closing}"


def _has_closing_mark(pattern: str, line: str) -> bool:
    found = re.match(pattern, line)
    return found is not None and line[found.end("targets") :].startswith(("]", "}", ")"))


def _find_ranks_or_weights(rows: list[list[str]]) -> str | None:
    """Other programs keep a page's rank before its targets, or a weight after each. Says which these rows have."""
    linking = [row for row in rows if len(row) > 1]
    if not linking:
        return None
    if all(_FRACTION.fullmatch(row[1]) and not _FRACTION.fullmatch(row[0]) for row in linking):
        return f"a rank after each page, such as {linking[0][1]}"
    if all(row[0].isdecimal() and all(map(_WEIGHTED_TARGET.fullmatch, row[1:])) for row in linking):
        return f"a weight after each target, as in {linking[0][1]}"
    return None


def _refuse_mixed_lines(name: str, lines: list[str]) -> None:
    """If most lines have a mark after their page, a line without one must not make the marks part of titles."""
    filled = [line for line in lines if re.search(r"[\s,:]", line.strip())]
    unmarked = [line for line in filled if not re.match(rf"\S+ ?{_MARK}(\s|$)", line)]
    if unmarked and 2 * len(unmarked) < len(filled):
        raise InputError(
            f"{name} has a mark after the page in most lines, but not in {unmarked[0][:60]!r}. Mend that line; "
            "or give `sep=`, if the marks are part of the titles."
        )


def _find_bare_mark(lines: list[str]) -> str | None:
    """A pattern for lines such as `A:B,C` and `1 2,3`, where one character follows the page and another each target.

    `Category:A,B` looks the same, so each line must have its own page, and most targets must be among those.
    """
    filled = [line for line in lines if re.search(r"[\s:|;,]", line.strip())]
    for mark in ":| ":
        pattern = rf"(?m)^(?P<page>[^\s:|;,]+)[{mark}](?P<targets>[^{mark}\t\r\n]*)\r?$"
        matches = list(filter(None, (re.match(pattern, line) for line in filled)))
        rows = [[match["page"], *re.findall(r"[^\s|;,]+", match["targets"])] for match in matches]
        pages = {row[0] for row in rows}
        if len(pages) < len(filled):
            continue
        has_two_marks = mark == ":" or any(len(row) > 2 for row in rows)
        if has_two_marks and 2 * _count_known(rows, pages) > sum(len(row) - 1 for row in rows):
            return pattern
    return None


def _find_separator(name: str, lines: list[str]) -> str:
    """The mark between targets. Titles may hold any but the tab, so the pages that each would give must tell."""
    lines = [QUOTED_CSV_FIELD.sub("x", line.strip()) for line in lines]
    most_tabs = max((line.count("\t") for line in lines), default=0)
    if most_tabs > 1:
        return "\t"
    if most_tabs == 1:
        return _separator_after_tab(name, lines)
    lines_with = {mark: sum(_has(mark, line) for line in lines) for mark in (*CSV_MARKS, " ")}
    common = [mark for mark, count in lines_with.items() if count and 2 * count >= max(lines_with.values())]

    def evidence(mark: str) -> tuple[int, int]:
        rows = [_split(line, mark) for line in lines]
        return _count_known(rows, {row[0] for row in rows}), lines_with[mark]

    return max(common, key=evidence, default=" ")


def _separator_after_tab(name: str, lines: list[str]) -> str:
    """For lines such as `1<TAB>2,3`, whose second field is one target or a list of them."""
    rows = [line.split("\t") for line in lines]
    pages = {row[0] for row in rows}
    linking = [row for row in rows if len(row) == 2]
    doubted = None
    for mark in (*CSV_MARKS, " "):
        whole = [row for row in linking if _has(mark, row[1])]
        if not whole or any(_has(mark, page) for page in pages):
            continue
        split = [[page, *_split(targets, mark)] for page, targets in whole]
        known = _count_known(split, pages)
        if 2 * known >= sum(len(row) - 1 for row in split) and (mark != " " or known > len(whole)):
            return mark
        if 2 * len(whole) > len(linking) or (known and mark != " "):
            doubted = doubted or mark
    if doubted:
        raise InputError(
            f"{name} has one field of targets in each line, in which {doubted!r} may separate titles or be part of "
            "one. Give `sep=`: that mark, or a tab."
        )
    return "\t"


def _has(mark: str, text: str) -> bool:
    """The comma in `Paris,_Texas` separates nothing."""
    return bool(re.search(f"[{mark}](?!_)", text))


def _split(text: str, mark: str) -> list[str]:
    return [title.strip() for title in text.split(mark) if title.strip()] or [""]


def _count_known(rows: list[list[str]], pages: set[str]) -> int:
    """The targets that have a line of their own, or are in a line of nothing but numbers."""
    return sum(
        len(row) - 1 if all(map(str.isdecimal, row)) else sum(title in pages for title in row[1:]) for row in rows
    )
