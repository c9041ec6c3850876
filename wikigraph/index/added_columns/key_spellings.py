"""Spells whole columns of keys as a wiki spells its titles. Each function takes and gives large strings, none null."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote, urlsplit

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import string_array, string_buffers, text_scalar
from wikigraph.columns.formulas import GUARDED
from wikigraph.titles.capitals import DOTTED_I_LANGUAGES, capital_of
from wikigraph.titles.matching import BEFORE_TITLE

_URL_START = r"^((https?:)?//[^/]+/|([\w.-]+\.\w+)?/(wiki/|(w/)?index\.php))"
_URL_PARTS = r"^(?:https?:)?(?://)?(?P<host>[^/]*)(?P<path>/[^?#]*)\??(?P<query>[^#]*)"
_TITLE_IN_QUERY = r"(?:^|&)title=(?P<title>[^&]*)"
# What the same site's host may have or lack: www, the m of its mobile version, and a port.
_OPTIONAL_IN_HOST = r"^www\.|\bm\.|:\d+$"
_SPACES = r"[_\s\p{Z}\x{180e}]+"
_UNTIDY = r"[_\t\n\f\r\x{180e}\x{200e}\x{200f}\x{202a}-\x{202e}]|[^\P{Z} ]|  |^ | $"
_DIRECTION_MARKS = r"[\x{200e}\x{200f}\x{202a}-\x{202e}]"
_NO_DIGIT = 16
# The value of each byte as a hexadecimal digit.
_HEX_VALUES = np.full(256, _NO_DIGIT, np.uint8)
_HEX_VALUES[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]


def titles_in_urls(keys: pa.Array, address: str | None) -> pa.Array:
    """Each URL becomes the title in it, still encoded. A URL of another site than `address` becomes empty."""

    def titles_in(urls: pa.Array) -> pa.Array:
        parts = pc.extract_regex(urls, _URL_PARTS)
        in_path = pc.replace_substring_regex(parts.field("path"), BEFORE_TITLE, "", max_replacements=1)
        in_query = pc.struct_field(pc.extract_regex(parts.field("query"), _TITLE_IN_QUERY), "title")
        titles = pc.coalesce(pc.replace_substring(in_query, "+", " "), in_path)
        if not address:
            return titles
        hosts = pc.dictionary_encode(parts.field("host"))
        is_own = [_plain_host(host) in ("", site_of(address)) for host in hosts.dictionary.to_pylist()]
        return pc.if_else(pa.array(is_own).take(hosts.indices), titles, text_scalar(""))

    return _changed(keys, _URL_START, titles_in)


def site_of(address: str) -> str:
    """The host of a wiki's address, in the form that all its URLs share."""
    return _plain_host(urlsplit(address).netloc)


def normalised(keys: pa.Array) -> pa.Array:
    """With percent codes decoded, single spaces for underscores and other spaces, and accents composed (NFC)."""
    keys = _changed(keys, "%[0-9A-Fa-f]{2}", _percent_decoded)
    keys = _changed(pc.replace_substring(keys, "_", " "), _UNTIDY, _with_tidy_spaces)
    # No character below U+0300 changes in NFC, or changes its neighbour.
    return _changed(keys, r"[^\x00-\x{2ff}]", _composed)


def capitalised(keys: pa.Array, language: str | None) -> pa.Array:
    """With a capital first letter."""
    first_letters = pc.dictionary_encode(pc.utf8_slice_codeunits(keys, 0, 1))
    has_dotted_i = language in DOTTED_I_LANGUAGES
    capitals = [capital_of(letter, has_dotted_i=has_dotted_i) for letter in first_letters.dictionary.to_pylist()]
    firsts = pa.array(capitals, pa.large_string()).take(first_letters.indices)
    return pc.binary_join_element_wise(firsts, pc.utf8_slice_codeunits(keys, 1), text_scalar(""))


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


def _changed(keys: pa.Array, pattern: str, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Apply a change to the keys that hold a pattern. The test is much quicker than the change, and most fail it."""
    fits = pc.match_substring_regex(keys, pattern)
    if not fits.true_count:
        return keys
    return pc.replace_with_mask(keys, fits, change(keys.filter(fits)))


def _plain_host(host: str) -> str:
    return re.sub(_OPTIONAL_IN_HOST, "", host.lower())


def _with_tidy_spaces(keys: pa.Array) -> pa.Array:
    visible = pc.replace_substring_regex(keys, _DIRECTION_MARKS, "")
    return pc.utf8_trim(pc.replace_substring_regex(visible, _SPACES, " "), " ")


def _composed(keys: pa.Array) -> pa.Array:
    """Arrow's `utf8_normalize` takes accents apart, but does not compose them."""
    return pa.array([unicodedata.normalize("NFC", key) for key in keys.to_pylist()], pa.large_string())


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
        return pa.array([unquote(key) for key in keys.to_pylist()], pa.large_string())
    return result
