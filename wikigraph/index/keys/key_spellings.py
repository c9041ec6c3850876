"""Spells whole columns of keys as a wiki spells its titles. Each function takes and gives large strings, none null.

Python's texts and numbers are never handed to Arrow as they are, since it would import pandas to convert them.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy, number_array, string_array, string_buffers, text_array, text_scalar
from wikigraph.columns.formulas import GUARDED
from wikigraph.index.keys.key_urls import URL_START, WikiSite
from wikigraph.native.arrays import Flags
from wikigraph.titles.capitals import DOTTED_I_LANGUAGES, capital_of

_SPACES = r"[_\s\p{Z}\x{180e}]+"
_UNTIDY = r"[\t\n\f\r\x{180e}\x{200e}\x{200f}\x{202a}-\x{202e}]|[^\P{Z} ]|  |^ | $"
_DIRECTION_MARKS = r"[\x{200e}\x{200f}\x{202a}-\x{202e}]"
# A link in wikitext, which may be an item of a list, and have a remark after it.
_LINK = r"^[*#:; ]*\[\[([^\[\]|]*)(?:\|.*)?\]\].*$"
_ENTITY = r"&#?[0-9A-Za-z]+;"
# A `#` with a space beside it or nothing after it is part of a name, as in "C# (language)" and "Song #2".
_SECTION = r"^([^#]*[^# ])#[^ ].*$"
_NO_DIGIT = 16
# The value of each byte as a hexadecimal digit.
_HEX_VALUES = np.full(256, _NO_DIGIT, np.uint8)
_HEX_VALUES[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]


def unwrapped(keys: pa.Array, site: WikiSite) -> pa.Array:
    """The title in each key that is a URL, a `[[link]]` or a guarded field of our CSV. It may still be encoded."""
    keys = _changed(pc.utf8_trim_whitespace(keys), URL_START, site.titles_in)
    return unguarded(_replaced(keys, _LINK, r"\1"))


def normalised(keys: pa.Array) -> pa.Array:
    """With percent codes decoded, single spaces for underscores and other spaces, and accents composed (NFC).

    This also runs over all titles of a plain graph, so each step first looks at the bytes, which is the quickest.
    If those show that nothing needs a change, the result is the very array that was given.
    """
    if _has_byte(keys, "%"):
        keys = _changed(keys, "%[0-9A-Fa-f]{2}", _percent_decoded)
    if _has_byte(keys, "_"):
        data, offsets = string_buffers(keys)
        keys = string_array(data.tobytes().replace(b"_", b" "), offsets)
    return _changed_where(keys, _may_be_untidy(keys), _tidied)


def without_link_syntax(keys: pa.Array) -> pa.Array:
    """Normalised keys, without what a wiki allows in a link and in no title: entities, a first colon, a section."""
    keys = _changed(keys, _ENTITY, lambda escaped: normalised(_each(_without_entities, escaped)))
    return _replaced(_replaced(keys, "^: ?", ""), _SECTION, r"\1")


def capitalised(keys: pa.Array, language: str | None) -> pa.Array:
    """With a capital first letter."""
    capital = partial(capital_of, has_dotted_i=language in DOTTED_I_LANGUAGES)

    def with_capitals(small: pa.Array) -> pa.Array:
        first_letters = pc.dictionary_encode(pc.utf8_slice_codeunits(small, 0, 1))
        capitals = _each(capital, first_letters.dictionary).take(first_letters.indices)
        return pc.binary_join_element_wise(capitals, pc.utf8_slice_codeunits(small, 1), text_scalar(""))

    return _changed(keys, r"^[^\p{Lu}0-9]", with_capitals)


def capitalised_after_prefix(keys: pa.Array, prefixes: list[str], language: str | None) -> pa.Array:
    """A key that starts with one of the namespaces' `prefixes`, in any case, gets that spelling and then a capital."""

    def respelled(prefix: str, prefixed: pa.Array) -> pa.Array:
        names = pc.replace_substring_regex(prefixed, "^[^:]*: ?", "", max_replacements=1)
        return pc.utf8_replace_slice(capitalised(names, language), 0, 0, f"{prefix}:")

    for prefix in prefixes:
        keys = _changed(keys, rf"(?i)^\Q{prefix}\E ?:", partial(respelled, prefix))
    return keys


