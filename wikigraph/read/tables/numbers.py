"""Reads ranks and weights from text, in which a comma or a point may mark decimals or thousands.

A number such as 1,250 is *ambiguous*, as it fits both meanings of its mark. 0,250 and 1,25 are not.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikigraph.columns.arrow import as_numpy, number_array, string_buffers
from wikigraph.errors import InputError
from wikigraph.native.arrays import Flags, Floats

if TYPE_CHECKING:
    import pyarrow as pa

POINT = "."
COMMA = ","
# The other thousands marks: two apostrophes, and the plain, thin, narrow and no-break spaces.
GROUPING_MARKS = "'\u2019 \u2009\u202f\u00a0"


def _as_utf8_pattern(character: str) -> str:
    """The patterns here are matched against bytes, since the texts need not be UTF-8."""
    return "".join(rf"\x{byte:02X}" for byte in character.encode())


_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)$"
_WHOLE = r"^[+-]?\d+$"
_FRACTION = r"^[+-]?\d*[{mark}]\d+([eE][+-]?\d+)?$"
_AMBIGUOUS = r"^[+-]?[1-9]\d?\d?[{mark}]\d\d\d$"
_THOUSANDS_MARK = "|".join(_as_utf8_pattern(mark) for mark in POINT + COMMA + GROUPING_MARKS)
_GROUPED = rf"^[+-]?[1-9]\d?\d?(({_THOUSANDS_MARK})\d\d\d?)*({_THOUSANDS_MARK})\d\d\d([.,]\d+)?$"


class DecimalMark(NamedTuple):
    """The mark that the top of a file has `shown` to be the decimal one, if any; and the `usual` one in such a file."""

    shown: str | None = None
    usual: str = POINT


class ParsedNumbers(NamedTuple):
    """A text that is no number has the value NaN. A text that may have a thousands mark counts as no number."""

    values: Floats
    is_number: Flags
    may_be_thousands: Flags


def parse_numbers(texts: "pa.Array", decimal: DecimalMark) -> ParsedNumbers:
    """The numbers in an array of large strings."""
    import pyarrow as pa

    # Arrow's cast is fast, but would read 1.250 without a doubt. It fails on commas and on texts that are no numbers.
    if decimal.shown == POINT or not _has_point(texts):
        try:
            values = as_numpy(texts.cast(pa.float64()), np.float64)
            return ParsedNumbers(values, np.ones(len(texts), np.bool_), np.zeros(len(texts), np.bool_))
        except (pa.ArrowInvalid, UnicodeError):
            pass
    return _parse_with_care(texts, decimal)


def shown_mark(texts: "pa.Array", usual: str) -> str | None:
    """The mark that some number, such as 0,5, shows to be the decimal one. The usual mark is tried first."""
    other = COMMA if usual == POINT else POINT
    for mark in (usual, other):
        is_fraction = _fit(texts, _FRACTION.format(mark=mark))
        if (is_fraction & ~_are_ambiguous(texts, mark)).any():
            return mark
    return None


def thousands_error(row: str) -> InputError:
    """`row` names the file, the place and the text."""
    return InputError(
        f"{row} has what may be a thousands mark. Save the numbers without such marks, as 1250; "
        "or, if it is a decimal mark, give this number one more decimal, as in 1.2500."
    )


def _parse_with_care(texts: "pa.Array", decimal: DecimalMark) -> ParsedNumbers:
    import pyarrow.compute as pc

    texts = pc.ascii_trim_whitespace(texts)
    mark = decimal.shown or shown_mark(texts, decimal.usual) or _harmless_mark(texts, decimal.usual)
    may_be_thousands = _fit(texts, _GROUPED)
    if mark:
        may_be_thousands &= ~_are_ambiguous(texts, mark)
    if mark == COMMA:
        texts = pc.replace_substring(texts, COMMA, POINT)
    is_number = _fit(texts, _NUMBER) & ~may_be_thousands
    values = np.full(len(texts), np.nan)
    values[is_number] = _as_floats(texts, is_number)
    return ParsedNumbers(values, is_number, may_be_thousands)


def _harmless_mark(texts: "pa.Array", usual: str) -> str | None:
    """The usual mark, unless whole numbers beside the ambiguous ones cast doubt on it.

    They do if the order depends on the reading, as for 1.255 and 900. They also do beside 1.250, since a program
    that leaves out the zeros of 1.000 would have left out that last zero too.
    """
    import pyarrow.compute as pc

    is_ambiguous = _are_ambiguous(texts, usual)
    is_whole = _fit(texts, _WHOLE)
    if not is_ambiguous.any() or not is_whole.any():
        return usual
    as_decimals = _as_floats(pc.replace_substring(texts, COMMA, POINT), is_ambiguous)
    order_depends = np.abs(_as_floats(texts, is_whole)).max() > np.abs(as_decimals).min()
    if order_depends or (is_ambiguous & _fit(texts, "0$")).any():
        return None
    return usual


def _has_point(texts: "pa.Array") -> bool:
    data, _ = string_buffers(texts)
    return bool((data == ord(POINT)).any())


def _are_ambiguous(texts: "pa.Array", mark: str) -> Flags:
    return _fit(texts, _AMBIGUOUS.format(mark=mark))


def _fit(texts: "pa.Array", pattern: str) -> Flags:
    """Which texts have the pattern in their bytes."""
    import pyarrow as pa
    import pyarrow.compute as pc

    fits: Flags = as_numpy(pc.match_substring_regex(texts.view(pa.large_binary()), pattern), np.bool_)
    return fits


def _as_floats(texts: "pa.Array", which: Flags) -> Floats:
    values: Floats = as_numpy(texts.filter(number_array(which)).cast("float64"), np.float64)
    return values
