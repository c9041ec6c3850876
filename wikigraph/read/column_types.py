"""Turns a column of a user's table into integers, floats, booleans or text, without changing any value.

A column of a text file becomes numbers only if every field is a number that loses nothing by it. So `00123` and an id
of twenty digits keep their columns text.
"""

import logging

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy, number_array
from wikigraph.errors import quoted
from wikigraph.native.arrays import Flags
from wikigraph.read.tables.numbers import DecimalMark, parse_numbers

log = logging.getLogger(__name__)

TEXT = pa.large_string()

# What R, Excel, databases and Python write for a value that is missing. Only among numbers or booleans is it null.
_MISSING = "^(NA|N/A|n/a|#N/A|NULL|null|None|NaN|nan|\\\\N)$"
_INTEGER = "^(0|-?[1-9][0-9]*)$"
_BOOLEAN = "(?i)^(true|false)$"
# Digits that a number would lose: zeros in front, the plus of a telephone number, or more than a float can hold.
_CODE = "^([+-]?0[0-9]|\\+[0-9]+$|-?[0-9]{16,}$)"
_BREAKS = "[\t\r\n]+"


def parsed_column(name: str, fields: pa.Array, decimal_mark: str) -> pa.Array:
    """The values of a column of a text file. An empty field is null."""
    texts = text_column(name, fields)
    is_missing = pc.match_substring_regex(texts, _MISSING).fill_null(fill_value=True)
    is_given = pc.invert(is_missing)
    values = _as_numbers_or_booleans(name, texts.filter(is_given), decimal_mark) if is_given.true_count else None
    if values is None:
        return texts
    if marked := is_missing.true_count - texts.null_count:
        example = texts.filter(is_missing).drop_null()[0].as_py()
        log.warning("in the column %s, fields such as %s are taken for empty: %s", quoted(name), example, f"{marked:,}")
    return pc.replace_with_mask(pa.nulls(len(texts), values.type), is_given, values)


def can_be_converted(kind: pa.DataType) -> bool:
    """Lists and records cannot be, for example. Any other type can at least be printed as text."""
    if pa.types.is_nested(kind):
        return False
    try:
        pa.nulls(1, kind).cast(TEXT)
    except pa.ArrowNotImplementedError:
        return False
    return True


def converted_column(name: str, values: pa.Array) -> pa.Array | None:
    """A column that has a type already, in the nearest type that an index can hold; None for bytes that are no text."""
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    kind = values.type
    if pa.types.is_boolean(kind):
        return values
    if pa.types.is_floating(kind):
        floats = values.cast(pa.float64())
        return pc.if_else(pc.is_nan(floats), None, floats)
    try:
        if pa.types.is_integer(kind) or (pa.types.is_decimal(kind) and kind.scale == 0):
            return values.cast(pa.int64())
    except pa.ArrowInvalid:
        pass  # Some are too large, and so all become text.
    if pa.types.is_decimal(kind) and kind.scale:
        return values.cast(pa.float64())
    try:
        texts = values.cast(TEXT)
    except pa.ArrowInvalid:
        return None
    if pa.types.is_temporal(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        log.info("the column %s is of the type %s, and is kept as text", quoted(name), kind)
    return text_column(name, texts)


def text_column(name: str, texts: pa.Array) -> pa.Array:
    """Texts without spaces at their ends, and each on one line, so that every format can print them."""
    texts = pc.utf8_trim_whitespace(texts)
    if broken := pc.match_substring_regex(texts, _BREAKS).true_count:
        log.warning("in the column %s, texts whose tabs and line breaks become spaces: %s", quoted(name), f"{broken:,}")
        texts = pc.replace_substring_regex(texts, _BREAKS, " ")
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _as_numbers_or_booleans(name: str, texts: pa.Array, decimal_mark: str) -> pa.Array | None:
    """None if the texts, of which none is null, must stay text."""
    if _all_fit(texts, _INTEGER):
        try:
            return texts.cast(pa.int64())
        except pa.ArrowInvalid:
            return None
    if _all_fit(texts, _BOOLEAN):
        return pc.equal(pc.ascii_lower(texts), "true")
    if _fit(texts, _CODE).any():
        return None
    numbers = parse_numbers(texts, DecimalMark(usual=decimal_mark))
    if numbers.is_number.all():
        return number_array(numbers.values, ~np.isnan(numbers.values))
    # A column of words needs no remark. One that is nearly all numbers was probably meant to be numbers.
    if (numbers.is_number | numbers.may_be_thousands).mean() >= 0.5:
        first = int(np.argmin(numbers.is_number))
        problem = "has what may be a thousands mark" if numbers.may_be_thousands[first] else "is no number"
        log.warning("the column %s is kept as text, as %s %s", quoted(name), quoted(texts[first].as_py()), problem)
    return None


def _all_fit(texts: pa.Array, pattern: str) -> bool:
    """The first few texts go first, since those nearly always show that a column does not fit."""
    return bool(_fit(texts[:100], pattern).all() and _fit(texts, pattern).all())


def _fit(texts: pa.Array, pattern: str) -> Flags:
    fits: Flags = as_numpy(pc.match_substring_regex(texts, pattern), np.bool_)
    return fits
