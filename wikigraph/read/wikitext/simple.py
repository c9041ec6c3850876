"""The simple rules: every innermost `[[target|label]]` is a link, and titles are in lower case.

`judge_page` states the rules. The scanners apply them, by `simple_kernels` where they can.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
import regex

from wikigraph.columns.arrays import concatenated
from wikigraph.columns.blocks import Block, Links, PrintedLinks
from wikigraph.columns.buffer import StringBuffer
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ints, new_bytes
from wikigraph.read.wikitext import simple_kernels as fast
from wikigraph.read.wikitext.lowercase import case_table
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.page_kernels import MAX_TITLE_BYTES, TEXT, TITLE
from wikigraph.read.xml.pages import Page, PlainPages
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.link_texts import EndingLetters, without_emphasis
from wikigraph.wiki.tally import LABEL, LINKS, PAGES

# `\[\[(?!\[)((?:(?!\[\[|\]\]).)*)\]\]`, written so that it never backtracks.
_LINK = regex.compile(r"\[\[(?!\[)([^\[\]]*+(?:(?:\[(?!\[)|\](?!\]))[^\[\]]*+)*+)\]\]")
_LINE_BREAK = regex.compile(r"[\t\r\n]")
_SPACE = " \t\r\n"
# The bytes that the copies of one page's title may take, when each of its links is printed as a line.
_MOST_PRINTED = 32 << 20
# The same in characters, each of which may take several bytes.
_MOST_PRINTED_CHARACTERS = _MOST_PRINTED // 8
_SHORTEST_LINK = len("[[a]]")

# The key under which links are counted, for each verdict.
_VERDICTS = {
    fast.KEPT: LINKS,
    fast.EMPTY: Drop.EMPTY,
    fast.SECTION: Drop.WITH_HASH,
    fast.BROKEN_LINE: Drop.WITH_LINE_BREAK,
    fast.PREFIXED: Drop.WITH_COLON,
}


class JudgedPage(NamedTuple):
    """`verdicts` has an entry for each link of the page `source`.

    The links that are kept have one in `targets`, and one in `links`, whose group 1 is all that stood in the brackets.
    """

    source: str
    verdicts: list[int]
    targets: list[str]
    links: list[regex.Match[str]]


def judge_page(page: Page) -> JudgedPage:
    source = page.title.strip(_SPACE).lower()
    judged = JudgedPage(source, verdicts=[], targets=[], links=[])
    for link in _LINK.finditer(page.text):
        written = link[1]
        target, _, _ = written.partition("|")
        target = target.strip(_SPACE).lower()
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
            judged.targets.append(target)
            judged.links.append(link)
        judged.verdicts.append(verdict)
    return judged


class SimpleScanner:
    """The Scanner of the simple rules. It prints each link as a line where it finds it, and so makes PrintedLinks.

    A page with a long title and very many links would take too much memory that way. Its links become Links, whose
    rows share one copy of the title.
    """

    def __init__(self, _: Dump) -> None:
        self._lines = StringBuffer()
        # The rows that come before `_lines`. There are some only after such a page.
        self._earlier_blocks: list[Block] = []
        self._page_count = 0
        self._tally = np.zeros(len(_VERDICTS), np.int64)
        self._title_scratch = new_bytes(2 * MAX_TITLE_BYTES)

    @property
    def size(self) -> int:
        return self._lines.size + sum(block.size for block in self._earlier_blocks)

    def add_plain(self, pages: PlainPages) -> None:
        most_links = pages.lengths(TEXT) // _SHORTEST_LINK
        may_print_too_much = pages.lengths(TITLE) * most_links > _MOST_PRINTED
        start = 0
        for row in np.flatnonzero(may_print_too_much).tolist():
            self._print_by_kernel(pages.rows(start, row))
            self.add_parsed(pages.page(row))
            start = row + 1
        self._print_by_kernel(pages.rows(start))

    def add_parsed(self, page: Page) -> None:
        source, verdicts, targets, _ = judge_page(page)
        if len(page.title) * len(targets) > _MOST_PRINTED_CHARACTERS:
            self._earlier_blocks.append(PrintedLinks(self._lines.take()))
            self._earlier_blocks.append(_links_that_share(source, targets))
        else:
            self._lines.extend([f"{source}\t{target}\n".encode() for target in targets])
        self._page_count += 1
        self._tally += np.bincount(np.array(verdicts, int), minlength=len(_VERDICTS))

    def take(self) -> tuple[Block, Counter[str]]:
        block: Block = PrintedLinks(self._lines.take())
        if self._earlier_blocks:
            block = Links.concatenate([*self._earlier_blocks, block])
        counts = Counter({PAGES: self._page_count})
        for verdict, key in _VERDICTS.items():
            counts[key] = int(self._tally[verdict])
        self._earlier_blocks = []
        self._page_count = 0
        self._tally[:] = 0
        return block, counts

    def _print_by_kernel(self, pages: PlainPages) -> None:
        lines = self._lines
        tallies = np.empty((len(pages.table), len(_VERDICTS)), np.int64)
        done = 0
        while True:
            added, lines.count = fast.simple_links(
                pages.rows(done), case_table(), self._title_scratch, lines.arrays, lines.count, tallies[done:]
            )
            done += added
            if done == len(pages.table):
                break
            lines.grow()
        self._page_count += done
        self._tally += tallies.sum(axis=0)


def _links_that_share(source: str, targets: list[str]) -> Links:
    one_source = Strings.of([source.encode()]).spans()
    sources = one_source.select(np.zeros(len(targets), np.int64))
    return Links(sources, Strings.of(target.encode() for target in targets).spans())


class LabelScanner:
    """The Scanner of the simple rules for links with their labels. It makes Links, and has no kernel."""

    def __init__(self, ending_letters: EndingLetters, _: Dump) -> None:
        self._ending_letters = ending_letters
        self._titles = StringBuffer()
        # For each page, an array that has the page's number in `_titles` once for each of its links.
        self._sources: list[Ints] = []
        # Two strings for each link: its target, and then its label.
        self._targets_and_labels = StringBuffer()
        self._counts = Counter[str]()

    @property
    def size(self) -> int:
        return self._titles.size + self._targets_and_labels.size

    def add_plain(self, pages: PlainPages) -> None:
        for row in range(len(pages.table)):
            self.add_parsed(pages.page(row))

    def add_parsed(self, page: Page) -> None:
        judged = judge_page(page)
        texts = []
        for target, link in zip(judged.targets, judged.links, strict=True):
            label = link[1].split("|", 1)[-1]  # Without a pipe, it is the target as written.
            label = without_emphasis(label) + self._ending_letters.ending_at(page.text, link.end())
            texts.append(target.encode())
            texts.append(_LINE_BREAK.sub(" ", label).encode())
        self._targets_and_labels.extend(texts)
        self._sources.append(np.full(len(judged.targets), self._titles.count))
        self._titles.extend([judged.source.encode()])
        self._counts[PAGES] += 1
        self._counts.update([_VERDICTS[verdict] for verdict in judged.verdicts])

    def take(self) -> tuple[Block, Counter[str]]:
        page_of_link = concatenated(self._sources, np.int64)
        sources = self._titles.take().spans().select(page_of_link)
        texts = self._targets_and_labels.take().spans()
        targets = texts.select(slice(0, None, 2))
        labels = texts.select(slice(1, None, 2))
        counts = self._counts
        self._sources = []
        self._counts = Counter()
        return Links(sources, targets, {LABEL: labels}), counts
