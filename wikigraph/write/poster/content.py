"""What a poster shows. Places are in the map's square, from 0 to 1."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Floats, Ints


class LabelKind(Enum):
    TOPIC = auto()
    SUBTOPIC = auto()
    PAGE = auto()


class PosterLabel(NamedTuple):
    """The name of something that lies within `radius` of a place."""

    kind: LabelKind
    text: str
    topic: int
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class PosterContent:
    """The arrays have an entry for each page, the highest first. An earlier label wins the room over a later one."""

    title: str
    caption: str
    x: Floats
    y: Floats
    rank: Floats
    topic: Ints
    labels: list[PosterLabel]


def dot_diameters(ranks: Floats, pages: int) -> Floats:
    """They grow with rank, from a share of the room that each of so many `pages` has."""
    of_an_average_page = min(0.012, 0.24 / math.sqrt(max(1, pages)))
    return np.minimum(0.022, of_an_average_page * (0.45 + 0.55 * np.nan_to_num(ranks) ** 0.4))
