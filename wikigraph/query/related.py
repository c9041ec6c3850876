"""The pages most like one page: those that it reaches in two steps, along links in either direction or a category.

Each neighbour of the page, and each of its categories, has one vote to share among its own neighbours or members. A
page's score is the votes that it gets, and a little for a link of its own, over the fourth root of its count of links,
which keeps the hubs down. The constants were fitted to the benchmark `related`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array, table_of, text_array
from wikigraph.native.arrays import Floats, Ids, Ints
from wikigraph.query.highest import highest
from wikigraph.store.lists import Lists
from wikigraph.store.store import Store

_VOTE_FOR_A_LINK_OUT = 0.1
_VOTE_FOR_A_LINK_IN = 0.3
_HUB_POWER = 0.25
# The work is bounded. The highest neighbours are taken, and of those the ones with the fewest links are followed.
_MOST_NEIGHBOURS = 10_000
_MOST_CATEGORIES = 100
_MOST_LINKS = 150_000


class _Votes(NamedTuple):
    """`pages[i]` gets `amounts[i]`. A page may come several times."""

    pages: Ids
    amounts: Floats

    @staticmethod
    def equal(pages: Ids, amount: float) -> "_Votes":
        return _Votes(pages, np.full(len(pages), amount))


def related(store: Store, page: int, limit: int | None) -> pa.Table:
    """The columns `title` and `score`, the highest score first."""
    both_ways = [store.links_out, store.links_in]
    targets = store.links_out.of(page)[:_MOST_NEIGHBOURS]
    sources = store.links_in.of(page)[:_MOST_NEIGHBOURS]
    neighbours = _add_up([_Votes.equal(targets, 1.0), _Votes.equal(sources, 1.0)])
    categories = store.categories_of(page, _MOST_CATEGORIES)
    votes = _add_up(
        [
            _Votes.equal(targets, _VOTE_FOR_A_LINK_OUT),
            _Votes.equal(sources, _VOTE_FOR_A_LINK_IN),
            *_share_out(both_ways, neighbours.pages, neighbours.amounts),
            *_share_out([store.members], categories, np.ones(len(categories))),
        ]
    )
    is_another_page = votes.pages != page
    candidates = votes.pages[is_another_page]
    scores = votes.amounts[is_another_page] / _list_lengths(both_ways, candidates) ** _HUB_POWER
    best = highest(scores, limit)
    return table_of(title=text_array(store.pages.titles(candidates[best])), score=number_array(scores[best]))


def _share_out(kinds_of_lists: list[Lists], voters: Ids | Ints, amounts: Floats) -> Iterator[_Votes]:
    """Each voter, a page or a category, shares its amount equally among the pages in its lists."""
    lengths = _list_lengths(kinds_of_lists, voters)
    shortest_first = np.argsort(lengths, kind="stable")
    followed = np.sort(shortest_first[lengths[shortest_first].cumsum() <= _MOST_LINKS])
    shares = (amounts / lengths)[followed]
    for lists in kinds_of_lists:
        pages, list_ends = lists.gather(voters[followed])
        yield _Votes(pages, np.repeat(shares, np.diff(list_ends, prepend=0)))


def _list_lengths(kinds_of_lists: list[Lists], rows: Ids | Ints) -> Ints:
    """The length of each row's lists together. It is at least 1, as it is divided by."""
    return np.maximum(sum(lists.counts[rows].astype(np.int64) for lists in kinds_of_lists), 1)


def _add_up(parts: list[_Votes]) -> _Votes:
    """The distinct pages, ascending, each with the sum of its amounts in the order given."""
    pages = np.concatenate([part.pages for part in parts])
    amounts = np.concatenate([part.amounts for part in parts])
    # A key has the page in its high half and the position in its low half. That is quicker than a stable argsort.
    keys = np.sort(pages.astype(np.int64) << 32 | np.arange(len(pages)))
    page_starts = np.flatnonzero(np.diff(keys >> 32, prepend=-1))
    distinct_pages = (keys[page_starts] >> 32).astype(np.uint32)
    amounts_by_page = amounts[keys & 0xFFFFFFFF]
    return _Votes(distinct_pages, np.add.reduceat(amounts_by_page, page_starts))
