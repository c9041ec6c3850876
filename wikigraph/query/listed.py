"""The pages that a user's list names, for the filters `in_` and `not_in`."""

import logging
from collections.abc import Set

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrow import text_array
from wikigraph.errors import InputError, UsageError, quoted
from wikigraph.index.added_columns.page_keys import PageFinder
from wikigraph.native.arrays import Ints
from wikigraph.options.filters import Listing
from wikigraph.read.keyed_tables import read_lines
from wikigraph.store.store import Store

log = logging.getLogger(__name__)

_EXAMPLES = 3


def listed_pages(store: Store, listing: Listing) -> Ints:
    """The ascending, distinct rows of the pages that a file or a set of titles names."""
    if isinstance(listing, Set):
        if not all(isinstance(title, str) for title in listing):
            raise UsageError("a set of titles must hold only strings")
        name, titles = "the set", sorted(listing)
    else:
        name, lines = read_lines(listing)
        titles = lines[1:] if lines[:1] == ["title"] else lines
    titles = [title for title in titles if title.strip()]
    finder = PageFinder(store.manifest, store.own_pages, store.redirects)
    found = finder.find_as("title", pa.chunked_array([text_array(titles)]))
    lost = np.flatnonzero(~found.has_page)
    if lost.size:
        examples = ", ".join(quoted(titles[row]) for row in lost[:_EXAMPLES])
        if lost.size == len(titles) and not isinstance(listing, Set):
            raise InputError(f"no line of {name} names a page, such as {examples}. It must have a title a line.")
        log.warning("%s: titles that name no page: %s, such as %s", name, f"{lost.size:,}", examples)
    return np.unique(found.pages[found.has_page]).astype(np.int64)
