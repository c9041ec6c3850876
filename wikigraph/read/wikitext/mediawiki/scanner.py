"""Makes PageLinks of pages by the MediaWiki rules.

The kernel reads the pages, and hands back whatever it is not sure of. A whole page that it hands back is read at once
by the rules in Python. A piece of a page waits among the items until the block is taken. `kernels.links` explains
the items, and the marks, heads and facts that both ways of reading produce.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import regex

from wikigraph.columns.buffer import StringBuffer
from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Ints, new_bytes
from wikigraph.native.jit import is_missing_from_cache
from wikigraph.read.wikitext.mediawiki import rules
from wikigraph.read.wikitext.mediawiki.block import NO_FACTS, NOWHERE, PageLinks
from wikigraph.read.wikitext.mediawiki.brackets import HIDDEN, scope_ends
from wikigraph.read.wikitext.mediawiki.items import PageItems
from wikigraph.read.wikitext.mediawiki.kernels import LINES, NO_ROOM, UNSURE
from wikigraph.read.wikitext.mediawiki.kernels import links as fast
from wikigraph.read.wikitext.mediawiki.kernels import titles as verdicts
from wikigraph.read.wikitext.mediawiki.kernels.titles import COUNTED_VERDICTS, Workspace
from wikigraph.read.wikitext.mediawiki.labels import with_labels_apart
from wikigraph.read.wikitext.mediawiki.tables import kernel_tables
from wikigraph.read.wikitext.mediawiki.templates import names_used
from wikigraph.read.wikitext.mediawiki.titles import Title
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.page_kernels import COLUMNS, MAX_TITLE_BYTES, TEXT
from wikigraph.read.xml.pages import Page, PlainPages
from wikigraph.wiki.conventions import CATEGORY, Conventions
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.site import Site
from wikigraph.wiki.tally import PAGES

# Where the kernel's tally counts the links that are dropped for each reason.
_VERDICT_OF = {
    Drop.INVALID_TITLE: verdicts.INVALID,
    Drop.OTHER_SITE: verdicts.OTHER_WIKI,
    Drop.FILE: verdicts.FILE,
    Drop.SPECIAL_PAGE: verdicts.SPECIAL,
    Drop.TO_ITSELF: verdicts.SELF,
}
# The kernel hands back a page whose templates and tags nest deeper, or that has more tags with lines.
_MOST_NESTING = 1024
_HEADS_BYTES = 1 << 18
_TIME_DIGITS = len("YYYYMMDDhhmmss")


class Settings:
    """What all scanners of a run share.

    `wanted` has the namespaces whose pages and links are asked for, and is None for all.
    If the run `resolves` redirects, a link to a redirect leads on to its target, and a redirect's text is not read.
    If it `reads_categories`, a link that puts its page in a category gets the mark MEMBER, and the pages of categories
    are read even if they are not wanted. If it `reads_labels`, each link comes with its label.
    If it `reads_templates`, each page comes with the names of its templates.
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
        reads_templates: bool = False,
    ) -> None:
        self.wiki = wiki
        self.wanted = wanted
        self.resolves = resolves
        self.drops_red_links = drops_red_links
        self.reads_categories = reads_categories
        self.reads_labels = reads_labels
        self.reads_templates = reads_templates
        self.tables = kernel_tables(
            wiki, wanted, reads_categories=reads_categories, reads_labels=reads_labels, reads_templates=reads_templates
        )

    def wants(self, namespace: int) -> bool:
        return self.wanted is None or namespace in self.wanted

    def reads_text_in(self, namespace: int) -> bool:
        return self.wants(namespace) or (self.reads_categories and namespace == CATEGORY)

    def marked(self, namespace: int, title: str) -> bytes:
        """A title behind the mark that says whether its namespace is wanted."""
        mark = fast.WANTED if self.wants(namespace) else fast.UNWANTED
        return bytes([mark]) + title.encode()


