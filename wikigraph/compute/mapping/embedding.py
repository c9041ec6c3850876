"""Moves points in the unit disc until those that are tied lie near each other, by the forces of t-SNE.

A tie pulls two points together, and every point pushes all others away. Both forces fade beyond a distance, the
*reach*. The reach starts long, which unfolds the large shapes, and shrinks, which sorts the points locally.

Pushing every pair would take quadratic time. So the points are counted on a grid, and one convolution gives the
*crowding*: the sum of all points' nearness to each place. A point is pushed down the slope of that.
"""

import math

import numpy as np

from wikigraph.compute.mapping.embedding_kernels import Motion, Pace, fit_into_disc, move_points, pull_along_ties
from wikigraph.compute.mapping.grid import Grid
from wikigraph.compute.mapping.tie_kernels import Ties
from wikigraph.native.arrays import Points

_FIRST_REACH = 0.25
# The reach shrinks in so many stages, which have equally many rounds.
_STAGES = 10
# Points that covered the disc evenly would have 2/3. With a little less, few are stopped by its edge.
_MEAN_RADIUS = 0.63
_MOMENTUM = 0.8
# As a multiple of the crowding in an evenly covered disc.
_MOST_CROWDING = 2.0
_CELLS_IN_A_REACH = 1.2
_LEAST_CELLS = 30
# The push fades quickly, so little of it wraps around a grid that is this much wider than the disc.
_PADDING = 1.4


def embedded(start: Points, ties: Ties, rounds_a_stage: int) -> Points:
    count = len(start)
    motion = Motion(start.copy(), np.zeros_like(start), np.zeros((count, 3), np.float32))
    fit_into_disc(motion.points, _MEAN_RADIUS)
    # In the end about four points are within the reach of each.
    last_reach = min(_FIRST_REACH, 2 / math.sqrt(count))
    for reach in np.geomspace(_FIRST_REACH, last_reach, _STAGES).tolist():
        grid = _grid_of_nearness(reach)
        for _ in range(rounds_a_stage):
            _run_round(motion, ties, grid, reach)
    return motion.points


def _grid_of_nearness(reach: float) -> Grid:
    cells = max(_LEAST_CELLS, math.ceil(2 * _CELLS_IN_A_REACH / reach))
    return Grid(cells, _PADDING, lambda distance_squared: 1 / (1 + distance_squared / reach**2))


def _run_round(motion: Motion, ties: Ties, grid: Grid, reach: float) -> None:
    counts = grid.counts(motion.points)
    crowding = grid.field(counts)
    # As in t-SNE, the pushes are divided by their total. Unbounded, that would let a star collapse onto its hub.
    count = len(motion.points)
    mean_crowding = float((counts * crowding).sum()) / count
    # This is a point's nearness to itself, and the integral of its nearness over an evenly covered disc.
    crowding_if_even = 1 + count * reach**2 * math.log1p(reach**-2)
    push = reach**2 / min(mean_crowding, _MOST_CROWDING * crowding_if_even)
    pace = Pace(push, _MOMENTUM, longest_step=2 * reach)
    pull_along_ties(ties, reach, motion)
    move_points(grid.slopes(crowding, motion.points), pace, motion)
    fit_into_disc(motion.points, _MEAN_RADIUS)
