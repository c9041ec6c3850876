"""Show what an index is of and what built it, with a sentence to cite in a paper.

A source's published sum is the checksum that `download`, or a list of sums beside the
file, gave when the index was built.

examples:
  wikigraph about index
  wikigraph about index -o about.csv
"""

import argparse

import wikigraph
from jobs.cli import answers
from jobs.cli.console import Console
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answers.add_index(parser)
    answers.add_output(parser, limit=None)


def run(args: argparse.Namespace, console: Console) -> None:
    answers.show(wikigraph.Index(args.index).about(), args, console)


if __name__ == "__main__":
    main()
