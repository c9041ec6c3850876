"""The colours of the map, which the explorer and the poster share.

They are chosen in Oklab, a space in which equal steps look equal. So no topic is louder than the others.
"""

import numpy as np

from wikigraph.native.arrays import Bytes, Floats, Ints

# After so many topics, the colours repeat.
TOPIC_COLOURS = 60

_FIRST_HUE = 255
# A turn by the golden angle puts each hue into the widest gap that the earlier ones have left.
_GOLDEN_ANGLE = 137.508
# Topics take these in turn. Those with near hues are 8, 13 or 21 apart, and so differ in lightness or in chroma.
_LIGHTNESS_ON_LIGHT = np.array([0.56, 0.63, 0.60, 0.52, 0.68])
_LIGHTNESS_ON_DARK = np.array([0.72, 0.74, 0.79, 0.68, 0.84])
_CHROMA = np.array([0.155, 0.165, 0.135, 0.15])
_GREY_ON_LIGHT = 158, 164, 174
_GREY_ON_DARK = 104, 113, 130

# Björn Ottosson's matrices: from Oklab to the cube roots of the cones' responses, and from those responses to sRGB.
_TO_CONES = np.array(
    [[1, 0.3963377774, 0.2158037573], [1, -0.1055613458, -0.0638541728], [1, -0.0894841775, -1.291485548]]
)
_TO_RGB = np.array(
    [
        [4.0767416621, -3.3077115913, 0.2309699292],
        [-1.2684380046, 2.6097574011, -0.3413193965],
        [-0.0041960863, -0.7034186147, 1.707614701],
    ]
)


def topic_colours(topics: Ints, *, dark: bool) -> Bytes:
    """Red, green and blue for each of the topics, on a `dark` ground or a light one. Topic 0 is grey."""
    turns = np.arange(TOPIC_COLOURS)
    lightness = np.resize(_LIGHTNESS_ON_DARK if dark else _LIGHTNESS_ON_LIGHT, TOPIC_COLOURS)
    palette = _rgb(lightness, np.resize(_CHROMA, TOPIC_COLOURS), _FIRST_HUE + _GOLDEN_ANGLE * turns)
    colours: Bytes = palette[(topics - 1) % TOPIC_COLOURS]
    colours[topics == 0] = _GREY_ON_DARK if dark else _GREY_ON_LIGHT
    return colours


def ramp_colours(count: int, *, dark: bool) -> Bytes:
    """Colours for so many steps of a number, from low to high. The higher the step, the more it stands out."""
    if dark:
        return _rgb(np.linspace(0.5, 0.93, count), np.linspace(0.15, 0.17, count), np.linspace(285, 100, count))
    return _rgb(np.linspace(0.8, 0.36, count), np.linspace(0.15, 0.18, count), np.linspace(90, -65, count))


def _rgb(lightness: Floats, chroma: Floats, hue: Floats) -> Bytes:
    """A colour that no screen can show gets paler until one can. The `hue` is in degrees."""
    angle = np.radians(hue)
    for _ in range(40):
        oklab = np.column_stack([lightness, chroma * np.cos(angle), chroma * np.sin(angle)])
        linear = (oklab @ _TO_CONES.T) ** 3 @ _TO_RGB.T
        is_too_vivid = ((linear < 0) | (linear > 1)).any(axis=1)
        chroma = np.where(is_too_vivid, 0.97 * chroma, chroma)
    linear = linear.clip(0, 1)
    encoded = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.rint(255 * encoded).astype(np.uint8)
