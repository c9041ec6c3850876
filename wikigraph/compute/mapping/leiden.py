"""Divides a network into connected communities of high modularity, by the Leiden method of Traag, Waltman and van Eck.

*Modularity* is the share of the arcs that stay within communities, less the share that would by chance. One *pass*
repeats three steps. Nodes move to better communities. Each community is cut into connected parts. The parts become the
nodes of a smaller network, in which whole parts can move. In the cutting, a node here always joins the best part.
The paper draws one by chance.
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
# Nodes are visited in about so many shuffled runs of neighbouring ones, whose arcs lie together in memory.
_RUNS = 1 << 16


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
        """The result is the nodes of the last network. Each was joined from connected parts, and so is connected."""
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
            communities_of_parts = np.empty(parts.count, np.uint32)
            communities_of_parts[parts.of_node] = communities
            communities = Groups.of_labels(communities_of_parts).of_node
            if 3 * network.arc_count > self._pages.arc_count:
                # Starting again from the pages frees a large network before the next one is made.
                network = self._pages
                parts = nodes_of_pages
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
            if 2 * gain <= _LEAST_GAIN_OF_A_SWEEP * self._pages.arc_count:
                break

    def _parts(self, network: Network, communities: Ids, order: Ids) -> Groups:
        objective = Objective(network.arcs, network.volumes, self._density)
        parts = Division(np.arange(len(network), dtype=np.uint32), network.volumes.copy())
        refine(objective, communities, parts, order, new_tally(len(network)))
        self._on_step()
        return Groups.of_labels(parts.groups)

    def _shuffled(self, nodes: int) -> Ids:
        run_length = nodes // _RUNS + 1
        starts = self._random.permutation(np.arange(0, nodes, run_length, dtype=np.uint32))
        order = (starts[:, None] + np.arange(run_length, dtype=np.uint32)).ravel()
        return order[order < nodes]
