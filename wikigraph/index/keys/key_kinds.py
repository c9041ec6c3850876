"""Tells what kind of key a column has, by its header or by the looks of its keys."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import number_array, text_scalar
from wikigraph.index.keys.found_pages import KeyKind
from wikigraph.index.keys.key_spellings import fitting
from wikigraph.native.arrays import Flags, Ints

# pandas writes 12.0 for 12 in a column that has gaps.
PAGE_ID = r"^(?P<digits>[0-9]{1,18})(?:\.0)?$"
_BEFORE_ITEM = r"(?:https?://)?(?:www\.|m\.)?wikidata\.org/(?:wiki|entity)/|wd:"
ITEM = rf"^(?:{_BEFORE_ITEM})?[Qq](?P<digits>[0-9]+)$"
ITEM_URL = rf"^(?:{_BEFORE_ITEM})[Qq][0-9]+$"
_LOOKS: dict[KeyKind, str] = {"id": PAGE_ID, "item": ITEM}
# The headers that say what a column holds, in lower case and without spaces or underscores. A plain `id` says nothing.
_HEADERS: dict[KeyKind, tuple[str, ...]] = {
    "title": ("title", "pagetitle", "article"),
    "id": ("pageid", "curid"),
    "item": ("wikidata", "wikidataid", "wikidataitem", "wikibaseitem", "item", "qid"),
}


def kind_by_header(header: str) -> KeyKind | None:
    word = re.sub("[ _-]", "", header.lower())
    return next((kind for kind, words in _HEADERS.items() if word in words), None)


def kind_by_looks(keys: pa.ChunkedArray) -> KeyKind:
    """`id` or `item` if most keys look like one. Empty keys do not count."""
    sample = trimmed(keys, np.arange(0, len(keys), len(keys) // 10_000 + 1))
    filled = fitting(sample, ".").sum()
    return next((kind for kind, looks in _LOOKS.items() if 2 * fitting(sample, looks).sum() > filled), "title")


def looking_like(kind: KeyKind, keys: pa.ChunkedArray, places: Ints) -> Flags:
    """Which of the keys at some places look like page ids, or like items."""
    return fitting(trimmed(keys, places), _LOOKS[kind])


def without_nulls(keys: pa.ChunkedArray) -> pa.Array:
    """The keys in one piece, with an empty one for each null."""
    return keys.combine_chunks().fill_null(text_scalar(""))


def trimmed(keys: pa.ChunkedArray, places: Ints) -> pa.Array:
    """The keys at some places, without the spaces at their ends."""
    return pc.utf8_trim_whitespace(without_nulls(keys.take(number_array(places))))


def digits_in(keys: pa.Array, pattern: str) -> pa.Array:
    """The group `digits` of each key; null for a key that does not fit the pattern."""
    return pc.struct_field(pc.extract_regex(pc.utf8_trim_whitespace(keys), pattern), "digits")
