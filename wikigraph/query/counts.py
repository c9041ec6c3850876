"""Checks the arguments of a question that count rows, such as `limit` and `offset`."""

import numpy as np

from wikigraph.errors import UsageError


def check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is None:
            continue
        if not isinstance(count, int | np.integer) or count < 0:
            raise UsageError(f"`{name}=` must be a whole number from 0, not {count!r}")
