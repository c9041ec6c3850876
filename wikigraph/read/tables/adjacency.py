"""Adjacency lists: each line is a page, and then the pages that it links to."""

import csv
import re

import numpy as np

from wikigraph.columns.blocks import Links
from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.native.arrays import Bytes, Flags, padded
from wikigraph.native.spans import NEWLINE, TAB
from wikigraph.read.tables.dialect import Dialect


def adjacent_links(name: str, data: Bytes, size: int, dialect: Dialect) -> Links:
    """The links in `data[:size]`, which ends with a newline. A page that is alone on its line gives no link."""
    separator = dialect.separator
    if not separator.isascii():
        raise InputError(f"{name}: the separator of an adjacency list must be an ASCII character.")
    if dialect.list_pattern or dialect.spaced or dialect.quoted or dialect.comments:
        tabbed = _as_tabs(data[:size].tobytes(), dialect)
        data, size = padded(tabbed), len(tabbed)
        separator = "\t"
    titles, is_page = _titles(data, size, ord(separator))
    # Each title belongs to the last page before it.
    page_of_title = np.flatnonzero(is_page)[np.cumsum(is_page) - 1]
    is_target = ~is_page
    return Links(titles.select(page_of_title[is_target]), titles.select(is_target))


def _titles(data: Bytes, size: int, separator: int) -> tuple[Spans, Flags]:
    """All fields that are not empty, and which of them are the first of their line."""
    text = data[:size]
    ends = np.flatnonzero((text == separator) | (text == NEWLINE) | (text == TAB) | (text == ord("\r")))
    starts = np.append(0, ends[:-1] + 1)
    is_filled = ends > starts
    ends_a_line = text[ends] == NEWLINE
    line_of_title = (np.cumsum(ends_a_line) - ends_a_line)[is_filled]
    is_first = np.diff(line_of_title, prepend=-1) > 0
    return Spans(data, starts[is_filled], ends[is_filled]), is_first


def _as_tabs(text: bytes, dialect: Dialect) -> bytes:
    """The same lines, with nothing but tabs between their titles."""
    for mark in dialect.comments:
        text = re.sub(b"(?m)^%s.*" % mark.encode(), b"", text)
    if dialect.list_pattern:
        text = re.sub(dialect.list_pattern.encode(), rb"\g<page>\t\g<targets>", text)
    if dialect.quoted and b'"' in text:
        return "\n".join(_unquoted(line, dialect) for line in text.decode().split("\n")).encode()
    separator = dialect.separator.encode()
    if dialect.spaced:
        text = text.replace(separator + b" ", separator)
    return text.replace(separator, b"\t")


def _unquoted(line: str, dialect: Dialect) -> str:
    titles = []
    for part in line.split("\t"):
        try:
            titles += dialect.fields(part)
        except csv.Error:  # The quotes are then part of a title, as in "Weird Al" Yankovic.
            titles += part.split(f"{dialect.separator} " if dialect.spaced else dialect.separator)
    return "\t".join(titles)