class MediaWikiScanner:
    """The Scanner of the MediaWiki rules. Its blocks are PageLinks."""

    def __init__(self, settings: Settings, _: Dump | None = None) -> None:
        self._settings = settings
        self._wiki = settings.wiki
        self._work = new_workspace()
        self._heads = StringBuffer(_HEADS_BYTES)
        self._items = StringBuffer()
        # These two get an array for each run of pages that is added, with an entry for each page.
        self._item_ends: list[Ints] = []
        self._facts: list[Ints] = []
        # The number of links for each of the kernel's verdicts.
        self._tally = np.zeros(COUNTED_VERDICTS, np.int64)

    @property
    def size(self) -> int:
        return self._heads.size + self._items.size

    def add_plain(self, pages: PlainPages) -> None:
        self._work = with_room_for(self._work, int(pages.lengths(TEXT).max(initial=0)))
        while len(pages.table):
            done, why_stopped = self._run_kernel(pages)
            if why_stopped == NO_ROOM:
                self._heads.grow()
                self._items.grow()
            elif why_stopped == UNSURE:
                self.add_parsed(pages.page(done))
                done += 1
            pages = pages.rows(done)

    def add_parsed(self, page: Page) -> None:
        title, namespace = _title_and_namespace(page, self._wiki)
        redirect, text = rules.read_redirect(page, self._wiki)
        self._heads.extend([self._settings.marked(namespace, title), self._redirect_head(page, redirect)])

        is_read = self._settings.reads_text_in(namespace)
        is_resolved_redirect = redirect is not None and self._settings.resolves
        links: list[rules.Link] = []
        if title and is_read and not is_resolved_redirect:
            if redirect is not None:
                links.append(redirect)
            if rules.has_links(page):
                self._items.extend(self._template_items(text))
                links.extend(rules.text_links(text, title, self._wiki))
        self._items.extend(self._items_of(links))
        self._item_ends.append(np.array([self._items.count]))
        self._facts.append(_facts_of(page, namespace, is_read=is_read))

    def take(self) -> tuple[PageLinks, Counter[str]]:
        heads = self._heads.take()
        facts = np.concatenate([NO_FACTS, *self._facts])
        item_bounds = np.concatenate([np.zeros(1, np.int64), *self._item_ends])
        items = self._read_handed_back(PageItems(self._items.take(), item_bounds), heads)
        templates = None
        if self._settings.reads_templates:
            items, templates = items.with_templates_apart()
        block = PageLinks(heads, facts, items.counts(), items.strings, templates=templates)
        if self._settings.reads_labels:
            block = with_labels_apart(block)

        counts = Counter({PAGES: len(facts)})
        for reason, verdict in _VERDICT_OF.items():
            counts[reason] = int(self._tally[verdict])
        self._item_ends = []
        self._facts = []
        self._tally[:] = 0
        return block, counts

    def _run_kernel(self, pages: PlainPages) -> tuple[int, int]:
        """Add pages until the kernel stops. Returns how many were added, and NO_ROOM or UNSURE if that is not all."""
        output = fast.ScanOutput(
            heads=self._heads.arrays,
            items=self._items.arrays,
            item_ends=np.empty(len(pages.table), np.int64),
            facts=np.empty((len(pages.table), len(fast.FACTS)), np.int64),
            tally=np.empty_like(self._tally),
            total=self._tally,
        )
        counts_so_far = self._heads.count, self._items.count
        reads_redirects = not self._settings.resolves
        done, item_count, why_stopped = fast.read_pages(
            pages, self._settings.tables, self._work, output, counts_so_far, reads_redirects
        )
        self._heads.count += fast.HEADS_A_PAGE * done
        self._items.count = item_count
        self._item_ends.append(output.item_ends[:done].copy())
        self._facts.append(output.facts[:done].copy())
        return done, why_stopped

    def _read_handed_back(self, items: PageItems, heads: Strings) -> PageItems:
        """In place of each piece of wikitext among the items, put the links that the rules find in it."""
        places = items.handed_back()
        if not len(places):
            return items
        replacements = []
        for place, page in zip(places.tolist(), items.pages_of(places).tolist(), strict=True):
            marked_title = heads.text(fast.HEADS_A_PAGE * page)
            replacements.append(self._replacement_for(items.strings.text(place), source=marked_title[1:]))
        return items.replaced(places, replacements)

    def _replacement_for(self, item: str, source: str) -> list[bytes]:
        kind = ord(item[0])
        wikitext = item[1:].replace(chr(LINES), HIDDEN)
        found = self._items_of(_links_in_piece(kind, wikitext, source, self._wiki))
        if self._settings.reads_labels and kind == fast.TARGET_ITEM:
            # The kernel has written this link's label already, as the item before.
            if not found:
                return [bytes([fast.LABEL_ITEM])]  # An empty label keeps the next title from taking that one.
            _label, title = found
            return [title]
        if kind == fast.LINES_ITEM:
            return found + self._template_items(wikitext)
        return found

    def _template_items(self, wikitext: str) -> list[bytes]:
        if not self._settings.reads_templates:
            return []
        return [bytes([fast.TEMPLATE_ITEM]) + name.encode() for name in names_used(wikitext, self._wiki)]

    def _items_of(self, links: Iterable[rules.Link]) -> list[bytes]:
        """The items of the links that have a title. The others are counted in the tally."""
        items = []
        for link in links:
            if isinstance(link, Drop):
                self._tally[_VERDICT_OF[link]] += 1
                continue
            if self._settings.reads_labels:
                items.append(bytes([fast.LABEL_ITEM]) + link.label.encode())
            items.append(self._marked(link))
        return items

    def _redirect_head(self, page: Page, redirect: rules.Link | None) -> bytes:
        if redirect is None:
            return b""
        if isinstance(redirect, Drop):
            return NOWHERE + rules.written_redirect_target(page).encode()
        return self._marked(redirect)

    def _marked(self, title: Title) -> bytes:
        if title.is_membership and self._settings.reads_categories:
            return bytes([fast.MEMBER]) + title.text(self._wiki).encode()
        return self._settings.marked(title.namespace, title.text(self._wiki))


