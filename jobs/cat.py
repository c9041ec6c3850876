"""Print every line of files, unchanged.

examples:
  wikigraph cat ranks/
"""

import argparse

from jobs.cli import classic, engines
from jobs.cli.console import Console
from jobs.cli.running import main
from minispark.formats.splits import FileSplit
from minispark.formats.text import raw_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    classic.add_files(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    with engines.minispark_context(args) as sc:
        classic.write(classic.lines(sc, args.files, lambda path: raw_lines(FileSplit(path))).toLocalIterator())


if __name__ == "__main__":
    main()
