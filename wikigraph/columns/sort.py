"""Sorts strings by their bytes, which for UTF-8 is by code point, in bounded memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.sort_kernels import FEW, Sorting, leading_keys, locate_in_bounds, sort_ties
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ids, Ints

_SAMPLES_PER_BLOCK = 64
_FEWEST_SAMPLES_A_RANGE = 4
# A sample is cut to this length, which is enough to tell apart the links of a page with the longest title.
_SAMPLE_BYTES = 4400
_OFFSET_BYTES = 8
# Routing a string to its range takes about this much memory, in arrays of places and offsets.
_ROUTING_BYTES = 32


class _RangeBounds(NamedTuple):
    """Range k has the strings from `bounds[k - 1]` up to `bounds[k]`.

    A string that comes very often can be several of the bounds. Then `just_above` has the next string after each bound.
    """

    bounds: Strings
    just_above: Strings | None

    def ranges_of(self, strings: Strings) -> Ids:
        """A string that is several of the bounds is dealt over the ranges between them, which would else be empty."""
        ranges = places_among(self.bounds, strings)
        if self.just_above is not None:
            equal_bounds = ranges - places_among(self.just_above, strings)
            ranges -= np.arange(len(ranges), dtype=np.uint32) % np.maximum(equal_bounds, 1)
        return ranges


def sort_ranges(blocks: RDD, workers: int, block_bytes: int) -> RDD:
    """An RDD of Strings in order. `blocks` are read twice, so they should be cached.

    Samples give the bounds of ranges that have about `block_bytes` each, and a task sorts each range.
    """
    bytes_a_sample = block_bytes // _SAMPLES_PER_BLOCK + 1
    samples = sorted(blocks.flatMap(partial(_sample, bytes_a_sample)).collect())
    to_fit_memory = len(samples) // _SAMPLES_PER_BLOCK + 1
    to_use_the_workers = min(workers, len(samples) // _FEWEST_SAMPLES_A_RANGE)
    count = max(to_fit_memory, to_use_the_workers)
    slices = blocks.flatMap(partial(_in_slices, block_bytes // _ROUTING_BYTES + 1))
    received = slices.flatMap(partial(_send, _choose_bounds(samples, count))).partitionBy(count)
    return received.mapPartitions(_sort_range)


def _choose_bounds(samples: list[bytes], count: int) -> _RangeBounds:
    bounds = [samples[k * len(samples) // count] for k in range(1, count)]
    if len(set(bounds)) == len(bounds):
        return _RangeBounds(Strings.of(bounds), None)
    return _RangeBounds(Strings.of(bounds), Strings.of(bound + b"\0" for bound in bounds))


def smallest(count: int, strings: Strings) -> Strings:
    """The `count` first strings in order."""
    return strings.take(sorted_order(strings, count))


def sorted_order(strings: Strings, count: int) -> Ints:
    """The numbers of the `count` first strings. NumPy sorts them by their first bytes, and a kernel settles ties."""
    keys = np.empty(len(strings), np.uint64)
    leading_keys(strings.data, strings.offsets, keys)
    order = np.argsort(keys).astype(np.int64, copy=False)
    keys = keys[order]
    if 0 < count < len(keys):
        end_of_last_tie = np.searchsorted(keys, keys[count - 1], "right")
        keys = keys[:end_of_last_tie]
    pending = np.empty((len(keys) // FEW, 3), np.int64)
    sort_ties(Sorting(strings.data, strings.offsets, keys, order, pending))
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


def _send(bounds: _RangeBounds, strings: Strings) -> Iterator[tuple[int, Strings]]:
    ranges = bounds.ranges_of(strings)
    narrow = ranges.astype(np.min_scalar_type(len(bounds.bounds)))  # NumPy sorts narrow integers by radix.
    grouped = strings.take(np.argsort(narrow, kind="stable"))
    range_starts = offsets_of(np.bincount(ranges)).tolist()
    for number, (start, stop) in enumerate(pairwise(range_starts)):
        if start < stop:
            yield number, grouped[start:stop]


def _sort_range(received: Iterable[tuple[int, Strings]]) -> Iterator[Strings]:
    strings = Strings.concatenate([piece for _, piece in received])
    yield smallest(len(strings), strings)
