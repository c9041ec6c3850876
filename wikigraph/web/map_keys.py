"""The keys of the map: which colour each shade of a dot has, and what it means.

A dot's shade is a small number. Shade 0 is grey, for a page without a value.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Bytes, Ints
from wikigraph.query.colour_scales import ColourScale, StepsByNumber, StepsByText
from wikigraph.web.table_columns import added_value
from wikigraph.write.map_colours import TOPIC_COLOURS, ramp_colours, topic_colours

# These columns number groups of pages. There are too many for a key, so the map's own labels serve as one.
GROUPINGS = "topic", "subtopic"


class Swatch(NamedTuple):
    """A colour for a light ground and one for a dark ground, as CSS writes them."""

    light: str
    dark: str


@dataclass(frozen=True)
class MapKey:
    """Each list has an item for each shade. A shade without a label is left out of the key that is shown."""

    column: str
    swatches: list[Swatch]
    labels: list[str | None]


def swatch_of_topic(topic: int) -> Swatch:
    return _distinct_swatches(np.array([topic]))[0]


def shades_of_groups(groups: Ints) -> Bytes:
    """The shades of some topics or subtopics, in the key that `key_of_groups` gives."""
    return np.where(groups == 0, 0, (groups - 1) % TOPIC_COLOURS + 1).astype(np.uint8)


def key_of_groups(column: str) -> MapKey:
    swatches = _distinct_swatches(np.arange(TOPIC_COLOURS + 1))
    return MapKey(column, swatches, [None] * len(swatches))


def key_of_scale(scale: ColourScale) -> MapKey:
    """Its shades are the steps of the scale."""
    if isinstance(scale.steps, StepsByText):
        labels = _labels_of_texts(scale.steps)
        swatches = _distinct_swatches(np.arange(1, len(labels) + 1))
    else:
        labels = _labels_of_numbers(scale.steps)
        swatches = _swatches(ramp_colours(len(labels), dark=False), ramp_colours(len(labels), dark=True))
    return MapKey(scale.column, [swatch_of_topic(0), *swatches], ["no value" if scale.has_gaps else None, *labels])


def _labels_of_texts(steps: StepsByText) -> list[str]:
    return [*steps.texts, "any other"] if steps.has_others else steps.texts


def _labels_of_numbers(steps: StepsByNumber) -> list[str]:
    starts = [added_value(start) for start in steps.starts]
    if len(set(starts)) < len(starts):  # They differ only in their later digits.
        starts = [repr(start) for start in steps.starts]
    if steps.is_exact:
        return starts
    between = [f"{start} to under {end}" for start, end in pairwise(starts[1:])]
    return [f"under {starts[1]}", *between, f"{starts[-1]} or more"]


def _distinct_swatches(numbers: Ints) -> list[Swatch]:
    return _swatches(topic_colours(numbers, dark=False), topic_colours(numbers, dark=True))


def _swatches(on_light: Bytes, on_dark: Bytes) -> list[Swatch]:
    pairs = zip(on_light, on_dark, strict=True)
    return [Swatch(f"#{light.tobytes().hex()}", f"#{dark.tobytes().hex()}") for light, dark in pairs]
