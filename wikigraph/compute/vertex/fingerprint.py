"""Tells whether a program has the parameters with which a checkpoint was made."""

import hashlib
from types import FunctionType
from typing import Any

import numpy as np

from wikigraph.compute.vertex.program import Pages

_MAX_DEPTH = 12


def fingerprint(value: Any) -> str:
    """A digest that is the same for equal values in every process."""
    return hashlib.sha256(_plain(value, 0).encode()).hexdigest()[:16]


def _plain(value: Any, depth: int) -> str:
    """A text for a value. A pickle will not do: it varies with the order of sets and with what is shared."""
    if isinstance(value, str | bytes | bytearray | int | float | complex | np.generic | None):
        return repr(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if hasattr(value, "to_pylist"):  # Arrow's.
        return repr(value.to_pylist())
    if depth == _MAX_DEPTH or isinstance(value, type | Pages):
        return type(value).__name__
    if isinstance(value, list | tuple | np.ndarray):
        return repr([_plain(each, depth + 1) for each in value])
    if isinstance(value, set | frozenset | dict):
        return repr(sorted(_plain(each, depth + 1) for each in (value.items() if isinstance(value, dict) else value)))
    if isinstance(value, FunctionType):
        return _plain([value.__code__.co_code, *(cell.cell_contents for cell in value.__closure__ or ())], depth + 1)
    try:
        made_of = value.__reduce_ex__(4)
    except TypeError:  # Such as an open file.
        return type(value).__name__
    return made_of if isinstance(made_of, str) else _plain(made_of[1:3], depth + 1)
