"""Keeps the first of each row, in order, in bounded memory.

This uses the exchange under `TitleDictionary`, and not that class. A dictionary is kept for later questions and sends
back a number for every string. Here a shard holds whole rows, so it must go as soon as its task ends, and it names
only the repeats, which are few.
"""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from minispark import RDD
from wikigraph.columns.sharding import Sent, Sharding
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ids


def distinct(blocks: RDD, reorder_bytes: float) -> RDD:
    """Drop repeats from `(i, Strings)` pairs, pair i in partition i. Shards find them and tell the blocks."""
    count = blocks.getNumPartitions()
    sharding = Sharding(shards=count, partitions=count, reorder_bytes=reorder_bytes)
    requests = blocks.flatMap(partial(_send_rows, sharding)).partitionBy(count)
    repeats = requests.mapPartitionsWithIndex(partial(_find_repeats, sharding))
    return blocks.cogroup(repeats, count).mapValues(_drop_repeats)


def _send_rows(sharding: Sharding, keyed: tuple[int, Strings]) -> Iterator[Sent]:
    block, rows = keyed
    return sharding.send(rows.spans(), (block, 0))


def _find_repeats(sharding: Sharding, partition: int, received: Iterable[Sent]) -> Iterator[tuple[int, Ids]]:
    for (block, _), repeats in sharding.find_repeats(sharding.empty_shards(partition), received):
        yield block, repeats


def _drop_repeats(group: tuple[Iterable[Strings], Iterable[Ids]]) -> Strings:
    (rows,), repeats_by_shard = group
    is_kept = np.ones(len(rows), np.bool_)
    for repeats in repeats_by_shard:
        is_kept[repeats] = False
    return rows.take(is_kept)
