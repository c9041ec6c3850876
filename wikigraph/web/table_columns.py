"""The columns of a table on a screen: their headings, how their values are shown, and which ones a phone leaves out."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import pyarrow as pa

from wikigraph.api.index import Index
from wikigraph.columns.arrow import is_text


@dataclass(frozen=True)
class ShownColumn:
    name: str
    heading: str
    # A phone leaves a wide column out.
    wide: bool = False
    # A positive number gets a plus sign.
    signed: bool = False
    # The column's name and values are a user's, so they can be of any length and in any script.
    is_added: bool = False
    is_text: bool = False
    # The values are shown as they are, and not as a count or a rank.
    is_plain: bool = False

    @property
    def names_the_row(self) -> bool:
        """Whether it holds the title of the row's page, or the name of its category."""
        return self.name in ("title", "name") and not self.is_added

    def css_class(self, left_out: list[str]) -> str:
        """The classes of the column's cells. A phone hides the columns that are `left_out`."""
        applies = {
            "title": self.names_the_row,
            "wide": self.name in left_out,
            "added": self.is_added or self.is_plain,
            "plain": self.is_plain,
            "text": self.is_text,
        }
        return " ".join(name for name, is_on in applies.items() if is_on)


class SortOrder(NamedTuple):
    """The column that a table is sorted by. The direction is `ascending` or `descending`, as ARIA has it."""

    column: str
    direction: str


_OF_ANY_INDEX = [
    ShownColumn("place", "Place"),
    ShownColumn("title", "Title"),
    ShownColumn("rank", "Rank"),
    ShownColumn("links_in", "Links in"),
    ShownColumn("links_out", "Links out", wide=True),
]
_OF_A_WIKI = [ShownColumn("red_links", "Red links", wide=True), ShownColumn("bytes", "Bytes", wide=True)]
# The map shows these better than their numbers would, so a list has them only if they are asked for.
_OF_THE_MAP = "topic", "subtopic", "x", "y"
_HEADINGS_OF_OTHERS = {"page_id": "Page id"}


class PageColumns:
    """The columns that a list of pages can show. `all` has the usual ones first, and then the others."""

    def __init__(self, wiki: Index) -> None:
        self._wiki = wiki
        main = _OF_ANY_INDEX if wiki.manifest["rules"]["links"] == "graph" else _OF_ANY_INDEX + _OF_A_WIKI
        left_to_the_map = _OF_THE_MAP if wiki.has_map else ()
        self.added = [self._added(name) for name in wiki.added_columns if name not in left_to_the_map]
        self._usual = main + self.added
        usual_names = {column.name for column in self._usual}
        self.all = self._usual + [self._other(name) for name in wiki.schema.names if name not in usual_names]

    def shown(self, chosen: Sequence[str], also: Collection[str]) -> list[ShownColumn]:
        """The `chosen` columns, which a phone shows too. Without a choice, the usual ones and those in `also`."""
        if not chosen:
            return [column for column in self.all if column in self._usual or column.name in also]
        by_name = {column.name: column for column in self.all}
        return [replace(by_name[name], wide=False) for name in self.names_in(chosen)]

    def names_in(self, texts: Sequence[str]) -> list[str]:
        """The true names of the columns that some texts list. A name that is none raises UsageError."""
        names: list[str] = self._wiki.select(columns=",".join(texts), limit=0).schema.names
        return names

    def _added(self, name: str) -> ShownColumn:
        return ShownColumn(name, name, wide=True, is_added=True, is_text=is_text(self._wiki.schema.field(name).type))

    def _other(self, name: str) -> ShownColumn:
        kind = self._wiki.schema.field(name).type
        heading = _HEADINGS_OF_OTHERS.get(name, name.replace("_", " ").capitalize())
        holds_text = is_text(kind) or pa.types.is_large_list(kind)
        return ShownColumn(name, heading, wide=True, is_text=holds_text, is_plain=True)


def left_out_on_a_phone(columns: list[ShownColumn], order: SortOrder | None) -> list[str]:
    """The names of the wide columns. If one of those is sorted by, it takes the place of the last narrow column."""
    wide = [column.name for column in columns if column.wide]
    if order is None or order.column not in wide:
        return wide
    narrow = [column.name for column in columns if not column.wide]
    wide.remove(order.column)
    return [*wide, narrow[-1]]


def plain_value(value: str | bool | int | list[str] | None) -> str:
    """An id, an item or a list of names. An id is no amount, so its digits are not grouped."""
    if isinstance(value, list):
        return " · ".join(value) or "–"
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    return added_value(value)


def added_value(value: str | bool | float | None) -> str:
    """A value of an added column. Its scale is not known, so a fraction keeps six digits, and not a rank's three."""
    if value is None:
        return "–"
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return f"{value:,}"
    if not math.isfinite(value):
        return "–"
    return f"{value:,.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:,.6g}"
