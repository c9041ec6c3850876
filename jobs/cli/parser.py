"""An argument parser in which no flag silently drops the value of an earlier one."""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple


class Setting(NamedTuple):
    """The value of a flag such as `--conf KEY=VALUE`."""

    key: str
    value: str


class Parser(argparse.ArgumentParser):
    """A flag that takes a single value refuses a second, where argparse would keep the last."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.register("action", None, _OneValue)
        self.register("action", "store", _OneValue)
        self.register("action", "append", _Values)


class _OneValue(argparse.Action):
    """A flag with one value, though the same value may be given again."""

    # The namespace cannot tell whether the flag was given, as it starts with the default.
    _given_to: argparse.Namespace | None = None

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        if flag and self._given_to is namespace and getattr(namespace, self.dest) != value:
            advice = "Join the values with commas." if self.metavar == "LIST" else "Leave one out."
            raise argparse.ArgumentError(self, f"it is given twice, and takes one value. {advice}")
        self._given_to = namespace
        setattr(namespace, self.dest, value)


class _Values(argparse.Action):
    """A flag that can be repeated. Its values add up, but two settings must not give one key different values."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        earlier = getattr(namespace, self.dest) or []
        if isinstance(value, Setting) and any(each.key == value.key and each != value for each in earlier):
            raise argparse.ArgumentError(self, f"{value.key} is given twice, and takes one value. Leave one out.")
        setattr(namespace, self.dest, [*earlier, value])


class YesOrNo(argparse.BooleanOptionalAction):
    """A flag and its opposite, for an option that is None unless one of them is given."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[Any] | None,
        option_string: str | None = None,
    ) -> None:
        earlier = getattr(namespace, self.dest)
        super().__call__(parser, namespace, values, option_string)
        if earlier not in (None, getattr(namespace, self.dest)):
            raise argparse.ArgumentError(self, "both are given. Leave one out.")
