"""Lays out the charts and the ring, as coordinates for the templates."""

import math
from typing import Any, NamedTuple

import numpy as np

WIDTH, HEIGHT = 400, 262
LEFT, RIGHT, TOP, BOTTOM = 62, 378, 18, 216
_BINS, _MAX_TICKS, _MAX_POINTS = 40, 6, 300
RING_SIZE, _RING_RADIUS = 360, 140

Tick = tuple[float, str]


class Axis:
    """Maps values, or their logarithms, to a range of coordinates."""

    def __init__(self, low: float, high: float, start: float, end: float, is_log: bool = True) -> None:
        self._start, self._end, self._is_log = start, end, is_log
        self._low, self._high = (
            (math.floor(math.log10(low)), math.ceil(math.log10(high))) if is_log else (int(low), int(high))
        )
        self._high = max(self._high, self._low + 1)

    def __call__(self, value: float) -> float:
        return self._at(math.log10(value) if self._is_log else value)

    def ticks(self) -> list[Tick]:
        steps = range(self._low, self._high + 1, (self._high - self._low) // _MAX_TICKS + 1)
        return [(self._at(k), _power_of_ten(k) if self._is_log else str(k)) for k in steps]

    def _at(self, position: float) -> float:
        return round(self._start + (position - self._low) / (self._high - self._low) * (self._end - self._start), 1)


def _power_of_ten(k: int) -> str:
    raised = str(k).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{10.0**k:,g}" if -3 < k < 4 else f"10{raised}"


class Chart(NamedTuple):
    """`bars` are (x, y, width), `points` are (x, y), and `mark` is an x. `summary` is for those who cannot see it."""

    x_ticks: list[Tick]
    y_ticks: list[Tick]
    bars: list[tuple[float, float, float]]
    points: list[tuple[float, float]]
    summary: str
    mark: float | None = None


def histogram(values: Any, mark: float | None = None) -> Chart | None:
    """Counts of the positive values, on two log scales."""
    values = values[(values > 0) & (values < 1e300)]
    if not len(values):
        return None
    mark = mark if mark and 0 < mark < 1e300 else None
    low, high = float(values.min()), float(values.max())
    counts, edges = np.histogram(np.log10(values), _BINS, (math.log10(low), math.log10(high) + 0.05))
    x = Axis(min(low, mark or low), max(10 ** edges[-1], mark or low), LEFT, RIGHT)
    y = Axis(1, counts.max(), BOTTOM - 8, TOP)
    bars = [
        (x(10**a), y(n), round(max(1, x(10**b) - x(10**a) - 0.5), 1))
        for n, a, b in zip(counts, edges, edges[1:], strict=False)
        if n
    ]
    return Chart(
        x.ticks(),
        y.ticks(),
        bars,
        [],
        f"From {low:.3g} to {high:.3g}; the most are near {10 ** edges[counts.argmax()]:.2g}.",
        x(mark) if mark else None,
    )


def convergence(changes: list[float]) -> Chart | None:
    points = [(k, change) for k, change in enumerate(changes, 1) if 0 < change < math.inf]
    if not points:
        return None
    x = Axis(1, len(changes), LEFT, RIGHT, is_log=False)
    y = Axis(min(change for _, change in points), max(change for _, change in points), BOTTOM, TOP)
    drawn = [(x(k), y(change)) for k, change in points[:: len(points) // _MAX_POINTS + 1]]
    return Chart(x.ticks(), y.ticks(), [], drawn, f"From {points[0][1]:.2g} to {points[-1][1]:.2g}.")


class RingNode(NamedTuple):
    x: float
    y: float
    radius: float


def ring(ranks: list[float]) -> list[RingNode]:
    """Pages round a circle about the origin, clockwise from the top, with areas in proportion to their ranks."""
    nodes, highest = [], max((rank for rank in ranks if 0 < rank < math.inf), default=1)
    for k, rank in enumerate(ranks):
        angle = 2 * math.pi * k / len(ranks) - math.pi / 2
        x, y = _RING_RADIUS * math.cos(angle), _RING_RADIUS * math.sin(angle)
        radius = max(2, 11 * math.sqrt(min(1, max(0, rank / highest))))
        nodes.append(RingNode(round(x, 1), round(y, 1), round(radius, 1)))
    return nodes
