"""Sorted keys, from the engine to the driver."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns.keys import Runs
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.native.arrays import Bytes, Ints, padded
from wikigraph.native.jit import kernel
from wikigraph.native.spans import find_byte
from wikigraph.titles.folding import Folding
from wikigraph.write.writers import in_batches


def in_order(engine: Engine, blocks: RDD | None, to_keys: Callable[[Any], Strings]) -> Iterator[Strings]:
    """The distinct keys of some blocks."""
    runs = Runs()
    for strings in engine.sort(blocks.map(to_keys)).toLocalIterator(prefetchPartitions=True) if blocks else ():
        is_first = runs.firsts(strings.spans())
        yield strings if is_first.all() else strings.take(is_first)


def in_batches_of(blocks: Iterable[Strings], rows: int) -> Iterator[Strings]:
    return (Strings.concatenate(list(pieces)) for _, pieces in in_batches(blocks, rows))


def folded(fold: Folding, titles: Strings) -> Spans:
    """No folded title holds a zero."""
    data, starts, ends = fold.all(titles.data, titles.offsets)
    return Spans(padded(data), starts, ends)


def without_folded(keys: Spans) -> Spans:
    """What follows the folded title, and its zero, that each key starts with."""
    zeros = np.empty(len(keys.starts), np.int64)
    find_zeros(keys.data, keys.starts, keys.ends, zeros)
    return Spans(keys.data, zeros + 1, keys.ends)


@kernel
def find_zeros(data: Bytes, starts: Ints, ends: Ints, places: Ints) -> None:
    """The place of each span's first zero, or else its end."""
    for i in range(len(starts)):
        places[i] = find_byte(data, starts[i], ends[i], 0)
