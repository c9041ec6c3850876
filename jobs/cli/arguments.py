"""Flags: those made of the library's options, and a few that several jobs share."""

import argparse
import re
from typing import Any, TypeVar

from wikigraph import LinkGraph, PageRank
from wikigraph.options import FormatOptions, HitsOptions, Option, Options, TextOptions, declared

T = TypeVar("T")

_FLAGS = {"from_titles": "from", "context": "master", "write": "once"}
_DECLARING = LinkGraph, PageRank, HitsOptions, *Options.__subclasses__()
_PARAMETER = re.compile(r"""`([a-z_]+)(?:\(\)|="?([\w.+-]*)"?)`""")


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
        return {"action": argparse.BooleanOptionalAction if option.default is None else "store_true"}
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


def add_output(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "-o",
        "--output",
        default=default,
        metavar="PATH",
        help="a .tsv, .csv, .jsonl or .txt file (also with .gz, .bz2 or .zst), a .parquet file, a directory of parts, "
        "or - (default: %(default)s)",
    )
    add_format(parser)


def add_ranked_graph(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", metavar="INDEX|GRAPH", help="a graph is a file or a directory of parts")
    parser.add_argument("ranks", nargs="?", metavar="RANKS", help="what pagerank wrote for it; an index has its own")


def add_format(parser: argparse.ArgumentParser) -> None:
    add_options(parser, FormatOptions, "output")


def add_text_options(parser: argparse.ArgumentParser) -> None:
    add_options(parser, TextOptions, "reading text files")
