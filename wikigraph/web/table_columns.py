"""The columns of a table on a screen: their headings, how their values are shown, and which ones a phone leaves out."""

import math
from dataclasses import dataclass
from typing import NamedTuple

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

    def css_class(self, left_out: list[str]) -> str:
        """The classes of the column's cells. A phone hides the columns that are `left_out`."""
        applies = {
            "title": self.name == "title",
            "wide": self.name in left_out,
            "added": self.is_added,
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


def page_columns(wiki: Index) -> list[ShownColumn]:
    """The columns of the list of pages: the main ones, and every added one."""
    columns = list(_OF_ANY_INDEX)
    if wiki.manifest["rules"]["links"] != "graph":
        columns += _OF_A_WIKI
    for name in wiki.added_columns:
        kind = wiki.schema.field(name).type
        columns.append(ShownColumn(name, name, wide=True, is_added=True, is_text=is_text(kind)))
    return columns


def left_out_on_a_phone(columns: list[ShownColumn], order: SortOrder | None) -> list[str]:
    """The names of the wide columns. If one of those is sorted by, it takes the place of the last narrow column."""
    wide = [column.name for column in columns if column.wide]
    if order is None or order.column not in wide:
        return wide
    narrow = [column.name for column in columns if not column.wide]
    wide.remove(order.column)
    return [*wide, narrow[-1]]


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
