"""Write one self-contained HTML page about a graph and its ranks.

examples:
  wikigraph report out/graph.tsv out/ranks/
"""

import argparse

import wikigraph
from jobs import watch
from jobs.cli import arguments, engines
from jobs.cli.console import Console
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="a file or a directory of parts")
    parser.add_argument("ranks", metavar="RANKS", help="what pagerank wrote for it")
    parser.add_argument("-o", "--output", default="report.html", metavar="FILE", help="or - (default: %(default)s)")
    watch.add_threshold(parser)
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    if args.output != "-" and not args.output.lower().endswith((".html", ".htm")):
        raise wikigraph.UsageError(f"the report is one HTML file, so end {args.output} in .html")
    from wikigraph.explore.ranked_graph import open_ranked
    from wikigraph.explore.report import write_report
    from wikigraph.io.destination import Destination, Form

    text = arguments.build(wikigraph.TextOptions, args)
    destination = Destination(args.output, Form.STREAM if args.output == "-" else Form.TEXT)
    with engines.open_engine(args, console) as engine:
        destination.refuse_inputs([args.graph, args.ranks])
        write_report(open_ranked(engine, args.graph, args.ranks, text), destination, args.threshold)
    console.summary(f"wrote {args.output} in {console.lap()}")


if __name__ == "__main__":
    main()
