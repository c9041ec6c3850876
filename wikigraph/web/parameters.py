"""Reads a request's parameters, and bounds them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wikigraph.errors import UsageError, quoted
from wikigraph.web.filter_kinds import KIND_OF, parameters_holding

# A parameter's name, and its text, number or truth; for one of the REPEATABLE, a tuple of texts.
Asked = dict[str, Any]

MOST_ROWS = 1000
REPEATABLE = *KIND_OF, "columns", "parent", "child"
_MOST_PARAMETERS = 200
_LONGEST_TEXT = 1000
# The texts of one address. A pasted list is one of them, and so is in every link that sorts its rows.
# Even with each byte as a percent code, this stays under the 256 kB that Chromium takes in the header of a redirect.
MOST_BYTES = 60_000
# These may be longer than other texts.
_LISTS = *parameters_holding("list"), "columns"
_COUNTS = {
    "limit": range(MOST_ROWS + 1),
    "offset": range((1 << 31) + 1),
    "depth": range(1001),
    "page": range(1, 1 << 31),
    "topic": range(1, 1 << 31),
    "subtopic": range(1, 1 << 31),
    # A tile of the map: its level, its column and its row.
    "z": range(17),
    "x": range(1 << 16),
    "y": range(1 << 16),
}
_SWITCHES = "orphans", "dead_ends", "reverse", "old_titles", "unlikely"
_TRUTHS = {"1": True, "true": True, "on": True, "0": False, "false": False}
# A title in a graph can end in a space, so these are looked up as they are typed, and only then without it.
TITLES = "title", "from", "to", *parameters_holding("title")
# What mail programs and other sites add to a link. Any other unknown name may be a misspelt filter.
_TRACKING = re.compile(
    r"(utm|mc|mkt|mtm|pk|hsa|gad|vero|oly)_\w+|_\w+|\w*clk?id|[gw]braid|igsh(id)?|srsltid|ref(_src)?|si"
    r"|wprov|mibextid|trk|spm|s_kwcid|[no]cid"
)


class Parameter(NamedTuple):
    name: str
    text: str


@dataclass
class Query:
    """`asked` has the parameters that are set and valid. The other two serve to fill a form again.

    `typed` has each parameter's texts as they came, and `given` has all in their order, even the empty ones.
    """

    given: list[Parameter] = field(default_factory=list)
    asked: Asked = field(default_factory=dict)
    typed: dict[str, list[str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @staticmethod
    def of(given: Iterable[tuple[str, str]], known: list[str]) -> "Query":
        query = Query([Parameter(name, text) for name, text in given])
        if len(query.given) > _MOST_PARAMETERS:
            query.problems.append(f"an address can have at most {_MOST_PARAMETERS} parameters")
            del query.given[_MOST_PARAMETERS:]
        if is_too_long(query.given):
            query.problems.append(
                f"the filters can have at most {MOST_BYTES:,} bytes in all here. "
                "The command `wikigraph pages --in FILE` takes a list of any length."
            )
            return query
        for name, text in query.given:
            try:
                query.add(name, text, known)
            except UsageError as error:
                query.problems.append(str(error))
        return query

    def checked(self) -> Asked:
        """The parameters, if all were valid. Otherwise this raises the first problem."""
        if self.problems:
            raise UsageError(self.problems[0])
        return self.asked

    def add(self, name: str, text: str, known: list[str]) -> None:
        if name not in known:
            if _TRACKING.fullmatch(name):
                return
            takes = ", ".join(known) or "none"
            raise UsageError(f"{quoted(name[:50])} is no parameter here; it takes {takes}")
        if not text.strip():  # A form sends its empty fields too.
            return
        if name in self.typed and name not in REPEATABLE:
            raise UsageError(f"{name} is given twice")
        self.typed.setdefault(name, []).append(text)
        value = _value(name, text if name in TITLES else text.strip())
        if name in REPEATABLE:
            self.asked[name] = (*self.asked.get(name, ()), value)
        elif value is not False:
            self.asked[name] = value


def is_too_long(parameters: Iterable[Parameter]) -> bool:
    return sum(len(text.encode()) for _, text in parameters) > MOST_BYTES


def required(asked: Asked, name: str) -> str:
    if name not in asked:
        raise UsageError(f"the parameter {name} is missing")
    return str(asked[name])


def only_one(asked: Asked, name: str) -> str:
    """The value of a parameter that may be repeated elsewhere, but not here."""
    if len(asked[name]) > 1:
        raise UsageError(f"{name} is given twice")
    return str(asked[name][0])


def _value(name: str, text: str) -> str | int | bool:
    if name in _COUNTS:
        allowed = _COUNTS[name]
        if not re.fullmatch("[0-9]{1,10}", text) or int(text) not in allowed:
            raise UsageError(f"{name} must be a whole number from {allowed[0]} to {allowed[-1]:,}")
        return int(text)
    if name in _SWITCHES:
        if text.lower() not in _TRUTHS:
            raise UsageError(f"{name} must be 1 or 0")
        return _TRUTHS[text.lower()]
    if len(text) > _LONGEST_TEXT and name not in _LISTS:
        raise UsageError(f"{name} can have at most {_LONGEST_TEXT:,} characters")
    return text
