"""Divides a network into connected communities of high modularity, by the Leiden method of Traag, Waltman and van Eck.

*Modularity* is the share of the arcs that stay within communities, less the share that would by chance. One *pass*
repeats three steps. In *local moving*, nodes move to better communities, a *sweep* over all nodes at a time. In
*refinement*, each community is cut into connected *parts*. In *aggregation*, the parts become the nodes of a smaller
network, in which whole parts can move.

Three things are simpler than in the paper. A node never moves to an empty community. In refinement it always joins the
best part, where the paper draws one by chance. And a part need only be connected, not "well connected".
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wikigraph.compute.mapping.leiden_kernels import Division, Objective, move_nodes, refine
from wikigraph.compute.mapping.network import Groups, Network, new_tally
from wikigraph.compute.mapping.workshop import Workshop
from wikigraph.native.arrays import Ids

_MOST_SWEEPS = 20
# Sweeps and passes end once one adds less modularity than this.
_LEAST_GAIN_OF_A_SWEEP = 1e-4
_LEAST_GAIN_OF_A_PASS = 2e-4
# A pass over a large network takes minutes, and those after the third add little.
_MOST_PASSES = 10
_MOST_PASSES_IF_LARGE = 3
_ARCS_OF_A_LARGE_NETWORK = 1 << 22
# Nodes are visited in about so many shuffled blocks of consecutive ones, whose arcs lie together in memory.
_BLOCKS = 1 << 16
# Aggregation starts from the pages again while the last network has more than this share of their arcs.
_SHARE_OF_A_LARGE_AGGREGATE = 1 / 3


class Communities(NamedTuple):
    groups: Groups
    modularity: float


def modularity(network: Network, groups: Groups, resolution: float) -> float:
    """Of a network of pages. A higher `resolution` expects more arcs by chance, and so favours smaller groups."""
    if not network.arc_count:
        return 0.0
    shares = groups.sums(network.volumes) / network.arc_count
    share_within = int(groups.arcs_within(network.arcs).sum()) / network.arc_count
    return share_within - resolution * float((shares**2).sum())


class Leiden:
    """One run on a network of pages. `on_step` is called after each reading of the arcs."""

    def __init__(
        self,
        network: Network,
        resolution: float,
        workshop: Workshop,
        *,
        seed: int = 0,
        on_step: Callable[[], None] = lambda: None,
    ) -> None:
        self._pages = network
        self._resolution = resolution
        self._density = resolution / max(1, network.arc_count)
        self._workshop = workshop
        self._random = np.random.default_rng(seed)
        self._on_step = on_step

    def run(self) -> Communities:
        """Each pass starts from the communities of the one before."""
        found = self._scored(Groups.one_each(len(self._pages)))
        is_large = self._pages.arc_count > _ARCS_OF_A_LARGE_NETWORK
        for _ in range(_MOST_PASSES_IF_LARGE if is_large else _MOST_PASSES):
            earlier = found
            found = self._scored(self._one_pass(earlier.groups))
            if found.modularity - earlier.modularity < _LEAST_GAIN_OF_A_PASS:
                break
        return found

    def _scored(self, groups: Groups) -> Communities:
        return Communities(groups, modularity(self._pages, groups, self._resolution))

    def _one_pass(self, start: Groups) -> Groups:
        """The result is the nodes of the last network. Each was joined from connected parts, and so is connected.

        Invariant: `communities` has an entry for each node of `network`, and `nodes_of_pages` says which of those
        nodes each page is in.
        """
        network = self._pages
        nodes_of_pages = Groups.one_each(len(network))
        communities = start.of_node.copy()
        while True:
            order = self._shuffled(len(network))
            self._move(network, communities, order)
            parts = self._parts(network, communities, order)
            if parts.count == len(network):
                return nodes_of_pages
            nodes_of_pages = Groups(parts.of_node[nodes_of_pages.of_node], parts.count)
            communities = _communities_of(parts, communities)
            if network.arc_count > _SHARE_OF_A_LARGE_AGGREGATE * self._pages.arc_count:
                del network  # Two large networks should not be in memory at once.
                network = self._pages.of_groups(nodes_of_pages, self._workshop)
            else:
                network = network.of_groups(parts, self._workshop)
            self._on_step()

    def _move(self, network: Network, communities: Ids, order: Ids) -> None:
        objective = Objective(network.arcs, network.volumes, self._density)
        volumes = Groups(communities, len(network)).sums(network.volumes)
        is_pending = np.ones(len(network), np.bool_)
        tally = new_tally(len(network))
        for _ in range(_MOST_SWEEPS):
            gain = move_nodes(objective, Division(communities, volumes), order, is_pending, tally)
            self._on_step()
            # A move's gain counts each link once, and a link is two arcs.
            if 2 * gain <= _LEAST_GAIN_OF_A_SWEEP * self._pages.arc_count:
                break

    def _parts(self, network: Network, communities: Ids, order: Ids) -> Groups:
        objective = Objective(network.arcs, network.volumes, self._density)
        parts = Division(np.arange(len(network), dtype=np.uint32), network.volumes.copy())
        refine(objective, communities, parts, order, new_tally(len(network)))
        self._on_step()
        return Groups.of_labels(parts.groups)

    def _shuffled(self, nodes: int) -> Ids:
        block_length = nodes // _BLOCKS + 1
        starts = self._random.permutation(np.arange(0, nodes, block_length, dtype=np.uint32))
        order = (starts[:, None] + np.arange(block_length, dtype=np.uint32)).ravel()
        return order[order < nodes]


def _communities_of(parts: Groups, communities_of_nodes: Ids) -> Ids:
    """The community of each part. They are numbered anew from 0, as there are now fewer nodes."""
    communities = np.empty(parts.count, np.uint32)
    communities[parts.of_node] = communities_of_nodes
    return Groups.of_labels(communities).of_node
