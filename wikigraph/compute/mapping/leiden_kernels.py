"""The two moves of the Leiden method.

Modularity rises by joining a node to a group if the weight between them is more than chance would give. Chance gives
`density * the node's volume * the group's volume`.
"""

from typing import NamedTuple

from wikigraph.compute.mapping.network_kernels import Arcs, Tally, add_to_tally, fetch_groups_ahead, weight_of
from wikigraph.native.arrays import Flags, Floats, Ids
from wikigraph.native.jit import helper, kernel


class Division(NamedTuple):
    """The group of each node, and the volume of each group. There is room for as many groups as nodes."""

    groups: Ids
    volumes: Floats


class Objective(NamedTuple):
    """What modularity is worked out from. `volumes` are those of the nodes."""

    arcs: Arcs
    volumes: Floats
    density: float


@helper
def _move_to_best_group(objective: Objective, division: Division, node: int, tally: Tally, tallied: int) -> float:
    """Moves the node to the tallied group that gains the most, if any gains. Clears the tally, and returns the gain."""
    own = division.groups[node]
    volume = objective.volumes[node]
    chance = objective.density * volume
    division.volumes[own] -= volume
    worth_of_own = tally.weights[own] - chance * division.volumes[own]
    best = own
    best_worth = worth_of_own
    for entry in range(tallied):
        group = tally.groups[entry]
        worth = tally.weights[group] - chance * division.volumes[group]
        tally.weights[group] = 0
        if worth > best_worth:
            best = group
            best_worth = worth
    division.groups[node] = best
    division.volumes[best] += volume
    return best_worth - worth_of_own


@kernel
def move_nodes(objective: Objective, division: Division, order: Ids, is_pending: Flags, tally: Tally) -> float:
    """Moves each pending node to the best of its neighbours' groups. Modularity never falls. Returns the total gain.

    A node is pending again once a neighbour has moved to another group than the node's own.
    """
    arcs = objective.arcs
    total_gain = 0.0
    for node in order:
        if not is_pending[node]:
            continue
        is_pending[node] = False
        tallied = 0
        for arc in range(arcs.offsets[node], arcs.offsets[node + 1]):
            fetch_groups_ahead(arcs, arc, division.groups, tally)
            tallied = add_to_tally(tally, tallied, division.groups[arcs.ends[arc]], weight_of(arcs, arc))
        gain = _move_to_best_group(objective, division, node, tally, tallied)
        if gain > 0:
            total_gain += gain
            group = division.groups[node]
            for arc in range(arcs.offsets[node], arcs.offsets[node + 1]):
                neighbour = arcs.ends[arc]
                is_pending[neighbour] |= division.groups[neighbour] != group
    return total_gain


@kernel
def refine(objective: Objective, communities: Ids, parts: Division, order: Ids, tally: Tally) -> None:
    """`parts` starts with each node alone. A node that is still alone joins the best part of its own community.

    No node leaves a part that has others, and each joins along an arc. So every part is connected.
    """
    arcs = objective.arcs
    for node in order:
        is_alone = parts.volumes[parts.groups[node]] == objective.volumes[node]
        if not is_alone:
            continue
        community = communities[node]
        tallied = 0
        for arc in range(arcs.offsets[node], arcs.offsets[node + 1]):
            fetch_groups_ahead(arcs, arc, parts.groups, tally)
            neighbour = arcs.ends[arc]
            # An arc that leaves the community adds nothing.
            weight = weight_of(arcs, arc) * (communities[neighbour] == community)
            tallied = add_to_tally(tally, tallied, parts.groups[neighbour], weight)
        _move_to_best_group(objective, parts, node, tally, tallied)
