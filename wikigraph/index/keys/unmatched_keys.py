"""Tells the user about the keys that name no page: which they are, and what the likely cause is."""

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import number_array
from wikigraph.errors import quoted
from wikigraph.index.keys.found_pages import KeyKind
from wikigraph.index.keys.key_kinds import looking_like, trimmed
from wikigraph.index.keys.key_spellings import fitting
from wikigraph.index.keys.key_urls import URL_START
from wikigraph.index.keys.page_keys import PageFinder
from wikigraph.native.arrays import Ints

_EXAMPLES = 3
_SHOWN_CHARACTERS = 100
_HOW_TO_GET_ITEMS = "build it again with the wiki's page_props.sql.gz among its sources"
# What to do about an index that has no key of some kind.
LACKING: dict[KeyKind, str] = {
    "title": "The index has no pages.",
    "id": 'The index has no page ids: build it from a dump of the wiki, or give `key="title"` if these are titles.',
    "item": f"The index has no items: {_HOW_TO_GET_ITEMS}.",
}


def examples_of(keys: pa.ChunkedArray, places: Ints) -> str:
    """The first few of the keys at some places, for a message."""
    texts = (keys[int(place)].as_py() or "" for place in places[:_EXAMPLES])
    return ", ".join(quoted(text[:_SHOWN_CHARACTERS]) for text in texts)


def causes_of_loss(finder: PageFinder, keys: pa.ChunkedArray, lost: Ints) -> list[str]:
    """A clause for each reason, other than that there is no such page, why the keys at the places `lost` found none."""
    causes = []
    is_item = looking_like("item", keys, lost)
    if is_item.any() and not finder.has_keys("item"):
        causes.append(f"keys that look like Wikidata items: {is_item.sum():,}. The index has none: {_HOW_TO_GET_ITEMS}")
    texts = trimmed(keys, lost[~is_item])
    urls = texts.filter(number_array(fitting(texts, URL_START)))
    site = finder.titles.site
    if len(urls) and (foreign := np.count_nonzero(~site.has(urls))):
        causes.append(f"URLs of another wiki than the index's, which is at {site.host}{site.folder or ''}: {foreign:,}")
    return causes


def advice_on_no_match(finder: PageFinder, keys: pa.ChunkedArray, kind: KeyKind) -> str:
    """A sentence or two for a table of which no row has found a page."""
    if not finder.has_keys(kind):
        return LACKING[kind]
    causes = causes_of_loss(finder, keys, np.arange(len(keys)))
    sentences = [f"It has {cause}." for cause in causes]
    return " ".join(sentences) or "Give the column of keys with `column=`, and what they are with `key=`."
