"""Flags: those made of the library's options, and a few that several jobs share."""

import argparse
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from jobs.cli.parser import Setting, YesOrNo
from minispark.resources import parse_size
from wikigraph.options import (
    DirectionOptions,
    FormatOptions,
    LinkOptions,
    Option,
    Options,
    PageOptions,
    TextOptions,
    declared,
)
from wikigraph.options.formats import AnswerFormatOptions

T = TypeVar("T")

# The library's parameters whose flags have another name.
_FLAGS = {"from_titles": "from", "from_": "from", "in_": "in", "with_": "with", "context": "master", "write": "once"}
# The parameters that `wikigraph.options` does not declare.
_OTHER_PARAMETERS = "master", "sort", "limit"
# A message names a parameter as `limit=`, `rules="mediawiki"` or `write()`.
_PARAMETER = re.compile(r"""`(?P<name>[a-z_]+)(?:\(\)|="?(?P<value>[\w.+-]*)"?)`""")

# Options that have a group of their own in the help, since several jobs share them.
DAMAGE_OPTIONS = "allow_truncated", "skip_damaged"
GRAPH_OPTIONS = tuple(declared(DirectionOptions))

# The help prints these texts as they are, above a group of flags.
_ABOUT_ROWS = """\
PATH is a .tsv, .csv, .jsonl or .txt file, which may also end in .gz, .bz2 or .zst.
It can also be a .parquet file, a directory for part files, or - for standard output."""
_ABOUT_ANSWERS = """\
PATH is a .tsv, .csv, .jsonl, .wiki or .txt file, which may also end in .gz, .bz2 or .zst.
It can also be a .xlsx or .parquet file, a directory for part files, or - for standard output."""
_ABOUT_FILTERS = """\
Each filter keeps some pages, and a page must pass them all. A filter can be repeated.
Within a value, A|B means "A or B". In a shell, quote a value that has |, < or >."""


def _subclasses_of(base: type[Options]) -> Iterator[type[Options]]:
    """At any depth."""
    for subclass in base.__subclasses__():
        yield subclass
        yield from _subclasses_of(subclass)


def as_flags(message: str) -> str:
    """The library's words, with each parameter that they name as the flag for it."""
    known = {*_FLAGS, *_OTHER_PARAMETERS}
    for options in _subclasses_of(Options):
        known.update(declared(options))

    def as_flag(parameter: re.Match[str]) -> str:
        if parameter["name"] not in known:  # It is part of a title, say.
            return parameter.group()
        flag = _flag(parameter["name"])
        value = parameter["value"]
        if not value or value == "True":
            return flag
        if value == "False":
            return "--no-" + flag.removeprefix("--")
        return f"{flag} {value}"

    return _PARAMETER.sub(as_flag, message)


def add_options(
    parser: argparse.ArgumentParser, options: type, title: str, *names: str, besides: Collection[str] = ()
) -> "argparse._ArgumentGroup":
    """Add a group with a flag for each of a class's options, or for those that are named.

    The options that `besides` names are left out, because another group has them.
    """
    group = parser.add_argument_group(title)
    for name, option in declared(options).items():
        if name not in besides and (name in names or not names):
            group.add_argument(_flag(name), dest=name, help=as_flags(option.describe()), **_parsing(option))
    return group


def build(options: type[T], args: argparse.Namespace, **more: Any) -> T:
    """An instance with the values of the flags that `add_options` made of its class."""
    return options(**{name: getattr(args, name) for name in declared(options)}, **more)


def _flag(name: str) -> str:
    return "--" + _FLAGS.get(name, name).replace("_", "-")


def _parsing(option: Option) -> dict[str, Any]:
    """The arguments of `add_argument` that say how the option's flag is read."""
    if option.kind is bool:
        return {"action": YesOrNo if option.default is None else "store_true"}
    if option.kind is list:
        return {"action": "append", "default": [], "metavar": option.metavar}
    if option.choices:
        return {"default": option.default, "choices": option.choices}
    return {"type": _argument_type(option), "default": option.default, "metavar": option.metavar}


def _argument_type(option: Option) -> Callable[[str], Any]:
    if option.metavar == "CHAR":
        return _character
    return count if option.kind is int else option.kind


def _character(text: str) -> str:
    return text.replace(r"\t", "\t")


def count(text: str) -> int:
    """An argument type: a whole number that is not negative."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def positive_count(text: str) -> int:
    """An argument type: a whole number from 1."""
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def size(text: str) -> int:
    """An argument type: bytes, as in 512M."""
    try:
        in_bytes = parse_size(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    if in_bytes < 1 << 10:
        raise argparse.ArgumentTypeError(f"{text!r} would be {in_bytes} bytes: add a unit, as in 512M or 5G")
    return in_bytes


def setting(text: str) -> Setting:
    """An argument type: KEY=VALUE."""
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return Setting(key, value)


def add_output(parser: argparse.ArgumentParser, default: str, *, of_links: bool = False) -> None:
    group = parser.add_argument_group("writing rows", _ABOUT_ROWS)
    _add_output_path(group, default, of_links=of_links)
    add_format(group, of_links=of_links)


def add_answer_output(parser: argparse.ArgumentParser, *, of_links: bool = False) -> "argparse._ArgumentGroup":
    """As `add_output`, with the formats that only a question writes."""
    group = parser.add_argument_group("output", _ABOUT_ANSWERS)
    _add_output_path(group, "-", of_links=of_links)
    add_format(group, AnswerFormatOptions, of_links=of_links)
    return group


def _add_output_path(group: "argparse._ArgumentGroup", default: str, *, of_links: bool) -> None:
    meaning = "where to write the rows"
    if of_links:
        meaning += ". It can also be a .graphml file, plain or compressed"
    group.add_argument("-o", "--output", default=default, metavar="PATH", help=f"{meaning} (default: %(default)s)")


def add_graphs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "graph",
        nargs="+",
        metavar="GRAPH",
        help="rows of source and target: a file, a directory of part files, an index, or - for standard input",
    )


def add_ranked_graph(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "graph", metavar="INDEX|GRAPH", help="an index, or a graph as a file or a directory of part files"
    )
    parser.add_argument(
        "ranks", nargs="?", metavar="RANKS", help="what `pagerank` wrote for GRAPH. An index needs none"
    )


def add_format(group: "argparse._ArgumentGroup", formats: type = FormatOptions, *, of_links: bool = False) -> None:
    """Only a job that writes links can write GraphML."""
    option = declared(formats)["format"]
    if not of_links:
        option = replace(option, choices=tuple(choice for choice in option.choices if choice != "graphml"))
    group.add_argument("--format", help=option.describe(), **_parsing(option))


def add_text_options(parser: argparse.ArgumentParser) -> None:
    add_options(parser, TextOptions, "reading text files")


def add_graph_options(parser: argparse.ArgumentParser, options: type = DirectionOptions) -> None:
    add_options(parser, options, "reading a graph")


def add_damage_options(parser: argparse.ArgumentParser) -> None:
    add_options(parser, LinkOptions, "damaged dumps", *DAMAGE_OPTIONS)


def add_filters(parser: argparse.ArgumentParser) -> None:
    group = add_options(parser, PageOptions, "filters")
    group.description = _ABOUT_FILTERS
