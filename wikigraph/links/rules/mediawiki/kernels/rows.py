"""From pages and the final targets of their links to rows."""

from wikigraph.columns.strings import Spans
from wikigraph.native.arrays import Bytes, Ints
from wikigraph.native.jit import kernel
from wikigraph.native.simd import unsigned
from wikigraph.native.spans import hash_span, same_span

KEPT, TO_ITSELF, REPEATED = range(3)


@kernel
def judge_links(pages: Spans, links: Spans, owners: Ints, table: Ints, verdicts: Bytes) -> None:
    """Say of each link whether it is its page's first to its target, a repeat, or to the page itself.

    `owners`, the links' pages, must ascend. `table` must be filled with -1, and its size be a power of two
    above any page's number of links: a slot that holds an earlier page's link counts as free.
    """
    (titles, title_starts, title_ends), (targets, starts, ends) = pages, links
    first = 0
    for link in range(len(owners)):
        page, start, length = owners[link], starts[link], ends[link] - starts[link]
        first = first if owners[first] == page else link
        if title_ends[page] - title_starts[page] == length and same_span(
            titles, title_starts[page], targets, start, length
        ):
            verdicts[link] = TO_ITSELF
            continue
        slot = hash_span(targets, start, length) & len(table) - 1
        while table[unsigned(slot)] >= first:
            other = table[unsigned(slot)]
            if ends[other] - starts[other] == length and same_span(targets, starts[other], targets, start, length):
                break
            slot = slot + 1 & len(table) - 1
        verdicts[link] = REPEATED if table[unsigned(slot)] >= first else KEPT
        table[unsigned(slot)] = link
