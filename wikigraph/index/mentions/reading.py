"""Reads the dumps once. Each article's prose and anchors then wait in the engine's cache for the later passes."""

import logging
import os
from collections import Counter
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from minispark import RDD, Broadcast
from wikigraph.columns.arrays import concatenated, offsets_of
from wikigraph.columns.strings import Strings
from wikigraph.compute.suggesting.articles import Articles, CompressedStrings, PageAnchors
from wikigraph.compute.suggesting.list_kernels import owners_of_items
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, counted
from wikigraph.index.mentions.dumps import OpenDumps
from wikigraph.index.title_rows import NamedPages
from wikigraph.native.arrays import NO_ROW, Allocator, Flags, Int32s
from wikigraph.read.wikitext.mediawiki.kernels.links import PAGE_BYTES, WANTED
from wikigraph.read.wikitext.mediawiki.scanner import Settings
from wikigraph.read.wikitext.prose.scanner import TOO_DEEP, PagesWithProse, ProseScanner
from wikigraph.read.xml.header import Dump
from wikigraph.read.xml.pages import Page, PlainPages
from wikigraph.read.xml.reading import DumpReading
from wikigraph.store.store import Store

log = logging.getLogger(__name__)

_NOT_IN_INDEX = "articles that the index lacks"
_CHANGED = "articles of another length"


@dataclass(frozen=True)
class CachedArticles:
    """`blocks` is an RDD of `block_count` Articles, in the order of the dump. No page comes twice."""

    blocks: RDD
    block_count: int
    article_count: int
    anchor_count: int
    prose_bytes: int


class _IndexForTasks:
    """Apache Spark's workers open the index for themselves, since its mapped files cannot be sent to them."""

    def __init__(self, path: str, allocate: Allocator = np.zeros) -> None:
        self.store = Store(path)
        self.names = NamedPages(self.store, allocate)

    def __reduce__(self) -> tuple[type["_IndexForTasks"], tuple[str]]:
        return _IndexForTasks, (self.store.name,)


class _ArticleScanner:
    """The Scanner whose blocks are Articles. It keeps only the pages and the links that the index knows."""

    def __init__(self, settings: Settings, index: Broadcast[_IndexForTasks], dump: Dump) -> None:
        self._scanner = ProseScanner(settings, dump)
        self._index = index.value

    @property
    def size(self) -> int:
        return self._scanner.size

    def add_plain(self, pages: PlainPages) -> None:
        self._scanner.add_plain(pages)

    def add_parsed(self, page: Page) -> None:
        self._scanner.add_parsed(page)

    def take(self) -> tuple[Articles, Counter[str]]:
        scanned, counts = self._scanner.take()
        heads = scanned.links.heads.spans()
        titles = heads.select(slice(0, None, 2))
        redirect_targets = heads.select(slice(1, None, 2))
        is_article = (titles.first_bytes() == WANTED) & redirect_targets.equal_to(b"")
        pages = self._index.names.pages.rows_of(titles.without_first_byte())
        is_known = is_article & (pages != NO_ROW)
        counts[_NOT_IN_INDEX] = int((is_article & ~is_known).sum())
        known_lengths = self._index.store.own_pages.numbers("bytes")[pages[is_known]]
        counts[_CHANGED] = int((scanned.links.facts[is_known, PAGE_BYTES] != known_lengths).sum())
        prose = CompressedStrings.of(scanned.prose.take(is_known))
        return Articles(pages[is_known], prose, self._anchors(scanned, pages, is_known)), counts

    def _anchors(self, scanned: PagesWithProse, pages: Int32s, is_known: Flags) -> PageAnchors:
        links = scanned.links
        assert links.labels is not None
        marked_targets = links.targets.spans()
        targets, _ = self._index.names.find(marked_targets.without_first_byte())
        owners = owners_of_items(offsets_of(links.link_counts))
        is_to_article = (marked_targets.first_bytes() == WANTED) & (targets != NO_ROW) & (targets != pages[owners])
        kept = np.flatnonzero(is_known[owners] & is_to_article)
        articles = offsets_of(is_known)[owners[kept]]
        texts = Strings.from_arrow(pc.ascii_trim(links.labels.take(kept).to_arrow(), " "))
        return PageAnchors.of(articles, texts.spans(), targets[kept], int(is_known.sum()))


