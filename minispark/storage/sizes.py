"""Estimates of the memory that records hold: exact for arrays, sampled for Python objects."""

import sys
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

_SAMPLE = 16
_MAX_DEPTH = 8
_CHUNK_BYTES = 1 << 20
_CHUNK_RECORDS = 4096
SCALARS = frozenset({str, bytes, int, float, bool, complex, type(None)})


@dataclass(slots=True)
class Footprint:
    """`buffers` maps the identity of each array's owner to its size, so that views count once."""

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
    source, count = iter(records), 1
    while chunk := list(islice(source, count)):
        size = footprint(chunk)
        fitting = _CHUNK_BYTES * len(chunk) // size.total
        count = max(1, min(fitting, 4 * count, _CHUNK_RECORDS))
        yield chunk, size


def _contents_size(items: Collection[Any], buffers: dict[int, int], depth: int) -> int:
    step = len(items) // _SAMPLE + 1
    known = len(buffers)
    size = step * sum(_size(item, buffers, depth) for item in islice(items, 0, None, step))
    if step > 1 and len(buffers) > known:  # Arrays differ too much in size to be sampled.
        return sum(_size(item, buffers, depth) for item in items)
    return size


def _size(value: Any, buffers: dict[int, int], depth: int) -> int:
    if type(value) in SCALARS or depth == _MAX_DEPTH:
        return sys.getsizeof(value)
    if isinstance(value, tuple | list | set | frozenset):
        return sys.getsizeof(value) + _contents_size(value, buffers, depth + 1)
    if isinstance(value, dict):
        return sys.getsizeof(value) + _contents_size(value.items(), buffers, depth + 1)
    if isinstance(getattr(value, "nbytes", None), int):
        while hasattr(getattr(value, "base", None), "nbytes"):
            value = value.base
        buffers[id(value)] = value.nbytes
        return 128
    slots = [getattr(value, name, None) for name in getattr(type(value), "__slots__", ())]
    attributes = [*slots, *getattr(value, "__dict__", {}).values()]
    return sys.getsizeof(value) + _contents_size(attributes, buffers, depth + 1)
