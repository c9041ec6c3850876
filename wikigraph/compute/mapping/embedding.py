"""Moves points in the unit disc until those that are tied lie near each other, by the forces of t-SNE.

A tie pulls two points together, and every point pushes all others away. Both forces fade beyond a distance, the
*reach*. The reach starts long, which unfolds the large shapes, and shrinks, which sorts the points locally.

Pushing every pair would take quadratic time. So the points are counted on a grid, and one convolution gives the
*crowding*: the sum of all points' nearness to each place. A point is pushed down the slope of that.
"""

import math

import numpy as np

from wikigraph.compute.mapping.embedding_kernels import (
    GRID_MARGIN,
    Motion,
    Pace,
    count_on_grid,
    fit_into_disc,
    move_points,
    pull_along_ties,
)
from wikigraph.compute.mapping.tie_kernels import Ties
from wikigraph.native.arrays import Float32s, Points

_FIRST_REACH = 0.25
# The reach shrinks in so many stages, which have equally many rounds.
STAGES = 10
# Points that covered the disc evenly would have 2/3. With a little less, few are stopped by its edge.
_MEAN_RADIUS = 0.63
_MOMENTUM = 0.8
_EVENNESS = 0.75
# With 1, push and pull weigh as they do in t-SNE. More spreads the points more evenly.
_PUSH = 0.8
_CELLS_IN_A_REACH = 1.2
_LEAST_CELLS = 30
# The convolution wraps around, so the grid is wider than the disc. Otherwise its two sides would push each other.
_PADDING = 1.4


def embedded(start: Points, ties: Ties, rounds_a_stage: int) -> Points:
    count = len(start)
    motion = Motion(start.copy(), np.zeros_like(start), np.zeros((count, 3), np.float32))
    fit_into_disc(motion.points, _MEAN_RADIUS)
    # In the end about four points are within the reach of each.
    last_reach = min(_FIRST_REACH, 2 / math.sqrt(count))
    for reach in np.geomspace(_FIRST_REACH, last_reach, STAGES).tolist():
        grid = CrowdingGrid(reach)
        for _ in range(rounds_a_stage):
            _run_round(motion, ties, grid)
    return _evened_out(motion.points)


def _evened_out(points: Points) -> Points:
    """Moves each point along its radius, so that the disc is filled from its centre to its edge.

    Without this, the pages that link only to one hub would leave a dense core and a thin halo.
    """
    radii = np.hypot(points[:, 0], points[:, 1])
    even = np.empty_like(radii)
    even[np.argsort(radii, kind="stable")] = np.sqrt((np.arange(len(radii)) + 0.5) / len(radii))
    wanted = _EVENNESS * even + (1 - _EVENNESS) * radii / (radii.max() or 1)
    return points * np.divide(wanted, radii, out=np.zeros_like(radii), where=radii > 0)[:, None]


class CrowdingGrid:
    """The unit disc is so many `cells` across."""

    def __init__(self, reach: float) -> None:
        self.reach = reach
        self.cells = max(_LEAST_CELLS, math.ceil(2 * _CELLS_IN_A_REACH / reach))
        self._lines = _quick_length(_PADDING * self.cells + 2 * GRID_MARGIN)
        lines = np.arange(self._lines, dtype=np.float32)
        cells_apart = np.minimum(lines, self._lines - lines)
        squares = (cells_apart * (2 / self.cells / reach)) ** 2
        nearness = 1 / (1 + squares[:, None] + squares)
        self._spectrum = np.fft.rfft2(nearness).real.copy()

    def counts(self, points: Points) -> Float32s:
        counts = np.zeros((self._lines, self._lines), np.float32)
        count_on_grid(points, self.cells, counts)
        return counts

    def crowding(self, counts: Float32s) -> Float32s:
        return np.fft.irfft2(np.fft.rfft2(counts) * self._spectrum, counts.shape).astype(np.float32, copy=False)


def _run_round(motion: Motion, ties: Ties, grid: CrowdingGrid) -> None:
    counts = grid.counts(motion.points)
    crowding = grid.crowding(counts)
    # As in t-SNE, the pushes are divided by their total. A slope is the difference across two cells.
    mean_crowding = float((counts * crowding).sum()) / len(motion.points)
    two_cells = 4 / grid.cells
    push = _PUSH * grid.reach**2 / (mean_crowding * two_cells)
    pull_along_ties(ties, grid.reach, motion)
    move_points(crowding, grid.cells, Pace(push, _MOMENTUM, longest_step=2 * grid.reach), motion)
    fit_into_disc(motion.points, _MEAN_RADIUS)


def _quick_length(least: float) -> int:
    """A length from `least` on that has only small prime factors, for which the Fourier transform is fastest."""
    power_of_two = 2 ** int(math.log2(least) - 3)
    return min(power_of_two * factor for factor in (8, 9, 10, 12, 15, 16) if power_of_two * factor >= least)
