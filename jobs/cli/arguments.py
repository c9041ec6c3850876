"""Arguments that several jobs take, and the library's objects made of them."""

import argparse
from dataclasses import fields
from typing import Any, TypeVar

import wikigraph

T = TypeVar("T")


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
        help="a .tsv, .csv or .txt file (also with .gz, .bz2 or .zst), a .parquet file, a directory of parts, or - "
        "(default: %(default)s)",
    )


def add_text_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading text files")
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row names the columns (default: if it has the usual names)",
    )
    group.add_argument(
        "--sep",
        type=lambda text: text.replace(r"\t", "\t"),
        metavar="CHAR",
        help="the separator (default: tab; in a file without tabs, detected)",
    )
    group.add_argument("--quoted", action="store_true", help="undo CSV quoting in a tab-separated file")
    group.add_argument("--encoding", metavar="NAME", help="such as cp1252 (default: UTF-8 or UTF-16)")


def build(kind: type[T], args: argparse.Namespace, **given: Any) -> T:
    """One of the library's dataclasses, each field from `given` or else from the flag of its name."""
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    if "text" in names and "text" not in given:
        given["text"] = build(wikigraph.TextOptions, args)
    return kind(**{name: getattr(args, name) for name in names if hasattr(args, name)} | given)
