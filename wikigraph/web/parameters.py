"""Reads a request's parameters, and bounds them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from wikigraph.errors import UsageError, quoted

# A parameter's name, and its text, number or truth; for one of the REPEATABLE, a tuple of texts.
Asked = dict[str, Any]

MOST_ROWS = 1000
REPEATABLE = "match", "category", "links_to", "links_from"
_LONGEST_TEXT = 1000
_COUNTS = {
    "limit": range(MOST_ROWS + 1),
    "offset": range((1 << 31) + 1),
    "depth": range(1001),
    "page": range(1, 1 << 31),
}
_SWITCHES = "orphans", "dead_ends", "reverse"
_TRUTHS = {"1": True, "true": True, "on": True, "0": False, "false": False}
# A title in a graph can end in a space, so these are looked up as they are typed, and only then without it.
TITLES = "title", "from", "to", "links_to", "links_from"
# What mail programs and other sites add to a link. Any other unknown name may be a misspelt filter.
_TRACKING = re.compile(
    r"(utm|mc|mkt|mtm|pk|hsa|gad|vero|oly)_\w+|_\w+|\w*clk?id|[gw]braid|igsh(id)?|srsltid|ref(_src)?|si"
    r"|wprov|mibextid|trk|spm|s_kwcid|[no]cid"
)


@dataclass
class Query:
    """`asked` has the parameters that are set and valid. `typed` has all texts as they came, to fill a form again."""

    asked: Asked = field(default_factory=dict)
    typed: dict[str, list[str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @staticmethod
    def of(given: Iterable[tuple[str, str]], known: list[str]) -> "Query":
        query = Query()
        for name, text in given:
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


def required(asked: Asked, name: str) -> str:
    if name not in asked:
        raise UsageError(f"the parameter {name} is missing")
    return str(asked[name])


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
    if len(text) > _LONGEST_TEXT:
        raise UsageError(f"{name} can have at most {_LONGEST_TEXT:,} characters")
    return text
