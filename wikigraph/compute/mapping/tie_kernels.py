"""The kernels that choose each node's strongest arcs."""

import math
from typing import NamedTuple

from wikigraph.compute.mapping.network_kernels import Arcs, fetch_ahead, weight_of
from wikigraph.native.arrays import Flags, Float32s, Floats, Ids
from wikigraph.native.jit import helper, kernel

# Shared neighbours are counted among at most so many of a page's, which keeps the time linear in a dense network.
MOST_SAMPLED = 32


class Ties(NamedTuple):
    """A row for each node, with the `partners` that it is tied to and the `strengths`, which descend.

    A node with too few neighbours fills its row with ties of strength 0.
    """

    partners: Ids
    strengths: Float32s


@helper
def _offer(ties: Ties, node: int, partner: int, strength: float) -> None:
    """The node's row keeps the strongest that it was offered, in order."""
    slot = ties.strengths.shape[1] - 1
    if strength <= ties.strengths[node, slot]:
        return
    while slot and ties.strengths[node, slot - 1] < strength:
        ties.strengths[node, slot] = ties.strengths[node, slot - 1]
        ties.partners[node, slot] = ties.partners[node, slot - 1]
        slot -= 1
    ties.strengths[node, slot] = strength
    ties.partners[node, slot] = partner


@helper
def _count_marked_neighbours(arcs: Arcs, node: int, is_marked: Flags) -> float:
    """Exact up to MOST_SAMPLED neighbours, and past that an estimate from evenly spaced ones.

    The node must have a neighbour.
    """
    start, stop = arcs.offsets[node], arcs.offsets[node + 1]
    step = (stop - start + MOST_SAMPLED - 1) // MOST_SAMPLED
    count = 0
    for arc in range(start, stop, step):
        count += is_marked[arcs.ends[arc]]
    return count * step


@kernel
def tie_by_shared_neighbours(
    arcs: Arcs, groups: Ids, order: Ids, across_groups: float, is_marked: Flags, ties: Ties
) -> None:
    """An arc's strength is 1 plus the neighbours that its ends share, over the geometric mean of their degrees.

    That is multiplied by `across_groups` if the ends are in two groups. `is_marked` is all False before and after.
    `order` has every node once.
    """
    for node in order:
        start, stop = arcs.offsets[node], arcs.offsets[node + 1]
        degree = stop - start
        for arc in range(start, stop):
            is_marked[arcs.ends[arc]] = True
        for arc in range(start, stop):
            fetch_ahead(arcs, arcs.ends, arc)
            other = arcs.ends[arc]
            other_degree = arcs.offsets[other + 1] - arcs.offsets[other]
            # Each pair is met twice. It is counted when the shorter list is the one to read.
            if other_degree > degree or (other_degree == degree and other < node):
                continue
            strength = (1 + _count_marked_neighbours(arcs, other, is_marked)) / math.sqrt(degree * other_degree)
            if groups[other] != groups[node]:
                strength *= across_groups
            _offer(ties, node, other, strength)
            _offer(ties, other, node, strength)
        for arc in range(start, stop):
            is_marked[arcs.ends[arc]] = False


@kernel
def tie_by_weights(arcs: Arcs, volumes: Floats, ties: Ties) -> None:
    """An arc's strength is the square of its weight over the product of its ends' volumes."""
    for node in range(len(volumes)):
        for arc in range(arcs.offsets[node], arcs.offsets[node + 1]):
            other = arcs.ends[arc]
            weight = float(weight_of(arcs, arc))
            _offer(ties, node, other, weight * weight / (volumes[node] * volumes[other]))
