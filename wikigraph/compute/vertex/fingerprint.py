"""Tells one run of a vertex program from another, so that a checkpoint resumes only the run that made it.

Stored checkpoints hold these settings and digests, so the same program must go on giving the same ones.
"""

import hashlib
from types import FunctionType

import numpy as np

from wikigraph.compute.checkpoint import PARAMETERS, RunSettings
from wikigraph.compute.vertex.program import Pages, Program, Values

_MAX_DEPTH = 12


def run_settings(program: Program, first_values: Values, first_link_data: Values | None) -> RunSettings:
    """The program's class, its first state and its attributes. A run may resume with another limit on its steps."""
    first_state = hashlib.sha256(first_values.tobytes())
    if first_link_data is not None:
        first_state.update(first_link_data.tobytes())
    settings: RunSettings = {"program": type(program).__qualname__, "start": first_state.hexdigest()[:8]}
    settings |= _simple_attributes(program)
    if program.fixed_steps is not None:
        settings["fixed_steps"] = "set"
    settings[PARAMETERS] = hashlib.sha256(_as_text(program._parameters(), 0).encode()).hexdigest()[:16]
    return settings


def _simple_attributes(program: Program) -> dict[str, str | int | float]:
    """Strings and numbers are also stored as they are, so that an error can say which one differs."""
    ignored = {"max_steps", "fixed_steps"}
    if program._defines("sync_values"):
        ignored.add("synced")
    attributes = vars(program).items()
    return {name: value for name, value in attributes if isinstance(value, str | int | float) and name not in ignored}


def _as_text(value: object, depth: int) -> str:
    """A text that is the same for equal values in every process.

    A pickle will not do, since it varies with the order of sets and with which objects are shared.
    """
    if isinstance(value, str | bytes | bytearray | int | float | complex | np.generic | None):
        return repr(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if hasattr(value, "to_pylist"):  # An array or a table of Arrow.
        return repr(value.to_pylist())
    if depth == _MAX_DEPTH or isinstance(value, type | Pages):
        return type(value).__name__
    if isinstance(value, list | tuple | np.ndarray):
        return repr([_as_text(item, depth + 1) for item in value])
    if isinstance(value, set | frozenset):
        return repr(sorted(_as_text(item, depth + 1) for item in value))
    if isinstance(value, dict):
        return repr(sorted(_as_text(item, depth + 1) for item in value.items()))
    if isinstance(value, FunctionType):
        captured = [cell.cell_contents for cell in value.__closure__ or ()]
        return _as_text([value.__code__.co_code, *captured], depth + 1)
    return _object_as_text(value, depth)


def _object_as_text(value: object, depth: int) -> str:
    """Any other object counts by what pickle would make it from."""
    try:
        recipe = value.__reduce_ex__(4)
    except TypeError:  # It cannot be pickled, as an open file cannot.
        return type(value).__name__
    if isinstance(recipe, str):  # The name of a global, such as a ufunc.
        return recipe
    arguments_and_state = recipe[1:3]
    return _as_text(arguments_and_state, depth + 1)
