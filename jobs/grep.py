"""Print the lines of files that contain a word.

examples:
  wikigraph grep moon graph.tsv
  wikigraph grep --count moon graph.tsv
"""

import argparse
import os

from jobs.cli import classic, engines
from jobs.cli.console import Console
from jobs.cli.running import main


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD", help="the text to find, also inside longer words. Case matters")
    parser.add_argument("--count", action="store_true", help="print only the number of such lines")
    classic.add_files(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    word = os.fsencode(args.word)
    with engines.minispark_context(args) as sc:
        matches = classic.lines(sc, args.files).filter(lambda line: word in line)
        if args.count:
            print(f"found {matches.count()} matches")
        else:
            classic.write(line.removesuffix(b"\n") + b"\n" for line in matches.toLocalIterator())


if __name__ == "__main__":
    main()
