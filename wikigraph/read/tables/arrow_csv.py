"""The fast way to read a dialect: `pyarrow.csv`, for text that it is sure to read as `Dialect` does."""

from codecs import BOM_UTF8

import numpy as np
import pyarrow as pa
import pyarrow.csv

from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.spans import NEWLINE, TAB
from wikigraph.read.tables.dialect import Dialect

_QUOTE = ord('"')
# A dialect without a width is NetworkX's, whose regular rows are two titles and `{}`.
_NETWORKX_WIDTH = 3


def read_columns(text: bytes, dialect: Dialect) -> list[Spans] | None:
    """The two columns and those of any attributes; or None if any line is irregular, and so left to `Dialect`."""
    text = text.rstrip(b"\r\n")
    if not _suits_arrow(text, dialect):
        return None
    wanted = [*dialect.columns, *dialect.attributes.columns]
    width = dialect.width or _NETWORKX_WIDTH
    # If the lines end in a separator, Arrow sees one more column, which must be empty.
    first_line = text[: text.find(b"\n")].rstrip(b"\r")
    surplus = [width] if first_line.endswith(dialect.separator.encode()) else []
    try:
        columns = _read_csv(text, dialect, width + len(surplus), wanted + surplus)
    except pa.ArrowInvalid:
        return None
    first, second = (columns[place] for place in dialect.columns)
    has_a_row_a_line = len(first) == text.count(b"\n") + 1
    if not has_a_row_a_line or any(columns[place].size for place in surplus):
        return None
    if not _are_titles(first) or not _are_titles(second):
        return None
    return [columns[place].spans() for place in wanted]


def _suits_arrow(text: bytes, dialect: Dialect) -> bool:
    separator = dialect.separator.encode()
    if dialect.spaced or len(separator) != 1 or not text or text.startswith(BOM_UTF8):
        return False
    if dialect.quoted and b'"' in text and not _is_regularly_quoted(text, ord(separator)):
        return False
    if separator == b" ":  # To `Dialect`, any run of white space separates. To Arrow, only one space does.
        return b"\t" not in text and b"  " not in text and text.isascii()
    return True


def _read_csv(text: bytes, dialect: Dialect, width: int, places: list[int]) -> dict[int, Strings]:
    """The columns at these places. Raises ArrowInvalid if a line has another width."""
    names = [str(place) for place in range(width)]
    types = {str(place): pa.large_string() for place in places}
    quote = '"' if dialect.quoted else False
    table = pa.csv.read_csv(
        pa.py_buffer(text),
        pa.csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
        pa.csv.ParseOptions(delimiter=dialect.separator, quote_char=quote, ignore_empty_lines=False),
        pa.csv.ConvertOptions(column_types=types, include_columns=list(types)),
    )
    return {int(name): Strings.from_arrow(table[name].combine_chunks()) for name in types}


def _is_regularly_quoted(text: bytes, separator: int) -> bool:
    """Whether quotes only enclose whole fields, or are doubled inside a field. Arrow would guess at any others."""
    data = np.frombuffer(b"\n" + text + b"\n", np.uint8)
    quotes = np.flatnonzero(data == _QUOTE)
    if len(quotes) % 2:
        return False
    opening, closing = quotes[::2], quotes[1::2]
    outer_neighbours = np.concatenate([data[opening - 1], data[closing + 1]])
    if not np.isin(outer_neighbours, [separator, NEWLINE, ord("\r"), _QUOTE]).all():
        return False
    may_have_sparks_escapes = b"\\" in data[quotes - 1].tobytes() or b"\\\\" in text
    return not may_have_sparks_escapes


def _are_titles(strings: Strings) -> bool:
    """Whether none is empty, starts with white space or holds a tab."""
    all_start_visibly = (strings.spans().first_bytes() > ord(" ")).all()
    return bool(all_start_visibly) and not (strings.data[: strings.size] == TAB).any()
