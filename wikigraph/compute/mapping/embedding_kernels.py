"""One round of the embedding.

The *nearness* of two points is 1 / (1 + their distance squared), with the distance in units of the round's `reach`.
"""

import math
from typing import NamedTuple

import numpy as np

from wikigraph.compute.mapping.tie_kernels import Ties
from wikigraph.native.arrays import Float32s, Points
from wikigraph.native.jit import kernel

# A point goes only part of the way to its balance, as its partners move too.
_SHARE_OF_THE_WAY = 0.5
# A point whose ties are all slack must not fly off.
_LEAST_STIFFNESS = 0.1


class Motion(NamedTuple):
    """`pulls` has three numbers for each point: the pull of its ties along x and y, and their stiffness."""

    points: Points
    velocities: Points
    pulls: Float32s


class Pace(NamedTuple):
    """`push` scales the slope of the crowding. A point keeps the share `momentum` of its velocity."""

    push: float
    momentum: float
    longest_step: float


@kernel
def pull_along_ties(ties: Ties, reach: float, motion: Motion) -> None:
    """A tie pulls its two ends together, equally, as a spring whose stiffness is its strength times their nearness."""
    points, pulls = motion.points, motion.pulls
    one = np.float32(1)
    per_reach_squared = np.float32(1 / (reach * reach))
    for point in range(len(points)):
        x, y = points[point, 0], points[point, 1]
        pull_x = pull_y = stiffness = np.float32(0)
        for tie in range(ties.partners.shape[1]):
            partner = ties.partners[point, tie]
            apart_x = points[partner, 0] - x
            apart_y = points[partner, 1] - y
            spring = ties.strengths[point, tie] / (one + (apart_x * apart_x + apart_y * apart_y) * per_reach_squared)
            pull_x += spring * apart_x
            pull_y += spring * apart_y
            stiffness += spring
            pulls[partner, 0] -= spring * apart_x
            pulls[partner, 1] -= spring * apart_y
            pulls[partner, 2] += spring
        pulls[point, 0] += pull_x
        pulls[point, 1] += pull_y
        pulls[point, 2] += stiffness


@kernel
def move_points(slopes: Points, pace: Pace, motion: Motion) -> None:
    """Moves each point toward where its pull balances the push down the slope of the crowding. Clears the pulls."""
    points, velocities, pulls = motion
    for point in range(len(points)):
        give = _SHARE_OF_THE_WAY / (pulls[point, 2] + _LEAST_STIFFNESS)
        step_x = pace.momentum * velocities[point, 0] + give * (pulls[point, 0] - pace.push * slopes[point, 0])
        step_y = pace.momentum * velocities[point, 1] + give * (pulls[point, 1] - pace.push * slopes[point, 1])
        shortening = pace.longest_step / max(pace.longest_step, math.sqrt(step_x * step_x + step_y * step_y))
        velocities[point, 0] = shortening * step_x
        velocities[point, 1] = shortening * step_y
        points[point, 0] += velocities[point, 0]
        points[point, 1] += velocities[point, 1]
        pulls[point, 0] = pulls[point, 1] = pulls[point, 2] = 0


@kernel
def fit_into_disc(points: Points, mean_radius: float) -> None:
    """Centres the points, and shrinks them if their mean distance from the centre is more than this.

    Afterwards no point lies outside the unit disc.
    """
    centre_x = centre_y = 0.0
    for point in range(len(points)):
        centre_x += points[point, 0]
        centre_y += points[point, 1]
    centre_x /= len(points)
    centre_y /= len(points)
    total_radius = 1e-30
    for point in range(len(points)):
        total_radius += math.sqrt((points[point, 0] - centre_x) ** 2 + (points[point, 1] - centre_y) ** 2)
    scale = min(1.0, mean_radius * len(points) / total_radius)
    for point in range(len(points)):
        x = scale * (points[point, 0] - centre_x)
        y = scale * (points[point, 1] - centre_y)
        beyond = max(1.0, math.sqrt(x * x + y * y))
        points[point, 0] = x / beyond
        points[point, 1] = y / beyond
