"""List the pages that are most like a given page, by shared links and categories.

examples:
  wikigraph related index Moon
"""

import argparse

import wikigraph
from jobs.cli import answers
from jobs.cli.console import Console
from jobs.cli.running import main

_DEFAULT_LIMIT = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument("title", metavar="TITLE", help="the given page")
    answers.add_output(parser, str(_DEFAULT_LIMIT))


def run(args: argparse.Namespace, console: Console) -> None:
    limit = _DEFAULT_LIMIT if args.limit is None else args.limit
    answers.show(wikigraph.Index(args.index).related(args.title, limit), args, console)


if __name__ == "__main__":
    main()
