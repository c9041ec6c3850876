"""Estimates of the memory that records hold: exact for arrays, sampled for Python objects."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice
from sys import getsizeof
from typing import Any

_SAMPLE = 16
_MAX_DEPTH = 8
_CHUNK_BYTES = 1 << 20
_CHUNK_RECORDS = 4096
_ARRAY_BYTES = 128
_COLLECTIONS = tuple, list, set, frozenset
SCALARS = frozenset({str, bytes, int, float, bool, complex, type(None)})


@dataclass(slots=True)
class Footprint:
    """The bytes that some records hold, in Python `objects` and in the `buffers` of arrays.

    `buffers` maps the identity of the array that owns a buffer to its size, so that views of one array count once.
    """

    objects: int = 0
    buffers: dict[int, int] = field(default_factory=dict)

    @property
    def total(self) -> int:
        return self.objects + sum(self.buffers.values())

    def add(self, other: "Footprint") -> None:
        self.objects += other.objects
        self.buffers.update(other.buffers)


def footprint(records: Collection[Any]) -> Footprint:
    buffers: dict[int, int] = {}
    return Footprint(_contents_size(records, buffers, 0) + 8 * len(records), buffers)


def chunks(records: Iterable[Any]) -> Iterator[tuple[list[Any], Footprint]]:
    """Cut records into lists of about a megabyte: thousands of rows, or one block of arrays."""
    source = iter(records)
    count = 1  # Chunks start small and grow fourfold at most, since the size of a record is not known beforehand.
    while chunk := list(islice(source, count)):
        size = footprint(chunk)
        fitting = _CHUNK_BYTES * len(chunk) // size.total
        count = max(1, min(fitting, 4 * count, _CHUNK_RECORDS))
        yield chunk, size


def _contents_size(items: Collection[Any], buffers: dict[int, int], depth: int) -> int:
    """The bytes of the Python objects in a collection. The buffers of its arrays are added to `buffers` instead."""
    if len(items) < _SAMPLE:
        return _sum_of_sizes(items, buffers, depth)
    step = len(items) // _SAMPLE + 1
    buffers_before = len(buffers)
    estimate = step * _sum_of_sizes(islice(items, 0, None, step), buffers, depth)
    if len(buffers) > buffers_before:  # The sample met arrays, which differ too much in size to be sampled.
        return _sum_of_sizes(items, buffers, depth)
    return estimate


def _sum_of_sizes(values: Iterable[Any], buffers: dict[int, int], depth: int) -> int:
    """As `_contents_size`, without sampling. It makes few calls, since it holds the GIL for every stored record."""
    size = 0
    for value in values:
        if type(value) in SCALARS or depth == _MAX_DEPTH:
            size += getsizeof(value)
        elif isinstance(value, _COLLECTIONS):
            size += getsizeof(value) + _contents_size(value, buffers, depth + 1)
        elif isinstance(value, dict):
            size += getsizeof(value) + _contents_size(value.items(), buffers, depth + 1)
        elif isinstance(getattr(value, "nbytes", None), int):
            owner = value
            base = getattr(owner, "base", None)
            while hasattr(base, "nbytes"):  # A view keeps the whole of its base alive.
                owner = base
                base = getattr(owner, "base", None)
            buffers[id(owner)] = owner.nbytes
            size += _ARRAY_BYTES
        elif not isinstance(value, Enum):  # An enum's members exist once, however many records refer to them.
            attributes = [getattr(value, name, None) for name in getattr(type(value), "__slots__", ())]
            attributes += getattr(value, "__dict__", {}).values()
            size += getsizeof(value) + _contents_size(attributes, buffers, depth + 1)
    return size
