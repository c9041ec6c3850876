"""Spreads a topic's pages over the unit disc, and keeps who is next to whom.

The embedding packs well linked pages into tight clumps, and puts pages with the same links on the same spot. A reader
would have to zoom far into those, and would still see only one dot.
"""

import math

import numpy as np

from wikigraph.compute.mapping.grid import Grid
from wikigraph.compute.mapping.placing_kernels import NO_POINT, CellLists, part_points
from wikigraph.native.arrays import Float32s, Points

_EVENNESS = 0.75

# A clump swells while it is more than so many times as dense as an evenly covered disc.
_MOST_DENSITY = 1.9
_PAGES_IN_A_CELL = 5
_MOST_ROUNDS_OF_SWELLING = 30
# In cells.
_JITTER = 0.02
# In a round, the densest clumps gain this share of their area.
_SWELLING = 1.0
# The swelling ends once no more than this share of the pages are in excess.
_TOLERATED_EXCESS = 0.03

# Pages are parted to this share of the distance that they would have if they covered the disc evenly.
_SHARE_OF_EVEN_DISTANCE = 0.62


def spaced_out(points: Points, rounds_of_parting: int) -> Points:
    """Works from the whole disc down to pairs of pages."""
    points = evened_out(_with_clumps_swollen(points))
    _part_close_pairs(points, rounds_of_parting)
    # The outermost pages keep half a step from the edge. Where pages are few, that shows the gap between topics.
    return points * np.float32(1 - 0.6 / math.sqrt(len(points)))


def evened_out(points: Points) -> Points:
    """Moves each point along its radius, so that the disc is filled from its centre to its edge."""
    radii = _radii(points)
    even = np.empty_like(radii)
    even[np.argsort(radii, kind="stable")] = np.sqrt((np.arange(len(radii)) + 0.5) / len(radii))
    wanted = _EVENNESS * even + (1 - _EVENNESS) * radii / (radii.max() or 1)
    stretch = np.divide(wanted, radii, out=np.zeros_like(radii), where=radii > 0)
    return (points * stretch[:, None]).astype(np.float32, copy=False)


def _with_clumps_swollen(points: Points) -> Points:
    """The pages flow as a liquid would if each place that is too dense were a spring. Such a flow tears nothing."""
    cells = math.ceil(math.sqrt(4 / math.pi * len(points) / _PAGES_IN_A_CELL))
    area_of_a_cell = (2 / cells) ** 2
    # The slope of this is the flow from a spring that gives one cell's area.
    grid = Grid(cells, 2, lambda squared: area_of_a_cell / (4 * math.pi) * np.log(squared + area_of_a_cell / 8))
    most_in_a_cell = _MOST_DENSITY * len(points) * area_of_a_cell / math.pi
    # No flow could part two pages on the very same spot.
    points = points + np.random.default_rng(0).standard_normal(points.shape, np.float32) * (_JITTER * grid.cell_width)
    for _ in range(_MOST_ROUNDS_OF_SWELLING):
        points = points / (_radii(points).max() or 1)
        counts = grid.counts(points)
        excess = np.maximum(0, counts - most_in_a_cell)
        if excess.sum() <= _TOLERATED_EXCESS * len(points):
            break
        springs = _SWELLING * excess / np.maximum(1, counts)
        points += grid.slopes(grid.field(springs), points)
    return points


def _part_close_pairs(points: Points, rounds: int) -> None:
    """The points are in the unit disc, before and after."""
    # A handful of pages form no clumps that are worth keeping, and are better spread over their whole region.
    share = min(1.0, _SHARE_OF_EVEN_DISTANCE + 6 / len(points))
    least_distance = share * math.sqrt(math.pi / len(points))
    lines = math.ceil(2 / least_distance) + 2
    cells = CellLists(np.empty((lines, lines), np.int32), np.empty(len(points), np.int32))
    for _ in range(rounds):
        cells.last.fill(NO_POINT)
        part_points(points, cells)
        points /= np.maximum(1, _radii(points))[:, None]


def _radii(points: Points) -> Float32s:
    radii: Float32s = np.sqrt(points[:, 0] ** 2 + points[:, 1] ** 2)
    return radii
