"""List the pages that are most like one page, by the links that they share.

examples:
  wikigraph related index Moon
"""

import argparse

import wikigraph
from jobs.cli import answers
from jobs.cli.console import Console
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    parser.add_argument("title", metavar="TITLE")
    answers.add_output(parser, "20")


def run(args: argparse.Namespace, console: Console) -> None:
    answers.show(
        wikigraph.Index(args.index).related(args.title, 20 if args.limit is None else args.limit), args, console
    )


if __name__ == "__main__":
    main()
