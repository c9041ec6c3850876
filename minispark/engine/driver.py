"""What an action calls: runs a job on a lineage, after the checkpoints that are due in it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from minispark.engine.capture import capture
from minispark.engine.lineage import Node, walk
from minispark.engine.runtime import Runtime
from minispark.storage.scratch import Scratch


class Driver:
    def __init__(self, runtime: Runtime, scratch: Scratch) -> None:
        self.runtime = runtime
        self.scratch = scratch
        # For each node that is still to be checkpointed, the function that writes the checkpoint.
        self.due_checkpoints: dict[Node, Callable[[], None]] = {}

    def run(
        self, node: Node, f: Callable[[Iterator[Any]], Iterable[Any]], partitions: Sequence[int] | None = None
    ) -> list[Any]:
        """All that `f` yields for the given partitions, by default all of them, in order."""
        self._prepare(node)
        chosen = range(len(node.splits)) if partitions is None else partitions
        results = self.runtime.run(node, chosen, lambda records: list(f(records)))
        return [item for result in results for item in result]

    def stream(self, node: Node) -> Iterator[Any]:
        self._prepare(node)
        yield from self.runtime.stream(node)

    def _prepare(self, last: Node) -> None:
        """Capture a lineage's variables and write its due checkpoints, oldest first so that each is computed once."""
        capture(last)
        if self.due_checkpoints:
            for node in sorted(self.due_checkpoints.keys() & walk(last), key=lambda node: node.id):
                if write := self.due_checkpoints.pop(node, None):
                    try:
                        write()
                    except BaseException:
                        self.due_checkpoints[node] = write
                        raise
