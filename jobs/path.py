"""Print a shortest chain of links between two pages, a title a line.

The status is 1 if there is none. Case and underscores in titles are forgiven.

examples:
  wikigraph path out/graph.tsv "Apollo 11" Neptune
"""

import argparse

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console, counted
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="a file or a directory of parts")
    parser.add_argument("origin", metavar="FROM")
    parser.add_argument("goal", metavar="TO")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.explore.path import shortest_path
    from wikigraph.graph.builder import read_graph

    with engines.open_engine(args, console) as engine:
        chain = shortest_path(engine, read_graph(engines.find_table(engine, args, "graph")), args.origin, args.goal)
    if chain is None:
        raise wikigraph.WikigraphError(f"no chain of links leads from {args.origin!r} to {args.goal!r}")
    console.end_progress()
    console.print("\n".join(chain))
    console.summary(counted(len(chain) - 1, "link"))


if __name__ == "__main__":
    main()
