"""How near a candidate's target is to its article in the graph. None of it reads the article's own links out."""

from typing import NamedTuple

from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.suggesting.list_kernels import holds
from wikigraph.native.arrays import NO_ROW, Flags, Float32s, Ids, Int32s, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import signed, unsigned

# What `measure_nearness` gives for each candidate:
#   TO_OTHERS, FROM_OTHERS   the weight of the article's other candidates that the target links to, and that link to it
#   TO_FANS                  how many of the pages that link to the article the target links to
#   FANS                     the share of those pages that link to the target as well
#   PEERS, WIDER_PEERS       the same share among the pages in the article's smallest category, and in its next smallest
#   SAME_CATEGORY            in how many of those two categories the target is
TO_OTHERS, FROM_OTHERS, TO_FANS, FANS, PEERS, WIDER_PEERS, SAME_CATEGORY = NEARNESS = range(7)
CATEGORIES_A_PAGE = 2

# Only so many pages are asked of a category, or of those that link to an article.
_MOST_ASKED = 24
# Only so many of a page's links are followed. They lead to its highest pages.
_MOST_FOLLOWED = 500
_SMALLEST_CATEGORY = 3
_NO_ANSWER = -1


class PageGraph(NamedTuple):
    """Every list ascends."""

    links_out: AdjacencyLists
    links_in: AdjacencyLists
    # The pages of each category.
    members: AdjacencyLists
    # A row for each page, with its smallest categories or NO_ROW.
    categories: Int32s


class CandidateLists(NamedTuple):
    """The candidates of the article that is page `pages[i]` lie from `offsets[i]` to `offsets[i + 1]`."""

    pages: Int32s
    offsets: Ints
    targets: Int32s
    weights: Float32s


@kernel
def note_smallest_categories(members: AdjacencyLists, by_size: Ints, categories: Int32s) -> None:
    """Fill the rows of `categories`, which start as NO_ROW. `by_size` has all categories, the smallest first."""
    for category in by_size:
        start, end = members.offsets[category], members.offsets[category + 1]
        if end - start < _SMALLEST_CATEGORY:
            continue
        for place in range(start, end):
            noted = categories[members.neighbours[place]]
            for column in range(CATEGORIES_A_PAGE):
                if noted[column] == NO_ROW:
                    noted[column] = category
                    break


@helper
def _followed(lists: AdjacencyLists, page: int) -> slice:
    """Where the links of a page lie that are followed."""
    start = lists.offsets[unsigned(page)]
    return slice(start, min(lists.offsets[unsigned(page + 1)], start + _MOST_FOLLOWED))


@helper
def _ask(asked: Ids, page: int, links_out: AdjacencyLists, slots: Int32s, shares: Float32s) -> None:
    """Set the `shares` of the page's candidates: how many of some of the `asked` pages link to each target.

    `slots` has 1 for the first candidate's target, 2 for the next, and 0 for other pages.
    """
    answers = 0
    for place in range(0, len(asked), len(asked) // _MOST_ASKED + 1):
        links = links_out.neighbours[_followed(links_out, signed(asked[place]))]
        if asked[place] != page and len(links):
            answers += 1
            for linked in links:
                if slots[linked]:
                    shares[slots[linked] - 1] += 1
    for slot in range(len(shares)):
        shares[slot] = shares[slot] / (answers + 1) if answers else _NO_ANSWER


@kernel
def measure_nearness(lists: CandidateLists, graph: PageGraph, slots: Int32s, is_fan: Flags, out: Float32s) -> None:
    """`out` has a row for each of NEARNESS and a column for each candidate, and starts as zeros.

    `slots` and `is_fan` have an entry for each page. Invariant: both are all zeros between two articles.
    """
    members = graph.members
    for article in range(len(lists.pages)):
        page, start, end = lists.pages[article], lists.offsets[article], lists.offsets[article + 1]
        for candidate in range(start, end):
            slots[lists.targets[candidate]] = candidate - start + 1
        for fan in graph.links_in.neighbours[_followed(graph.links_in, page)]:
            is_fan[fan] = True

        for candidate in range(start, end):
            for linked in graph.links_out.neighbours[_followed(graph.links_out, lists.targets[candidate])]:
                out[TO_FANS, candidate] += is_fan[linked]
                if slots[linked]:
                    other = start + slots[linked] - 1
                    out[TO_OTHERS, candidate] += lists.weights[other]
                    out[FROM_OTHERS, other] += lists.weights[candidate]
        fans = graph.links_in.neighbours[graph.links_in.offsets[page] : graph.links_in.offsets[page + 1]]
        _ask(fans, page, graph.links_out, slots, out[FANS, start:end])
        for column in range(CATEGORIES_A_PAGE):
            category = graph.categories[page, column]
            first = last = 0
            if category != NO_ROW:
                first, last = members.offsets[category], members.offsets[category + 1]
            _ask(members.neighbours[first:last], page, graph.links_out, slots, out[PEERS + column, start:end])
            for candidate in range(start, end):
                out[SAME_CATEGORY, candidate] += holds(members.neighbours, first, last, lists.targets[candidate])

        for candidate in range(start, end):
            slots[lists.targets[candidate]] = 0
        for fan in graph.links_in.neighbours[_followed(graph.links_in, page)]:
            is_fan[fan] = False
