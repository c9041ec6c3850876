"""Compute measures on an index's links, and add them to it as columns.

The columns then behave like the index's own. A new build drops them.

examples:
  wikigraph measure index cheirank hits
  wikigraph pages index --sort hub
  wikigraph measure index bow-tie harmonic depth --from "Solar System"
"""

import argparse

import wikigraph
from jobs.cli import answers, engines
from jobs.cli.column_changes import describe_changes
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.compute.measures import MEASURES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    measures = ". ".join(f"{measure.name}: {measure.description}" for measure in MEASURES.values())
    parser.add_argument("names", nargs="+", metavar="NAME", help=measures.replace("%", "%%"))
    parser.add_argument(
        "--from",
        dest="from_titles",
        action="append",
        default=[],
        metavar="TITLE",
        help="the page from which depth counts. Repeat it to count from the nearest of several",
    )
    engines.add_arguments(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    from wikigraph.index.added_columns.measuring import check_from_titles, measures_named

    check_from_titles(measures_named(args.names), args.from_titles)  # Before Spark, which is slow to start.
    wiki = wikigraph.Index(args.index)
    args.output = args.index  # Scratch files go beside a job's output.
    with engines.open_context(args) as context:
        changes = wiki.measure(*args.names, from_titles=args.from_titles, context=context, progress=console.progress)
    console.summary(*describe_changes(changes), f"measured in {console.lap()}")


if __name__ == "__main__":
    main()
