"""The table of missing pages, and for each one the list of the pages that link to it.

A list rides behind its title through the one sort, so the driver needs no array by missing page. A key is
`count, title, 0, list`, and its count tells where its list starts.
"""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from minispark import RDD, Broadcast
from wikigraph.columns import keys
from wikigraph.columns.arrow import number_array
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.index.contents import WantedPages
from wikigraph.index.sorting import in_batches_of
from wikigraph.native.arrays import Ids, Ints, padded
from wikigraph.store import layout
from wikigraph.store.writing import GrowingLists, StoreWriter

# A count is stored with its bits inverted, so that a higher one sorts earlier.
_COUNT = ">u4"
_ROW_BYTES = 4


def write_wanted(engine: Engine, writer: StoreWriter, wanted: RDD | None, page_rows: Broadcast[Ids]) -> None:
    """The rows go by their counts of links, highest first, and then by title. `wanted` has blocks of WantedPages."""
    blocks: Iterable[Strings] = ()
    if wanted is not None:
        blocks = engine.sort(wanted.map(partial(_keys, page_rows))).toLocalIterator(prefetchPartitions=True)
    with writer.growing_lists("red_links_in") as lists:
        batches = in_batches_of(_write_lists(lists, blocks), writer.batch_rows)
        writer.table(layout.WANTED, map(_columns, batches))


def _keys(page_rows: Broadcast[Ids], wanted: WantedPages) -> Strings:
    offsets = wanted.links.offsets
    rows = _each_list_ascending(page_rows.value[wanted.links.sources], offsets)
    lists = Strings(padded(rows.view(np.uint8)), _ROW_BYTES * offsets)
    counts = np.diff(offsets).astype(np.uint32)
    zeros = np.zeros(len(counts), np.uint8)
    return keys.joined((~counts).astype(_COUNT), wanted.titles.spans(), zeros, lists.spans())


def _each_list_ascending(items: Ids, offsets: Ints) -> Ids:
    """Sorts all lists at once, as numbers whose high half counts the lists and whose low half is the item.

    No list may be empty.
    """
    numbers = np.zeros(len(items), np.uint64)
    numbers[offsets[1:-1]] = 1 << 32
    numbers.cumsum(out=numbers)
    numbers |= items
    numbers.sort()
    return numbers.astype(np.uint32)


def _write_lists(lists: GrowingLists, blocks: Iterable[Strings]) -> Iterator[Strings]:
    """Gives the keys without their zeros and lists. The first batch of the table could not hold all of its lists."""
    for sorted_keys in blocks:
        data, starts, ends = sorted_keys.spans()
        counts, _ = _count_and_rest(sorted_keys)
        list_starts = ends - _ROW_BYTES * counts
        rows = Spans(data, list_starts, ends).packed()
        lists.extend(rows.data[: rows.size].view(np.uint32), counts)
        yield Spans(data, starts, list_starts - 1).packed()


def _columns(counts_and_titles: Strings) -> list[pa.Array]:
    counts, titles = _count_and_rest(counts_and_titles)
    return [titles.packed().to_arrow(), number_array(counts.astype(np.int32))]


def _count_and_rest(sorted_keys: Strings) -> tuple[Ints, Spans]:
    inverted_counts, rest = keys.head(sorted_keys.spans(), _COUNT)
    return (~inverted_counts).astype(np.int64), rest
