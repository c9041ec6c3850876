"""The kernels that make networks."""

from typing import NamedTuple

from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.native.arrays import Ids, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import prefetch

# A walk asks the memory for its data so many nodes or arcs ahead. Data that holds an address is asked for earlier.
_NODES_TO_OFFSETS = 8
_NODES_TO_ARCS = 3
_ARCS_TO_GROUPS = 32
_ARCS_TO_TALLIES = 12
# Three lines of the processor's cache hold the arcs of a usual page.
_LINES_OF_ARCS = 3
_ARCS_IN_A_LINE = 16


class Arcs(NamedTuple):
    """`ends[offsets[v]:offsets[v + 1]]` are the neighbours of node v. No node is its own, and none comes twice.

    `weights` has a count from 1 for each of the `ends`. It is empty if all counts are 1, which halves the memory.
    """

    offsets: Ints
    ends: Ids
    weights: Ids


class MemberLists(NamedTuple):
    """`nodes[offsets[g]:offsets[g + 1]]` are the members of group g, ascending."""

    offsets: Ints
    nodes: Ids


class Tally(NamedTuple):
    """Room to add up one node's arcs by the group at their far ends. Between two nodes, all `weights` are 0.

    Both arrays have an entry for each group, and `groups` has one more.
    """

    weights: Ids
    groups: Ids


@helper
def weight_of(arcs: Arcs, arc: int) -> int:
    return arcs.weights[arc] if len(arcs.weights) else 1


@helper
def fetch_ahead(arcs: Arcs, nodes: Ids, index: int) -> None:
    """In a walk through `nodes`, asks the memory for the arcs of those that come soon. It changes nothing."""
    last = len(nodes) - 1
    prefetch(arcs.offsets, nodes[min(index + _NODES_TO_OFFSETS, last)])
    start = arcs.offsets[nodes[min(index + _NODES_TO_ARCS, last)]]
    for cache_line in range(_LINES_OF_ARCS):
        prefetch(arcs.ends, start + _ARCS_IN_A_LINE * cache_line)


@helper
def fetch_groups_ahead(arcs: Arcs, arc: int, groups: Ids, tally: Tally) -> None:
    """In a walk through the arcs, asks the memory for the groups and tallies that come soon. It changes nothing."""
    last = len(arcs.ends) - 1
    prefetch(groups, arcs.ends[min(arc + _ARCS_TO_GROUPS, last)])
    prefetch(tally.weights, groups[arcs.ends[min(arc + _ARCS_TO_TALLIES, last)]])


@helper
def add_to_tally(tally: Tally, count: int, group: int, weight: int) -> int:
    """The first `count` of the tally's groups are those with a weight. Returns the new count."""
    # There is no branch, as the processor could not foresee it.
    tally.groups[count] = group
    is_new = (tally.weights[group] == 0) & (weight > 0)
    tally.weights[group] += weight
    return count + is_new


@kernel
def join_directions(links_out: AdjacencyLists, links_in: AdjacencyLists, joined: Arcs) -> None:
    """Each page's list in `joined` becomes the ascending union of its two ascending lists, without the page itself.

    `joined.ends` needs room for all the links of both directions.
    """
    count = 0
    joined.offsets[0] = 0
    # This stands for the next page of a list that has ended, and is above every page.
    ended = len(joined.offsets)
    for page in range(len(joined.offsets) - 1):
        next_out, stop_out = links_out.offsets[page], links_out.offsets[page + 1]
        next_in, stop_in = links_in.offsets[page], links_in.offsets[page + 1]
        while next_out < stop_out or next_in < stop_in:
            target = links_out.neighbours[next_out] if next_out < stop_out else ended
            source = links_in.neighbours[next_in] if next_in < stop_in else ended
            lower = min(target, source)
            next_out += target == lower
            next_in += source == lower
            joined.ends[count] = lower
            count += lower != page
        joined.offsets[page + 1] = count


@kernel
def keep_arcs_within(arcs: Arcs, members: Ids, groups: Ids, new_numbers: Ids, kept: Arcs) -> None:
    """`kept` becomes the arcs among the `members` of one group, which get their `new_numbers`.

    Each arc is written before it is known to stay, so `kept.ends` needs room for one more than is kept.
    """
    count = 0
    kept.offsets[0] = 0
    for index in range(len(members)):
        fetch_ahead(arcs, members, index)
        node = members[index]
        group = groups[node]
        for arc in range(arcs.offsets[node], arcs.offsets[node + 1]):
            end = arcs.ends[arc]
            kept.ends[count] = new_numbers[end]
            count += groups[end] == group
        kept.offsets[index + 1] = count


@kernel
def join_groups(arcs: Arcs, groups: Ids, members: MemberLists, tally: Tally, joined: Arcs) -> None:
    """`joined` gets a node for each group, and an arc with the total weight of the arcs between two groups.

    `joined` needs room for all the arcs, or for one between every two groups if that is fewer.
    """
    count = 0
    joined.offsets[0] = 0
    for group in range(len(members.offsets) - 1):
        tallied = 0
        for member in range(members.offsets[group], members.offsets[group + 1]):
            fetch_ahead(arcs, members.nodes, member)
            node = members.nodes[member]
            for arc in range(arcs.offsets[node], arcs.offsets[node + 1]):
                fetch_groups_ahead(arcs, arc, groups, tally)
                tallied = add_to_tally(tally, tallied, groups[arcs.ends[arc]], weight_of(arcs, arc))
        for entry in range(tallied):
            other = tally.groups[entry]
            if other != group:
                joined.ends[count] = other
                joined.weights[count] = tally.weights[other]
                count += 1
            tally.weights[other] = 0
        joined.offsets[group + 1] = count


@kernel
def count_arcs_within(arcs: Arcs, groups: Ids, counts: Ints) -> None:
    """For each node, how many of its arcs end in its own group."""
    for node in range(len(groups)):
        group = groups[node]
        count = 0
        for arc in range(arcs.offsets[node], arcs.offsets[node + 1]):
            count += groups[arcs.ends[arc]] == group
        counts[node] = count
