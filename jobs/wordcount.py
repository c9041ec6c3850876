"""Count the words of files, and print the most frequent first.

Words are split on white space. Words with the same count are sorted by their text.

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

# Splitting text holds the GIL, so above this size it pays to start processes.
_MOST_BYTES_FOR_THREADS = 5 << 20
_LINES_AT_A_TIME = 200_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--top", type=arguments.count, metavar="K", help="print only the first K words")
    classic.add_files(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    files = find_files(args.files)
    size = sum(os.path.getsize(file) for file in files)
    executor = "processes" if size > _MOST_BYTES_FOR_THREADS else "local"
    with engines.minispark_context(args, executor) as sc:
        if all(map(classic.is_utf8, files)):
            lines = sc.textFile(files)
        else:
            lines = classic.lines(sc, files).map(lambda line: line.decode("utf-8-sig", "replace"))
        counts = lines.mapPartitions(_count_words).reduceByKey(add)
        keys = counts.map(_sort_key)
        ordered = keys.sortBy(tuple).toLocalIterator() if args.top is None else keys.takeOrdered(args.top)
        classic.write(f"{word}\t{-negated_count}\n".encode() for negated_count, word in ordered)


def _sort_key(counted_word: tuple[str, int]) -> tuple[int, str]:
    """In the order of these keys, the most frequent words come first."""
    word, count = counted_word
    return -count, word


def _count_words(lines: Iterator[str]) -> Iterator[tuple[str, int]]:
    """Counter's loop is in C. Taking only so many lines at a time bounds its memory."""
    while batch := list(islice(lines, _LINES_AT_A_TIME)):
        words = chain.from_iterable(map(str.split, batch))
        yield from Counter(words).items()


if __name__ == "__main__":
    main()