def awaits_compiling() -> bool:
    return is_missing_from_cache(fast.read_pages)


def compile_scanner() -> None:
    """Compile the kernel now. No other takes nearly as long."""
    settings = Settings(Conventions.of(Site()), None, resolves=True, drops_red_links=False)
    empty_page = PlainPages(new_bytes(0), np.zeros((1, COLUMNS), np.int64))
    MediaWikiScanner(settings).add_plain(empty_page)


def new_workspace() -> Workspace:
    """The arrays for a page's text start empty, and grow with the longest page."""
    return Workspace(
        raw=new_bytes(0),
        text=new_bytes(0),
        stack=np.empty((_MOST_NESTING, 3), np.int64),
        lined=np.empty((_MOST_NESTING, 3), np.int64),
        scratch=np.empty((3, 2 * MAX_TITLE_BYTES), np.uint8),
    )


def with_room_for(work: Workspace, text_bytes: int) -> Workspace:
    longest = MAX_TITLE_BYTES + text_bytes
    if longest <= len(work.raw) // 2:
        return work
    return work._replace(raw=new_bytes(2 * longest), text=new_bytes(2 * longest))


def _title_and_namespace(page: Page, wiki: Conventions) -> tuple[str, int]:
    """A page's title as links spell it, and its namespace: that of its `<ns>`, or else that of the title's prefix."""
    title = regex.sub("[\t\r\n]", " ", page.title.strip(" \t\r\n"))
    number = (page.namespace or "").strip()
    namespace = int(number) if regex.fullmatch("-?[0-9]{1,9}", number) else wiki.namespace_of(title)
    return wiki.true_title(title, namespace), namespace


def _facts_of(page: Page, namespace: int, *, is_read: bool) -> Ints:
    """A table of facts that has this page as its one row."""
    page_id = (page.id or "").strip()
    time_digits = regex.sub("[^0-9]", "", page.timestamp)[:_TIME_DIGITS]
    facts = np.empty((1, len(fast.FACTS)), np.int64)
    facts[0, fast.PAGE_ID] = int(page_id) if regex.fullmatch("[0-9]{1,10}", page_id) else -1
    facts[0, fast.PAGE_NAMESPACE] = namespace
    facts[0, fast.PAGE_BYTES] = len(page.text.encode()) if is_read else 0
    facts[0, fast.PAGE_TIME] = int(time_digits or 0)
    return facts


def _links_in_piece(kind: int, wikitext: str, source: str, wiki: Conventions) -> Iterator[rules.Link]:
    """The links in a piece of the page `source` that the kernel has handed back as an item of this kind."""
    if kind == fast.TARGET_ITEM:
        yield rules.target_link(wikitext, source, wiki)
    elif kind == fast.LINES_ITEM:
        yield from rules.text_links(wikitext, source, wiki)
    else:  # A PICTURE_ITEM, whose target the kernel has dealt with already.
        target, _, _ = wikitext.partition("|")
        if rules.target_link(target, source, wiki) is Drop.FILE:
            yield from rules.picture_links(wikitext, len(target) + 1, len(wikitext), scope_ends(wikitext), wiki)