def unguarded(keys: pa.Array) -> pa.Array:
    """Without the apostrophe that wikigraph's own CSV puts before a title that looks like a formula."""
    return _changed(keys, GUARDED, lambda guarded: pc.utf8_slice_codeunits(guarded, 1))


def fitting(keys: pa.Array, pattern: str) -> Flags:
    """Which keys hold a pattern."""
    fits: Flags = as_numpy(pc.match_substring_regex(keys, pattern), np.bool_)
    return fits


def _changed(keys: pa.Array, pattern: str, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Apply a change to the keys that hold a pattern. The test is much quicker than the change, and most fail it."""
    return _changed_where(keys, fitting(keys, pattern), change)


def _changed_where(keys: pa.Array, is_chosen: Flags, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    if not is_chosen.any():
        return keys
    mask = number_array(is_chosen)
    return pc.replace_with_mask(keys, mask, change(keys.filter(mask)))


def _replaced(keys: pa.Array, pattern: str, replacement: str) -> pa.Array:
    return _changed(
        keys, pattern, lambda some: pc.replace_substring_regex(some, pattern, replacement, max_replacements=1)
    )


def _each(change: Callable[[str], str], keys: pa.Array) -> pa.Array:
    return text_array([change(key) for key in keys.to_pylist()])


def _has_byte(keys: pa.Array, character: str) -> bool:
    data, _ = string_buffers(keys)
    return bool((data == ord(character)).any())


def _may_be_untidy(keys: pa.Array) -> Flags:
    """False for each key that is printable ASCII, with single spaces between its words and none at its ends."""
    data, offsets = string_buffers(keys)
    if not len(data):
        return np.zeros(len(keys), np.bool_)
    # As signed numbers, the bytes outside ASCII are below the space, as the control characters are.
    is_odd = data.view(np.int8) < ord(" ")
    is_space = data == ord(" ")
    is_odd[1:] |= is_space[1:] & is_space[:-1]
    may_be: Flags = is_space.take(offsets[:-1], mode="clip") | is_space.take(offsets[1:] - 1, mode="clip")
    if is_odd.any():
        may_be |= np.logical_or.reduceat(np.append(is_odd, False), offsets[:-1])
    return may_be


def _tidied(keys: pa.Array) -> pa.Array:
    keys = _changed(keys, _UNTIDY, _with_tidy_spaces)
    data, _ = string_buffers(keys)
    if unicodedata.is_normalized("NFC", data.tobytes().decode()):  # Then so is every part of that text.
        return keys
    # No character below U+0300 changes in NFC, or changes its neighbour. Arrow's `utf8_normalize` does not compose.
    return _changed(keys, r"[^\x00-\x{2ff}]", partial(_each, partial(unicodedata.normalize, "NFC")))


def _with_tidy_spaces(keys: pa.Array) -> pa.Array:
    visible = pc.replace_substring_regex(keys, _DIRECTION_MARKS, "")
    return pc.utf8_trim(pc.replace_substring_regex(visible, _SPACES, " "), " ")


def _without_entities(key: str) -> str:
    """`html.unescape` on the whole key would also decode `&copy` without its semicolon, which a wiki does not."""
    return re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), key)


def _percent_decoded(keys: pa.Array) -> pa.Array:
    data, offsets = string_buffers(keys)
    signs = np.flatnonzero(data == ord("%"))
    ends_of_their_keys = offsets[np.searchsorted(offsets, signs, "right")]
    signs = signs[signs + 2 < ends_of_their_keys]
    high, low = _HEX_VALUES[data[signs + 1]], _HEX_VALUES[data[signs + 2]]
    is_code = (high != _NO_DIGIT) & (low != _NO_DIGIT)
    codes = signs[is_code]

    decoded = data.copy()
    decoded[codes] = 16 * high[is_code] + low[is_code]
    is_kept = np.ones(len(data), np.bool_)
    is_kept[codes + 1] = is_kept[codes + 2] = False
    result = string_array(decoded[is_kept], offsets - 2 * np.searchsorted(codes, offsets))
    try:
        result.validate(full=True)
    except pa.ArrowInvalid:  # Some codes are not UTF-8. Python puts U+FFFD in their place, which no title has.
        return _each(unquote, keys)
    return result
