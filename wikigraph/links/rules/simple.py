"""The simple rules: every innermost `[[target|label]]`, in lower case."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import regex

from wikigraph.columns.blocks import PrintedLinks
from wikigraph.columns.buffer import StringBuffer
from wikigraph.links import LINKS, PAGES
from wikigraph.links.rules import simple_kernels as fast
from wikigraph.links.rules.lowercase import case_table
from wikigraph.links.xml.header import Dump
from wikigraph.links.xml.page_kernels import MAX_TITLE_BYTES
from wikigraph.links.xml.pages import Page, PlainPages
from wikigraph.native.arrays import new_bytes

# `\[\[(?!\[)((?:(?!\[\[|\]\]).)*)\]\]`, written so that it never backtracks.
_LINK = regex.compile(r"\[\[(?!\[)([^\[\]]*+(?:(?:\[(?!\[)|\](?!\]))[^\[\]]*+)*+)\]\]")
_LINE_BREAK = regex.compile(r"[\t\r\n]")
_SPACE = " \t\r\n"

_VERDICTS = {
    fast.KEPT: LINKS,
    fast.EMPTY: "empty",
    fast.SECTION: "with '#'",
    fast.BROKEN_LINE: "with a tab or line break",
    fast.PREFIXED: "with ':'",
}


def judged_links(page: Page) -> Iterator[tuple[str, str, int]]:
    """The source, target and verdict of each link. This is the statement of the rules."""
    source = page.title.strip(_SPACE).lower()
    for link in _LINK.findall(page.text):
        target = link.partition("|")[0].strip(_SPACE).lower()
        if not target or not source:
            verdict = fast.EMPTY
        elif "#" in target:
            verdict = fast.SECTION
        elif _LINE_BREAK.search(source + target):
            verdict = fast.BROKEN_LINE
        elif ":" in target and not target.startswith("category:"):
            verdict = fast.PREFIXED
        else:
            verdict = fast.KEPT
        yield source, target, verdict


class SimpleScanner:
    """Makes PrintedLinks."""

    def __init__(self, _: Dump) -> None:
        self._rows = StringBuffer()
        self._title = new_bytes(2 * MAX_TITLE_BYTES)
        self._pages = 0
        self._tally = np.zeros(len(_VERDICTS), np.int64)

    @property
    def size(self) -> int:
        return self._rows.size

    def add_plain(self, pages: PlainPages) -> None:
        rows, done = self._rows, 0
        tallies = np.empty((len(pages.table), len(_VERDICTS)), np.int64)
        while True:
            count, rows.count = fast.simple_links(
                pages.from_row(done), case_table(), self._title, rows.arrays, rows.count, tallies[done:]
            )
            done += count
            if done == len(pages.table):
                break
            rows.grow()
        self._pages += done
        self._tally += tallies.sum(axis=0)

    def add_parsed(self, page: Page) -> None:
        links = list(judged_links(page))
        self._rows.extend([f"{source}\t{target}\n".encode() for source, target, v in links if v == fast.KEPT])
        self._pages += 1
        self._tally += np.bincount(np.array([verdict for _, _, verdict in links], int), minlength=len(_VERDICTS))

    def take(self) -> tuple[PrintedLinks, Counter[str]]:
        counts = Counter({PAGES: self._pages} | {name: int(self._tally[v]) for v, name in _VERDICTS.items()})
        self._pages = self._tally[:] = 0
        return PrintedLinks(self._rows.take()), counts
