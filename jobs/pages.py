"""List the pages of an index, highest rank first.

A rank of 40 is 40 times the rank of the average page.

examples:
  wikigraph pages index
  wikigraph pages index --category Planets --depth 2
  wikigraph pages index --links-to 'Sun|Moon' --not-category Planets
  wikigraph pages index --where 'bytes<2000' --format wikitext
  wikigraph pages index --orphans --sort bytes --columns title,bytes -o orphans.csv
"""

import argparse

import wikigraph
from jobs.cli import answers, arguments
from jobs.cli.console import Console
from jobs.cli.running import main

_MAIN_COLUMNS = "place", "title", "rank", "links_in", "links_out"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    answers.add_output(parser)
    parser.add_argument(
        "--sort",
        default="rank",
        metavar="COLUMN",
        help="the column to sort by. Texts and ids ascend; other numbers, and lists by their length, descend "
        "(default: rank)",
    )
    parser.add_argument("--reverse", action="store_true", help="sort the other way")
    parser.add_argument(
        "--columns",
        metavar="A,B",
        help="the columns to show (default: the main and added ones on a terminal, otherwise all)",
    )
    arguments.add_filters(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    wiki = wikigraph.Index(args.index)
    filters = answers.filters_of(args)
    order = {"sort": args.sort, "reverse": args.reverse, "limit": answers.limit_of(args)}
    if answers.is_for_eyes(args):
        columns = args.columns or [*_MAIN_COLUMNS, args.sort, *wiki.added_columns]
        table, total = wiki.select_and_count(columns=columns, **order, **filters)
        answers.show(table, args, console, total)
    else:
        table = wiki.select(columns=args.columns, **order, **filters)
        answers.show(table, args, console, inputs=answers.listed_files(args))


if __name__ == "__main__":
    main()
