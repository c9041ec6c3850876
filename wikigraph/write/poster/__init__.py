"""Draws a wiki's map as a picture, with Matplotlib. Importing this package does not yet load that.

content    what a poster shows
drawing    the whole sheet: `draw_poster`
dots       the pages, and the glow under their topics
labels     the names, placed so that none overlaps another
fonts      the fonts that have the names' letters
"""

import os

from minispark.fs import PathLike
from wikigraph.errors import UsageError


def poster_format(path: PathLike) -> str:
    """`png` or `svg`, by the end of the name."""
    name = os.fspath(path)
    if "://" in name or not name.lower().endswith((".png", ".svg")):
        raise UsageError(f"a poster is a file on this machine whose name ends in .png or .svg, unlike {name!r}")
    if os.path.isdir(name):
        raise UsageError(f"a poster is a file, but {name!r} is a directory")
    return name[-3:].lower()
