"""The types that Spark infers for XML, how they merge, and how it prints them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, TypeAlias

# None is the type of an empty element, and a string names a simple type, such as "long".
Type: TypeAlias = "str | Struct | ArrayType | None"
# The type of an element with attributes or children: the type of each of its fields.
Struct: TypeAlias = dict[str, Type]
# The field of a struct that has the element's own text.
VALUE = "_VALUE"

# Any other two simple types merge into a string.
_WIDER = {frozenset({"long", "double"}): "double", frozenset({"date", "timestamp"}): "timestamp"}
_DOUBLE = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_CLOCK = r"([01]?\d|2[0-3]):[0-5]?\d(:[0-5]?\d(\.\d*)?\s?(Z|UTC|[+-]\d\d?(:?\d\d)?)?)?"
_TIMESTAMP = re.compile(rf"(?P<y>\d{{4}})-(?P<m>\d\d?)(-(?P<d>\d\d?)([T ]{_CLOCK})?)?|T?{_CLOCK}", re.ASCII)
_LONGEST_SIMPLE_VALUE = 400


@dataclass(frozen=True)
class ArrayType:
    """The type of an element that comes several times in one parent."""

    element: Type


def type_of(text: str) -> Type:
    """The narrowest simple type that holds a text."""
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
    if a is None:
        return b
    if b is None or a == b:
        return a
    if isinstance(a, ArrayType) or isinstance(b, ArrayType):
        return ArrayType(merge(_element_of(a), _element_of(b)))
    if isinstance(a, dict) and isinstance(b, dict):
        return merge_structs(a, b)
    if isinstance(a, dict):
        return _merge_with_text(a, b)
    if isinstance(b, dict):
        return _merge_with_text(b, a)
    return _WIDER.get(frozenset({a, b}), "string")


def merge_structs(a: Struct, b: Struct) -> Struct:
    if a == b:
        return a
    return {name: merge(a.get(name), b.get(name)) for name in a | b}


def _merge_with_text(struct: Struct, simple: Type) -> Type:
    """The type of an element that is a struct in one place and mere text in another."""
    if VALUE not in struct:
        return "string"
    return struct | {VALUE: merge(struct[VALUE], simple)}


def _element_of(kind: Type) -> Type:
    return kind.element if isinstance(kind, ArrayType) else kind


def add_field(struct: Struct, name: str, kind: Type) -> None:
    """Add a child to the struct of one element. A name that comes again makes an array."""
    if name in struct:
        struct[name] = merge(ArrayType(kind), struct[name])
    else:
        struct[name] = kind


def tree(struct: Struct) -> Iterator[str]:
    """The lines of Spark's `printSchema()`."""
    yield "root"
    yield from _lines_below(struct, " |")


class _Branch(NamedTuple):
    """A line of the tree. `null_flag` is Spark's word for the fact that the value may be missing."""

    name: str
    kind: Type
    null_flag: str


def _lines_below(kind: Type, indent: str) -> Iterator[str]:
    for branch in _branches_of(kind):
        yield f"{indent}-- {branch.name}: {_name_of(branch.kind)} ({branch.null_flag} = true)"
        yield from _lines_below(branch.kind, indent + "    |")


def _branches_of(kind: Type) -> list[_Branch]:
    if isinstance(kind, dict):
        return [_Branch(name, kind[name], "nullable") for name in sorted(kind)]
    if isinstance(kind, ArrayType):
        return [_Branch("element", kind.element, "containsNull")]
    return []


def _name_of(kind: Type) -> str:
    if isinstance(kind, dict):
        return "struct"
    if isinstance(kind, ArrayType):
        return "array"
    return kind or "string"
