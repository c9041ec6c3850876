"""The tags and the entities of HTML, in the form that the kernels of prose take."""

from functools import cache
from html.entities import html5
from typing import NamedTuple

import numpy as np

from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ints
from wikigraph.wiki.prose import BREAK, SEAM

# The content of these tags is prose. That of any other tag, such as <code>, <cite> or <h2>, is left out.
_STYLE_TAGS = "abbr b bdi big del dfn em font i ins mark q s small span strike strong sub sup u wbr"
_BLOCK_TAGS = "blockquote br caption center dd div dl dt hr li ol p table tbody td th tr ul"
# A tag is known by so many of the first letters of its name.
TAG_LETTERS = 7


class HtmlTables(NamedTuple):
    """Each table has two rows. The first has ascending keys, and the second a value for each."""

    # From a tag's name in lower case, as a big-endian number, to the byte that takes the tag's place.
    tags: Ints
    # From the `hash_span` of an entity's name, without `&` and `;`, to its code point.
    entities: Ints


@cache
def html_tables() -> HtmlTables:
    tags = dict.fromkeys(map(_as_number, _STYLE_TAGS.split()), SEAM)
    tags |= dict.fromkeys(map(_as_number, _BLOCK_TAGS.split()), BREAK)
    codes = {name.removesuffix(";"): ord(text[0]) for name, text in html5.items()}
    hashes = Strings.of(name.encode() for name in codes).spans().hashes().tolist()
    return HtmlTables(_as_table(tags), _as_table(dict(zip(hashes, codes.values(), strict=True))))


def _as_number(name: str) -> int:
    return int.from_bytes(name[:TAG_LETTERS].encode(), "big")


def _as_table(values: dict[int, int]) -> Ints:
    return np.array(sorted(values.items()), np.int64).T.copy()
