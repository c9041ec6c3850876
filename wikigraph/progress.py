"""How far a job has come."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    """`done` of `total` units of a step, such as bytes of "reading". A total may be unknown."""

    step: str
    done: int
    total: int | None
    unit: str


ProgressCallback = Callable[[Progress], None]
