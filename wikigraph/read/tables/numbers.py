"""Reads ranks and weights from text, in which a comma or a point may mark decimals or thousands."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikigraph.columns.arrow import as_numpy, number_array, string_buffers
from wikigraph.errors import InputError
from wikigraph.native.arrays import Flags, Floats

if TYPE_CHECKING:
    import pyarrow as pa

POINT, COMMA = ".", ","

_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)$"
_WHOLE = r"^[+-]?\d+$"
# These two are completed with a mark. The second fits both meanings of it, as 1,250 does and 0,250 and 1,25 do not.
_FRACTION = r"^[+-]?\d*[{}]\d+([eE][+-]?\d+)?$"
_EITHER = r"^[+-]?[1-9]\d?\d?[{}]\d\d\d$"
# Patterns are matched against bytes, so the typographic apostrophe and the narrow and no-break spaces are in UTF-8.
_GROUP_MARK = r"([.,' ]|\xE2\x80[\x89\x99\xAF]|\xC2\xA0)"
_GROUPED = rf"^[+-]?[1-9]\d?\d?({_GROUP_MARK}\d\d\d?)*{_GROUP_MARK}\d\d\d([.,]\d+)?$"


class DecimalMark(NamedTuple):
    """The mark that the top of a file has `shown`, if it has; and the one that is `usual` in such a file."""

    shown: str | None = None
    usual: str = POINT


class ParsedNumbers(NamedTuple):
    """A text that is no number has NaN. One that may have a thousands mark is no number."""

    values: Floats
    is_number: Flags
    may_be_thousands: Flags


def parse_numbers(texts: "pa.Array", decimal: DecimalMark) -> ParsedNumbers:
    import pyarrow as pa
    import pyarrow.compute as pc

    if decimal.shown == POINT or not (string_buffers(texts)[0] == ord(POINT)).any():
        try:
            values = as_numpy(texts.cast(pa.float64()), np.float64)
            return ParsedNumbers(values, np.ones(len(texts), np.bool_), np.zeros(len(texts), np.bool_))
        except (pa.ArrowInvalid, UnicodeError):
            pass
    texts = pc.ascii_trim_whitespace(texts)
    mark = decimal.shown or shown_mark(texts, decimal.usual) or _harmless_mark(texts, decimal.usual)
    may_be_thousands = _fit(texts, _GROUPED)
    if mark:
        may_be_thousands &= ~_fit(texts, _EITHER.format(mark))
    if mark == COMMA:
        texts = pc.replace_substring(texts, COMMA, POINT)
    is_number = _fit(texts, _NUMBER) & ~may_be_thousands
    values = np.full(len(texts), np.nan)
    values[is_number] = _as_floats(texts, is_number)
    return ParsedNumbers(values, is_number, may_be_thousands)


def shown_mark(texts: "pa.Array", usual: str) -> str | None:
    """The mark that some number, such as 0,5, shows to be the decimal one. The usual one goes first."""
    for mark in dict.fromkeys((usual, POINT, COMMA)):
        if (_fit(texts, _FRACTION.format(mark)) & ~_fit(texts, _EITHER.format(mark))).any():
            return mark
    return None


def thousands_error(row: str) -> InputError:
    """`row` names the file, the place and the text."""
    return InputError(
        f"{row} has what may be a thousands mark. Save the numbers without such marks, as 1250; "
        "or, if it is a decimal mark, give this number one more decimal, as in 1.2500."
    )


def _harmless_mark(texts: "pa.Array", usual: str) -> str | None:
    """The usual mark, unless the whole numbers beside it cast doubt on it.

    They do if the order depends on the reading, as for 1.255 and 900. They also do beside 1.250, since a program
    that leaves out the zeros of 1.000 would have left out that one.
    """
    import pyarrow.compute as pc

    is_either, is_whole = _fit(texts, _EITHER.format(usual)), _fit(texts, _WHOLE)
    if not is_either.any() or not is_whole.any():
        return usual
    as_decimals = _as_floats(pc.replace_substring(texts, COMMA, POINT), is_either)
    order_depends = np.abs(_as_floats(texts, is_whole)).max() > np.abs(as_decimals).min()
    return None if order_depends or (is_either & _fit(texts, "0$")).any() else usual


def _fit(texts: "pa.Array", pattern: str) -> Flags:
    """As bytes, since the texts need not be UTF-8."""
    import pyarrow as pa
    import pyarrow.compute as pc

    fits: Flags = as_numpy(pc.match_substring_regex(texts.view(pa.large_binary()), pattern), np.bool_)
    return fits


def _as_floats(texts: "pa.Array", which: Flags) -> Floats:
    values: Floats = as_numpy(texts.filter(number_array(which)).cast("float64"), np.float64)
    return values
