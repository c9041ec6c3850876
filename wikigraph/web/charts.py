"""Lays out the charts and the ring, as coordinates for the templates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Floats, Int32s

# A chart's size, and the edges of the area between its axes.
WIDTH, HEIGHT = 400, 262
LEFT, RIGHT, TOP, BOTTOM = 62, 378, 18, 216
RING_SIZE = 360
_RING_RADIUS = 140
_SMALLEST_NODE, _LARGEST_NODE = 2, 11
_BINS = 40
_MOST_TICKS = 6
_MOST_POINTS = 300
# The power of ten above a larger value might not be a float.
_LARGEST_VALUE = 1e300
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Tick(NamedTuple):
    position: float
    label: str


class Bar(NamedTuple):
    x: float
    y: float
    width: float


class Point(NamedTuple):
    x: float
    y: float


class RingNode(NamedTuple):
    x: float
    y: float
    radius: float


class Chart(NamedTuple):
    """`summary` is for those who cannot see the chart, and `mark` is the x of a dashed line."""

    x_ticks: list[Tick]
    y_ticks: list[Tick]
    summary: str
    bars: Sequence[Bar] = ()
    points: Sequence[Point] = ()
    mark: float | None = None


@dataclass(frozen=True)
class Axis:
    """Maps the whole numbers from `low` to `high` to the coordinates from `start` to `end`.

    On a logarithmic axis, those numbers are the exponents of ten.
    """

    low: int
    high: int
    start: float
    end: float
    is_logarithmic: bool

    @staticmethod
    def linear(lowest: int, highest: int, start: float, end: float) -> "Axis":
        return Axis(lowest, max(highest, lowest + 1), start, end, is_logarithmic=False)

    @staticmethod
    def logarithmic(lowest: float, highest: float, start: float, end: float) -> "Axis":
        low = math.floor(math.log10(lowest))
        high = math.ceil(math.log10(highest))
        return Axis(low, max(high, low + 1), start, end, is_logarithmic=True)

    def place(self, value: float) -> float:
        return self._coordinate(math.log10(value) if self.is_logarithmic else value)

    def ticks(self) -> list[Tick]:
        step = (self.high - self.low) // _MOST_TICKS + 1
        label = _power_of_ten if self.is_logarithmic else str
        return [Tick(self._coordinate(k), label(k)) for k in range(self.low, self.high + 1, step)]

    def _coordinate(self, position: float) -> float:
        fraction = (position - self.low) / (self.high - self.low)
        return round(self.start + fraction * (self.end - self.start), 1)


def _power_of_ten(exponent: int) -> str:
    if -3 < exponent < 4:
        return f"{10.0**exponent:,g}"
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def histogram(values: Floats | Int32s, mark: float | None = None) -> Chart | None:
    """Counts of the positive values, on two logarithmic axes. None if there are no such values."""
    values = values[(values > 0) & (values < _LARGEST_VALUE)]
    if not len(values):
        return None
    if mark is not None and not 0 < mark < _LARGEST_VALUE:
        mark = None
    low, high = float(values.min()), float(values.max())
    counts, exponents = np.histogram(np.log10(values), _BINS, (math.log10(low), math.log10(high) + 0.05))
    edges = [10**exponent for exponent in exponents]
    on_the_axis = [low, edges[-1]] if mark is None else [low, edges[-1], mark]
    x = Axis.logarithmic(min(on_the_axis), max(on_the_axis), LEFT, RIGHT)
    y = Axis.logarithmic(1, counts.max(), BOTTOM - 8, TOP)
    bars = []
    for count, (left, right) in zip(counts, pairwise(edges), strict=True):
        if count:
            width = max(1, x.place(right) - x.place(left) - 0.5)
            bars.append(Bar(x.place(left), y.place(count), round(width, 1)))
    summary = f"From {low:.3g} to {high:.3g}; the most are near {edges[counts.argmax()]:.2g}."
    return Chart(x.ticks(), y.ticks(), summary, bars=bars, mark=None if mark is None else x.place(mark))


def convergence(changes: list[float]) -> Chart | None:
    """How much the ranks changed in each round. None if no change has a logarithm."""
    rounds = [number for number, change in enumerate(changes, 1) if 0 < change < math.inf]
    if not rounds:
        return None
    values = [changes[number - 1] for number in rounds]
    x = Axis.linear(1, len(changes), LEFT, RIGHT)
    y = Axis.logarithmic(min(values), max(values), BOTTOM, TOP)
    step = len(rounds) // _MOST_POINTS + 1
    points = [Point(x.place(number), y.place(changes[number - 1])) for number in rounds[::step]]
    return Chart(x.ticks(), y.ticks(), f"From {values[0]:.2g} to {values[-1]:.2g}.", points=points)


def ring(ranks: list[float]) -> list[RingNode]:
    """Pages round a circle about the origin, clockwise from the top, with areas in proportion to their ranks."""
    highest = max((rank for rank in ranks if 0 < rank < math.inf), default=1)
    nodes = []
    for k, rank in enumerate(ranks):
        angle = 2 * math.pi * k / len(ranks) - math.pi / 2
        x, y = _RING_RADIUS * math.cos(angle), _RING_RADIUS * math.sin(angle)
        area = min(1, max(0, rank / highest))
        radius = max(_SMALLEST_NODE, _LARGEST_NODE * math.sqrt(area))
        nodes.append(RingNode(round(x, 1), round(y, 1), round(radius, 1)))
    return nodes
