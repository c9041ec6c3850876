"""List the pages that a wiki links to but lacks, most linked first.

examples:
  wikigraph wanted index
"""

import argparse
import logging

import wikigraph
from jobs.cli import answers
from jobs.cli.console import Console
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    answers.add_output(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    wiki = wikigraph.Index(args.index)
    if wiki.manifest["partial"]:
        logging.getLogger("wikigraph").warning("the dump was partial, so the wiki may well have these pages")
    table = wiki.wanted(answers.limit_of(args))
    answers.show(table, args, console, total=wiki.manifest["totals"]["wanted"])


if __name__ == "__main__":
    main()
