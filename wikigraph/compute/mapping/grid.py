"""A square grid over the unit disc. On it, a sum over all pairs of points becomes one convolution."""

import math
from collections.abc import Callable

import numpy as np

from wikigraph.native.arrays import Array, Float32s, Points
from wikigraph.native.jit import helper, kernel

# The grid has so many lines before the disc, and at least as many after it, for the slopes at the disc's edge.
_MARGIN = 2


class Grid:
    """The unit disc is so many `cells` across. `influence` is what a point adds to a field, by the distance squared.

    A convolution wraps around, so the grid is `padding` times as wide as the disc. With 2, nothing wraps.
    """

    def __init__(self, cells: int, padding: float, influence: Callable[[Array], Array]) -> None:
        self.cells = cells
        self.cell_width = 2 / cells
        self._lines = _quick_length(padding * cells + 2 * _MARGIN + 1)
        lines = np.arange(self._lines, dtype=np.float32)
        squares = (np.minimum(lines, self._lines - lines) * self.cell_width) ** 2
        self._spectrum = np.fft.rfft2(influence(squares[:, None] + squares)).real.copy()

    def counts(self, points: Points) -> Float32s:
        """How many of the points lie around each crossing of lines. They must be in the unit disc."""
        counts = np.zeros((self._lines, self._lines), np.float32)
        _count_on_grid(points, self.cells, counts)
        return counts

    def field(self, amounts: Float32s) -> Float32s:
        """At each crossing, the sum of all amounts times their influence there."""
        # With this norm, NumPy computes in single precision both ways.
        spectrum = np.fft.rfft2(amounts, norm="ortho")
        spectrum *= self._spectrum
        return np.fft.irfft2(spectrum, amounts.shape, norm="ortho").astype(np.float32, copy=False)

    def slopes(self, field: Float32s, points: Points) -> Points:
        """The gradient of a field at each of the points, which must be in the unit disc."""
        slopes = np.empty_like(points)
        _find_slopes(field, self.cells, points, slopes)
        return slopes


def _quick_length(least: float) -> int:
    """A length from `least` on that has only small prime factors, for which the Fourier transform is fastest."""
    power_of_two = 2 ** max(0, int(math.log2(least)) - 3)
    return min(power_of_two * factor for factor in (8, 9, 10, 12, 15, 16) if power_of_two * factor >= least)


@helper
def _on_grid(coordinate: float, cells: int) -> tuple[int, float]:
    """The line before a coordinate, and how far past that line it lies, as a share of a cell."""
    position = (coordinate + 1) * 0.5 * cells + _MARGIN
    line = int(position)
    return line, position - line


@kernel
def _count_on_grid(points: Points, cells: int, counts: Float32s) -> None:
    """Adds 1 for each point to the corners of its cell, with more to the nearer ones."""
    for point in range(len(points)):
        column, right = _on_grid(points[point, 0], cells)
        row, down = _on_grid(points[point, 1], cells)
        counts[row, column] += (1 - down) * (1 - right)
        counts[row, column + 1] += (1 - down) * right
        counts[row + 1, column] += down * (1 - right)
        counts[row + 1, column + 1] += down * right


@helper
def _between_corners(field: Float32s, row: int, column: int, down: float, right: float) -> float:
    above = (1 - right) * field[row, column] + right * field[row, column + 1]
    below = (1 - right) * field[row + 1, column] + right * field[row + 1, column + 1]
    return (1 - down) * above + down * below


@kernel
def _find_slopes(field: Float32s, cells: int, points: Points, slopes: Points) -> None:
    """The gradient of the field at each point, from its values a cell to each side."""
    per_two_cells = cells / 4
    for point in range(len(points)):
        column, right = _on_grid(points[point, 0], cells)
        row, down = _on_grid(points[point, 1], cells)
        to_the_left = _between_corners(field, row, column - 1, down, right)
        to_the_right = _between_corners(field, row, column + 1, down, right)
        above = _between_corners(field, row - 1, column, down, right)
        below = _between_corners(field, row + 1, column, down, right)
        slopes[point, 0] = (to_the_right - to_the_left) * per_two_cells
        slopes[point, 1] = (below - above) * per_two_cells
