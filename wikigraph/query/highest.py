"""The few highest of many values, without a sort of them all."""

import numpy as np

from wikigraph.native.arrays import Floats, Ints


def highest(values: Floats, count: int | None) -> Ints:
    """The positions of the `count` highest values, the highest first. Of equal values the earlier comes first."""
    positions = np.arange(len(values))
    if count and count < len(values):
        lowest_wanted = np.partition(values, -count)[-count]
        positions = np.flatnonzero(values >= lowest_wanted)
    return positions[np.argsort(-values[positions], kind="stable")[:count]]
