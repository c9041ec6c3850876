"""Sorts keys on the engine and streams them to the driver, and puts folded titles into keys."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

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

AnyBlock = TypeVar("AnyBlock")


def in_order(engine: Engine, blocks: RDD | None, to_keys: Callable[[AnyBlock], Strings]) -> Iterator[Strings]:
    """The distinct keys that `to_keys` makes of the blocks, in order."""
    if blocks is None:
        return
    runs = Runs()
    for strings in engine.sort(blocks.map(to_keys)).toLocalIterator(prefetchPartitions=True):
        is_first = runs.firsts(strings.spans())
        yield strings if is_first.all() else strings.take(is_first)


def in_batches_of(blocks: Iterable[Strings], rows: int) -> Iterator[Strings]:
    """The same strings in blocks of so many `rows`. The last block may have fewer."""
    return (Strings.concatenate(list(pieces)) for _, pieces in in_batches(blocks, rows))


def folded(fold: Folding, titles: Strings) -> Spans:
    """The titles in the form by which an index sorts them. No folded title holds a zero, so a zero can end it."""
    data, starts, ends = fold.all(titles.data, titles.offsets)
    return Spans(padded(data), starts, ends)


def split_at_zero(keys: Spans) -> tuple[Spans, Spans]:
    """Each key starts with a title and a zero, which no title holds. Gives the titles, and what follows the zeros."""
    zeros = np.empty(len(keys.starts), np.int64)
    find_zeros(keys.data, keys.starts, keys.ends, zeros)
    return Spans(keys.data, keys.starts, zeros), Spans(keys.data, zeros + 1, keys.ends)


@kernel
def find_zeros(data: Bytes, starts: Ints, ends: Ints, places: Ints) -> None:
    """The place of each span's first zero, or else its end."""
    for i in range(len(starts)):
        places[i] = find_byte(data, starts[i], ends[i], 0)
