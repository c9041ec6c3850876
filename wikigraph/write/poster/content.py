"""What a poster shows. Places are in the map's square, from 0 to 1."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Floats, Ints

# Diameters, as shares of the map's side.
_LARGEST_DOT = 0.022
_LARGEST_AVERAGE_DOT = 0.012
# An average page's dot is this share of the distance between pages that cover the map evenly.
_SHARE_OF_THE_SPACING = 0.24
# Ranks differ by factors of thousands, which diameters cannot.
_SHARE_AT_RANK_0 = 0.45
_POWER_OF_RANK = 0.4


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
    language: str | None = None


def dot_diameters(ranks: Floats, pages: int) -> Floats:
    """They grow with rank, from a share of the room that each of so many `pages` has."""
    of_an_average_page = min(_LARGEST_AVERAGE_DOT, _SHARE_OF_THE_SPACING / math.sqrt(max(1, pages)))
    growth = _SHARE_AT_RANK_0 + (1 - _SHARE_AT_RANK_0) * np.nan_to_num(ranks) ** _POWER_OF_RANK
    return np.minimum(_LARGEST_DOT, of_an_average_page * growth)
