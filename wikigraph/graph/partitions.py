"""How page ids are laid out.

Titles fall into SHARDS shards by hash. A page's id counts through the shards in turn, and within a shard goes
by first appearance. That alone fixes every id and the order of every sum. A partition is a run of whole
shards, so the number of partitions can suit the machine without changing a byte of any result.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.engine.protocols import Engine
from wikigraph.errors import WikigraphError
from wikigraph.graph import edge_kernels
from wikigraph.graph.edge_kernels import Ranges
from wikigraph.native.arrays import Array, Floats, Ids, Int32s, Ints, Words

SHARDS = 64
_FEWEST_PARTITIONS = 4
# The table that hints at an id's partition has at most 2 ** _HINT_BITS entries, so it stays in the processor's cache.
_HINT_BITS = 12
# A routing kernel gets ids, the partitions' ranges, a cursor for each partition, and the array that it fills.
RoutingKernel = Callable[[Ids, Ranges, Ints, Array], None]


def choose_partition_count(split_sizes: list[int | None], engine: Engine) -> int:
    """A power of two from 4 to SHARDS: enough that a partition fits in memory, and that every worker is busy.

    More would be slower, because each partition reads all the ranks in every round.
    """
    if None in split_sizes:
        return SHARDS
    input_bytes = sum(filter(None, split_sizes))
    wanted = max(_FEWEST_PARTITIONS, input_bytes // engine.partition_bytes)
    if input_bytes > engine.block_bytes:
        pairs_of_splits = input_bytes // (2 * engine.split_bytes)
        for_the_workers = min(4 * engine.workers, max(2 * engine.workers, pairs_of_splits))
        wanted = max(wanted, for_the_workers)
    return min(SHARDS, power_of_two_from(wanted))


def power_of_two_from(number: int) -> int:
    """The least power of two that is not below a positive number."""
    return 1 << (number - 1).bit_length()


@dataclass(frozen=True)
class Partitions:
    """Shard s has the ids from `shard_starts[s]`, and partition b has the ids from `starts[b]`.

    Both arrays end with the number of pages. To route items is to group them by partition, ready for a shuffle: each
    `route` method gives a `(partition, items)` pair for every partition that has any, and keeps the items' order.
    """

    shard_starts: Ints
    starts: Ints

    @staticmethod
    def of(shard_sizes: Sequence[int] | Ints, count: int) -> "Partitions":
        """`count` partitions of shards that have so many pages each."""
        shard_starts = offsets_of(shard_sizes)
        if shard_starts[-1] >= ABSENT:
            raise WikigraphError(f"the graph has {shard_starts[-1]:,} titles; the most is {ABSENT - 1:,}")
        return Partitions(shard_starts, shard_starts[:: SHARDS // count].copy())

    @staticmethod
    def dealt(pages: int, count: int) -> "Partitions":
        """For pages that have an order already. They are dealt round the shards, since the oldest are the hubs."""
        shard_sizes = [len(range(shard, pages, SHARDS)) for shard in range(SHARDS)]
        return Partitions.of(shard_sizes, count)

    @staticmethod
    def balanced(links: Ints | Int32s, count: int) -> "Partitions":
        """For pages that have ids already, and so many `links` each. A page and a link are each one unit of work, and
        every shard gets about the same amount."""
        work_before_page = offsets_of(links + 1)
        work_before_shard = work_before_page[-1] * np.arange(SHARDS + 1) // SHARDS
        shard_starts = np.searchsorted(work_before_page, work_before_shard)
        return Partitions.of(np.diff(shard_starts), count)

    def ids_of_dealt(self, places: Ints) -> Ints:
        """The ids of the pages that had these places in their order before they were dealt."""
        return self.shard_starts[places % SHARDS] + places // SHARDS

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def pages(self) -> int:
        return int(self.starts[-1])

    def span(self, partition: int) -> slice:
        """The ids of a partition's pages."""
        return slice(int(self.starts[partition]), int(self.starts[partition + 1]))

    def pages_in(self, partition: int) -> int:
        return int(self.starts[partition + 1] - self.starts[partition])

    def shard_bounds(self, partition: int) -> list[int]:
        """Where a partition's shards start among its pages, and where the last ends."""
        per_partition = SHARDS // len(self)
        first_shard = partition * per_partition
        bounds = self.shard_starts[first_shard : first_shard + per_partition + 1]
        return (bounds - self.starts[partition]).tolist()

    def shard_sums(self, partition: int, values: Floats) -> list[float]:
        """A partition's values summed shard by shard, so that no rounding depends on the number of partitions."""
        return [float(values[start:stop].sum()) for start, stop in pairwise(self.shard_bounds(partition))]

    def route_links(self, pairs: Ids) -> Iterator[tuple[int, Words]]:
        """Links as edges, for the partitions of their targets. An edge is a uint64 with its target above its source.

        `pairs` holds a source, its target, the next source and so on. An ABSENT source repeats the one before.
        """
        return self.route(edge_kernels.route_edges, pairs, 2, np.uint64)

    def route_pages(self, pages: Ids) -> Iterator[tuple[int, Ids]]:
        """Page ids, for the partitions that they belong to."""
        return self.route(edge_kernels.route_pages, pages, 1, np.uint32)

    def route_weights(self, weights: Floats, ids: Ids, stride: int) -> Iterator[tuple[int, Floats]]:
        """Weights, in the same groups as their `ids`. Each has `stride` ids: two of a link, or one of a page."""
        return self.route(partial(edge_kernels.route_weights, stride, weights), ids, stride, np.float64)

    def route(self, kernel: RoutingKernel, ids: Ids, stride: int, dtype: type) -> Iterator[tuple[int, Array]]:
        """The kernel makes an item of `dtype` from every `stride` ids. The last of the ids decides the partition."""
        ranges = self._ranges()
        counts = np.zeros(len(self), np.int64)
        edge_kernels.count_by_partition(ids, stride - 1, stride, ranges, counts)
        bounds = offsets_of(counts)
        cursors = bounds[:-1].copy()
        items: Array = np.empty(bounds[-1], dtype)
        kernel(ids, ranges, cursors, items)
        return ((partition, items[run]) for partition, run in filled_runs(bounds))

    def _ranges(self) -> Ranges:
        shift = max(0, self.pages.bit_length() - _HINT_BITS)
        hinted_pages = np.arange(0, self.pages, 1 << shift)
        hints = np.searchsorted(self.starts, hinted_pages, "right") - 1
        return Ranges(self.starts, hints.astype(np.uint32), shift)


def filled_runs(bounds: Ints) -> Iterator[tuple[int, slice]]:
    """Run k lies from `bounds[k]` to `bounds[k + 1]`. Gives the number and the slice of each run that is not empty."""
    for number, (start, stop) in enumerate(pairwise(bounds.tolist())):
        if start < stop:
            yield number, slice(start, stop)
