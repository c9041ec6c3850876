"""The types that Spark infers for XML, how they merge, and how it prints them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

# None is the type of an empty element, a str names a simple type, and a dict is a struct.
Type: TypeAlias = "str | dict[str, Type] | Array | None"
VALUE = "_VALUE"

_WIDER = {frozenset({"long", "double"}): "double", frozenset({"date", "timestamp"}): "timestamp"}
_DOUBLE = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_CLOCK = r"([01]?\d|2[0-3]):[0-5]?\d(:[0-5]?\d(\.\d*)?\s?(Z|UTC|[+-]\d\d?(:?\d\d)?)?)?"
_TIMESTAMP = re.compile(rf"(?P<y>\d{{4}})-(?P<m>\d\d?)(-(?P<d>\d\d?)([T ]{_CLOCK})?)?|T?{_CLOCK}", re.ASCII)
_LONGEST_SIMPLE_VALUE = 400


@dataclass(frozen=True)
class Array:
    element: Type


def type_of(text: str) -> Type:
    text = text.strip(" \t\r\n")
    if not text:
        return None
    if len(text) > _LONGEST_SIMPLE_VALUE:
        return "string"
    if text.lower() in ("true", "false"):
        return "boolean"
    if re.fullmatch(r"[+-]?[0-9]+", text) and -(2**63) <= int(text) < 2**63:
        return "long"
    if _DOUBLE.fullmatch(text):
        return "double"
    if match := _TIMESTAMP.fullmatch(text):
        try:
            date(int(match["y"] or 1), int(match["m"] or 1), int(match["d"] or 1))
        except ValueError:
            return "string"
        return "date" if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else "timestamp"
    return "string"


def merge(a: Type, b: Type) -> Type:
    """The narrowest type that holds both."""
    if a is None or b is None or a == b:
        return b if a is None else a
    if isinstance(a, Array) or isinstance(b, Array):
        return Array(merge(*(each.element if isinstance(each, Array) else each for each in (a, b))))
    if isinstance(a, dict) and isinstance(b, dict):
        return {name: merge(a.get(name), b.get(name)) for name in a | b}
    if isinstance(a, dict):
        return a | {VALUE: merge(a[VALUE], b)} if VALUE in a else "string"
    return merge(b, a) if isinstance(b, dict) else _WIDER.get(frozenset({a, b}), "string")


def add_field(struct: dict[str, Type], name: str, kind: Type) -> None:
    """A name that comes again in one element makes an array."""
    struct[name] = merge(Array(kind), struct[name]) if name in struct else kind


def tree(struct: dict[str, Type]) -> Iterator[str]:
    """The lines of `printSchema()`."""
    yield "root"
    yield from _branches(struct, " |")


def _branches(kind: Type, indent: str) -> Iterator[str]:
    children: list[tuple[str, Type, str]] = []
    if isinstance(kind, dict):
        children = [(name, kind[name], "nullable") for name in sorted(kind)]
    elif isinstance(kind, Array):
        children = [("element", kind.element, "containsNull")]
    for name, child, flag in children:
        word = "struct" if isinstance(child, dict) else "array" if isinstance(child, Array) else child or "string"
        yield f"{indent}-- {name}: {word} ({flag} = true)"
        yield from _branches(child, indent + "    |")
