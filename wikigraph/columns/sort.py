"""Sorts strings by their bytes, which for UTF-8 is by code point, in bounded memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from minispark import RDD
from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.sort_kernels import FEW, Sorting, leading_keys, locate_in_bounds, sort_ties
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ids, Ints

_SAMPLES_PER_BLOCK = 64
# Enough to tell apart the links of a page with the longest title.
_SAMPLE_BYTES = 4400
_OFFSET_BYTES = 8
# Routing a string to its range takes about this much memory, in arrays of places and offsets.
_ROUTING_BYTES = 32


def sort_ranges(blocks: RDD, workers: int, block_bytes: int) -> RDD:
    """An RDD of Strings in order. `blocks` are read twice, so they should be cached."""
    samples = sorted(blocks.flatMap(partial(_sample, block_bytes // _SAMPLES_PER_BLOCK + 1)).collect())
    count = max(min(workers, len(samples) // 4), len(samples) // _SAMPLES_PER_BLOCK + 1)
    bounds = [samples[k * len(samples) // count] for k in range(1, count)]
    just_above = Strings.of(bound + b"\0" for bound in bounds) if len(set(bounds)) < len(bounds) else None
    slices = blocks.flatMap(partial(_in_slices, block_bytes // _ROUTING_BYTES + 1))
    return slices.flatMap(partial(_send, Strings.of(bounds), just_above)).partitionBy(count).mapPartitions(_sort_range)


def smallest(count: int, strings: Strings) -> Strings:
    """The `count` first strings in order."""
    return strings.take(sorted_order(strings, count))


def sorted_order(strings: Strings, count: int) -> Ints:
    """The numbers of the `count` first strings. NumPy sorts by their starts, and a kernel what ties on those."""
    keys = np.empty(len(strings), np.uint64)
    leading_keys(strings.data, strings.offsets, keys)
    order = np.argsort(keys).astype(np.int64, copy=False)
    keys = keys[order]
    if 0 < count < len(keys):
        keys = keys[: np.searchsorted(keys, keys[count - 1], "right")]
    sort_ties(Sorting(strings.data, strings.offsets, keys, order, np.empty((len(keys) // FEW, 3), np.int64)))
    return order[:count]


def places_among(bounds: Strings, strings: Strings) -> Ids:
    """For each string, how many of the sorted `bounds` are not above it."""
    places = np.empty(len(strings), np.uint32)
    locate_in_bounds(strings.data, strings.offsets, bounds.data, bounds.offsets, places)
    return places


def _sample(stride: int, strings: Strings) -> list[bytes]:
    """The start of one string in every `stride` bytes. Offsets count too, as they outweigh very short strings."""
    bytes_before = strings.offsets + _OFFSET_BYTES * np.arange(len(strings) + 1)
    chosen = np.searchsorted(bytes_before, np.arange(0, bytes_before[-1], stride), "right") - 1
    data, starts, ends = strings.spans().select(chosen)
    return [data[start:end][:_SAMPLE_BYTES].tobytes() for start, end in zip(starts, ends, strict=True)]


def _in_slices(most: int, strings: Strings) -> Iterator[Strings]:
    """Slices of at most so many strings. A block of very short strings has too many to route at once."""
    return (strings[start : start + most] for start in range(0, len(strings), most))


def _send(bounds: Strings, just_above: Strings | None, strings: Strings) -> Iterator[tuple[int, Strings]]:
    places = places_among(bounds, strings)
    if just_above:  # A string that is several of the bounds is dealt over the ranges between those.
        lowest = places_among(just_above, strings)
        places -= np.arange(len(places), dtype=np.uint32) % np.maximum(places - lowest, 1)
    narrow = places.astype(np.min_scalar_type(len(bounds)))  # NumPy sorts narrow integers by radix.
    grouped = strings.take(np.argsort(narrow, kind="stable"))
    for place, (start, stop) in enumerate(pairwise(offsets_of(np.bincount(places)).tolist())):
        if start < stop:
            yield place, grouped[start:stop]


def _sort_range(received: Iterable[tuple[int, Strings]]) -> Iterator[Strings]:
    strings = Strings.concatenate([piece for _, piece in received])
    yield smallest(len(strings), strings)