class _BlockFacts(NamedTuple):
    pages: Int32s
    anchor_count: int
    prose_bytes: int


def read_articles(engine: Engine, store: Store, opened: OpenDumps, allocate: Allocator) -> CachedArticles:
    settings = Settings(
        opened.conventions,
        opened.namespaces,
        resolves=True,
        drops_red_links=True,
        reads_categories=True,  # A link that only puts its page in a category then has a mark of its own.
        reads_labels=True,
    )
    index = engine.context.broadcast(_IndexForTasks(os.path.abspath(store.name), allocate))
    new_scanner = partial(_ArticleScanner, settings, index)
    reading = DumpReading(engine, opened.dumps, new_scanner, allow_truncated=opened.allow_truncated)
    waves = []
    facts: list[_BlockFacts] = []
    for groups, _ in reading.waves(least_bytes=lambda: 0):
        waves.append(engine.cache(groups.flatMap(itemgetter(1))))
        facts += waves[-1].map(_facts_of).collect()  # This also fills the cache, before the wave is freed.

    pages = concatenated((block.pages for block in facts), np.int32)
    article_count = int(np.count_nonzero(np.bincount(pages)))
    _check_against_index(store, opened, reading.counts, article_count)
    blocks = engine.context.union(waves)
    if article_count < len(pages):
        log.warning(
            "%s come again under the same title, and only the first is read",
            counted(len(pages) - article_count, "page"),
        )
        blocks = _without_repeats(engine, blocks, facts, len(store.pages))
        for wave in waves:
            wave.unpersist()
        facts = blocks.map(_facts_of).collect()
    anchor_count = sum(block.anchor_count for block in facts)
    prose_bytes = sum(block.prose_bytes for block in facts)
    return CachedArticles(blocks, len(facts), article_count, anchor_count, prose_bytes)


def _facts_of(articles: Articles) -> _BlockFacts:
    return _BlockFacts(articles.pages, len(articles.anchors.keys), int(articles.prose.offsets[-1]))


def _without_repeats(engine: Engine, blocks: RDD, facts: list[_BlockFacts], page_count: int) -> RDD:
    is_seen = np.zeros(page_count, np.bool_)
    are_first = []
    for block in facts:
        _, firsts = np.unique(block.pages, return_index=True)
        is_first = np.zeros(len(block.pages), np.bool_)
        is_first[firsts] = ~is_seen[block.pages[firsts]]
        is_seen[block.pages] = True
        are_first.append(is_first)
    without = engine.cache(blocks.zipWithIndex().map(partial(_only_first, engine.context.broadcast(are_first))))
    without.count()
    return without


def _only_first(are_first: Broadcast[list[Flags]], numbered: tuple[Articles, int]) -> Articles:
    articles, number = numbered
    return articles.only(are_first.value[number])


def _check_against_index(store: Store, opened: OpenDumps, counts: Counter[str], article_count: int) -> None:
    """A dump may name no wiki, so its titles have the last word. A newer dump, or a part of one, is only told of."""
    unknown = counts[_NOT_IN_INDEX]
    not_in_dump = len(store.pages) - article_count
    if unknown > article_count and not_in_dump > article_count:
        raise InputError(
            f"{opened.dumps[0].source.name} seems to be a dump of another wiki than the index {store.name}: the index "
            f"has only {article_count:,} of its {counted(article_count + unknown, 'article')}."
        )
    notices = {
        "articles of the dump that the index lacks, and that get no suggestions": unknown,
        "pages of the index that the dump lacks, and that get no suggestions of links out": not_in_dump,
        "articles that have changed since the index was built, and are read as the dump has them": counts[_CHANGED],
        "pages whose templates or tags nest too deeply to be read, and that get no suggestions": counts[TOO_DEEP],
    }
    for notice, count in notices.items():
        if count:
            log.warning("%s: %s", notice, f"{count:,}")
