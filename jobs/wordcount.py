"""Count words, split on white space: the most frequent first, then by word.

examples:
  wikigraph wordcount book.txt --top 20
"""

import argparse
import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from operator import add

from jobs.cli import arguments, classic, engines
from jobs.cli.console import Console
from jobs.cli.running import main
from minispark.fs import find_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--top", type=arguments.count, metavar="K", help="print only the first K words")
    classic.add_files(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    files = find_files(args.files)
    # Splitting text holds the GIL, so it pays to start processes for all but a little of it.
    executor = "processes" if sum(map(os.path.getsize, files)) > 5 << 20 else "local"
    with engines.minispark_context(args, executor) as sc:
        if all(map(classic.is_utf8, files)):
            lines = sc.textFile(files)
        else:
            lines = classic.lines(sc, files).map(lambda line: line.decode("utf-8-sig", "replace"))
        counts = lines.mapPartitions(_count_words).reduceByKey(add).map(lambda pair: (-pair[1], pair[0]))
        first = counts.sortBy(tuple).toLocalIterator() if args.top is None else counts.takeOrdered(args.top)
        classic.write(f"{word}\t{-count}\n".encode() for count, word in first)


def _count_words(lines: Iterator[str]) -> Iterator[tuple[str, int]]:
    """Counter's loop is in C. Taking only so many lines at a time bounds its memory."""
    while batch := list(islice(lines, 200_000)):
        yield from Counter(chain.from_iterable(map(str.split, batch))).items()


if __name__ == "__main__":
    main()
