"""Compute measures of an index's pages from their links, and add them as columns.

The columns then work like the index's own. Building the index again removes them.

examples:
  wikigraph measure index cheirank hits
  wikigraph pages index --sort hub
  wikigraph measure index bow-tie harmonic depth --from "Solar System"
"""

import argparse
import textwrap

import wikigraph
from jobs.cli import answers, engines
from jobs.cli.column_changes import describe_changes
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.compute.measures import MEASURES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument("names", nargs="+", metavar="NAME", help="a measure to compute")
    parser.add_argument_group("measures", _list_measures())
    parser.add_argument(
        "--from",
        dest="from_titles",
        action="append",
        default=[],
        metavar="TITLE",
        help="the page from which depth is counted. If it is repeated, the nearest page counts",
    )
    engines.add_arguments(parser)


def _list_measures() -> str:
    entries = [
        textwrap.fill(measure.description, 90, initial_indent=f"  {measure.name:<10}", subsequent_indent=12 * " ")
        for measure in MEASURES.values()
    ]
    return "\n".join(["NAME is one of these:", "", *entries])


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
