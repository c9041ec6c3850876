"""How an option is declared, and how its value is read."""

import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, TypeVar

from wikigraph.errors import UsageError

T = TypeVar("T")
# The value of an option that can be repeated: one text, several, or none.
Texts = str | Sequence[str] | None


class ValueRule(NamedTuple):
    """A test of an option's value, and the words for what passes it."""

    passes: Callable[[Any], bool]
    wanted: str


@dataclass(frozen=True, kw_only=True)
class Option:
    """`kind` is the type of a value on the command line, where `list` means that the flag can be repeated."""

    default: Any
    help: str
    kind: type = str
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    valid: ValueRule | None = None

    def check(self, name: str, value: Any) -> None:
        """Raise UsageError if the value is not allowed. None always is."""
        if value is None:
            return
        if self.choices and value not in self.choices:
            raise UsageError(f"`{name}=` must be {' or '.join(self.choices)}, not {value!r}")
        if self.valid and not self.valid.passes(value):
            raise UsageError(f"`{name}=` must be {self.valid.wanted}, not {value!r}")

    def describe(self) -> str:
        """The help, with the default if that is worth naming."""
        if self.default is None or self.kind in (bool, list):
            return self.help
        return f"{self.help} (default: {self.default})"


def option(
    default: Any,
    help: str,
    kind: type = str,
    metavar: str | None = None,
    *,
    choices: tuple[str, ...] = (),
    valid: tuple[Callable[[Any], bool], str] | None = None,
) -> Any:
    """A field of a dataclass that declares an option. `valid` has the two parts of a ValueRule."""
    rule = ValueRule(*valid) if valid else None
    declaration = Option(default=default, help=help, kind=kind, metavar=metavar, choices=choices, valid=rule)
    return field(default=default, metadata={"option": declaration})


def switch(help: str) -> Any:
    """An option that is off unless it is given."""
    return option(default=False, help=help, kind=bool)


def count(default: int | None, help: str, least: int = 0) -> Any:
    """An option that takes a whole number."""

    def is_a_count(value: Any) -> bool:
        return not isinstance(value, str) and value % 1 == 0 and value >= least

    return option(default, help, int, "N", valid=(is_a_count, f"a whole number from {least}"))


def like(options: type, name: str) -> Any:
    """A field that declares the same option as another class does."""
    declaration = declared(options)[name]
    return field(default=declaration.default, metadata={"option": declaration})


def each_of(texts: Texts) -> list[str]:
    if texts is None:
        return []
    return [texts] if isinstance(texts, str) else list(texts)


def listed_names(given: str | Sequence[str | int] | None) -> list[str]:
    """The names in a list, or in one text that has commas between them."""
    if given is None:
        return []
    names = given.split(",") if isinstance(given, str) else given
    return [str(name).strip() for name in names]


def declared(options: Any) -> dict[str, Option]:
    """The options of a class or an instance, by name."""
    return {each.name: each.metadata["option"] for each in fields(options) if "option" in each.metadata}


def documented(cls: type[T]) -> type[T]:
    """Put the options' meanings in place of `{options}` in a class's docstring."""
    entries = (f"{name}: {each.describe()}." for name, each in declared(cls).items())
    text = "\n    ".join(textwrap.fill(entry, 100, subsequent_indent=8 * " ") for entry in entries)
    cls.__doc__ = inspect.cleandoc(cls.__doc__ or "").replace("{options}", text)
    return cls


class Options:
    """The base of every dataclass of options. It checks their values when one is made."""

    def __post_init__(self) -> None:
        for name, each in declared(self).items():
            each.check(name, getattr(self, name))
