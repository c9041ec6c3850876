"""Applies all the filters of a question, each to the rows that the ones before it have left."""

import os
from collections.abc import Iterator, Sequence, Set
from typing import TypeVar, cast

import numpy as np

from wikigraph.errors import UsageError
from wikigraph.native.arrays import Array
from wikigraph.options import PageOptions, each_of
from wikigraph.options.filters import Listing
from wikigraph.query.alternatives import paths_in
from wikigraph.query.categories import pages_in
from wikigraph.query.filters.linking import linked_from, linking_to
from wikigraph.query.row_sets import in_any, in_both, without
from wikigraph.query.title_scan import matching
from wikigraph.store.store import Store
from wikigraph.store.tables import RowNumbers

ListingT = TypeVar("ListingT", bound=Listing)


def filtered(store: Store, filters: PageOptions, enough: int | None = None) -> RowNumbers:
    """The rows that pass all filters, ascending. If the first few are `enough`, later ones may be left out.

    The filters that read a stored list come first, as they are the cheapest. The scan of the titles comes last.
    """
    rows: RowNumbers = range(len(store.pages))
    for kept in _rows_to_keep(store, filters):
        rows = in_both(rows, kept)
    for dropped in _rows_to_drop(store, filters):
        rows = without(rows, dropped)

    for text in each_of(filters.where):
        rows = _meeting(store, rows, text)
    for text in each_of(filters.not_where):
        rows = without(rows, _meeting(store, rows, text))
    for value in _each_listing(filters.missing_in):
        rows = _missing_in(store, rows, value)

    return matching(store, store.pages, rows, each_of(filters.match), each_of(filters.not_match), enough)


def _rows_to_keep(store: Store, filters: PageOptions) -> Iterator[Array]:
    """For each filter that names its pages outright, those pages."""
    for value in each_of(filters.links_to):
        yield linking_to(store, value)
    for value in each_of(filters.links_from):
        yield linked_from(store, value)
    for value in each_of(filters.category):
        yield pages_in(store, value, filters.depth)
    for listing in _each_listing(filters.in_):
        yield _in_listing(store, listing)
    if filters.orphans:
        yield np.flatnonzero(store.links_in.counts.all() == 0)
    if filters.dead_ends:
        yield np.flatnonzero(store.links_out.counts.all() == 0)


def _rows_to_drop(store: Store, filters: PageOptions) -> Iterator[Array]:
    """The same for the negated filters."""
    for value in each_of(filters.not_links_to):
        yield linking_to(store, value)
    for value in each_of(filters.not_links_from):
        yield linked_from(store, value)
    for value in each_of(filters.not_category):
        yield pages_in(store, value, filters.depth)
    for listing in _each_listing(filters.not_in):
        yield _in_listing(store, listing)


# The next three import their modules late, because those load Arrow's functions, which most questions do without.


def _meeting(store: Store, rows: RowNumbers, text: str) -> Array:
    from wikigraph.query.filters.comparing import meeting

    return meeting(store, rows, text)


def _missing_in(store: Store, rows: RowNumbers, value: str | os.PathLike[str]) -> Array:
    from wikigraph.query.filters.other_wiki import missing_in

    return in_any([missing_in(store, rows, path) for path in paths_in(value)])


def _in_listing(store: Store, listing: Listing) -> Array:
    from wikigraph.query.listed import listed_pages

    if isinstance(listing, Set):
        return listed_pages(store, listing)
    if not isinstance(listing, str | os.PathLike):
        raise UsageError(f"a list of titles is a file's path or a set, not {type(listing).__name__}")
    return in_any([listed_pages(store, path) for path in paths_in(listing)])


def _each_listing(given: ListingT | Sequence[ListingT] | None) -> list[ListingT]:
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [cast(ListingT, given)]
