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


class _Lettering(NamedTuple):
    """`whiteness` is the share of white in the topic's colour. `shifts` are the places to try, in lines downwards."""

    size: float
    weight: str
    style: str
    whiteness: float
    shifts: tuple[float, ...]


def _lettering(label: PosterLabel, side_points: float) -> _Lettering:
    if label.kind is LabelKind.TOPIC:
        size = min(22.0, 8 + 0.08 * label.radius * side_points)
        return _Lettering(size, "bold", "normal", 0.7, (0, -1, 1))
    if label.kind is LabelKind.SUBTOPIC:
        return _Lettering(9.5, "normal", "italic", 0.55, (0, -1, 1))
    off_the_dot = 0.75 + label.radius * side_points / 7.5
    return _Lettering(7.5, "normal", "normal", 0.85, (-off_the_dot, off_the_dot))


def draw_labels(axes: Axes, labels: list[PosterLabel], side_points: float) -> None:
    taken: list[Bbox] = []
    pages_left = round(_MOST_PAGES_IN_A_SQUARE_INCH * (side_points / 72) ** 2)
    for label in labels:
        is_a_page = label.kind is LabelKind.PAGE
        if label.radius * side_points < _LEAST_RADIUS[label.kind] or (is_a_page and not pages_left):
            continue
        box = _draw_label(axes, label, taken, side_points)
        if box is not None:
            taken.append(box)
            pages_left -= is_a_page


def _draw_label(axes: Axes, label: PosterLabel, taken: list[Bbox], side_points: float) -> Bbox | None:
    """Returns the room that the label took, in pixels."""
    lettering = _lettering(label, side_points)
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
    for shift in lettering.shifts:
        text.set_y(label.y + shift * lettering.size / side_points)
        box = text.get_window_extent().padded(_CLEARANCE * axes.figure.dpi / 72)
        if sheet.contains(*box.min) and sheet.contains(*box.max) and not box.count_overlaps(taken):
            return box
    text.remove()
    return None


def _in_lines(label: PosterLabel) -> str:
    if label.kind is LabelKind.PAGE:
        return textwrap.fill(label.text, 2 * _LONGEST_LINE, max_lines=1, placeholder="…")
    if wcswidth(label.text) <= _LONGEST_LINE:
        return label.text
    # A name of two titles breaks between them.
    parts = label.text.split(" · ")
    return "\n".join(textwrap.fill(part, _LONGEST_LINE, max_lines=2, placeholder="…") for part in parts[:2])
