"""Makes PageLinks of pages: by kernel, and by the rules in Python for what the kernel hands back."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import regex

from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.buffer import StringBuffer
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ints, new_bytes
from wikigraph.options import LinkOptions
from wikigraph.read.wikitext.mediawiki import rules
from wikigraph.read.wikitext.mediawiki.block import NO_FACTS, NOWHERE, PageLinks
from wikigraph.read.wikitext.mediawiki.brackets import HIDDEN, scope_ends
from wikigraph.read.wikitext.mediawiki.kernels import LINES, NO_ROOM, UNSURE
from wikigraph.read.wikitext.mediawiki.kernels import links as fast
from wikigraph.read.wikitext.mediawiki.kernels.titles import HARD, Workspace
from wikigraph.read.wikitext.mediawiki.labels import with_labels_apart
from wikigraph.read.wikitext.mediawiki.tables import kernel_tables
from wikigraph.read.wikitext.mediawiki.titles import Dropped, Title
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.page_kernels import MAX_TITLE_BYTES, TEXT
from wikigraph.read.xml.pages import Page, PlainPages
from wikigraph.wiki.conventions import CATEGORY, Conventions
from wikigraph.wiki.site import Site
from wikigraph.wiki.tally import INVALID_TITLE, OTHER_SITE, PAGES, TO_ITSELF

_REASONS = {
    Dropped.INVALID: INVALID_TITLE,
    Dropped.OTHER_WIKI: OTHER_SITE,
    Dropped.FILE: "showing a file",
    Dropped.SPECIAL: "to a special or media page",
    Dropped.SELF: TO_ITSELF,
}
_NESTING = 1024


class Settings:
    """What all scanners of a run share. `wanted` is None for every namespace.

    If it `reads_categories`, links that put a page in a category have their own mark, and categories' pages are read.
    """

    def __init__(
        self,
        wiki: Conventions,
        wanted: frozenset[int] | None,
        *,
        resolves: bool,
        drops_red_links: bool,
        reads_categories: bool = False,
        reads_labels: bool = False,
    ) -> None:
        self.wiki, self.wanted, self.resolves, self.drops_red_links = wiki, wanted, resolves, drops_red_links
        self.reads_categories, self.reads_labels = reads_categories, reads_labels
        self.tables = kernel_tables(wiki, wanted, reads_categories=reads_categories, reads_labels=reads_labels)

    @staticmethod
    def of(site: Site, options: LinkOptions) -> "Settings":
        wiki, resolves, drops = Conventions.of(site), options.redirects != "keep", options.red_links != "keep"
        drops |= options.ids != "title"  # A missing page has no id.
        return Settings(
            wiki,
            wiki.selection(options.namespaces),
            resolves=resolves,
            drops_red_links=drops,
            reads_labels=options.labels,
        )

    def marked(self, namespace: int, title: str) -> bytes:
        return (
            bytes([fast.WANTED if self.wanted is None or namespace in self.wanted else fast.UNWANTED]) + title.encode()
        )


class MediaWikiScanner:
    """Takes pages one by one or many at once, and gives their PageLinks in blocks."""

    def __init__(self, settings: Settings, _: Dump) -> None:
        self._settings, self._wiki = settings, settings.wiki
        self._heads, self._items = StringBuffer(1 << 18), StringBuffer()
        self._item_ends: list[Ints] = []
        self._facts: list[Ints] = []
        self._tally = np.zeros(HARD, np.int64)
        stack, lined = np.empty((2, _NESTING, 3), np.int64)
        self._work = Workspace(new_bytes(0), new_bytes(0), stack, lined, np.empty((3, 2 * MAX_TITLE_BYTES), np.uint8))

    @property
    def size(self) -> int:
        return self._heads.size + self._items.size

    def add_plain(self, pages: PlainPages) -> None:
        table, heads, items = pages.table, self._heads, self._items
        longest = MAX_TITLE_BYTES + int((table[:, TEXT + 1] - table[:, TEXT]).max(initial=0))
        if longest > len(self._work.raw) // 2:
            self._work = self._work._replace(raw=new_bytes(2 * longest), text=new_bytes(2 * longest))
        item_ends, settings = np.empty(len(table), np.int64), self._settings
        facts, start = np.empty((len(table), len(fast.FACTS)), np.int64), 0
        while start < len(table):
            found = fast.ScanOutput(
                heads.arrays, items.arrays, item_ends, facts, np.empty_like(self._tally), self._tally
            )
            done, items.count, problem = fast.read_pages(
                pages.rows(start), settings.tables, self._work, found, (heads.count, items.count), not settings.resolves
            )
            heads.count += 2 * done
            self._item_ends.append(item_ends[:done].copy())
            self._facts.append(facts[:done].copy())
            start += done
            if problem == NO_ROOM:
                heads.grow()
                items.grow()
            elif problem == UNSURE:
                self.add_parsed(pages.page(start))
                start += 1

    def add_parsed(self, page: Page) -> None:
        title, number = regex.sub("[\t\r\n]", " ", page.title.strip(" \t\r\n")), (page.namespace or "").strip()
        namespace = int(number) if regex.fullmatch("-?[0-9]{1,9}", number) else self._wiki.namespace_of(title)
        title = self._wiki.true_title(title, namespace)
        head = self._settings.marked(namespace, title)
        redirect, text = rules.read_redirect(page, self._wiki)
        links: list[rules.Link] = []
        is_read = head[0] == fast.WANTED or (self._settings.reads_categories and namespace == CATEGORY)
        if title and is_read and (redirect is None or not self._settings.resolves):
            links += [] if redirect is None else [redirect]
            links += rules.text_links(text, title, self._wiki) if rules.has_links(page) else []
        target = self._marked(redirect) if isinstance(redirect, Title) else b"" if redirect is None else NOWHERE
        self._heads.extend([head, target])
        self._items.extend(self._targets(links))
        self._item_ends.append(np.array([self._items.count]))
        page_id, time = (page.id or "").strip(), regex.sub("[^0-9]", "", page.timestamp)[:14]
        size = len(page.text.encode()) * is_read
        facts = int(page_id) if regex.fullmatch("[0-9]{1,10}", page_id) else -1, namespace, size, int(time or 0)
        self._facts.append(np.array([facts]))

    def take(self) -> tuple[PageLinks, Counter[str]]:
        ends = np.concatenate([np.zeros(1, np.int64), *self._item_ends])
        block = self._finish_items(self._heads.take(), ends, self._items.take())
        block = with_labels_apart(block) if self._settings.reads_labels else block
        counts = Counter({PAGES: len(ends) - 1} | {name: int(self._tally[v]) for v, name in _REASONS.items()})
        self._item_ends, self._facts, self._tally[:] = [], [], 0
        return block, counts

    def _finish_items(self, heads: Strings, ends: Ints, items: Strings) -> PageLinks:
        """Put in place of each piece of wikitext the targets that the rules find in it."""
        pieces = np.flatnonzero(items.spans().first_bytes() > fast.UNWANTED)
        facts = np.concatenate([NO_FACTS, *self._facts])
        if not len(pieces):
            return PageLinks(heads, facts, np.diff(ends), items)
        pages = np.searchsorted(ends, pieces, "right") - 1
        found = [
            self._piece_targets(items.text(piece), heads.text(2 * page)[1:])
            for piece, page in zip(pieces.tolist(), pages.tolist(), strict=True)
        ]
        extra = Strings.of(target for targets in found for target in targets)
        counts = np.ones(len(items), np.int64)
        counts[pieces] = list(map(len, found))
        # Not by np.repeat over all items, which would hold the GIL.
        places = np.repeat(pieces - np.arange(len(pieces)), counts[pieces])
        order = np.insert(np.delete(np.arange(len(items)), pieces), places, len(items) + np.arange(len(extra)))
        return PageLinks(
            heads, facts, np.diff(offsets_of(counts)[ends]), Strings.concatenate([items, extra]).take(order)
        )

    def _piece_targets(self, item: str, source: str) -> list[bytes]:
        targets = self._targets(self._links_in(item, source))
        if self._settings.reads_labels and ord(item[0]) == fast.TARGET_ITEM:
            # The kernel has given its label, which no later title must take if this one is dropped.
            return targets[1:] or [bytes([fast.LABEL_ITEM])]
        return targets

    def _links_in(self, item: str, source: str) -> Iterator[rules.Link]:
        kind, text = ord(item[0]), item[1:].replace(chr(LINES), HIDDEN)
        if kind == fast.TARGET_ITEM:
            yield rules.target_link(text, source, self._wiki)
        elif kind == fast.LINES_ITEM:
            yield from rules.text_links(text, source, self._wiki)
        elif rules.target_link(target := text.partition("|")[0], source, self._wiki) is Dropped.FILE:
            yield from rules.picture_links(text, len(target) + 1, len(text), scope_ends(text), self._wiki)

    def _targets(self, links: Iterable[rules.Link]) -> list[bytes]:
        targets = []
        for link in links:
            if isinstance(link, Dropped):
                self._tally[link] += 1
            else:
                targets += [bytes([fast.LABEL_ITEM]) + link.label.encode()] if self._settings.reads_labels else []
                targets.append(self._marked(link))
        return targets

    def _marked(self, title: Title) -> bytes:
        if title.is_membership and self._settings.reads_categories:
            return bytes([fast.MEMBER]) + title.text(self._wiki).encode()
        return self._settings.marked(title.namespace, title.text(self._wiki))
