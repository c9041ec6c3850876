"""Sorts strings by their bytes, which for UTF-8 is by code point, in bounded memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from minispark import RDD
from wikigraph.blocks.strings import Strings, offsets_of
from wikigraph.kernels.arrays import Ids, Ints
from wikigraph.kernels.spans import leading_words, locate_in_bounds
from wikigraph.runner import Runner

_SAMPLES_PER_BLOCK = 64
_SAMPLE_BYTES = 200


def sort(runner: Runner, blocks: RDD, limit: int | None = None) -> RDD:
    """An RDD of Strings in order. With a `limit`, only the first so many are sure to be there."""
    blocks = runner.cache(blocks if limit is None else blocks.map(partial(smallest, limit)))
    samples = sorted(blocks.flatMap(partial(_sample, runner.block_bytes // _SAMPLES_PER_BLOCK + 1)).collect())
    count = max(min(runner.workers, len(samples) // 4), len(samples) // _SAMPLES_PER_BLOCK + 1)
    bounds = Strings.of(samples[k * len(samples) // count] for k in range(1, count))
    return blocks.flatMap(partial(_send, bounds)).partitionBy(count).mapPartitions(_sort_range)


def smallest(count: int, strings: Strings) -> Strings:
    """The `count` first strings in order."""
    return strings.take(sorted_order(strings, count))


def sorted_order(strings: Strings, count: int) -> Ints:
    """The numbers of the `count` first strings. NumPy sorts by eight bytes, and Arrow only what ties on those."""
    words = np.empty(len(strings), np.uint64)
    leading_words(strings.data, strings.offsets, words)
    order = np.argsort(words)
    words = words[order]
    if 0 < count < len(words):
        words = words[: np.searchsorted(words, words[count - 1], "right")]
    same = words[1:] == words[:-1]
    if same.any():
        import pyarrow as pa
        import pyarrow.compute as pc

        places = np.flatnonzero(np.append(same, False) | np.append(False, same))
        tied = np.sort(order[places])  # As they came, which is often nearly in order.
        among_tied = pc.array_sort_indices(strings.take(tied).to_arrow().view(pa.large_binary()))
        order[places] = tied[np.frombuffer(among_tied.buffers()[1], np.int64)[: len(tied)]]
    return order[:count]


def places_among(bounds: Strings, strings: Strings) -> Ids:
    """For each string, how many of the sorted `bounds` are not above it."""
    places = np.empty(len(strings), np.uint32)
    locate_in_bounds(strings.data, strings.offsets, bounds.data, bounds.offsets, places)
    return places


def _sample(stride: int, strings: Strings) -> list[bytes]:
    """The start of one string in every `stride` bytes."""
    chosen = np.searchsorted(strings.offsets, np.arange(0, strings.size, stride), "right") - 1
    data, starts, ends = strings.spans().select(chosen)
    return [data[start:end][:_SAMPLE_BYTES].tobytes() for start, end in zip(starts, ends, strict=True)]


def _send(bounds: Strings, strings: Strings) -> Iterator[tuple[int, Strings]]:
    places = places_among(bounds, strings)
    narrow = places.astype(np.min_scalar_type(len(bounds)))  # NumPy sorts narrow integers by radix.
    grouped = strings.take(np.argsort(narrow, kind="stable"))
    for place, (start, stop) in enumerate(pairwise(offsets_of(np.bincount(places)).tolist())):
        if start < stop:
            yield place, grouped[start:stop]


def _sort_range(received: Iterable[tuple[int, Strings]]) -> Iterator[Strings]:
    strings = Strings.concatenate([piece for _, piece in received])
    yield smallest(len(strings), strings)
