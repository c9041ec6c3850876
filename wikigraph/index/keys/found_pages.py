"""The pages that a column of keys names, and how each was found."""

from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np

from wikigraph.native.arrays import NO_ROW, Bytes, Flags, Int32s, Ints

NO_PAGE = NO_ROW
# A URL counts as a title.
KeyKind = Literal["title", "id", "item"]
KIND_NAMES: dict[KeyKind, str] = {"title": "titles", "id": "page ids", "item": "Wikidata items"}


class MatchedBy(IntEnum):
    """In lower case, the names are the values of the column `matched` that `lookup` gives."""

    NONE = 0
    TITLE = 1
    REDIRECT = 2
    ID = 3
    ITEM = 4
    LOOSE = 5


class FoundPages(NamedTuple):
    """What the keys were taken for; and for each key, its page's row or NO_PAGE, and a MatchedBy."""

    kind: KeyKind
    pages: Int32s
    matched_by: Bytes

    @staticmethod
    def none(kind: KeyKind, count: int) -> "FoundPages":
        return FoundPages(kind, np.full(count, NO_PAGE, np.int32), np.zeros(count, np.uint8))

    @staticmethod
    def of(kind: KeyKind, pages: Int32s, matched_by: MatchedBy) -> "FoundPages":
        """Pages that were all found in one way."""
        return FoundPages(kind, pages, np.where(pages == NO_PAGE, np.uint8(MatchedBy.NONE), np.uint8(matched_by)))

    @property
    def has_page(self) -> Flags:
        return np.not_equal(self.pages, NO_PAGE)

    def places_left(self) -> Ints:
        """The places of the keys that have no page."""
        return np.flatnonzero(self.pages == NO_PAGE)

    def part(self, start: int, stop: int) -> "FoundPages":
        """A view of some keys' pages."""
        return FoundPages(self.kind, self.pages[start:stop], self.matched_by[start:stop])

    def fill_in(self, places: Ints, more: "FoundPages") -> None:
        """Give the keys at some distinct places the pages in `more`, unless they have one already."""
        is_left = self.pages[places] == NO_PAGE
        self.pages[places[is_left]] = more.pages[is_left]
        self.matched_by[places[is_left]] = more.matched_by[is_left]
