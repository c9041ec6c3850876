"""Parses lines of `title<TAB>rank`."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.strings import Spans
from wikigraph.native.arrays import Flags, Floats
from wikigraph.tables.lines import Lines

_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)$"
_PROBLEMS_NAMED = 5


class ParsedRanks(NamedTuple):
    """The good rows, and messages about the others."""

    titles: Spans
    ranks: Floats
    problems: list[str]


def parse_ranks(lines: Lines) -> ParsedRanks:
    fields, bad_lines, bad_count = lines.split()
    titles = fields.select(slice(0, None, 2))
    ranks, is_good = _numbers(fields.select(slice(1, None, 2)).packed().to_arrow(), lines.dialect.separator == ";")
    undecodable = np.fromiter(lines.bad_utf8(), np.int64)
    if len(undecodable) and len(ranks):
        rows = np.maximum(np.searchsorted(titles.starts, undecodable, "right") - 1, 0)
        is_good[rows[undecodable <= titles.ends[rows]]] = False
    places = np.sort(np.concatenate([bad_lines, titles.starts[~is_good]]))[:_PROBLEMS_NAMED]
    problems = [f"{lines.describe(place)} is not a title in UTF-8 and a rank" for place in places]
    if more := bad_count + int((~is_good).sum()) - len(problems):
        problems[-1] += f", nor are {more:,} more lines after it"
    return ParsedRanks(titles.select(is_good), ranks[is_good], problems) if problems else ParsedRanks(titles, ranks, [])


def _numbers(texts: pa.Array, decimal_comma: bool) -> tuple[Floats, Flags]:
    """The numbers, and which texts are one."""
    is_number = np.ones(len(texts), np.bool_)
    try:
        return _as_floats(texts), is_number
    except (pa.ArrowInvalid, UnicodeError):
        texts = pc.ascii_trim_whitespace(pc.replace_substring(texts, ",", ".") if decimal_comma else texts)
        matches = pc.match_substring_regex(texts.view(pa.large_binary()), _NUMBER)
        is_number = np.frombuffer(matches.cast(pa.uint8()).buffers()[1], np.bool_)[: len(texts)].copy()
        numbers = np.full(len(texts), np.nan)
        numbers[is_number] = _as_floats(texts.filter(matches))
        return numbers, is_number


def _as_floats(texts: pa.Array) -> Floats:
    # By way of the buffer: Arrow's own conversion to NumPy imports pandas if that is installed.
    return np.frombuffer(texts.cast(pa.float64()).buffers()[1] or b"", np.float64, len(texts))
