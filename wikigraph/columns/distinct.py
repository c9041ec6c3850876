"""Keeps the first of each row, in order, in bounded memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns.exchange import Dictionary, Request, in_senders_order, scatter
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ids


def distinct(blocks: RDD, reorder_bytes: float) -> RDD:
    """Drop repeats from `(i, Strings)` pairs, pair i in partition i. Shards find them and tell the senders."""
    count = blocks.getNumPartitions()
    repeats = (
        blocks.flatMap(partial(_send, count)).partitionBy(count).mapPartitions(partial(_find_repeats, reorder_bytes))
    )
    return blocks.cogroup(repeats, count).mapValues(_drop_repeats)


def _send(shards: int, keyed: tuple[int, Strings]) -> Iterator[tuple[int, Request]]:
    key, rows = keyed
    return ((request.shard, request) for request in scatter(rows.spans(), (key, 0), shards))


def _find_repeats(window: float, received: Iterable[tuple[int, Request]]) -> Iterator[tuple[int, Ids]]:
    seen = Dictionary()
    for request in in_senders_order(received, window):
        if len(repeats := seen.add(request)[1]):
            yield request.sender[0], repeats


def _drop_repeats(group: tuple[Any, Iterable[Ids]]) -> Strings:
    (rows,), repeats = group
    keep = np.ones(len(rows), np.bool_)
    for slots in repeats:
        keep[slots] = False
    return rows.take(keep)
