"""Count the lines of files, including a last line that has no newline.

examples:
  wikigraph linecount graph.tsv ranks/
"""

import argparse

from jobs.cli import classic, engines
from jobs.cli.console import Console
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    classic.add_files(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    with engines.minispark_context(args) as sc:
        print(f"total number of lines: {classic.lines(sc, args.files).count()}")


if __name__ == "__main__":
    main()
