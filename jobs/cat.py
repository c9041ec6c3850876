"""Print every line of files, unchanged.

examples:
  wikigraph cat ranks/
"""

import argparse
from collections.abc import Iterable

from jobs.cli import classic, engines
from jobs.cli.console import Console
from jobs.cli.running import main
from minispark.formats.splits import FileSplit
from minispark.formats.text import raw_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    classic.add_files(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    with engines.minispark_context(args) as sc:
        lines = classic.lines(sc, args.files, read=_unchanged_lines)
        classic.write(lines.toLocalIterator())


def _unchanged_lines(path: str) -> Iterable[bytes]:
    return raw_lines(FileSplit(path))


if __name__ == "__main__":
    main()
