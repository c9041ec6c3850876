"""Which partition a key belongs to."""

import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from typing import Any


def portable_hash(key: Any) -> int:
    """A hash that is the same in every process and run for strings, bytes, numbers, None, classes, and
    tuples and dataclasses of these.

    Other keys use `hash`. Worker processes share a hash seed, so they agree on it unless it depends on an address.
    """
    if isinstance(key, str):
        return zlib.crc32(key.encode("utf-8", "surrogatepass"))
    if isinstance(key, int | float):
        return hash(key)
    if isinstance(key, tuple):
        mixed = 0x345678
        for item in key:
            mixed = ((mixed ^ portable_hash(item)) * 1000003) & sys.maxsize
        return mixed ^ len(key)
    if isinstance(key, frozenset):
        return sum(map(portable_hash, key))
    if isinstance(key, bytes):
        return zlib.crc32(key)
    if isinstance(key, type):
        return portable_hash(key.__name__)
    if is_dataclass(key) and (code := getattr(key.__hash__, "__code__", None)):
        names = [field.name for field in fields(key) if field.compare]
        if code.co_names == ("hash", *names):  # `dataclass` generated this `__hash__`; the class did not define it.
            return portable_hash(tuple(getattr(key, name) for name in names))
    return 0 if key is None else hash(key)


@dataclass(frozen=True)
class Partitioner:
    """Compares by value, so that RDDs partitioned alike are joined without a shuffle."""

    numPartitions: int
    partitionFunc: Callable[[Any], int] = portable_hash

    def __post_init__(self) -> None:
        if self.numPartitions < 1:
            raise ValueError(f"the number of partitions must be at least 1, not {self.numPartitions}")

    def __call__(self, key: Any) -> int:
        return self.partitionFunc(key) % self.numPartitions
