"""The known forms of an adjacency list, whose lines each have a page and then its targets. To add one, add a row.

A *mark* is what sets the page off from its targets, as the colon does in `1: 2 3`. A list without marks, such as
`1 2 3`, needs no row: `layout_lists` only has to find its separator.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

MARK = "(?::|->|=>|→)"
_PAGE = r"(?P<page>[^\t\n]*?[^ \t\n])"
_TARGETS = r"(?P<targets>[^\r\n]*)"
_LINE_END = r"(?=\r?$)"

# The ways in which a line starts. A title may have a colon too, so a mark counts only before a space, a tab or numbers.
_MARK_AND_SPACE = rf"{_PAGE} *{MARK}(?: +|{_LINE_END})"
_MARK_AND_TAB = rf"{_PAGE} *{MARK} *(?:\t|{_LINE_END})"
_MARK_AND_NUMBERS = rf"(?P<page>\d+) *{MARK}[ \t]*+(?=[-\d\t ,;\[\]{{}}()]*\r?$)"
# A dash is common in titles, as in `Adele - Hello,Pop`, so it counts only before numbers or words between spaces.
_DASH = rf"(?P<page>\S+) +--?(?: +|{_LINE_END})(?=[^\t\n,;|]*$|[\d ,;]*\r?$)"
_NO_MARK = rf"{_PAGE}[\t ]"

_FRACTION = re.compile(r"\d+\.\d+([eE][+-]?\d+)?")
_WEIGHTED_TARGET = re.compile(r"\d+:\d+(\.\d+)?")


class ListForm(NamedTuple):
    """A file is of this form if each of its first lines fits `sign`, whose groups are the `page` and the `targets`.

    All else in a line is dropped. If `has_tabs` is not None, the form is only for files with tabs, or only for others.
    """

    name: str
    example: str
    sign: str
    has_tabs: bool | None = None

    @property
    def pattern(self) -> str:
        """The sign as a regular expression for whole lines of a text."""
        return rf"(?m)^{self.sign} *\r?$"


class NumberedList(NamedTuple):
    """A list that has numbers beside its titles. `sign` is true of the fields of each line that has a target.

    `description` says what the numbers are, and is completed with the second field of the first line.
    """

    description: str
    sign: Callable[[list[str]], bool]


def _bare(start: str) -> str:
    """The sign of a line that has this start, and then its targets."""
    return f"(?>{start}){_TARGETS}"


def _enclosed(start: str, brackets: str) -> str:
    """The sign of a line that has this start, and then its targets between the two brackets."""
    opening, closing = map(re.escape, brackets)
    return f"(?>{start}{opening}){_TARGETS}{closing}"


def _has_rank(fields: list[str]) -> bool:
    return bool(_FRACTION.fullmatch(fields[1])) and not _FRACTION.fullmatch(fields[0])


def _has_weights(fields: list[str]) -> bool:
    return fields[0].isdecimal() and all(_WEIGHTED_TARGET.fullmatch(target) for target in fields[1:])


# The first form that fits is taken. Without `adjacency=True`, a file that plainly has one of them is refused.
LIST_FORMS = [
    # From Scala, it is `(1,CompactBuffer(2, 3))`.
    ListForm("a pair that Spark saved", "(1, [2, 3])", rf"\({_PAGE}, ?(?:\[|\{{|[A-Z]\w+\(){_TARGETS}[\]}})]\)"),
    ListForm("a list after a mark", "1: [2, 3]", _enclosed(_MARK_AND_SPACE, "[]"), has_tabs=False),
    ListForm("a list after a mark and a tab", "1:\t[2, 3]", _enclosed(_MARK_AND_TAB, "[]"), has_tabs=True),
    ListForm("a list of numbers", "1:[2, 3]", _enclosed(_MARK_AND_NUMBERS, "[]")),
    ListForm("a list without a mark", "1 [2, 3]", _enclosed(_NO_MARK, "[]")),
    ListForm("a set after a mark", "1: {2, 3}", _enclosed(_MARK_AND_SPACE, "{}"), has_tabs=False),
    ListForm("a set after a mark and a tab", "1:\t{2, 3}", _enclosed(_MARK_AND_TAB, "{}"), has_tabs=True),
    ListForm("a set of numbers", "1:{2, 3}", _enclosed(_MARK_AND_NUMBERS, "{}")),
    ListForm("a set without a mark", "1 {2, 3}", _enclosed(_NO_MARK, "{}")),
    # Titles have round brackets too, so these count only around numbers.
    ListForm("a tuple of numbers", "1: (2, 3)", _enclosed(_MARK_AND_NUMBERS, "()")),
    ListForm("numbers that end in -1", "1: 2 3 -1", _bare(_MARK_AND_NUMBERS) + r"(?<!\d)-1"),
    ListForm("titles after a mark", "1 -> 2, 3", _bare(_MARK_AND_SPACE), has_tabs=False),
    ListForm("titles after a mark and a tab", "1:\t2\t3", _bare(_MARK_AND_TAB), has_tabs=True),
    ListForm("numbers after a mark", "1:2,3", _bare(_MARK_AND_NUMBERS)),
    ListForm("words after a dash", "1 - 2 3", _bare(_DASH)),
]

# Failing those, one of these characters may follow each page, as in `A:B,C`, `A|B,C` and `A B,C`. Titles hold them
# too, so `layout_lists` asks for more evidence.
DOUBTFUL_MARKS = (":", "|", " ")

# These lists are refused. With `sep=`, their numbers are read as titles, and a warning says so.
NUMBERED_LISTS = [
    NumberedList("a rank after each page, such as {}", _has_rank),
    NumberedList("a weight after each target, as in {}", _has_weights),
]
