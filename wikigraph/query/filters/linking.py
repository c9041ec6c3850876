"""The pages that link to a page, and those that it links to."""

import logging

from wikigraph.errors import AS_A_NOTE, MissingPageError, quoted
from wikigraph.native.arrays import Array, Ids
from wikigraph.query.alternatives import alternatives_in
from wikigraph.query.row_sets import in_any
from wikigraph.store.store import Store

log = logging.getLogger(__name__)


def linking_to(store: Store, value: str) -> Array:
    """The pages that link to any page that a filter's value names. Those may be missing pages."""
    return in_any([_backlinks(store, title) for title in _titles_in(store, value)])


def linked_from(store: Store, value: str) -> Array:
    return in_any([store.links_out.of(store.find(title)) for title in _titles_in(store, value)])


def _titles_in(store: Store, value: str) -> list[str]:
    """No title of a wiki has a bar, but one of a plain graph may. Such a title is taken whole."""
    if "|" in value and store.page_names.equal(value):
        return [value]
    return alternatives_in(value)


def _backlinks(store: Store, title: str) -> Ids:
    try:
        return store.links_in.of(store.find(title))
    except MissingPageError as missing:
        sources = store.red_links_in.of(missing.row)
        if missing.title == title:
            note = f"{quoted(title)} is a missing page."
        else:
            note = f"{quoted(title)} is taken for the missing page {quoted(missing.title)}."
        log.warning("%s", note, extra=AS_A_NOTE)
        return sources
