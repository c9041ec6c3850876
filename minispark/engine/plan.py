"""Turns one partition of a lineage into a flat list of steps that a worker can run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from minispark.engine.lineage import Node
from minispark.storage.blocks import Part, read_parts
from minispark.storage.level import StorageLevel
from minispark.storage.store import BlockId, BlockStore

# Each pipelined step nests a generator or two, and Python's stack holds about a thousand frames.
MAX_PIPELINE_DEPTH = 100


@dataclass(slots=True)
class Step:
    """One call in a task: `compute` gets `split`, and the records of the earlier steps at the positions in `inputs`.

    Steps are normally pipelined, and `depth` counts the steps in the pipeline before this one. A step that is `held`
    runs to its end before the next starts, since several steps read it or the pipeline is getting too deep. A step
    with a `level` is cached as the block `key`.
    """

    compute: Callable[..., Iterable[Any]]
    split: Any
    inputs: tuple[int, ...] = ()
    key: BlockId | None = None
    level: StorageLevel = StorageLevel.NONE
    depth: int = 0
    held: bool = False


def plan(root: Node, index: int, store: BlockStore) -> list[Step] | None:
    """The steps for a partition, inputs first; None if shuffle output that it needs is missing."""
    steps: list[Step] = []
    positions: dict[tuple[Node, int], int] = {}  # Where in `steps` each partition of each node is computed.
    consumed: set[int] = set()  # The positions of the steps that another step reads.
    stack = [(root, index)]
    while stack:
        wanted = stack[-1]
        if wanted in positions:
            stack.pop()
            continue
        node, partition = wanted
        cached = store.blocks(node.cache_id).get(partition) if node.level else None
        if cached:
            step = Step(read_parts, cached.parts())
        elif node.compute is None:  # The node is a shuffle.
            fetched = _fetch(node, partition, store)
            if fetched is None:
                return None
            step = Step(read_parts, fetched)
        else:
            inputs = node.inputs(partition)
            if unplanned := [each for each in inputs if each not in positions]:
                stack += reversed(unplanned)  # `wanted` stays on the stack, and comes up again after its inputs.
                continue
            step = Step(node.compute, node.splits[partition], tuple(positions[each] for each in inputs))
            _link(step, steps, consumed)
        if node.level and not cached:
            step.key = (node.cache_id, partition)
            step.level = node.level
        positions[wanted] = len(steps)
        steps.append(step)
    return steps


def _link(step: Step, steps: list[Step], consumed: set[int]) -> None:
    """Set the depth of a new step, and hold each of its inputs that cannot be pipelined into it."""
    for position in step.inputs:
        source = steps[position]
        if position in consumed or source.depth >= MAX_PIPELINE_DEPTH:
            source.held = True
        consumed.add(position)
        step.depth = max(step.depth, 1 if source.held else source.depth + 1)


def _fetch(shuffle: Node, bucket: int, store: BlockStore) -> list[Part] | None:
    """A bucket of every map task's output, in the order of the map tasks; None if some output is missing."""
    blocks = store.blocks(shuffle.shuffle_id)
    maps = len(shuffle.parents[0].splits)
    if len(blocks) < maps:
        return None
    return [part for index in range(maps) for part in blocks[index].parts(bucket)]
