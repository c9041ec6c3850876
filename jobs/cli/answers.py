"""Prints a question's rows: aligned on a terminal, and else under a header in the format that is asked for."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from jobs.cli import arguments
from jobs.cli.console import Console, place
from wikigraph.errors import counted
from wikigraph.options import PageOptions, declared
from wikigraph.query.alternatives import paths_in

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.write.answers import AnswerRows

_ROWS_ON_A_TERMINAL = 20


def add_index(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", metavar="INDEX", help="the index's directory")


def add_output(
    parser: argparse.ArgumentParser, limit: str | None = "20 on a terminal, otherwise all", *, of_links: bool = False
) -> None:
    """Adds --output and --format. Unless `limit` is None, it also adds --limit, whose default that text describes."""
    group = arguments.add_answer_output(parser, of_links=of_links)
    if limit:
        group.add_argument(
            "--limit", type=arguments.count, metavar="N", help=f"the most rows to write (default: {limit})"
        )


def is_plain(args: argparse.Namespace) -> bool:
    """Whether neither a file nor a format is asked for."""
    return args.output == "-" and not args.format


def is_for_eyes(args: argparse.Namespace) -> bool:
    """Whether the rows go to a terminal, in no particular format."""
    return is_plain(args) and sys.stdout.isatty()


def limit_of(args: argparse.Namespace) -> int | None:
    return _ROWS_ON_A_TERMINAL if args.limit is None and is_for_eyes(args) else args.limit


def filters_of(args: argparse.Namespace) -> dict[str, Any]:
    """The filters of pages that are given."""
    return {name: value for name in declared(PageOptions) if (value := getattr(args, name))}


def listed_files(args: argparse.Namespace) -> list[str]:
    """The files that the filters --in and --not-in read, and that the output may therefore not replace."""
    return [path for value in [*args.in_, *args.not_in] for path in paths_in(value)]


def show(
    table: "pa.Table", args: argparse.Namespace, console: Console, total: int | None = None, inputs: Sequence[str] = ()
) -> None:
    """`total` counts the rows that there would be without a limit. The output may not replace one of the `inputs`."""
    if is_for_eyes(args):
        _show_on_the_terminal(table, console, total)
        return
    from wikigraph.write.answers import AnswerRows

    write(AnswerRows.of(table), args, console, inputs)


def show_pieces(
    schema: "pa.Schema",
    pieces: "Iterable[pa.Table | pa.RecordBatch]",
    args: argparse.Namespace,
    console: Console,
    inputs: Sequence[str] = (),
) -> None:
    """As `show`, for an answer that need not fit in memory. It applies --limit, and takes no more pieces than it needs.

    The job must have the flag --limit.
    """
    from wikigraph.write.answers import AnswerRows

    answer = AnswerRows(schema, pieces)
    limit = limit_of(args)
    if limit is None or not is_for_eyes(args):
        write(answer.first(limit), args, console, inputs)
        return
    table = answer.first(limit + 1).table()  # One more row tells whether the limit left any out.
    _show_on_the_terminal(table.slice(0, min(limit, len(table))), console, None)
    if len(table) > limit:
        console.summary(f"the first {counted(limit, 'row')}; --limit gives more")


def write(answer: "AnswerRows", args: argparse.Namespace, console: Console, inputs: Sequence[str] = ()) -> None:
    """Writes all the rows to --output, in --format."""
    from wikigraph.write.answers import write_answer

    rows = write_answer(answer, args.output, args.format, inputs=inputs, scratch=getattr(args, "scratch", None))
    if args.output != "-":
        console.summary(f"wrote {counted(rows, 'row')} to {place(args.output)}")


def _show_on_the_terminal(table: "pa.Table", console: Console, total: int | None) -> None:
    from jobs.cli.terminal_table import aligned

    console.print(aligned(table))
    rows = counted(len(table), "row")
    if total is not None and total > len(table):
        console.summary(f"{rows} of {total:,}; --limit gives more")
    elif not len(table):
        console.summary(rows)
