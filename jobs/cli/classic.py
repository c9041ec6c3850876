"""What the classic RDD jobs share: their arguments, an RDD of their files' lines, and standard output."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator

from jobs.cli import engines
from minispark import RDD, SparkContext
from minispark.fs import find_files
from minispark.fs.codecs import open_file
from wikigraph.io.text import AsUtf8, encoding_of


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a plain or compressed file, or a directory of files")
    engines.add_minispark(parser, metrics="metrics.log")


def lines(sc: SparkContext, paths: list[str], read: Callable[[str], Iterable[bytes]] | None = None) -> RDD:
    """A partition for each file, holding its lines as bytes with their ends. By default they are in UTF-8."""
    return sc.readSplits(find_files(paths), read or utf8_lines)


def utf8_lines(path: str) -> Iterator[bytes]:
    """The lines of a file. One that starts as UTF-16 is converted."""
    with open_file(path) as file:
        encoding = encoding_of(file.peek(4)[:4])  # type: ignore[attr-defined]
        yield from file if encoding == "utf-8" else io.BufferedReader(AsUtf8(file, encoding))


def is_utf8(path: str) -> bool:
    """Whether a file can be cut at its LF bytes. A pipe is not looked into."""
    if not os.path.isfile(path):
        return True
    with open_file(path) as file:
        return encoding_of(file.read(4)) == "utf-8"


def write(pieces: Iterable[bytes]) -> None:
    """Writes to standard output, past Python's text layer, which could change the bytes."""
    with open(sys.stdout.fileno(), "wb", closefd=False) as out:
        out.writelines(pieces)
