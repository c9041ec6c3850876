"""Blocks: the stored form of a cached partition or of one map task's shuffle output."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from minispark.storage.budget import Budget
from minispark.storage.frames import Frame, FrameWriter
from minispark.storage.scratch import Scratch, remove_file
from minispark.storage.sizes import Footprint, chunks

_FRAME_BYTES = 1 << 18

# Some records of a block: a list in memory, or a frame on disk.
Part = list[Any] | Frame


def read_parts(parts: Iterable[Part]) -> Iterator[Any]:
    return chain.from_iterable(part.load() if isinstance(part, Frame) else part for part in parts)


@dataclass
class StoredBlock:
    """Records in numbered buckets, in the order written. All that did not fit in memory is in one file.

    `size` estimates the bytes that all the records would take in memory, and `spilled` is the length of the file at
    `path`. `reserved` lists the memory to give back when the block is discarded.
    """

    buckets: dict[int, list[Part]] = field(default_factory=dict)
    records: int = 0
    size: int = 0
    spilled: int = 0
    path: str | None = None
    reserved: list[tuple[Budget, Footprint]] = field(default_factory=list)

    def parts(self, bucket: int = 0) -> list[Part]:
        return self.buckets.get(bucket, [])

    def discard(self, remove: Callable[[str], None] = remove_file) -> None:
        while self.reserved:
            budget, size = self.reserved.pop()
            budget.release(size)
        self.buckets = {}
        if self.path:
            remove(self.path)


@dataclass
class BlockWriter:
    """Writes blocks in runs of about `run_bytes` each.

    A run stays in memory, uncopied, if `budget` has room for it. Otherwise it is pickled to a file in `scratch`.
    """

    scratch: Scratch
    budget: Budget | None
    run_bytes: int

    def write(self, records: Iterable[Any], route: Callable[[Any], int] | None = None) -> StoredBlock:
        """Store records. With `route`, each is a pair and goes to the bucket `route(key)`."""
        block = StoredBlock()
        run: defaultdict[int, list[Any]] = defaultdict(list)
        size = Footprint()
        try:
            for chunk, chunk_size in chunks(records):
                if route is None:
                    run[0] += chunk
                else:
                    for pair in chunk:
                        run[route(pair[0])].append(pair)
                size.add(chunk_size)
                if size.total >= self.run_bytes:
                    self.append(block, run, size)
                    run = defaultdict(list)
                    size = Footprint()
            self.append(block, run, size)
        except BaseException:
            block.discard()
            raise
        return block

    def append(self, block: StoredBlock, run: dict[int, list[Any]], size: Footprint) -> None:
        """Add one run, given as the records of each bucket, to a block."""
        count = sum(map(len, run.values()))
        if not count:
            return
        block.records += count
        block.size += size.total
        if self.budget and self.budget.reserve(size):
            block.reserved.append((self.budget, size))
            for bucket, records in run.items():
                block.buckets.setdefault(bucket, []).append(records)
            return
        block.path = block.path or self.scratch.new_path()
        per_frame = max(1, _FRAME_BYTES * count // size.total)
        with self.scratch.appending(block.path) as file:
            frames = FrameWriter(block.path, file)
            for bucket, records in run.items():
                for start in range(0, len(records), per_frame):
                    block.buckets.setdefault(bucket, []).append(frames.add(records[start : start + per_frame]))
            block.spilled = frames.size
