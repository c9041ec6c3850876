"""The index of stored blocks. Only the scheduler's loop touches it."""

from collections.abc import Callable
from typing import NamedTuple

from minispark.storage.blocks import StoredBlock


class DatasetId(NamedTuple):
    """Names the blocks of an RDD: its cached partitions, or the shuffle output that feeds it."""

    rdd_id: int
    is_shuffle_output: bool


# A dataset and the index of one of its partitions.
BlockId = tuple[DatasetId, int]


class BlockStore:
    """The blocks of each dataset. When a dataset is dropped, `remove` is called with each of its files."""

    def __init__(self, remove: Callable[[str], None]) -> None:
        self._remove = remove
        self._datasets: dict[DatasetId, dict[int, StoredBlock]] = {}

    def blocks(self, dataset: DatasetId) -> dict[int, StoredBlock]:
        """The blocks that are present, by partition."""
        return self._datasets.get(dataset, {})

    def put(self, dataset: DatasetId, index: int, block: StoredBlock) -> None:
        """Keep `block`, unless another job has stored the same one meanwhile."""
        blocks = self._datasets.setdefault(dataset, {})
        kept = blocks.setdefault(index, block)
        if kept is not block:
            block.discard()

    def drop(self, dataset: DatasetId) -> None:
        for block in self._datasets.pop(dataset, {}).values():
            block.discard(self._remove)

    def drop_file(self, path: str) -> None:
        """Forget the block whose file is `path`."""
        for blocks in self._datasets.values():
            for index in [index for index, block in blocks.items() if block.path == path]:
                blocks.pop(index).discard()

    def clear(self) -> None:
        for dataset in list(self._datasets):
            self.drop(dataset)
