"""The rounds of HyperBall. `harmonic.py` says what balls and counters are."""

from typing import NamedTuple

import numpy as np

from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.native.arrays import Bytes, Flags, Floats, Ids
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import ONE, WIDTH, copy_vector, prefetch, signed, unsigned

# A register is a byte, so a counter is one vector, and one line of the processor's cache.
REGISTERS = WIDTH
HIGHEST_LEVEL = 31
# A target's counter is fetched so many links before it is needed.
_AHEAD = 32
# If more than one page in so many has grown, they are put in order, so that their lists are read from first to last.
_MANY_GROWN = 32


def _weight_of_empty(registers: int) -> float:
    """What so many empty registers add to the estimate's divisor, by the series sigma of Ertl's estimator."""
    share = registers / REGISTERS
    return REGISTERS * (share + sum(share ** (2**power) * 2 ** (power - 1) for power in range(1, 20)))


def _scale_with_empty(registers: int) -> float:
    """The estimate's dividend. So few registers would overestimate, by 0.5 / 64 if nearly empty and 1.08 / 64 if full.

    That is taken out here, since a bias would not shrink as the groups are added up.
    """
    bias = np.interp(registers, [0, REGISTERS], [1.08, 0.5]) / REGISTERS
    return float(REGISTERS**2 / (2 * np.log(2)) / (1 + bias))


_WEIGHTS_OF_EMPTY = np.array([_weight_of_empty(registers) for registers in range(REGISTERS)])
_SCALES_WITH_EMPTY = np.array([_scale_with_empty(registers) for registers in range(REGISTERS)])


class Balls(NamedTuple):
    """The state of one run. Every array has room for all pages, and counters lie end to end."""

    counters: Bytes
    # The size of each page's ball, as last estimated.
    sizes: Floats
    # For each page, the sum of 1 / distance from the pages of its ball that are at least two links away.
    sums: Floats
    # The pages whose counters grew in the last round, and in the same order a copy of those counters.
    senders: Ids
    sent: Bytes
    # The pages whose counters have grown in this round, as a list with one spare index, and as flags.
    grown: Ids
    has_grown: Flags


@kernel
def estimate_size(counters: Bytes, page: int) -> float:
    """How many pages a counter has seen. Invariant: the estimate never falls as a register rises."""
    first = unsigned(page * REGISTERS)
    empty = 0
    # The sum of 2 ** -level, kept as a whole number so that no order of adding can change it.
    powers = unsigned(0)
    for register in range(REGISTERS):
        level = counters[first + unsigned(register)]
        empty += level == 0
        powers += ONE << unsigned(HIGHEST_LEVEL - level)
    if empty == REGISTERS:
        return 0.0
    weight_of_filled = powers / (1 << HIGHEST_LEVEL) - empty
    return _SCALES_WITH_EMPTY[empty] / (_WEIGHTS_OF_EMPTY[empty] + weight_of_filled)


@kernel
def count_links_from_others(links_out: AdjacencyLists, counts: Floats) -> None:
    """Add 1 to the target of each link. Invariant: a page's link to itself adds nothing."""
    for page in range(len(counts)):
        for link in range(links_out.offsets[page], links_out.offsets[page + 1]):
            if links_out.neighbours[link] != page:
                counts[links_out.neighbours[link]] += 1


@kernel
def grow_balls(links_out: AdjacencyLists, balls: Balls, grown: int, radius: int, most_pages: int) -> tuple[int, int]:
    """Run rounds until no counter grows, or until more than `most_pages` have sent theirs.

    `grown` counts the pages in `balls.grown`. Returns the new `grown` and `radius`, from which a next call goes on.
    Invariant: each counter has seen just the pages of the group that are at most `radius` links before its page.
    """
    pages_sent = 0
    while grown and pages_sent <= most_pages:
        _settle(balls, grown, radius)
        pages_sent += grown
        grown = _send(links_out, balls, grown)
        radius += 1
        if grown > len(balls.has_grown) // _MANY_GROWN:
            _list_in_order(balls.has_grown, balls.grown)
    return grown, radius


@helper
def _settle(balls: Balls, grown: int, radius: int) -> None:
    """Credit the grown pages with their growth, and make them the senders. Invariant: no flag is left set."""
    for index in range(grown):
        page = signed(balls.grown[index])
        size = estimate_size(balls.counters, page)
        if radius >= 2:
            balls.sums[page] += (size - balls.sizes[page]) / radius
        balls.sizes[page] = size
        balls.has_grown[page] = False
        balls.senders[index] = page
        copy_vector(balls.counters, page * REGISTERS, balls.sent, index * REGISTERS)


@helper
def _send(links_out: AdjacencyLists, balls: Balls, senders: int) -> int:
    """Merge each sender's counter into those of its targets, and return how many have grown.

    Invariant: only the copies are read, so nothing travels along two links in a round.
    """
    offsets, targets = links_out
    last_link = len(targets) - 1
    grown = 0
    for index in range(senders):
        page = balls.senders[index]
        for link in range(offsets[page], offsets[page + 1]):
            prefetch(balls.counters, signed(targets[unsigned(min(link + _AHEAD, last_link))]) * REGISTERS)
            target = targets[unsigned(link)]
            has_risen = _merge(balls.sent, index, balls.counters, signed(target))
            # No branch could be predicted here. So every target is written down, and only a new one is kept.
            balls.grown[unsigned(grown)] = target
            grown += has_risen & (not balls.has_grown[target])
            balls.has_grown[target] |= has_risen
    return grown


@helper
def _merge(sent: Bytes, index: int, counters: Bytes, page: int) -> bool:
    """Raise each register of a page's counter to that of a sent one, and tell whether any rose."""
    source = unsigned(index * REGISTERS)
    target = unsigned(page * REGISTERS)
    changes = np.uint8(0)
    for register in range(REGISTERS):
        old = counters[target + unsigned(register)]
        new = max(old, sent[source + unsigned(register)])
        counters[target + unsigned(register)] = new
        changes = np.uint8(changes | (old ^ new))
    return bool(changes)


@helper
def _list_in_order(flags: Flags, pages: Ids) -> None:
    listed = 0
    for page in range(len(flags)):
        if flags[page]:
            pages[listed] = page
            listed += 1
