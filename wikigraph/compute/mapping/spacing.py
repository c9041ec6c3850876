"""Parts the pages that would hide each other. The embedding puts pages with the same links on the same spot."""

import math

import numpy as np

from wikigraph.compute.mapping.placing_kernels import NO_POINT, CellLists, part_points
from wikigraph.native.arrays import Points

# Pages are parted to this share of the distance that they would have if they covered the disc evenly.
_SHARE_OF_EVEN_DISTANCE = 0.62


def space_out(points: Points, rounds: int) -> None:
    """The points are in the unit disc, before and after."""
    # A handful of pages form no clumps that are worth keeping, and are better spread over their whole region.
    share = min(1.0, _SHARE_OF_EVEN_DISTANCE + 6 / len(points))
    least_distance = share * math.sqrt(math.pi / len(points))
    lines = math.ceil(2 / least_distance) + 2
    cells = CellLists(np.empty((lines, lines), np.int32), np.empty(len(points), np.int32))
    for _ in range(rounds):
        cells.last.fill(NO_POINT)
        part_points(points, cells)
        points /= np.maximum(1, np.hypot(points[:, 0], points[:, 1]))[:, None]
