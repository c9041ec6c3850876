"""Lays out the sheet of a poster, and turns it into the bytes of a file."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from wikigraph.errors import quoted
from wikigraph.write.poster.content import PosterContent
from wikigraph.write.poster.dots import draw_pages
from wikigraph.write.poster.fonts import fonts_for
from wikigraph.write.poster.labels import draw_labels
from wikigraph.write.terminal import printable

log = logging.getLogger(__name__)


class SheetSize(NamedTuple):
    """The map's square is so many `inches` wide. Letters keep their size, so a larger sheet has more labels."""

    inches: float
    dots_an_inch: int
    has_heading: bool


POSTER = SheetSize(16, 180, has_heading=True)
IN_A_PAGE = SheetSize(9, 160, has_heading=False)

_GROUND = "#0e1118"
_MARGIN_INCHES = 0.7
_HEADING_INCHES = 1.3
_LONGEST_TITLE = 50
_SETTINGS = {
    # A title with two dollar signs is no formula.
    "text.parse_math": False,
    # In SVG, text stays text that can be searched and edited. With a fixed salt, the same map gives the same bytes.
    "svg.fonttype": "none",
    "svg.hashsalt": "wikigraph",
}
_HALO_IN_SVG = f"text{{paint-order: stroke; stroke: {_GROUND}; stroke-opacity: 0.85; stroke-width: 0.25em}}"
# XML has no way to write these two.
_NO_CHARACTERS = {0xFFFE: "\ufffd", 0xFFFF: "\ufffd"}


@contextmanager
def _without_warnings_of_weights() -> Iterator[None]:
    """A font for a rare script often has no bold face. Matplotlib takes the nearest one, which is all one can do."""

    def is_of_something_else(record: logging.LogRecord) -> bool:
        return "font weight" not in record.getMessage()

    logger = logging.getLogger("matplotlib.font_manager")
    logger.addFilter(is_of_something_else)
    try:
        yield
    finally:
        logger.removeFilter(is_of_something_else)


@_without_warnings_of_weights()
def draw_poster(content: PosterContent, format: str, size: SheetSize = POSTER) -> bytes:
    """`format` is `svg`, or one of the formats of pixels that Matplotlib writes, such as `png`."""
    labels = [label._replace(text=_harmless(label.text)) for label in content.labels]
    content = replace(content, title=_harmless(content.title), labels=labels)
    fonts = fonts_for([content.title, *(label.text for label in labels)], content.language)
    if format != "svg":  # The program that shows an SVG file brings its own fonts.
        content = _without_letters(content, fonts.lacking)
    settings = _SETTINGS | {"font.family": [*fonts.families, "sans-serif"]}
    # The user's own settings of Matplotlib should not change the poster.
    with style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = _drawn(content, size)
        return _as_svg(figure) if format == "svg" else _as_pixels(figure, format)


def _harmless(text: str) -> str:
    return printable(text).translate(_NO_CHARACTERS)


def _without_letters(content: PosterContent, lacking: set[str]) -> PosterContent:
    """Such letters would be drawn as boxes."""
    left_out = [label.text for label in content.labels if not lacking.isdisjoint(label.text)]
    if not lacking.isdisjoint(content.title):
        left_out.append(content.title)
        content = replace(content, title="")
    if left_out:
        log.warning(
            "the picture leaves out names whose letters no font on this machine has: %s, such as %s. "
            "Install a font for them, or draw the map as .svg",
            f"{len(left_out):,}",
            quoted(left_out[0]),
        )
    return replace(content, labels=[label for label in content.labels if lacking.isdisjoint(label.text)])


def _drawn(content: PosterContent, size: SheetSize) -> Figure:
    width = size.inches + 2 * _MARGIN_INCHES
    height = size.inches + _MARGIN_INCHES
    if size.has_heading:
        height += _HEADING_INCHES
    figure = Figure((width, height), size.dots_an_inch, facecolor=_GROUND)
    FigureCanvasAgg(figure)  # This measures the labels.
    left = _MARGIN_INCHES / width
    axes = figure.add_axes((left, _MARGIN_INCHES / 2 / height, size.inches / width, size.inches / height))
    axes.set(xlim=(0, 1), ylim=(1, 0), autoscale_on=False)
    axes.set_axis_off()

    side_points = 72 * size.inches
    draw_pages(axes, content, side_points, round(size.inches * size.dots_an_inch))
    draw_labels(axes, content.labels, side_points)
    if size.has_heading:
        title = content.title if len(content.title) <= _LONGEST_TITLE else content.title[:_LONGEST_TITLE] + "…"
        figure.text(left, 1 - 0.9 / height, title, color="#f2f4f8", fontsize=30, fontweight="bold")
        figure.text(left, 1 - 1.25 / height, content.caption, color="#a6b0bf", fontsize=12)
    return figure


def _as_svg(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None})
    return file.getvalue().replace(b"</style>", f"{_HALO_IN_SVG}</style>".encode(), 1)


def _as_pixels(figure: Figure, format: str) -> bytes:
    # Matplotlib's own halo would turn the texts of an SVG file into outlines, so only pixels get this one.
    for label in figure.axes[0].texts:
        label.set_path_effects(
            [withStroke(linewidth=0.25 * float(label.get_fontsize()), foreground=_GROUND, alpha=0.85)]
        )
    file = io.BytesIO()
    figure.savefig(file, format=format)
    return file.getvalue()
