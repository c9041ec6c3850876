"""Spreads a topic's pages over the unit disc, and keeps who is next to whom.

The embedding packs well linked pages into tight clumps, and puts pages with the same links on the same spot. A reader
would have to zoom far into those, and would still see only one dot.
"""

import math

import numpy as np

from wikigraph.compute.mapping.grid import Grid
from wikigraph.compute.mapping.placing_kernels import NO_POINT, CellLists, separate_points
from wikigraph.native.arrays import Float32s, Points

# At 1, every ring of the disc would be equally dense. At 0, the points would keep their radii.
_EVENNESS = 0.75

# A clump swells while it is more than so many times as dense as an evenly covered disc.
_MOST_DENSITY = 1.9
_PAGES_IN_A_CELL = 5
_MOST_ROUNDS_OF_SWELLING = 30
# Before the swelling, each page is nudged at random by about this share of a cell's width.
_JITTER = 0.02
# The swelling ends once no more than this share of the pages are in excess.
_TOLERATED_EXCESS = 0.03

# Pages are separated to this share of the distance that they would have if they covered the disc evenly.
_SHARE_OF_EVEN_DISTANCE = 0.62
# A handful of pages form no clumps that are worth keeping. So that share grows by this number over the count of pages.
_A_HANDFUL = 6
# The outermost of n pages keep this far from the edge, over the square root of n. So small topics get gaps too.
_MARGIN = 0.6


def spaced_out(points: Points, rounds_of_separation: int) -> Points:
    """Works from the whole disc down to pairs of pages."""
    points = evened_out(_with_clumps_swollen(points))
    _separate_close_pairs(points, rounds_of_separation)
    return points * np.float32(1 - _MARGIN / math.sqrt(len(points)))


def evened_out(points: Points) -> Points:
    """Moves each point along its radius, so that the disc is filled from its centre to its edge."""
    radii = _radii(points)
    even = np.empty_like(radii)
    even[np.argsort(radii, kind="stable")] = np.sqrt((np.arange(len(radii)) + 0.5) / len(radii))
    wanted = _EVENNESS * even + (1 - _EVENNESS) * radii / (radii.max() or 1)
    stretch = np.divide(wanted, radii, out=np.zeros_like(radii), where=radii > 0)
    return (points * stretch[:, None]).astype(np.float32, copy=False)


def _with_clumps_swollen(points: Points) -> Points:
    """The pages flow as a liquid would if each place that is too dense were a source. Such a flow tears nothing."""
    cells = math.ceil(math.sqrt(4 / math.pi * len(points) / _PAGES_IN_A_CELL))
    area_of_a_cell = (2 / cells) ** 2
    # The slope of a logarithm is the flow from a source in the plane, here one that gives a cell's area. The small term
    # keeps that flow finite at the source itself.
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
        sources = excess / np.maximum(1, counts)
        points += grid.slopes(grid.field(sources), points)
    return points


def _separate_close_pairs(points: Points, rounds: int) -> None:
    """The points are in the unit disc, before and after."""
    share = min(1.0, _SHARE_OF_EVEN_DISTANCE + _A_HANDFUL / len(points))
    least_distance = share * math.sqrt(math.pi / len(points))
    lines = math.ceil(2 / least_distance) + 2
    cells = CellLists(np.empty((lines, lines), np.int32), np.empty(len(points), np.int32))
    for _ in range(rounds):
        cells.last.fill(NO_POINT)
        separate_points(points, cells)
        points /= np.maximum(1, _radii(points))[:, None]


def _radii(points: Points) -> Float32s:
    radii: Float32s = np.sqrt(points[:, 0] ** 2 + points[:, 1] ** 2)
    return radii
