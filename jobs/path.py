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
from itertools import islice

import wikigraph
from jobs.cli import answers, arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.running import main
from wikigraph.store.layout import is_local_index

_MOST_CHAINS = 1000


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
    from wikigraph.explore.paths import shortest_chains

    if args.count and (args.all or not answers.is_plain(args)):
        raise wikigraph.UsageError("--count prints one number, so it takes none of --all, --output and --format")
    if args.limit is not None and not args.all:
        raise wikigraph.UsageError("--limit is for --all")
    with engines.open_store(args, console) as (store, _):
        origin, goal = store.find(args.origin), store.find(args.goal)
        chains: Iterator[list[int]]
        if args.all or args.count or is_local_index(args.graph):
            chains = iter((found := shortest_chains(store.links_out, store.links_in, origin, goal)) or ())
        else:  # Without ranks to go by, each page is reached from the first that can reach it.
            found = shortest_chains(store.links_in, store.links_out, goal, origin)
            chains = (chain[::-1] for chain in found.by_number()) if found else iter(())
        limit = 0 if args.count else 1 if not args.all else _MOST_CHAINS if args.limit is None else args.limit
        titled = [store.pages.titles(chain) for chain in islice(chains, min(limit, sys.maxsize))]
        count = found.count() if found and (args.all or args.count) else 0
    sys.set_int_max_str_digits(0)
    console.end_progress()
    if args.count:
        print(count)
    if not found:
        raise wikigraph.WikigraphError(f"no chain of links leads from {args.origin!r} to {args.goal!r}")
    _show(titled, args, console)
    if args.all and args.limit is None and count > len(titled):
        logging.getLogger("wikigraph").warning("only the first %s chains are given; --limit gives more", f"{limit:,}")
    console.summary(f"{counted(count, 'chain')} of " * bool(count) + counted(len(found.steps), "link"))


def _show(chains: list[list[str]], args: argparse.Namespace, console: Console) -> None:
    if answers.is_plain(args):
        for chain in chains:
            console.print(("\t" if args.all else "\n").join(chain))
        return
    import numpy as np

    from wikigraph.columns.arrow import number_array, table_of, text_array

    titles = text_array([title for chain in chains for title in chain])
    numbers, steps = np.divmod(np.arange(len(titles)), len(chains[0]) if chains else 1)
    answers.show(table_of(chain=number_array(numbers + 1), step=number_array(steps), title=titles), args, console)


if __name__ == "__main__":
    main()
