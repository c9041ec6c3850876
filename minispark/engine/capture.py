"""Fixes the variables that a lineage's functions see, at the moments when PySpark would pickle them.

Without this, a lambda made in a loop would see the loop variable's last value when it finally runs. Only the
bindings are copied; the objects stay shared.
"""

import dis
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType
from typing import Any

from minispark.engine.lineage import Node, walk


def capture(last: Node) -> None:
    for node in list(walk(last, lambda node: not node.is_captured)):
        if not node.is_captured:
            node.compute = _snapshot(node.compute, {})
            node.is_captured = True


def _snapshot(value: Any, copies: dict[FunctionType, FunctionType]) -> Any:
    """A copy of a function that has its own global and enclosing variables. Any other value is returned as it is.

    `copies` has the functions that are already copied, so that functions may refer to each other.
    """
    if type(value) is partial:
        function, *arguments = (_snapshot(each, copies) for each in (value.func, *value.args))
        return partial(function, *arguments, **{name: _snapshot(each, copies) for name, each in value.keywords.items()})
    if not isinstance(value, FunctionType):
        return value
    is_local_or_lambda = "<" in value.__qualname__
    if not is_local_or_lambda and value.__module__ != "__main__":
        return value  # PySpark pickles a function that can be imported by its name, without its variables.
    if value in copies:
        return copies[value]
    names, assigns = _outer_names(value.__code__)
    try:
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
    except ValueError:  # A variable that has no value yet.
        return value
    if assigns:  # Its writes should still reach the variables of the program.
        return value
    scope: dict[str, Any] = {}
    cells = tuple(CellType() for _ in enclosed)
    copy = FunctionType(value.__code__, scope, value.__name__, value.__defaults__, cells)
    copies[value] = copy
    copy.__kwdefaults__ = value.__kwdefaults__
    copy.__module__ = value.__module__
    copy.__qualname__ = value.__qualname__
    copy.__dict__.update(value.__dict__)
    for name in (names | {"__builtins__", "__name__", "__package__"}) & value.__globals__.keys():
        scope[name] = _snapshot(value.__globals__[name], copies)
    for cell, contents in zip(cells, enclosed, strict=True):
        cell.cell_contents = _snapshot(contents, copies)
    return copy


@lru_cache(maxsize=4096)
def _outer_names(code: CodeType) -> tuple[frozenset[str], bool]:
    """The names that code may look up globally, and whether it assigns to a global or an enclosing variable."""
    names = set(code.co_names)
    assigns = any(
        step.opname == "STORE_GLOBAL" or (step.opname == "STORE_DEREF" and step.argval in code.co_freevars)
        for step in dis.get_instructions(code)
    )
    for constant in code.co_consts:
        if isinstance(constant, CodeType):  # The code of a nested function.
            inner_names, inner_assigns = _outer_names(constant)
            names |= inner_names
            assigns |= inner_assigns
    return frozenset(names), assigns
