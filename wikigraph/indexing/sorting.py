"""Sorted keys, from the engine to the driver."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.engine.writers import in_batches
from wikigraph.native.arrays import Bytes, Flags, Ints, padded
from wikigraph.native.jit import kernel
from wikigraph.native.spans import find_byte, same_span
from wikigraph.store.folding import Folding


class Runs:
    """Tells, block after block, which strings differ from the one before."""

    def __init__(self) -> None:
        self._last: bytes | None = None

    def firsts(self, strings: Spans) -> Flags:
        (data, starts, ends), is_first = strings, np.empty(len(strings.starts), np.bool_)
        if len(is_first):
            mark_changes(strings, is_first)
            is_first[0] = data[starts[0] : ends[0]].tobytes() != self._last
            self._last = data[starts[-1] : ends[-1]].tobytes()
        return is_first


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
def mark_changes(strings: Spans, differs: Flags) -> None:
    """From the second string on, whether it differs from the one before."""
    data, starts, ends = strings
    for i in range(1, len(starts)):
        length = ends[i] - starts[i]
        differs[i] = length != ends[i - 1] - starts[i - 1] or not same_span(
            data, starts[i], data, starts[i - 1], length
        )


@kernel
def find_zeros(data: Bytes, starts: Ints, ends: Ints, places: Ints) -> None:
    """The place of each span's first zero, or else its end."""
    for i in range(len(starts)):
        places[i] = find_byte(data, starts[i], ends[i], 0)
