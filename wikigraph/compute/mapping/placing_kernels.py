"""The kernels of `discs`, `spacing` and `regions`."""

import math
from typing import NamedTuple

from wikigraph.compute.mapping.network_kernels import Arcs
from wikigraph.native.arrays import Floats, Ids, Int32s, Points
from wikigraph.native.jit import helper, kernel

NO_POINT = -1
# A point is held against at most so many of one cell, which keeps the time linear where thousands coincide.
MOST_IN_A_CELL = 6


class CellLists(NamedTuple):
    """The points in each cell of a grid, as chains: `last` has a cell's latest point, and `before` the one before that.

    The cells are squares from -1 to 1, with one more on each side.
    """

    last: Int32s
    before: Int32s


@kernel
def separate_discs(centres: Points, radii: Floats) -> None:
    """Moves each two discs that overlap apart until they touch. The smaller moves further, so their mass stays put."""
    for one in range(len(radii)):
        for other in range(one):
            apart_x = centres[other, 0] - centres[one, 0]
            apart_y = centres[other, 1] - centres[one, 1]
            touching = radii[one] + radii[other]
            distance_squared = apart_x * apart_x + apart_y * apart_y
            if distance_squared >= touching * touching:
                continue
            if distance_squared == 0:
                centres[other, 0] += touching
                continue
            overlap = touching / math.sqrt(distance_squared) - 1
            share_of_other = radii[one] ** 2 / (radii[one] ** 2 + radii[other] ** 2)
            centres[other, 0] += share_of_other * overlap * apart_x
            centres[other, 1] += share_of_other * overlap * apart_y
            centres[one, 0] -= (1 - share_of_other) * overlap * apart_x
            centres[one, 1] -= (1 - share_of_other) * overlap * apart_y


@helper
def _separate_two_points(points: Points, one: int, other: int, least_distance: float) -> None:
    apart_x = points[other, 0] - points[one, 0]
    apart_y = points[other, 1] - points[one, 1]
    distance_squared = apart_x * apart_x + apart_y * apart_y
    if distance_squared >= least_distance * least_distance:
        return
    if distance_squared == 0:  # Any direction will do, if it differs from point to point.
        points[one, 0] += least_distance * math.cos(one)
        points[one, 1] += least_distance * math.sin(one)
        return
    half_overlap = 0.5 * (least_distance / math.sqrt(distance_squared) - 1)
    points[other, 0] += half_overlap * apart_x
    points[other, 1] += half_overlap * apart_y
    points[one, 0] -= half_overlap * apart_x
    points[one, 1] -= half_overlap * apart_y


@kernel
def separate_points(points: Points, cells: CellLists) -> None:
    """Moves each point away from the earlier ones that are nearer than a cell is wide. The cells must start empty."""
    across = len(cells.last) - 2
    width = 2 / across
    for point in range(len(points)):
        column = 1 + max(0, min(across - 1, int((points[point, 0] + 1) / width)))
        row = 1 + max(0, min(across - 1, int((points[point, 1] + 1) / width)))
        for near_row in range(row - 1, row + 2):
            for near_column in range(column - 1, column + 2):
                other = cells.last[near_row, near_column]
                for _ in range(MOST_IN_A_CELL):
                    if other == NO_POINT:
                        break
                    _separate_two_points(points, point, other, width)
                    other = cells.before[other]
        cells.before[point] = cells.last[row, column]
        cells.last[row, column] = point


@kernel
def add_directions(arcs: Arcs, members: Ids, groups: Ids, directions: Points, sums: Points) -> None:
    """For each member, adds up the `directions` of the groups in which its arcs end."""
    for index in range(len(members)):
        node = members[index]
        sum_x = sum_y = 0.0
        for arc in range(arcs.offsets[node], arcs.offsets[node + 1]):
            group = groups[arcs.ends[arc]]
            sum_x += directions[group, 0]
            sum_y += directions[group, 1]
        sums[index, 0] = sum_x
        sums[index, 1] = sum_y
