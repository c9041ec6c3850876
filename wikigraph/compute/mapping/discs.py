"""Arranges groups of pages as discs, with those that share many links side by side."""

import math
from typing import NamedTuple

import numpy as np

from wikigraph.compute.mapping.embedding import embedded
from wikigraph.compute.mapping.network import Groups, Network
from wikigraph.compute.mapping.placing_kernels import separate_discs
from wikigraph.compute.mapping.spacing import evened_out
from wikigraph.compute.mapping.ties import ties_of_groups
from wikigraph.native.arrays import Floats, Ids, Ints, Points

# Packing compares every pair of discs, so more than these are left to overlap.
MOST_DISCS = 2000
_ROUNDS_A_STAGE = 10
# The discs' sizes in each round of the packing. Discs that grow slowly keep their neighbours. Once at full size, they
# have time to settle.
_SIZES_WHILE_PACKING = np.linspace(0.3, 1.5, 150).clip(max=1)
# Each round draws the discs toward the centre by this factor, which closes the holes between them.
_SQUEEZE = 0.99
# All discs are kept within a circle of this radius. That is a little too tight, so that they leave no bays.
BOUNDING_RADIUS = 1.1
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Discs(NamedTuple):
    centres: Points
    radii: Floats

    def filled(self, groups: Groups) -> Points:
        """A place for each node in the disc of its group, as seeds lie in a sunflower."""
        group = groups.of_node
        seeds = sunflower(groups.index_in_group, groups.sizes[group])
        return (self.centres[group] + self.radii[group, None] * seeds).astype(np.float32)


def sunflower(indices: Ints | Ids, counts: Ints | int) -> Points:
    """Where the points with these indices lie, if so many points cover the unit disc evenly."""
    radii = np.sqrt(indices / np.maximum(1, counts - 0.5))
    angles = _GOLDEN_ANGLE * indices
    return np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=1).astype(np.float32)


def arranged(groups: Network, sizes: Ints) -> Discs:
    """A disc for each node. Their areas are in proportion to the `sizes`, and together are that of the unit disc."""
    count = len(groups)
    radii = np.sqrt(sizes / sizes.sum())
    if count < 2:
        return Discs(np.zeros((count, 2), np.float32), radii)
    centres = embedded(sunflower(np.arange(count), count), ties_of_groups(groups), _ROUNDS_A_STAGE)
    centres = evened_out(centres)
    if count <= MOST_DISCS:
        for grown in _SIZES_WHILE_PACKING:
            centres *= _SQUEEZE
            separate_discs(centres, grown * radii)
            _keep_within_bounds(centres, grown * radii)
    return Discs(centres, radii)


def _keep_within_bounds(centres: Points, radii: Floats) -> None:
    too_far = np.hypot(centres[:, 0], centres[:, 1]) / (BOUNDING_RADIUS - radii)
    centres /= np.maximum(1, too_far)[:, None]
