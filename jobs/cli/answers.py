"""Prints a question's rows: aligned on a terminal, and else under a header in the format that is asked for."""

import argparse
import sys
import unicodedata
from typing import TYPE_CHECKING, Any

from jobs.cli import arguments
from jobs.cli.console import Console, counted, place
from wikigraph.write.terminal import printable

if TYPE_CHECKING:
    import pyarrow as pa


ON_A_TERMINAL = 20
_WIDEST = 60


def add_index(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", metavar="INDEX", help="a directory that `wikigraph index` wrote")


def add_output(parser: argparse.ArgumentParser, limit: str | None = "20 on a terminal, otherwise all") -> None:
    arguments.add_output(parser, "-")
    if limit:
        parser.add_argument("--limit", type=arguments.count, metavar="N", help=f"rows to give (default: {limit})")


def is_plain(args: argparse.Namespace) -> bool:
    """Whether neither a file nor a format is asked for."""
    return args.output == "-" and not args.format


def is_for_eyes(args: argparse.Namespace) -> bool:
    return is_plain(args) and sys.stdout.isatty()


def limit_of(args: argparse.Namespace) -> int | None:
    return ON_A_TERMINAL if args.limit is None and is_for_eyes(args) else args.limit


def show(table: "pa.Table", args: argparse.Namespace, console: Console, total: int | None = None) -> None:
    """`total` counts the rows that there would be without a limit."""
    from wikigraph.write.output import write_table

    if is_for_eyes(args):
        console.print(aligned(table))
    else:
        write_table(table, args.output, args.format, [getattr(args, name) for name in ("old", "new") if name in args])
    cut = f" of {total:,}; --limit gives more" if total is not None and total > len(table) else ""
    if args.output != "-":
        console.summary(f"wrote {counted(len(table), 'row')} to {place(args.output)}")
    elif is_for_eyes(args) and (cut or not len(table)):
        console.summary(counted(len(table), "row") + cut)


def aligned(table: "pa.Table") -> str:
    columns = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        cells, is_text = [name, *map(_cell, column.to_pylist())], "string" in str(column.type)
        if name == "page_id":
            cells = [cell.replace(",", "") for cell in cells]
        width = min(_WIDEST, max(map(_width, cells)))
        spaces = (" " * (width - _width(cell)) for cell in cells)
        columns.append([cell + gap if is_text else gap + cell for cell, gap in zip(cells, spaces, strict=True)])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.3f}" if abs(value) >= 0.01 or not value else f"{value:.2e}"
    if isinstance(value, int):
        return f"{value:,}"
    return printable("; ".join(value) if isinstance(value, list) else value or "")


def _width(text: str) -> int:
    """In a terminal's cells: Chinese takes two a character, and an accent none."""
    shown = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in shown)
