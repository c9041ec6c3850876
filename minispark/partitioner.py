"""Which partition a key belongs to."""

import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


def portable_hash(key: Any) -> int:
    """A hash that is the same in every process and run for strings, bytes, numbers, None and their tuples.

    Other keys use `hash`, on which worker processes agree because they share a hash seed.
    """
    if isinstance(key, str):
        return zlib.crc32(key.encode("utf-8", "surrogatepass"))
    if isinstance(key, tuple):
        mixed = 0x345678
        for item in key:
            mixed = ((mixed ^ portable_hash(item)) * 1000003) & sys.maxsize
        return mixed ^ len(key)
    if isinstance(key, frozenset):
        return sum(map(portable_hash, key))
    if isinstance(key, bytes):
        return zlib.crc32(key)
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
