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
            node.compute, node.is_captured = _snapshot(node.compute, {}), True


def _snapshot(value: Any, copies: dict[FunctionType, FunctionType]) -> Any:
    if type(value) is partial:
        function, *arguments = (_snapshot(each, copies) for each in (value.func, *value.args))
        return partial(function, *arguments, **{name: _snapshot(each, copies) for name, each in value.keywords.items()})
    if not isinstance(value, FunctionType) or ("<" not in value.__qualname__ and value.__module__ != "__main__"):
        return value  # What can be imported is not pickled by value either.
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
    copy = copies[value] = FunctionType(value.__code__, scope, value.__name__, value.__defaults__, cells)
    copy.__kwdefaults__, copy.__module__, copy.__qualname__ = value.__kwdefaults__, value.__module__, value.__qualname__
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
    for inner_names, inner_assigns in (_outer_names(each) for each in code.co_consts if isinstance(each, CodeType)):
        names |= inner_names
        assigns |= inner_assigns
    return frozenset(names), assigns
