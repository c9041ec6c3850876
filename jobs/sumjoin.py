"""Join two sets of files on one column, and add up another column.

The first half of the files is joined with the rest. For each pair of rows with the same key,
the command prints `key<TAB>sum`, in the order of the first half. Columns are split on white
space and counted from 0.

examples:
  wikigraph sumjoin 0 1 left.txt right.txt
"""

import argparse
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from functools import partial

from jobs.cli import arguments, classic, engines
from jobs.cli.console import Console
from jobs.cli.running import main
from minispark.fs import find_files
from wikigraph import InputError, UsageError

# A row's place, which is its file's number and its line's; and the number that the row has in the column to add up.
Entry = tuple[tuple[int, int], Decimal]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("key", type=arguments.count, metavar="N", help="the column to join on")
    parser.add_argument("value", type=arguments.count, metavar="M", help="the column to add up")
    classic.add_files(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    files = list(enumerate(find_files(args.files)))
    if len(files) < 2:
        raise UsageError("a join needs at least two files")
    half = len(files) // 2
    read = partial(_keyed_entries, args.key, args.value)
    with engines.minispark_context(args) as sc:
        left = sc.readSplits(files[:half], read)
        right = sc.readSplits(files[half:], read)
        joined = left.join(right).sortBy(_places)
        for key, ((_, left_number), (_, right_number)) in joined.toLocalIterator():
            print(f"{key}\t{left_number + right_number}")


def _places(joined: tuple[str, tuple[Entry, Entry]]) -> tuple[tuple[int, int], tuple[int, int]]:
    _, ((left_place, _), (right_place, _)) = joined
    return left_place, right_place


def _keyed_entries(key: int, value: int, file: tuple[int, str]) -> Iterator[tuple[str, Entry]]:
    """The key and the entry of each row of a file. `key` and `value` are the numbers of their columns."""
    file_number, path = file
    for number, line in enumerate(classic.utf8_lines(path), 1):
        try:
            if columns := line.decode("utf-8-sig").split():
                place = file_number, number
                yield columns[key], (place, Decimal(columns[value]))
        except (IndexError, InvalidOperation, UnicodeError) as error:
            problem = f"is not UTF-8 text with a key in column {key} and a number in column {value}"
            raise InputError(f"{path}, line {number}: {line.strip()[:80]!r} {problem}. Mend or remove it.") from error


if __name__ == "__main__":
    main()
