"""Chooses the few arcs of each node that pull it into place. With all arcs, the hubs would pull everything together."""

import numpy as np

from wikigraph.compute.mapping.network import Groups, Network
from wikigraph.compute.mapping.tie_kernels import Ties, tie_by_shared_neighbours, tie_by_weights

_TIES_OF_A_PAGE = 10
_TIES_OF_A_GROUP = 4
# A tie between two subtopics is weakened, so that a gap opens between them.
_ACROSS_SUBTOPICS = 0.35


def ties_of_pages(network: Network, subtopics: Groups) -> Ties:
    """Two linked pages are tied the more strongly, the more neighbours they share."""
    ties = _no_ties(len(network), _TIES_OF_A_PAGE)
    is_marked = np.zeros(len(network), np.bool_)
    # The pages of a subtopic share their neighbours, whose lists then stay in the processor's cache.
    order = subtopics.members.nodes
    tie_by_shared_neighbours(network.arcs, subtopics.of_node, order, _ACROSS_SUBTOPICS, is_marked, ties)
    return _as_shares(ties)


def ties_of_groups(network: Network) -> Ties:
    """Two groups are tied the more strongly, the more of their links join them."""
    ties = _no_ties(len(network), _TIES_OF_A_GROUP)
    tie_by_weights(network.arcs, network.volumes, ties)
    return _as_shares(ties)


def _no_ties(nodes: int, each: int) -> Ties:
    return Ties(np.zeros((nodes, each), np.uint32), np.zeros((nodes, each), np.float32))


def _as_shares(ties: Ties) -> Ties:
    """Every node that has ties pulls with a strength of 1 in all."""
    totals = ties.strengths.sum(axis=1, keepdims=True)
    np.divide(ties.strengths, totals, out=ties.strengths, where=totals > 0)
    return ties
