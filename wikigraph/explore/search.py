"""Pages by the start of any of their names, the important ones first."""

from typing import NamedTuple

import numpy as np

from wikigraph.native.arrays import Ints
from wikigraph.store.matching import spellings_of
from wikigraph.store.store import Store

# Words inside a title are found by a scan, so only among so many of the highest pages.
_SCANNED = 1 << 17


class Hit(NamedTuple):
    """A page, and the redirect by which it was found, if it was."""

    page: int
    redirect: str | None


def search(store: Store, text: str, limit: int) -> list[Hit]:
    """First the pages that have the name, then those with a name that starts so, then those whose title holds it."""
    text = spellings_of(text)[-1 if "//" in text else 1]
    if not store.fold(text):
        return []
    hits: dict[int, str | None] = {}
    leads_to = store.redirects.numbers("page")
    for find in ("equal", "starting"):
        titles, names = (
            np.asarray(getattr(each, find)(text), np.int64) for each in (store.page_names, store.redirect_names)
        )
        pages = np.concatenate([titles, leads_to[names]])
        for place in _lowest_distinct(pages, limit):
            name = None if place < len(titles) else store.redirects.title(int(names[place - len(titles)]))
            hits.setdefault(int(pages[place]), name)
    if len(hits) < limit:
        for rows in store.page_names.containing(text, _SCANNED):
            hits |= {row: None for row in rows[:limit].tolist() if row not in hits}
            if len(hits) >= limit:
                break
    return [Hit(*hit) for hit in hits.items()][:limit]


def _lowest_distinct(pages: Ints, count: int) -> list[int]:
    """The first place of each of the lowest numbers. A page can have thousands of names that start alike."""
    kept = 8 * count
    while True:
        places = (
            np.flatnonzero(pages <= np.partition(pages, kept)[kept]) if kept < len(pages) else np.arange(len(pages))
        )
        firsts = np.unique(pages[places], return_index=True)[1]
        if len(firsts) >= count or kept >= len(pages):
            return list(places[firsts[:count]])
        kept *= 16
