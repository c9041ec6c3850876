"""Lays the stray pages in rings around the mainland. However many they are, they take only a thin rim."""

import math

import numpy as np

from wikigraph.columns.arrays import concatenated
from wikigraph.compute.mapping.discs import Discs
from wikigraph.native.arrays import Floats, Ints

# The rim lies between these radii, as multiples of the mainland's.
_INNER_EDGE = 1.03
_OUTER_EDGE = 1.1
# The room around each disc, where a disc of n pages has the radius of the square root of n.
_CLEARANCE = 0.4


def rim_discs(sizes: Ints, mainland_pages: int) -> Discs:
    """A disc for each group of stray pages, around a mainland of radius 1. The `sizes` must descend.

    Without a mainland, the rings start at the centre.
    """
    radii = np.sqrt(sizes)
    widths = 2 * (radii + _CLEARANCE)
    if not mainland_pages:
        distances, angles, scale = _rings(widths, inner_edge=0)
    else:
        # The rim starts as dense as the mainland, and gets denser until it fits.
        scale = math.sqrt(max(mainland_pages, (widths**2).sum() / (math.pi * (_OUTER_EDGE**2 - _INNER_EDGE**2))))
        while True:
            distances, angles, outer_edge = _rings(widths, inner_edge=_INNER_EDGE * scale)
            if outer_edge <= _OUTER_EDGE * scale:
                break
            scale *= 1.05
    centres = np.stack([np.cos(angles), np.sin(angles)], axis=1) * distances[:, None] / scale
    return Discs(centres.astype(np.float32), radii / scale)


def _rings(widths: Floats, inner_edge: float) -> tuple[Floats, Floats, float]:
    """Each disc's distance from the centre and its angle, and the outer edge of the last ring."""
    ends = np.cumsum(widths)
    distances, angles = [], []
    first = 0
    edge = inner_edge
    while first < len(widths):
        start = ends[first] - widths[first]
        stop = max(first + 1, int(np.searchsorted(ends, start + 2 * math.pi * edge, "right")))
        angles.append(_angles_in_a_ring(widths[first:stop]))
        # A ring without a hole is one disc in the centre.
        half_width = widths[first] / 2
        distance = edge + half_width if edge else 0
        distances.append(np.full(stop - first, distance))
        edge = distance + half_width
        first = stop
    return concatenated(distances, np.float64), concatenated(angles, np.float64), edge


def _angles_in_a_ring(widths: Floats) -> Floats:
    """The discs are shuffled, so that the large ones are spread around the ring."""
    order = np.random.default_rng(0).permutation(len(widths))
    middles = np.empty(len(widths))
    middles[order] = np.cumsum(widths[order]) - widths[order] / 2
    return 2 * math.pi * middles / widths.sum()
