"""Keeps or drops each link, by the codes of its two ends. `ends.LinkEnds` explains the codes.

`stays` makes the decision. `keep_links` applies it to links that come page by page, as they do in XML, and
`join_links` to pairs of ids in any order, as they come in SQL.
"""

from typing import NamedTuple

from wikigraph.native.arrays import Ids, Int32s, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import prefetch, signed, unsigned
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.ends import FIRST_MISSING, code_of

_TO_ITSELF = code_of(Drop.TO_ITSELF)
# Multiplying by this spreads codes over a hash table.
_ODD = 0x9E3779B1
# How many rows ahead a lookup is announced to the processor's cache.
_AHEAD = 48


@helper
def stays(source: int, end: int, drop_counts: Ints) -> bool:
    """Whether a link stays. If it does not, its reason is counted."""
    if FIRST_MISSING < source < 0:
        reason = source
    elif FIRST_MISSING < end < 0:
        reason = end
    elif end == source:
        reason = _TO_ITSELF
    else:
        return True
    drop_counts[unsigned(-1 - reason)] += 1
    return False


class Kept(NamedTuple):
    """The arrays that `keep_links` fills."""

    # For each link that stays: its place among all links, its page's place, and its end's place in `ends`.
    links: Ids
    sources: Ids
    targets: Ids
    # For each distinct end: its code, and the last page that linked to it.
    ends: Int32s
    last_pages: Ids
    drop_counts: Ints


@helper
def _first_slot(end: int, table: Int32s) -> int:
    """Where the search for `end` starts in the hash `table`: its 32-bit hash, scaled to the table's length."""
    return (((end * _ODD) & 0xFFFFFFFF) * len(table)) >> 32


@kernel
def keep_links(
    codes: Int32s, link_counts: Ints, page_codes: Int32s, table: Int32s, keep_repeats: bool, kept: Kept
) -> tuple[int, int, int]:
    """Choose among the links of some pages. `codes` has the ends of each page's `link_counts` links in turn.

    Returns how many links stay, how many distinct ends they have, and how many links, repeats included, are red.
    `kept` needs room for each link whose code does not drop it. The hash `table` must be filled with -1, and its length
    must be a larger power of two. Invariant: unless it is to `keep_repeats`, no page has an end twice.
    """
    links, sources, targets, ends, last_pages, drop_counts = kept
    count = distinct = red = first = 0
    for page in range(len(page_codes)):
        source = signed(page_codes[page])
        for link in range(first, first + link_counts[page]):
            later_link = min(link + _AHEAD, len(codes) - 1)
            later_end = signed(codes[unsigned(later_link)])
            prefetch(table, _first_slot(later_end, table))
            end = signed(codes[unsigned(link)])
            if not stays(source, end, drop_counts):
                continue
            red += end < 0
            slot = _first_slot(end, table)
            while table[unsigned(slot)] >= 0 and ends[unsigned(table[unsigned(slot)])] != end:
                slot = (slot + 1) & (len(table) - 1)
            place = signed(table[unsigned(slot)])
            if place < 0:
                place = table[unsigned(slot)] = distinct
                ends[unsigned(place)] = end
                distinct += 1
            elif last_pages[unsigned(place)] == page and not keep_repeats:
                continue
            last_pages[unsigned(place)] = page
            links[unsigned(count)] = link
            sources[unsigned(count)] = page
            targets[unsigned(count)] = place
            count += 1
        first += link_counts[page]
    return count, distinct, red


class Joined(NamedTuple):
    """The arrays that `join_links` fills. The first two hold a source, its target, the next source, and so on."""

    links: Ids
    red_links: Ids
    drop_counts: Ints


@kernel
def join_links(
    sources: Ints, targets: Ints, source_codes: Int32s, target_codes: Int32s, out: Joined, filled: tuple[int, int]
) -> tuple[int, int]:
    """Look up both ids of each row, and append the row to the links or the red links, or count it as dropped.

    `filled` says how many entries those two arrays have, and their new counts are returned.
    Invariant: every row is in exactly one of the three, and an id outside its array has that array's last code.
    """
    links, red_links, drop_counts = out
    link_entries, red_entries = filled
    last_source = unsigned(len(source_codes) - 1)
    last_target = unsigned(len(target_codes) - 1)
    for i in range(len(sources)):
        prefetch(source_codes, sources[unsigned(min(i + _AHEAD, len(sources) - 1))])
        source = signed(source_codes[min(unsigned(sources[i]), last_source)])
        end = signed(target_codes[min(unsigned(targets[i]), last_target)])
        if not stays(source, end, drop_counts):
            continue
        if end >= 0:
            links[unsigned(link_entries)] = source
            links[unsigned(link_entries + 1)] = end
            link_entries += 2
        else:
            red_links[unsigned(red_entries)] = source
            red_links[unsigned(red_entries + 1)] = FIRST_MISSING - end
            red_entries += 2
    return link_entries, red_entries
