"""Where links end."""

from dataclasses import dataclass

import numpy as np

from wikigraph.native.arrays import Array, Flags, Ids, Int32s, Ints
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.tally import Tally

_REASONS = tuple(Drop)
FIRST_MISSING = -1 - len(_REASONS)
_WITHOUT_ID = np.iinfo(np.int32).min


def code_of(reason: Drop) -> int:
    """The code of a link that is dropped for this reason."""
    return -1 - _REASONS.index(reason)


@dataclass(frozen=True, slots=True)
class LinkEnds:
    """Where each link leads: to a page, to a missing title, or nowhere.

    All three share one int32 array, because a second lookup for each link would double the cache misses.

    | Code                                | The link                                              |
    | ----------------------------------- | ----------------------------------------------------- |
    | 0 and up                            | reaches the page that has this id in the graph        |
    | from -1 down to `FIRST_MISSING` + 1 | is dropped, for the reason whose `code_of` this is    |
    | `FIRST_MISSING` - m                 | reaches the missing title m, as `MissingOrder` counts |

    The sources of links have the same codes. A reason then drops all of that page's links, and `leave_without_id` marks
    a page whose links stay although it is not in the graph.
    """

    codes: Int32s

    @staticmethod
    def of_missing_titles(missing: Int32s) -> "LinkEnds":
        return LinkEnds(FIRST_MISSING - missing)

    @staticmethod
    def all_dropped(count: int, reason: Drop) -> "LinkEnds":
        return LinkEnds(np.full(count, code_of(reason), np.int32))

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, places: Ids | Ints) -> "LinkEnds":
        return LinkEnds(self.codes.take(places))

    def reach_a_page(self) -> Flags:
        return self.codes >= 0

    def reach_a_missing_title(self) -> Flags:
        return self.codes <= FIRST_MISSING

    def are_dropped_for(self, reason: Drop) -> Flags:
        return np.equal(self.codes, code_of(reason))

    def pages(self, chosen: Array | slice) -> Ids:
        """The page of each of the chosen links, which must all reach one."""
        return self.codes[chosen].view(np.uint32)

    def missing_titles(self, chosen: Array) -> Ids:
        """The missing title of each of the chosen links, which must all reach one."""
        return (FIRST_MISSING - self.codes[chosen]).view(np.uint32)

    def lead_to_pages(self, chosen: Array, pages: Array) -> None:
        self.codes[chosen] = pages

    def leave_without_id(self, chosen: Array) -> None:
        self.codes[chosen] = _WITHOUT_ID

    def lead_like(self, chosen: Array, others: Array) -> None:
        """Let each of the chosen links end where one of the others does."""
        self.codes[chosen] = self.codes[others]

    def drop(self, chosen: Array, reason: Drop) -> None:
        self.codes[chosen] = code_of(reason)


def new_drop_counts() -> Ints:
    """A counter for each reason, for a kernel to add to. That of a code is at -1 - code."""
    return np.zeros(len(_REASONS), np.int64)


def tally_of(drop_counts: Ints) -> Tally:
    tally = Tally(dict(zip(_REASONS, drop_counts.tolist(), strict=True)))
    del tally[Drop.FROM_ELSEWHERE]
    return tally
