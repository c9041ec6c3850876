"""Writes the labels onto the map. One that finds no free room is left out."""

import textwrap
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from wcwidth import wcswidth

from wikigraph.write.map_colours import topic_colours
from wikigraph.write.poster.content import LabelKind, PosterLabel

_LONGEST_LINE = 22
# In points. The name of a smaller topic or subtopic would hide its neighbours.
_LEAST_RADIUS = {LabelKind.TOPIC: 5, LabelKind.SUBTOPIC: 24, LabelKind.PAGE: 0}
_CLEARANCE = 2.5
_MOST_PAGES_IN_A_SQUARE_INCH = 1.3
# A name tries these spots of its region in turn. They are right and down of its middle, as shares of its radius.
_SPOTS_IN_A_REGION = [
    (distance * right, distance * down)
    for distance in (0.2, 0.45, 0.7)
    for right, down in ((0, -1), (0, 1), (-1, 0), (1, 0), (-0.7, -0.7), (0.7, 0.7), (0.7, -0.7), (-0.7, 0.7))
]
_LARGEST_TOPIC_SIZE = 22.0
_LEAST_TOPIC_SIZE = 8.0
# A topic's letters grow by so many points for each point of its radius.
_GROWTH_OF_TOPIC_SIZE = 0.08
_SUBTOPIC_SIZE = 9.5
_PAGE_SIZE = 7.5


class _Lettering(NamedTuple):
    """`whiteness` is the share of white in the topic's colour. `shifts` are the places to try, right and down."""

    size: float
    weight: str
    style: str
    whiteness: float
    shifts: list[tuple[float, float]]


def _letterings(label: PosterLabel, side_points: float) -> list[_Lettering]:
    """The ways to write a label, the best first."""
    if label.kind is LabelKind.TOPIC:
        size = min(_LARGEST_TOPIC_SIZE, _LEAST_TOPIC_SIZE + _GROWTH_OF_TOPIC_SIZE * label.radius * side_points)
        shifts = [(0.0, 0.0), *((label.radius * right, label.radius * down) for right, down in _SPOTS_IN_A_REGION)]
        return [_Lettering(each, "bold", "normal", 0.7, shifts) for each in (size, _LEAST_TOPIC_SIZE)]
    if label.kind is LabelKind.SUBTOPIC:
        line = _SUBTOPIC_SIZE / side_points
        return [_Lettering(_SUBTOPIC_SIZE, "normal", "italic", 0.55, [(0, 0), (0, -line), (0, line)])]
    off_the_dot = label.radius + 0.75 * _PAGE_SIZE / side_points
    return [_Lettering(_PAGE_SIZE, "normal", "normal", 0.85, [(0, -off_the_dot), (0, off_the_dot)])]


def draw_labels(axes: Axes, labels: list[PosterLabel], side_points: float) -> None:
    taken: list[Bbox] = []
    pages_left = round(_MOST_PAGES_IN_A_SQUARE_INCH * (side_points / 72) ** 2)
    for label in labels:
        is_a_page = label.kind is LabelKind.PAGE
        if label.radius * side_points < _LEAST_RADIUS[label.kind] or (is_a_page and not pages_left):
            continue
        for lettering in _letterings(label, side_points):
            box = _draw_label(axes, label, lettering, taken)
            if box is not None:
                taken.append(box)
                if is_a_page:
                    pages_left -= 1
                break


def _draw_label(axes: Axes, label: PosterLabel, lettering: _Lettering, taken: list[Bbox]) -> Bbox | None:
    """Returns the room that the label took, in pixels, or None if it found none."""
    colour = topic_colours(np.array([label.topic]), dark=True)[0] / 255
    text = axes.text(
        label.x,
        label.y,
        _in_lines(label),
        color=colour + lettering.whiteness * (1 - colour),
        fontsize=lettering.size,
        fontweight=lettering.weight,
        fontstyle=lettering.style,
        horizontalalignment="center",
        verticalalignment="center",
    )
    sheet = axes.bbox.padded(0.04 * axes.bbox.width, 0)
    for right, down in lettering.shifts:
        text.set_position((label.x + right, label.y + down))
        box = text.get_window_extent().padded(_CLEARANCE * axes.figure.dpi / 72)
        if sheet.contains(*box.min) and sheet.contains(*box.max) and not box.count_overlaps(taken):
            return box
    text.remove()
    return None


def _in_lines(label: PosterLabel) -> str:
    if label.kind is LabelKind.PAGE:
        return _shortened(label.text, 2 * _LONGEST_LINE)
    if wcswidth(label.text) <= _LONGEST_LINE:
        return label.text
    # A name of two titles breaks between them.
    parts = label.text.split(" · ")
    return "\n".join(textwrap.fill(_shortened(part, 2 * _LONGEST_LINE), _LONGEST_LINE) for part in parts[:2])


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
