"""Flags: those made of the library's options, and a few that several jobs share."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from wikigraph import LinkGraph, PageRank
from wikigraph.options import FormatOptions, HitsOptions, Option, Options, TextOptions, declared

T = TypeVar("T")

_FLAGS = {"from_titles": "from", "context": "master", "write": "once"}
_DECLARING = LinkGraph, PageRank, HitsOptions, *Options.__subclasses__()
_PARAMETER = re.compile(r"""`([a-z_]+)(?:\(\)|="?([\w.+-]*)"?)`""")


class Parser(argparse.ArgumentParser):
    """A parser in which no flag drops an earlier value: one that takes a single value refuses a second."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.register("action", None, _OneValue)
        self.register("action", "store", _OneValue)
        self.register("action", "append", _Values)


class _OneValue(argparse.Action):
    """The same value may be given again. The namespace cannot tell what was given, as it starts with the default."""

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
    """A flag that can be repeated. Its values add up, but pairs of a key and a value must not contradict each other."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        earlier = getattr(namespace, self.dest) or []
        if isinstance(value, tuple) and any(each[0] == value[0] and each != value for each in earlier):
            raise argparse.ArgumentError(self, f"{value[0]} is given twice, and takes one value. Leave one out.")
        setattr(namespace, self.dest, [*earlier, value])


class _YesOrNo(argparse.BooleanOptionalAction):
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


def as_flags(message: str) -> str:
    """The library's words, with each parameter that they name as the flag for it."""

    known = {*_FLAGS, "master", *(name for each in _DECLARING for name in declared(each))}

    def flag(match: re.Match[str]) -> str:
        if match[1] not in known:  # It is part of a title, say.
            return match[0]
        name, value = _flag(match[1]), match[2] or "True"
        return name if value == "True" else f"--no-{name[2:]}" if value == "False" else f"{name} {value}"

    return _PARAMETER.sub(flag, message)


def add_options(parser: argparse.ArgumentParser, options: type, title: str, *names: str) -> None:
    """Add a flag for each of a class's options, or for those that are named."""
    group = parser.add_argument_group(title)
    for name, option in declared(options).items():
        if name in names or not names:
            group.add_argument(_flag(name), dest=name, help=as_flags(option.describe()), **_parsing(option))


def build(options: type[T], args: argparse.Namespace, **more: Any) -> T:
    """An instance with the values of the flags that `add_options` made of its class."""
    return options(**{name: getattr(args, name) for name in declared(options)}, **more)


def _flag(name: str) -> str:
    return "--" + _FLAGS.get(name, name).replace("_", "-")


def _parsing(option: Option) -> dict[str, Any]:
    if option.kind is bool:
        return {"action": _YesOrNo if option.default is None else "store_true"}
    if option.kind is list:
        return {"action": "append", "default": [], "metavar": option.metavar}
    if option.choices:
        return {"default": option.default, "choices": option.choices}
    parse = _character if option.metavar == "CHAR" else count if option.kind is int else option.kind
    return {"type": parse, "default": option.default, "metavar": option.metavar}


def _character(text: str) -> str:
    return text.replace(r"\t", "\t")


def count(text: str) -> int:
    """An argument type: a whole number that is not negative."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def positive_count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def add_output(parser: argparse.ArgumentParser, default: str, *, of_links: bool = False) -> None:
    endings = ".tsv, .csv, .jsonl, .graphml or .txt" if of_links else ".tsv, .csv, .jsonl or .txt"
    parser.add_argument(
        "-o",
        "--output",
        default=default,
        metavar="PATH",
        help=f"a {endings} file (also with .gz, .bz2 or .zst), a .parquet file, a directory of parts, "
        "or - (default: %(default)s)",
    )
    add_format(parser, of_links=of_links)


def add_ranked_graph(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", metavar="INDEX|GRAPH", help="a graph is a file or a directory of parts")
    parser.add_argument("ranks", nargs="?", metavar="RANKS", help="what pagerank wrote for it; an index has its own")


def add_format(parser: argparse.ArgumentParser, *, of_links: bool = False) -> None:
    """Only a job that writes links can write GraphML."""
    option = declared(FormatOptions)["format"]
    if not of_links:
        option = replace(option, choices=tuple(choice for choice in option.choices if choice != "graphml"))
    parser.add_argument_group("output").add_argument("--format", help=option.describe(), **_parsing(option))


def add_text_options(parser: argparse.ArgumentParser) -> None:
    add_options(parser, TextOptions, "reading text files")
