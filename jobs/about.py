"""Show which wiki an index holds and how it was built, with a sentence to cite.

A source's "published sum" is its checksum at the time of the build, as given by `download`
or by a list of checksums beside the file.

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
