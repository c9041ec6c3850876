"""Print a shortest chain of links from one page to another, one title a line.

Of several shortest chains, it prints the first that --all would. On an index, that is the
chain whose lowest-ranked page ranks highest. The exit status is 1 if there is no chain.

examples:
  wikigraph path index "Apollo 11" Neptune
  wikigraph path index "Apollo 11" Neptune --all
  wikigraph path out/graph.tsv "Apollo 11" Neptune
"""

import argparse
import logging
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import wikigraph
from jobs.cli import answers, arguments, engines
from jobs.cli.console import Console
from jobs.cli.indexes import open_index
from jobs.cli.running import main
from wikigraph.errors import counted, quoted

if TYPE_CHECKING:
    from wikigraph.query.paths import ShortestPaths

log = logging.getLogger("wikigraph")

_MOST_CHAINS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="an index, or a graph as a file or a directory of part files")
    parser.add_argument("origin", metavar="FROM", help="the page to start from")
    parser.add_argument("goal", metavar="TO", help="the page to reach")
    parser.add_argument(
        "--all", action="store_true", help="print every shortest chain, one a line, with tabs between titles"
    )
    parser.add_argument("--count", action="store_true", help="print only the number of shortest chains")
    answers.add_output(parser, f"{_MOST_CHAINS} chains, with --all")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    _check_flags(args)
    sys.set_int_max_str_digits(0)  # A count of chains can have any number of digits.
    with open_index(args, console) as (wiki, _):
        paths = wiki.shortest_paths(args.origin, args.goal)
        count = paths.count() if args.all or args.count else None
        console.end_progress()
        if args.count:
            print(count)
        if paths.links is None:
            raise wikigraph.WikigraphError(_no_chain(paths))
        if not args.count:
            _show(paths.chains(_limit(args)), args, console)
    if args.all and args.limit is None and count is not None and count > _MOST_CHAINS:
        log.warning("only the first %s chains are given; --limit gives more", f"{_MOST_CHAINS:,}")
    console.summary(_summary(paths.links, count))


def _check_flags(args: argparse.Namespace) -> None:
    if args.count and (args.all or not answers.is_plain(args)):
        raise wikigraph.UsageError("--count prints one number, so it takes none of --all, --output and --format")
    if args.limit is not None and not args.all:
        raise wikigraph.UsageError("--limit is for --all")


def _limit(args: argparse.Namespace) -> int:
    if not args.all:
        return 1
    return _MOST_CHAINS if args.limit is None else int(min(args.limit, sys.maxsize))


def _no_chain(paths: "ShortestPaths") -> str:
    message = f"no chain of links leads from {quoted(paths.origin)} to {quoted(paths.goal)}"
    causes = paths.why_none()
    return f"{message}: {'; '.join(causes)}" if causes else message


def _summary(links: int, chains: int | None) -> str:
    if not links:
        return "FROM and TO are the same page, so no link is needed"
    if chains is None:
        return counted(links, "link")
    return f"{counted(chains, 'chain')} of {counted(links, 'link')}"


def _show(chains: Iterator[list[str]], args: argparse.Namespace, console: Console) -> None:
    """Each chain is written as it is found, since there can be more than memory holds."""
    if answers.is_plain(args):
        separator = "\t" if args.all else "\n"
        for chain in chains:
            console.print(separator.join(chain))
        return
    from wikigraph.query.answer_tables import CHAIN_SCHEMA, chain_tables
    from wikigraph.write.answers import AnswerRows

    answers.write(AnswerRows(CHAIN_SCHEMA, chain_tables(chains)), args, console)


if __name__ == "__main__":
    main()
