"""Writes a row `source<TAB>target` for each [[link]] in the XML dumps of a wiki."""

import argparse
import bz2
from collections.abc import Iterator
from functools import reduce
from itertools import groupby
from typing import NamedTuple

import regex
from lxml import etree

from minispark import SparkContext

LINK = regex.compile(
    r"""
    \[\[ (?!\[)                     # the last two of the opening brackets,
    ( (?: (?! \[\[ | \]\] ) . )* )  # a text without double brackets,
    \]\]                            # and the closing brackets
    """,
    regex.VERBOSE | regex.DOTALL,
)


class Revision(NamedTuple):
    """One version of a page."""

    title: str
    timestamp: str
    text: str


def read_revisions(dump: str) -> Iterator[Revision]:
    """The revisions in one file, one at a time. In a tag's name, {*} stands for any XML namespace."""
    open_dump = bz2.open if dump.endswith(".bz2") else open
    with open_dump(dump, "rb") as xml:
        for _, element in etree.iterparse(xml, tag="{*}revision", huge_tree=True):
            page = element.getparent()
            yield Revision(
                title=page.findtext("{*}title"),
                timestamp=element.findtext("{*}timestamp", ""),
                text=element.findtext("{*}text", ""),
            )
            # lxml builds a tree of all that it reads. Drop this revision's content and the earlier pages.
            element.clear()
            while page.getprevious() is not None:
                del page.getparent()[0]


def newer(first: Revision, second: Revision) -> Revision:
    return first if first.timestamp > second.timestamp else second


def read_pages(dump: str) -> Iterator[Revision]:
    """The newest revision of each page. A page's revisions stand together in a dump."""
    for _, revisions in groupby(read_revisions(dump), key=lambda revision: revision.title):
        yield reduce(newer, revisions)


def normalise(title: str) -> str:
    return title.strip(" \t\r\n").lower()


def is_wanted(target: str) -> bool:
    if not target or regex.search(r"[#\t\r\n]", target):
        return False
    return ":" not in target or target.startswith("category:")


def rows_of(page: Revision) -> Iterator[str]:
    source = normalise(page.title)
    for link in LINK.findall(page.text):
        target = normalise(link.split("|")[0])
        if is_wanted(target):
            yield f"{source}\t{target}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", nargs="+", help="files that end in .xml or .bz2")
    parser.add_argument("output", help="a directory that does not exist yet")
    arguments = parser.parse_args()

    with SparkContext(appName="links") as sc:
        dumps = sc.parallelize(arguments.dumps, numSlices=len(arguments.dumps))
        pages = dumps.flatMap(read_pages)
        rows = pages.flatMap(rows_of)
        rows.saveAsTextFile(arguments.output)


if __name__ == "__main__":
    main()
