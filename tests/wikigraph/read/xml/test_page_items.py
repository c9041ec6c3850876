"""Replacing a scan's items, against the same on lists."""

from itertools import accumulate, chain

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.columns.strings import Strings
from wikigraph.read.wikitext.mediawiki.items import PageItems

# Some are longer than one vector.
TEXTS = st.text("ab", max_size=3) | st.text("cd", min_size=60, max_size=140)
# An item, and either None or the items that take its place.
ITEMS = st.tuples(TEXTS, st.none() | st.lists(TEXTS, max_size=3))


def _bounds(pages):
    return [0, *accumulate(map(len, pages))]


@given(st.lists(st.lists(ITEMS, max_size=4), max_size=5))
def test_replaced_items_stay_on_their_pages(pages):
    items = list(chain.from_iterable(pages))
    before = PageItems(Strings.of(text.encode() for text, _ in items), np.array(_bounds(pages), np.int64))
    replacements = {place: new for place, (_, new) in enumerate(items) if new is not None}

    places = np.array(list(replacements), np.int64)
    after = before.replaced(places, [[text.encode() for text in new] for new in replacements.values()])

    expected = [[text for old, new in page for text in ([old] if new is None else new)] for page in pages]
    assert after.strings.texts() == list(chain.from_iterable(expected))
    assert after.bounds.tolist() == _bounds(expected)
