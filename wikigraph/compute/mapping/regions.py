"""Turns each topic's disc into a region of the mainland, which fills the room up to a gap before its neighbours.

A straight border runs between every two discs, and a region stays on its own side of all its borders. So no two
regions overlap, even if their discs do. A region's *shore* lies a gap before each border. The *coast* is a circle
around all regions.
"""

import numpy as np

from wikigraph.compute.mapping.discs import BOUNDING_RADIUS, Discs
from wikigraph.compute.mapping.network import Groups, Network
from wikigraph.compute.mapping.placing_kernels import add_directions
from wikigraph.native.arrays import Floats, Ints, Points

# A region keeps this far from a border, where the mainland's radius is about 1.2. A small one gives up only a share.
_GAP = 0.04
_LARGEST_SHARE_IN_THE_GAP = 0.2
# Where no border stops it, a region grows to this many times its disc's radius.
_GROWTH = 1.4
# A region at the coast has room to spare. It takes at most this share of its disc's area, so that areas compare.
_MOST_AREA = 0.95
# No region reaches further than this from the mainland's centre.
COAST = 1.06 * BOUNDING_RADIUS
# The higher, the sharper the corners between two borders.
_SHARPNESS = 10
# Two discs on the same spot still get regions, if tiny ones.
_LEAST_WAY_TO_A_SHORE = 1e-6
_ANGLES = np.linspace(-np.pi, np.pi, 181)


class Mainland:
    """The topics with these numbers, and a disc for each of them."""

    def __init__(self, network: Network, topics: Groups, numbers: Ints, discs: Discs) -> None:
        self._network = network
        self._topics = topics
        self._discs = discs
        self._disc_of_topic = {topic: disc for disc, topic in enumerate(numbers.tolist())}
        # The pages of the rim count as those of one more disc, which lies in no direction.
        disc_of_topic = np.full(topics.count, len(numbers), np.uint32)
        disc_of_topic[numbers] = np.arange(len(numbers))
        self._disc_of_page = disc_of_topic[topics.of_node]

    def __contains__(self, topic: int) -> bool:
        return topic in self._disc_of_topic

    def placed(self, topic: int, in_unit_disc: Points) -> Points:
        """Where the topic's pages lie on the mainland."""
        disc = self._disc_of_topic[topic]
        turned = _turned_toward(in_unit_disc, self._leanings(topic, disc))
        return _stretched_into(outline(self._discs, disc), turned, _MOST_AREA * np.pi * self._discs.radii[disc] ** 2)

    def _leanings(self, topic: int, disc: int) -> Points:
        """For each page, the mean direction in which its links leave the topic."""
        apart = self._discs.centres - self._discs.centres[disc]
        lengths = np.hypot(apart[:, 0], apart[:, 1])[:, None]
        directions = np.zeros((len(apart) + 1, 2), np.float32)
        np.divide(apart, lengths, out=directions[:-1], where=lengths > 0)
        members = self._topics.members_of(topic)
        sums = np.empty((len(members), 2), np.float32)
        add_directions(self._network.arcs, members, self._disc_of_page, directions, sums)
        return (sums / self._network.volumes[members, None]).astype(np.float32)


def outline(discs: Discs, disc: int) -> Floats:
    """The corners of a convex polygon around the region, in order. The last is the first again."""
    radius = discs.radii[disc]
    others = np.arange(len(discs.radii)) != disc
    apart = (discs.centres[others] - discs.centres[disc]).astype(np.float64)
    to_borders = np.hypot(apart[:, 0], apart[:, 1]) * radius / (radius + discs.radii[others])
    to_shores = to_borders - np.minimum(_GAP, _LARGEST_SHARE_IN_THE_GAP * to_borders)
    to_shores = np.maximum(to_shores, _LEAST_WAY_TO_A_SHORE)
    farthest = _GROWTH * radius
    is_near = to_shores < 2 * farthest
    facing = np.cos(_ANGLES[:, None] - np.arctan2(apart[is_near, 1], apart[is_near, 0]))
    # For each angle, a limit is 1 over the distance to a shore, so the largest limit is that of the nearest shore.
    # The p-norm with p = _SHARPNESS is a smooth maximum, which rounds the corners. It is never below the true one.
    limits = np.column_stack(
        [np.maximum(0, facing) / to_shores[is_near], 1 / _to_coast(discs, disc), np.full(len(_ANGLES), 1 / farthest)]
    )
    distances = 1 / np.linalg.norm(limits, _SHARPNESS, axis=1)
    corners: Floats = discs.centres[disc] + distances[:, None] * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    return corners


def _stretched_into(corners: Floats, points: Floats, most_area: float) -> Points:
    """Maps the unit disc onto a polygon, or onto a smaller copy that has the `most_area`.

    Equal sectors go to equal areas, so no side gets more crowded.
    """
    middle = corners[1:].mean(axis=0)
    x, y = (corners - middle).T
    # By the shoelace formula, this is the area from the first corner up to each one.
    swept = np.cumsum([0, *(x[:-1] * y[1:] - y[:-1] * x[1:])]) / 2
    shrinking = min(1, np.sqrt(most_area / swept[-1]))
    turns = 0.5 + np.arctan2(points[:, 1], points[:, 0]) / (2 * np.pi)
    on_outline = np.column_stack([np.interp(turns * swept[-1], swept, x), np.interp(turns * swept[-1], swept, y)])
    return (middle + shrinking * np.hypot(points[:, 0], points[:, 1])[:, None] * on_outline).astype(np.float32)


def _to_coast(discs: Discs, disc: int) -> Floats:
    x, y = discs.centres[disc].tolist()
    outwards = x * np.cos(_ANGLES) + y * np.sin(_ANGLES)
    return np.sqrt(COAST**2 - x * x - y * y + outwards**2) - outwards


def _turned_toward(points: Points, leanings: Points) -> Floats:
    """The points, rotated or mirrored so that they best agree with their leanings (the Procrustes problem)."""
    # `einsum` adds in one order on every run, which a threaded matrix product does not promise.
    agreement = np.einsum("pi,pj->ij", points, leanings, dtype=np.float64)
    left, _, right = np.linalg.svd(agreement)
    turned: Floats = np.einsum("pi,ij->pj", points, left @ right)
    return turned
