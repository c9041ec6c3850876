"""What the methods of `RDD` are made of: nodes of a lineage, and the functions that their tasks run.

- `dependencies`: makes the nodes, for maps, shuffles, unions and products.
- `spilling`: combines, groups and sorts more records than fit in memory.
- `ordering`: cuts keys into ranges, for a sort across partitions.
- `sampling`: draws random samples.
- `statistics`: `StatCounter` and histograms.
- `pipe`: runs another program on a partition.
- `saving`: writes results and checkpoints.
"""

from collections.abc import Callable, Iterator
from typing import Any

Records = Iterator[Any]
Function = Callable[[Any], Any]
Merge = Callable[[Any, Any], Any]
Hash = Callable[[Any], int]


def identity(value: Any) -> Any:
    return value
