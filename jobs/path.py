"""Print a shortest chain of links between two pages, a title a line.

On an index, it is the chain whose weakest page ranks highest. The status is 1 if there is none.

examples:
  wikigraph path index "Apollo 11" Neptune
  wikigraph path index "Apollo 11" Neptune --all
  wikigraph path out/graph.tsv "Apollo 11" Neptune
"""

import argparse
import logging
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import wikigraph
from jobs.cli import answers, arguments, engines
from jobs.cli.console import Console, counted, place
from jobs.cli.running import main
from wikigraph.errors import quoted
from wikigraph.store.layout import is_local_index

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.query.paths import Chains
    from wikigraph.store.store import Store

log = logging.getLogger("wikigraph")

_MOST_CHAINS = 1000
_TITLES_REMEMBERED = 1 << 16
_ROWS_AT_A_TIME = 1 << 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="an index; or a file or a directory of parts")
    parser.add_argument("origin", metavar="FROM")
    parser.add_argument("goal", metavar="TO")
    parser.add_argument("--all", action="store_true", help="every shortest chain, one a line with tabs")
    parser.add_argument("--count", action="store_true", help="only how many shortest chains there are")
    answers.add_output(parser, f"{_MOST_CHAINS} chains, with --all")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    if args.count and (args.all or not answers.is_plain(args)):
        raise wikigraph.UsageError("--count prints one number, so it takes none of --all, --output and --format")
    if args.limit is not None and not args.all:
        raise wikigraph.UsageError("--limit is for --all")
    sys.set_int_max_str_digits(0)  # A count of chains can have any number of digits.
    with engines.open_store(args, console) as (store, _):
        origin, goal = store.find(args.origin), store.find(args.goal)
        found, chains = _search(store, origin, goal, args)
        count = found.count() if found and (args.all or args.count) else 0
        console.end_progress()
        if args.count:
            print(count)
        if not found:
            raise wikigraph.WikigraphError(_no_chain(store, origin, goal))
        if not args.count:
            _show(_titled(store, islice(chains, _limit(args))), args, console)
    if args.limit is None and args.all and count > _MOST_CHAINS:
        log.warning("only the first %s chains are given; --limit gives more", f"{_MOST_CHAINS:,}")
    links = counted(len(found.steps), "link")
    if origin == goal:
        console.summary("FROM and TO are the same page, so no link is needed")
    else:
        console.summary(f"{counted(count, 'chain')} of {links}" if count else links)


def _search(
    store: "Store", origin: int, goal: int, args: argparse.Namespace
) -> tuple["Chains | None", Iterator[list[int]]]:
    """What was found, and its chains in the order in which they are printed."""
    from wikigraph.query.paths import shortest_chains

    if args.all or args.count or is_local_index(args.graph):
        found = shortest_chains(store.links_out, store.links_in, origin, goal)
        return found, iter(found or ())
    # Without ranks to go by, each page is reached from the first that can reach it.
    found = shortest_chains(store.links_in, store.links_out, goal, origin)
    return found, (chain[::-1] for chain in (found.by_number() if found else ()))


def _limit(args: argparse.Namespace) -> int:
    if not args.all:
        return 1
    return _MOST_CHAINS if args.limit is None else int(min(args.limit, sys.maxsize))


def _no_chain(store: "Store", origin: int, goal: int) -> str:
    from wikigraph.query.paths import why_no_chain

    message = f"no chain of links leads from {quoted(store.pages.title(origin))} to {quoted(store.pages.title(goal))}"
    causes = why_no_chain(store, origin, goal)
    return f"{message}: {'; '.join(causes)}" if causes else message


def _titled(store: "Store", chains: Iterator[list[int]]) -> Iterator[list[str]]:
    title = lru_cache(_TITLES_REMEMBERED)(store.pages.title)
    return (list(map(title, chain)) for chain in chains)


def _show(chains: Iterator[list[str]], args: argparse.Namespace, console: Console) -> None:
    """Each chain is written as it is found, since there can be more than memory holds."""
    if answers.is_plain(args):
        separator = "\t" if args.all else "\n"
        for chain in chains:
            console.print(separator.join(chain))
        return
    from wikigraph.write.output import write_tables

    columns = {"chain": "int64", "step": "int64", "title": "large_string"}
    rows = write_tables(columns, _as_rows(chains), args.output, args.format)
    if args.output != "-":
        console.summary(f"wrote {counted(rows, 'row')} to {place(args.output)}")


def _as_rows(chains: Iterator[list[str]]) -> Iterator["pa.Table"]:
    """A row for each title of each chain, some thousands at a time. All chains are equally long."""
    import numpy as np

    from wikigraph.columns.arrow import number_array, table_of, text_array

    rows = 0
    for first in chains:
        batch = [first, *islice(chains, _ROWS_AT_A_TIME // len(first))]
        titles = [title for chain in batch for title in chain]
        numbers, steps = np.divmod(np.arange(rows, rows + len(titles)), len(first))
        yield table_of(chain=number_array(numbers + 1), step=number_array(steps), title=text_array(titles))
        rows += len(titles)


if __name__ == "__main__":
    main()
