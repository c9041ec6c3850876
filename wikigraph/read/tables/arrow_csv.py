"""The fast way to read a dialect: `pyarrow.csv`, for text that it is sure to read as `Dialect` does."""

import numpy as np
import pyarrow as pa
import pyarrow.csv

from wikigraph.columns.strings import Spans, Strings
from wikigraph.native.spans import NEWLINE, TAB
from wikigraph.read.tables.dialect import Dialect

_QUOTE = ord('"')


def read_columns(text: bytes, dialect: Dialect) -> list[Spans] | None:
    """The two columns and those of any attributes; or None if any line is irregular, and so left to `Dialect`."""
    text = text.rstrip(b"\r\n")
    separator = dialect.separator.encode()
    if dialect.spaced or len(separator) != 1 or not text or text.startswith(b"\xef\xbb\xbf"):
        return None
    if dialect.quoted and b'"' in text and not _is_regularly_quoted(text, separator[0]):
        return None
    if separator == b" " and (b"\t" in text or b"  " in text or not text.isascii()):  # Any white space separates.
        return None
    width = dialect.width or 3
    names = list(map(str, range(width + text[: text.find(b"\n")].rstrip(b"\r").endswith(separator))))
    own = list(map(str, (*dialect.columns, *dialect.attributes.columns)))
    wanted = list(dict.fromkeys([*own, *names[width:]]))
    try:
        table = pa.csv.read_csv(
            pa.py_buffer(text),
            pa.csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
            pa.csv.ParseOptions(
                delimiter=dialect.separator, quote_char='"' if dialect.quoted else False, ignore_empty_lines=False
            ),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(wanted, pa.large_string()), include_columns=wanted),
        )
    except pa.ArrowInvalid:
        return None
    columns = {name: Strings.from_arrow(table[name].combine_chunks()) for name in wanted}
    left, right, *extra = (columns[name] for name in (*own[:2], *names[width:]))
    if len(left) != text.count(b"\n") + 1 or any(column.size for column in extra):
        return None
    return [columns[name].spans() for name in own] if _are_titles(left) and _are_titles(right) else None


def _is_regularly_quoted(text: bytes, separator: int) -> bool:
    """Whether quotes only enclose whole fields, or are doubled inside such. Arrow would guess at any others."""
    data = np.frombuffer(b"\n" + text + b"\n", np.uint8)
    quotes = np.flatnonzero(data == _QUOTE)
    neighbours = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
    is_paired = not len(quotes) % 2 and bool(np.isin(neighbours, [separator, NEWLINE, ord("\r"), _QUOTE]).all())
    return is_paired and b"\\" not in data[quotes - 1].tobytes() and b"\\\\" not in text


def _are_titles(strings: Strings) -> bool:
    """Whether none is empty, blank or holds a tab."""
    return bool((strings.spans().first_bytes() > ord(" ")).all()) and not (strings.data[: strings.size] == TAB).any()
