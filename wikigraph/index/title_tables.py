"""The parts of an index that are sorted titles: the order in which pages are looked up, and the redirects.

Each is one sort. `page_rows` has the row in the page table for each of the graph's ids.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from minispark import RDD, Broadcast
from wikigraph.columns import keys
from wikigraph.columns.arrow import number_array, string_array
from wikigraph.columns.keys import KeyLayout
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.index.contents import BrokenRedirects, Titled, WorkingRedirects
from wikigraph.index.page_table import ListEntries
from wikigraph.index.sorting import folded, in_batches_of, in_order, split_at_zero
from wikigraph.native.arrays import Array, Ids
from wikigraph.store import layout
from wikigraph.store.writing import StoreWriter
from wikigraph.titles.folding import Folding

_NUMBER = ">u4"
_TEXT = KeyLayout()
_TEXT_THEN_NUMBER = KeyLayout(rider=_NUMBER)
_NUMBER_THEN_TEXT = KeyLayout(lead=_NUMBER)


def write_title_order(
    engine: Engine, writer: StoreWriter, pages: RDD, page_rows: Broadcast[Ids], fold: Folding
) -> None:
    """The pages' rows, by folded title and then by row."""
    rows = engine.sort(pages.map(partial(_title_order_keys, fold, page_rows))).map(_last_number)
    writer.numbers(layout.TITLE_ORDER, rows.toLocalIterator(prefetchPartitions=True))


def _title_order_keys(fold: Folding, page_rows: Broadcast[Ids], pages: Titled) -> Strings:
    return _TEXT_THEN_NUMBER.pack(folded(fold, pages.titles), rider=page_rows.value[pages.numbers])


def _last_number(sorted_keys: Strings) -> Array:
    _, numbers = keys.tail(sorted_keys.spans(), _NUMBER)
    return numbers


def write_redirects(
    engine: Engine, writer: StoreWriter, redirects: RDD | None, page_rows: Broadcast[Ids], fold: Folding
) -> None:
    """The table of redirects, by folded title and then by title."""
    blocks = in_order(engine, redirects, partial(_redirect_keys, fold, page_rows))
    writer.table(layout.REDIRECTS, map(_redirect_columns, in_batches_of(blocks, writer.batch_rows)))


def _redirect_keys(fold: Folding, page_rows: Broadcast[Ids], redirects: WorkingRedirects) -> Strings:
    titles, targets, pages = redirects
    return _TEXT_THEN_NUMBER.pack(folded(fold, titles), titles.spans(), targets.spans(), rider=page_rows.value[pages])


def _redirect_columns(sorted_keys: Strings) -> list[pa.Array]:
    _, texts, rows = _TEXT_THEN_NUMBER.unpack(sorted_keys)
    _folded_titles, titles_and_targets = split_at_zero(texts)
    titles, targets = split_at_zero(titles_and_targets)
    return [titles.packed().to_arrow(), number_array(rows.astype(np.int32)), targets.packed().to_arrow()]


def write_broken_redirects(engine: Engine, writer: StoreWriter, redirects: RDD | None) -> None:
    """The table of broken redirects, by title."""
    blocks = in_order(engine, redirects, _broken_redirect_keys)
    writer.table(layout.BROKEN_REDIRECTS, map(_broken_redirect_columns, in_batches_of(blocks, writer.batch_rows)))


def _broken_redirect_keys(redirects: BrokenRedirects) -> Strings:
    return _TEXT.pack(redirects.titles.spans(), redirects.targets.spans())


def _broken_redirect_columns(sorted_keys: Strings) -> list[pa.Array]:
    titles, targets = split_at_zero(sorted_keys.spans())
    is_known = targets.ends > targets.starts
    packed = targets.packed()
    return [titles.packed().to_arrow(), string_array(packed.data, packed.offsets, is_known)]


def redirects_by_page(engine: Engine, redirects: RDD | None, page_rows: Broadcast[Ids]) -> Iterator[ListEntries]:
    """The page table's column of redirects, by their pages' rows and then by title."""
    for sorted_keys in in_order(engine, redirects, partial(_keys_by_page, page_rows)):
        rows, titles, _ = _NUMBER_THEN_TEXT.unpack(sorted_keys)
        yield ListEntries(rows, titles)


def _keys_by_page(page_rows: Broadcast[Ids], redirects: WorkingRedirects) -> Strings:
    return _NUMBER_THEN_TEXT.pack(redirects.titles.spans(), lead=page_rows.value[redirects.pages])
