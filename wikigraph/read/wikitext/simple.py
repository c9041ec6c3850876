"""The simple rules: every innermost `[[target|label]]`, in lower case."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import regex

from wikigraph.columns.blocks import Block, Links, PrintedLinks
from wikigraph.columns.buffer import StringBuffer
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import new_bytes
from wikigraph.read.wikitext import simple_kernels as fast
from wikigraph.read.wikitext.lowercase import case_table
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.page_kernels import MAX_TITLE_BYTES, TEXT, TITLE
from wikigraph.read.xml.pages import Page, PlainPages
from wikigraph.wiki.tally import LABEL, LINKS, PAGES

# `\[\[(?!\[)((?:(?!\[\[|\]\]).)*)\]\]`, written so that it never backtracks.
_LINK = regex.compile(r"\[\[(?!\[)([^\[\]]*+(?:(?:\[(?!\[)|\](?!\]))[^\[\]]*+)*+)\]\]")
_LINE_BREAK = regex.compile(r"[\t\r\n]")
_SPACE = " \t\r\n"
# The bytes that the copies of one page's title may take.
_MOST_PRINTED = 32 << 20
_SHORTEST_LINK = len("[[a]]")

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
    """Makes PrintedLinks. But a long title is not printed with each of very many links: those share it, as Links."""

    def __init__(self, _: Dump) -> None:
        self._rows = StringBuffer()
        self._title = new_bytes(2 * MAX_TITLE_BYTES)
        self._blocks: list[Block] = []
        self._pages = 0
        self._tally = np.zeros(len(_VERDICTS), np.int64)

    @property
    def size(self) -> int:
        return self._rows.size + sum(block.size for block in self._blocks)

    def add_plain(self, pages: PlainPages) -> None:
        titles, texts = (pages.table[:, column + 1] - pages.table[:, column] for column in (TITLE, TEXT))
        start = 0
        for row in np.flatnonzero(titles * (texts // _SHORTEST_LINK) > _MOST_PRINTED).tolist():
            self._print(pages.rows(start, row))
            self.add_parsed(pages.page(row))
            start = row + 1
        self._print(pages.rows(start))

    def add_parsed(self, page: Page) -> None:
        links = list(judged_links(page))
        kept = [(source, target) for source, target, verdict in links if verdict == fast.KEPT]
        if len(page.title) * len(kept) > _MOST_PRINTED // 8:
            source = Strings.of([kept[0][0].encode()]).spans().select(np.zeros(len(kept), np.int64))
            self._blocks += (
                PrintedLinks(self._rows.take()),
                Links(source, Strings.of(t.encode() for _, t in kept).spans()),
            )
        else:
            self._rows.extend([f"{source}\t{target}\n".encode() for source, target in kept])
        self._pages += 1
        self._tally += np.bincount(np.array([verdict for _, _, verdict in links], int), minlength=len(_VERDICTS))

    def take(self) -> tuple[Block, Counter[str]]:
        counts = Counter({PAGES: self._pages} | {name: int(self._tally[v]) for v, name in _VERDICTS.items()})
        self._pages = self._tally[:] = 0
        blocks, self._blocks = [*self._blocks, PrintedLinks(self._rows.take())], []
        return blocks[0] if len(blocks) == 1 else Links.concatenate(blocks), counts

    def _print(self, pages: PlainPages) -> None:
        rows, done = self._rows, 0
        tallies = np.empty((len(pages.table), len(_VERDICTS)), np.int64)
        while True:
            count, rows.count = fast.simple_links(
                pages.rows(done), case_table(), self._title, rows.arrays, rows.count, tallies[done:]
            )
            done += count
            if done == len(pages.table):
                break
            rows.grow()
        self._pages += done
        self._tally += tallies.sum(axis=0)


class LabelScanner:
    """Makes Links that have labels. Unlike the links alone, these are found without a kernel."""

    def __init__(self, _: Dump) -> None:
        self._texts, self._sources, self._counts = StringBuffer(), [np.empty(0, np.int64)], Counter[str]()
        self._targets = StringBuffer()

    @property
    def size(self) -> int:
        return self._texts.size + self._targets.size

    def add_plain(self, pages: PlainPages) -> None:
        for row in range(len(pages.table)):
            self.add_parsed(pages.page(row))

    def add_parsed(self, page: Page) -> None:
        links = list(zip(judged_links(page), _LINK.findall(page.text), strict=True))
        kept = [(target, link.split("|", 1)[-1]) for (_, target, verdict), link in links if verdict == fast.KEPT]
        self._sources.append(np.full(len(kept), self._texts.count))
        self._texts.extend([page.title.strip(_SPACE).lower().encode()])
        self._targets.extend([_LINE_BREAK.sub(" ", text).encode() for pair in kept for text in pair])
        self._counts.update([PAGES, *(_VERDICTS[verdict] for (_, _, verdict), _ in links)])

    def take(self) -> tuple[Block, Counter[str]]:
        sources, both = self._texts.take().spans().select(np.concatenate(self._sources)), self._targets.take().spans()
        counts, self._counts, self._sources = self._counts, Counter(), self._sources[:1]
        return Links(sources, both.select(slice(0, None, 2)), {LABEL: both.select(slice(1, None, 2))}), counts
