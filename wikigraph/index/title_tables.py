"""The parts of an index that are sorted titles: the order in which pages are looked up, redirects, and wanted pages.

Each is one sort of Titled blocks. `page_rows` has the row in the page table for each of the graph's ids.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from minispark import RDD, Broadcast
from wikigraph.columns import keys
from wikigraph.columns.arrow import number_array
from wikigraph.columns.keys import KeyLayout
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.index.contents import Titled
from wikigraph.index.page_table import ListEntries
from wikigraph.index.sorting import folded, in_batches_of, in_order, without_folded
from wikigraph.native.arrays import Array, Ids
from wikigraph.store import layout
from wikigraph.store.writing import StoreWriter
from wikigraph.titles.folding import Folding

_NUMBER = ">u4"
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


def _redirect_keys(fold: Folding, page_rows: Broadcast[Ids], redirects: Titled) -> Strings:
    titles = redirects.titles
    return _TEXT_THEN_NUMBER.pack(folded(fold, titles), titles.spans(), rider=page_rows.value[redirects.numbers])


def _redirect_columns(sorted_keys: Strings) -> list[pa.Array]:
    _, folded_and_title, rows = _TEXT_THEN_NUMBER.unpack(sorted_keys)
    return [without_folded(folded_and_title).packed().to_arrow(), number_array(rows.astype(np.int32))]


def redirects_by_page(engine: Engine, redirects: RDD | None, page_rows: Broadcast[Ids]) -> Iterator[ListEntries]:
    """The page table's column of redirects, by their pages' rows and then by title."""
    for sorted_keys in in_order(engine, redirects, partial(_keys_by_page, page_rows)):
        rows, titles, _ = _NUMBER_THEN_TEXT.unpack(sorted_keys)
        yield ListEntries(rows, titles)


def _keys_by_page(page_rows: Broadcast[Ids], redirects: Titled) -> Strings:
    return _NUMBER_THEN_TEXT.pack(redirects.titles.spans(), lead=page_rows.value[redirects.numbers])


def write_wanted(engine: Engine, writer: StoreWriter, wanted: RDD | None) -> None:
    """The table of missing pages, by their counts of links, highest first, and then by title."""
    blocks = in_order(engine, wanted, _wanted_keys)
    writer.table(layout.WANTED, map(_wanted_columns, in_batches_of(blocks, writer.batch_rows)))


def _wanted_keys(wanted: Titled) -> Strings:
    inverted_counts = ~wanted.numbers.astype(np.uint32)  # With its bits inverted, a higher count sorts earlier.
    return _NUMBER_THEN_TEXT.pack(wanted.titles.spans(), lead=inverted_counts)


def _wanted_columns(sorted_keys: Strings) -> list[pa.Array]:
    inverted_counts, titles, _ = _NUMBER_THEN_TEXT.unpack(sorted_keys)
    return [titles.packed().to_arrow(), number_array((~inverted_counts).astype(np.int32))]
