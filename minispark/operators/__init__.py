"""What the methods of `RDD` are made of: nodes of a lineage, and the functions that their tasks run."""

from collections.abc import Callable, Iterator
from typing import Any

Records = Iterator[Any]
Function = Callable[[Any], Any]
Merge = Callable[[Any, Any], Any]
Hash = Callable[[Any], int]


def identity(value: Any) -> Any:
    return value
