"""Draws the pages: the highest as circles, and all the rest as the pixels of one image."""

import math

import numpy as np
from matplotlib.axes import Axes

from wikigraph.native.arrays import Bytes, Floats
from wikigraph.write.map_colours import topic_colours
from wikigraph.write.poster.content import PosterContent, dot_diameters

# More circles than this make an SVG file slow to open.
_MOST_CIRCLES = 20_000
# The glow spreads past the map's square, so its image has a margin on each side.
_GLOW_MARGIN = 0.1
_GLOW_WIDTH = 1 + 2 * _GLOW_MARGIN
_PIXELS_OF_THE_GLOW = 720
_OPACITY_OF_THE_GLOW = 0.2


def draw_pages(axes: Axes, content: PosterContent, side_points: float, side_pixels: int) -> None:
    """The map's square is `side_points` wide on the sheet."""
    if not len(content.x):
        return
    colours = topic_colours(content.topic, dark=True)
    low, high = -_GLOW_MARGIN, 1 + _GLOW_MARGIN
    axes.imshow(_glow(content, colours), extent=(low, high, high, low), interpolation="none", clip_on=False)
    if len(content.x) > _MOST_CIRCLES:
        rest = slice(_MOST_CIRCLES, None)
        specks = _specks(content.x[rest], content.y[rest], colours[rest], side_pixels)
        axes.imshow(specks, extent=(0, 1, 1, 0), interpolation="none")
    # The highest pages are drawn last, on top.
    circles = np.arange(min(_MOST_CIRCLES, len(content.x)))[::-1]
    areas = (side_points * dot_diameters(content.rank[circles], len(content.x))) ** 2
    axes.scatter(content.x[circles], content.y[circles], areas, colours[circles] / 255, linewidths=0, alpha=0.92)


def _specks(x: Floats, y: Floats, colours: Bytes, pixels: int) -> Bytes:
    """An image in which a pixel has the colour of one of its pages, and is the more opaque the more it has."""
    image, counts = _counted(x, y, colours, pixels)
    usual_count = counts[counts > 0].mean()
    image[..., 3] = 255 * (1 - np.exp(-1.2 * counts / usual_count))
    return image


def _glow(content: PosterContent, colours: Bytes) -> Bytes:
    """A soft ground under each topic, so that it is seen as one region even where its pages are few."""
    has_topic = content.topic > 0
    x = (content.x[has_topic] + _GLOW_MARGIN) / _GLOW_WIDTH
    y = (content.y[has_topic] + _GLOW_MARGIN) / _GLOW_WIDTH
    image, counts = _counted(x, y, colours[has_topic], _PIXELS_OF_THE_GLOW)
    # The blur is wide enough to join neighbouring pages.
    radius = _PIXELS_OF_THE_GLOW / _GLOW_WIDTH * min(0.026, 0.003 + 0.45 / math.sqrt(len(content.x)))
    is_covered = counts > 0
    cover = _blurred(is_covered.astype(np.float64), radius)
    glow = np.zeros_like(image)
    for channel in range(3):
        glow[..., channel] = (_blurred(image[..., channel].astype(np.float64), radius) / (cover + 1e-9)).clip(0, 255)
    if is_covered.any():
        usual_cover = np.median(cover[is_covered])
        glow[..., 3] = 255 * _OPACITY_OF_THE_GLOW * np.tanh(1.5 * cover / usual_cover)
    return glow


def _counted(x: Floats, y: Floats, colours: Bytes, pixels: int) -> tuple[Bytes, Floats]:
    """An image with a colour but no opacity wherever there is a page, and each pixel's count of pages."""
    rows = (y * pixels).astype(np.int64).clip(0, pixels - 1)
    columns = (x * pixels).astype(np.int64).clip(0, pixels - 1)
    image = np.zeros((pixels, pixels, 4), np.uint8)
    image[rows, columns, :3] = colours
    counts = np.bincount(rows * pixels + columns, minlength=pixels * pixels)
    return image, counts.reshape(pixels, pixels).astype(np.float64)


def _blurred(values: Floats, radius: float) -> Floats:
    """A Gaussian blur, as a product in the Fourier domain."""
    spread = 2 * (math.pi * radius) ** 2
    down = np.fft.fftfreq(len(values))[:, None]
    across = np.fft.rfftfreq(len(values))
    return np.fft.irfft2(np.fft.rfft2(values) * np.exp(-spread * (down**2 + across**2)), values.shape).clip(min=0)
