"""Write one self-contained HTML page about a graph and its ranks.

examples:
  wikigraph report out/graph.tsv out/ranks/
"""

import argparse

from jobs.cli import arguments, engines
from jobs.cli.console import Console, place
from jobs.cli.running import main
from wikigraph.options import ListOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="a file or a directory of parts")
    parser.add_argument("ranks", metavar="RANKS", help="what pagerank wrote for it")
    parser.add_argument("-o", "--output", default="report.html", metavar="FILE", help="or - (default: %(default)s)")
    arguments.add_options(parser, ListOptions, "the list")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.explore.report import write_report

    with engines.open_engine(args, console) as engine:
        graph, ranks = (engines.find_table(engine, args, kind) for kind in ("graph", "ranks"))
        write_report(graph, ranks, args.output, args.threshold)
    console.summary(f"wrote {place(args.output)} in {console.lap()}")


if __name__ == "__main__":
    main()
