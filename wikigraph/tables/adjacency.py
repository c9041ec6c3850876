"""Adjacency lists: each line is a page, and then the pages that it links to."""

import numpy as np

from wikigraph.columns.blocks import Links
from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.native.arrays import Bytes
from wikigraph.native.spans import NEWLINE, TAB


def adjacent_links(name: str, data: Bytes, size: int, separator: str) -> Links:
    """The text ends with a newline. Empty fields are passed over, and a page alone on its line gives no link."""
    if not separator.isascii():
        raise InputError(f"{name}: the separator of an adjacency list must be an ASCII character.")
    text = data[:size]
    ends = np.flatnonzero((text == ord(separator)) | (text == NEWLINE) | (text == TAB) | (text == ord("\r")))
    starts, ends_line = np.append(0, ends[:-1] + 1), text[ends] == NEWLINE
    is_filled = ends > starts
    fields, lines = Spans(data, starts[is_filled], ends[is_filled]), (np.cumsum(ends_line) - ends_line)[is_filled]
    is_first = np.diff(lines, prepend=-1) > 0
    return Links(fields.select(np.flatnonzero(is_first)[np.cumsum(is_first) - 1][~is_first]), fields.select(~is_first))
