"""How page ids are laid out.

Titles fall into SHARDS shards by hash. A page's id counts through the shards in turn, and within a shard goes
by first appearance. That alone fixes every id and the order of every sum. A partition is a run of whole
shards, so their number can suit the machine without changing a byte of any result.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.engine.protocols import Engine
from wikigraph.errors import WikigraphError
from wikigraph.graph.edge_kernels import Ranges, count_by_partition
from wikigraph.native.arrays import Floats, Ids, Ints

SHARDS = 64
_HINT_BITS = 12


def choose_partition_count(split_sizes: list[int | None], engine: Engine) -> int:
    """A power of two from 4 to SHARDS that keeps every worker busy. Fewer are faster, as each reads all ranks."""
    if None in split_sizes:
        return SHARDS
    input_bytes = sum(filter(None, split_sizes))
    busy = min(4 * engine.workers, max(2 * engine.workers, input_bytes // (2 * engine.split_bytes)))
    wanted = max(4, input_bytes // engine.partition_bytes, busy if input_bytes > engine.block_bytes else 0)
    return min(SHARDS, 1 << (wanted - 1).bit_length())


@dataclass(frozen=True)
class Partitions:
    """Shard s has the ids from `shard_starts[s]`, and partition b those from `starts[b]`."""

    shard_starts: Ints
    starts: Ints

    @staticmethod
    def of(shard_sizes: Sequence[int] | Ints, count: int) -> "Partitions":
        shard_starts = offsets_of(shard_sizes)
        if shard_starts[-1] >= ABSENT:
            raise WikigraphError(f"the graph has {shard_starts[-1]:,} titles; the most is {ABSENT - 1:,}")
        return Partitions(shard_starts, shard_starts[:: SHARDS // count].copy())

    @staticmethod
    def dealt(pages: int, count: int) -> "Partitions":
        """For pages that have an order already. They are dealt round the shards, since the oldest are the hubs."""
        return Partitions.of([len(range(shard, pages, SHARDS)) for shard in range(SHARDS)], count)

    @staticmethod
    def balanced(links: Ints, count: int) -> "Partitions":
        """For pages that have ids already: each shard gets about as many pages and `links` together."""
        work = offsets_of(links + 1)
        return Partitions.of(np.diff(np.searchsorted(work, work[-1] * np.arange(SHARDS + 1) // SHARDS)), count)

    def ids_of_dealt(self, places: Ints) -> Ints:
        return self.shard_starts[places % SHARDS] + places // SHARDS

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def pages(self) -> int:
        return int(self.starts[-1])

    def span(self, partition: int) -> slice:
        return slice(int(self.starts[partition]), int(self.starts[partition + 1]))

    def shard_bounds(self, partition: int) -> list[int]:
        """Where a partition's shards start among its pages, and where the last ends."""
        per_partition = SHARDS // len(self)
        return (
            self.shard_starts[partition * per_partition : (partition + 1) * per_partition + 1] - self.starts[partition]
        ).tolist()

    def shard_sums(self, partition: int, values: Floats) -> list[float]:
        """A partition's values summed shard by shard, so that no rounding depends on the number of partitions."""
        return [float(values[start:stop].sum()) for start, stop in pairwise(self.shard_bounds(partition))]

    def route(self, kernel: Any, pages: Ids, stride: int, dtype: type) -> Iterator[tuple[int, Any]]:
        """Group by partition with a routing kernel that goes by the last of every `stride` pages."""
        shift = max(0, self.pages.bit_length() - _HINT_BITS)
        hints = np.searchsorted(self.starts, np.arange(0, self.pages, 1 << shift), "right") - 1
        ranges = Ranges(self.starts, hints.astype(np.uint32), shift)
        counts = np.zeros(len(self), np.int64)
        count_by_partition(pages, stride - 1, stride, ranges, counts)
        bounds = offsets_of(counts)
        routed = np.empty(bounds[-1], dtype)
        kernel(pages, ranges, bounds[:-1].copy(), routed)
        return ((partition, routed[a:b]) for partition, (a, b) in enumerate(pairwise(bounds.tolist())) if a < b)
