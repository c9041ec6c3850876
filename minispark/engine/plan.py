"""Turns one partition of a lineage into a flat list of steps that a worker can run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from minispark.engine.lineage import Node
from minispark.storage.blocks import Part, read_parts
from minispark.storage.level import StorageLevel
from minispark.storage.store import BlockStore, DatasetId

# Each pipelined step nests a generator or two, and Python's stack holds about a thousand frames.
MAX_PIPELINE_DEPTH = 100


@dataclass(slots=True)
class Step:
    """`compute(split, *outputs of the earlier steps numbered in inputs)`.

    A step that is `held` runs to its end before the next starts, since several steps read it or the
    pipeline is getting too deep. One with a `level` is stored as the block `key`.
    """

    compute: Callable[..., Iterable[Any]]
    split: Any
    inputs: tuple[int, ...] = ()
    key: tuple[DatasetId, int] | None = None
    level: StorageLevel = StorageLevel.NONE
    depth: int = 0
    held: bool = False


def plan(root: Node, index: int, store: BlockStore) -> list[Step] | None:
    """The steps for a partition, inputs first; None if shuffle output that it needs is missing."""
    steps: list[Step] = []
    placed: dict[tuple[Node, int], int] = {}
    consumed: set[int] = set()
    stack = [(root, index)]
    while stack:
        node, part = top = stack[-1]
        if top in placed:
            stack.pop()
            continue
        if node.level and (cached := store.blocks(node.cache_id).get(part)):
            step = Step(read_parts, cached.parts())
        else:
            if node.compute is None:
                if (fetched := _fetch(node, part, store)) is None:
                    return None
                step = Step(read_parts, fetched)
            else:
                inputs = node.inputs(part)
                if unplaced := [each for each in inputs if each not in placed]:
                    stack += reversed(unplaced)
                    continue
                step = Step(node.compute, node.splits[part], tuple(placed[each] for each in inputs))
                _link(step, steps, consumed)
            if node.level:
                step.key, step.level = (node.cache_id, part), node.level
        placed[top] = len(steps)
        steps.append(step)
    return steps


def _link(step: Step, steps: list[Step], consumed: set[int]) -> None:
    for position in step.inputs:
        source = steps[position]
        source.held |= position in consumed or source.depth >= MAX_PIPELINE_DEPTH
        consumed.add(position)
        step.depth = max(step.depth, 1 if source.held else source.depth + 1)


def _fetch(shuffle: Node, bucket: int, store: BlockStore) -> list[Part] | None:
    """A bucket of every map task's output, in the order of the map tasks."""
    blocks = store.blocks(shuffle.shuffle_id)
    maps = len(shuffle.parents[0].splits)
    if len(blocks) < maps:
        return None
    return [part for index in range(maps) for part in blocks[index].parts(bucket)]
