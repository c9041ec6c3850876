"""The index of stored blocks. Only the scheduler's loop touches it."""

from collections.abc import Callable

from minispark.storage.blocks import Block

# An RDD's id, and whether the blocks are the map output that feeds it (True) or its own partitions.
Shelf = tuple[int, bool]


class Store:
    """`remove` is given the file of each block on a shelf that is dropped."""

    def __init__(self, remove: Callable[[str], None]) -> None:
        self._remove = remove
        self._shelves: dict[Shelf, dict[int, Block]] = {}

    def blocks(self, shelf: Shelf) -> dict[int, Block]:
        """The blocks that are present, by partition."""
        return self._shelves.get(shelf, {})

    def put(self, shelf: Shelf, index: int, block: Block) -> None:
        """Keep `block`, unless another job has stored the same one meanwhile."""
        if self._shelves.setdefault(shelf, {}).setdefault(index, block) is not block:
            block.discard()

    def drop(self, shelf: Shelf) -> None:
        for block in self._shelves.pop(shelf, {}).values():
            block.discard(self._remove)

    def drop_file(self, path: str) -> None:
        """Forget the block whose file is `path`."""
        for blocks in self._shelves.values():
            for index in [index for index, block in blocks.items() if block.path == path]:
                blocks.pop(index).discard()

    def clear(self) -> None:
        for shelf in list(self._shelves):
            self.drop(shelf)
