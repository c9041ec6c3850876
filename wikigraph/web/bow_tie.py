"""Lays out the bow-tie: a wing that leads into the core, the core, a wing that leads out, and the others apart."""

import math
from dataclasses import dataclass
from typing import NamedTuple

# All four parts together have this area.
_AREA = 26_000
# A wing is a triangle that is as long as it is tall.
_WINGS = "in", "out"
# Between two parts there is room for an arrow, and each has room for its label.
_GAP = 26
_LEAST_WIDTH = 54
_LEAST_WHOLE_WIDTH = 440
_LABEL_HEIGHT = 50
# An empty part still shows as a speck.
_LEAST_SIZE = 3


class BowTiePart(NamedTuple):
    """`outline` is a path of SVG around the height 0."""

    name: str
    pages: int
    share: str
    outline: str
    label_x: float


@dataclass(frozen=True)
class BowTie:
    parts: list[BowTiePart]
    arrows: list[str]
    label_y: float
    view_box: str


def bow_tie(counts: dict[str, int] | None) -> BowTie | None:
    """`counts` are those of `Overview.bow_tie`. There is no figure without them, or without pages."""
    if not counts or not any(counts.values()):
        return None
    total = sum(counts.values())
    sizes = {name: _size_of(name, pages / total) for name, pages in counts.items()}
    parts = []
    edges = {}
    left = 0.0
    for name, size in sizes.items():
        width = max(size, _LEAST_WIDTH)
        middle = round(left + width / 2, 1)
        parts.append(BowTiePart(name, counts[name], _share(counts[name], total), _outline(name, middle, size), middle))
        edges[name] = middle - size / 2, middle + size / 2
        left += width + _GAP
    arrows = [_arrow(edges["in"][1], edges["core"][0]), _arrow(edges["core"][1], edges["out"][0])]
    height = max(sizes.values()) + 4
    width = max(left, _LEAST_WHOLE_WIDTH)
    view_box = f"{(left - _GAP - width) / 2:.1f} {-height / 2:.1f} {width:.1f} {height + _LABEL_HEIGHT:.1f}"
    return BowTie(parts, arrows, label_y=round(height / 2 + 22, 1), view_box=view_box)


def _size_of(name: str, share: float) -> float:
    """The width of a part, which is also its height."""
    filled = 1 / 2 if name in _WINGS else math.pi / 4
    return max(_LEAST_SIZE, math.sqrt(_AREA * share / filled))


def _outline(name: str, middle: float, size: float) -> str:
    half = size / 2
    if name not in _WINGS:
        arc = f"a{half:.1f} {half:.1f} 0 0 0"
        return f"M{middle - half:.1f} 0{arc} {size:.1f} 0{arc} {-size:.1f} 0Z"
    # The tip points at the core.
    tip, base = (middle + half, middle - half) if name == "in" else (middle - half, middle + half)
    return f"M{tip:.1f} 0L{base:.1f} {-half:.1f}V{half:.1f}Z"


def _arrow(start: float, end: float) -> str:
    return f"M{start + 5:.1f} 0H{end - 5:.1f}m-5 -4l5 4l-5 4"


def _share(pages: int, total: int) -> str:
    """A part that has some pages is never 0%, and one that lacks some is never 100%."""
    text = f"{pages / total:.1%}"
    if text == "0.0%" and pages:
        return "<0.1%"
    return ">99.9%" if text == "100.0%" and pages < total else text
