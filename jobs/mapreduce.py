"""Count letters or find a word with MapReduce, using a process for each split of a file.

The processes write mr-0.itm, mr-1.itm and so on into the working directory. The result
goes to mr.rst.

examples:
  wikigraph mapreduce counter book.txt 4
  wikigraph mapreduce finder book.txt 4 moon
"""

import argparse
import os
import re
import string
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from jobs.cli import arguments, classic
from jobs.cli.console import Console
from jobs.cli.running import main
from minispark.fs import codec
from minispark.mapreduce import MAX_SPLITS, map_reduce
from wikigraph import InputError, UsageError

_OUTPUT_NAME = re.compile(r"mr(\.rst|-\d+\.itm)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "task",
        choices=["counter", "finder"],
        help="counter counts the letters A to Z, and finder finds the lines that have WORD as a whole word",
    )
    parser.add_argument("file", metavar="FILE", help="an uncompressed UTF-8 text file")
    parser.add_argument(
        "splits",
        type=arguments.positive_count,
        metavar="SPLITS",
        help=f"how many pieces to cut the file into, from 1 to {MAX_SPLITS}",
    )
    parser.add_argument("word", nargs="?", metavar="WORD", help="the word that finder looks for")


def run(args: argparse.Namespace, console: Console) -> None:
    needs_word = args.task == "finder"
    if needs_word != bool(args.word) or args.splits > MAX_SPLITS:
        raise UsageError(f"finder needs a WORD, counter takes none, and SPLITS is at most {MAX_SPLITS}")
    _check_input(args.file)
    if args.task == "counter":
        result = map_reduce(args.file, args.splits, count_letters, add_counts)
    else:
        result = map_reduce(args.file, args.splits, partial(find_word, args.word), iter)  # Its reduce only joins.
    print("***** RESULT *****")
    print(f"Result file: {result.path}")
    print("Map worker pids:", *result.map_pids)
    print(f"Reduce worker pid: {result.reduce_pid}")
    print(f"Processing time (us): {result.microseconds}")


def _check_input(path: str) -> None:
    is_in_working_directory = os.path.dirname(os.path.realpath(path)) == os.getcwd()
    if is_in_working_directory and _OUTPUT_NAME.fullmatch(os.path.basename(path)):
        raise UsageError(f"{path} is also an output; copy it to another name")
    os.stat(path)  # A missing file is reported as missing.
    is_compressed = codec(os.path.splitext(path)[1])
    if not os.path.isfile(path) or is_compressed or not classic.is_utf8(path):
        raise InputError(f"{path} cannot be cut into lines by bytes. Give a plain file, saved as UTF-8.")


def count_letters(lines: Iterator[bytes]) -> Iterator[bytes]:
    """The counter's map: a line for each letter, with its count in one split."""
    counts: Counter[str] = Counter()
    while text := b"".join(islice(lines, 1000)).upper():
        counts.update({letter: text.count(ord(letter)) for letter in string.ascii_uppercase})
    return _letter_lines(counts)


def add_counts(lines: Iterator[bytes]) -> Iterator[bytes]:
    """The counter's reduce."""
    counts: Counter[str] = Counter()
    for letter, count in map(bytes.split, lines):
        counts[letter.decode()] += int(count)
    return _letter_lines(counts)


def find_word(word: str, lines: Iterator[bytes]) -> Iterator[bytes]:
    """The finder's map: the lines of one split that have the word."""
    whole_word = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
    return (line.removesuffix(b"\n") + b"\n" for line in lines if whole_word.search(line.decode("utf-8", "replace")))


def _letter_lines(counts: Counter[str]) -> Iterator[bytes]:
    return (f"{letter} {counts[letter]}\n".encode() for letter in string.ascii_uppercase)


if __name__ == "__main__":
    main()
