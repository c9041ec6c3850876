"""Write one self-contained HTML page about an index, or about a graph and its ranks.

examples:
  wikigraph report index
  wikigraph report out/graph.tsv out/ranks/
"""

import argparse
import os

import wikigraph
from jobs.cli import arguments, engines
from jobs.cli.console import Console, place
from jobs.cli.indexes import open_index
from jobs.cli.running import main
from minispark.fs import is_part
from wikigraph.options import ListOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_ranked_graph(parser)
    parser.add_argument(
        "-o",
        "--output",
        default="report.html",
        metavar="FILE",
        help="the file to write, or - for standard output (default: %(default)s)",
    )
    arguments.add_options(parser, ListOptions, "the list")
    arguments.add_text_options(parser)
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.web.report import render
    from wikigraph.write.output import write_file

    if args.output != "-" and not args.output.lower().endswith((".html", ".htm")):
        raise wikigraph.UsageError(f"the report is one HTML file, so end {args.output} in .html")
    has_file_of_ranks = args.ranks not in (None, args.graph)
    given = [_name(args.graph), _name(args.ranks)] if has_file_of_ranks else None
    with open_index(args, console) as (wiki, file_system):
        write_file(render(wiki, args.threshold, given).encode(), args.output, file_system)
    console.summary(f"wrote {place(args.output)} in {console.lap()}")


def _name(path: str) -> str:
    """The path without the directories above it, as a report is passed on. Parts have their directory's name."""
    if path == "-":
        return "standard input"
    parent, name = os.path.split(os.path.abspath(path))
    return os.path.basename(parent) if name == "*" or is_part(name) else name


if __name__ == "__main__":
    main()
