"""Makes the lexicon of a wiki's texts, counts their mentions, and so gathers all that the model is to know."""

import logging
import os
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from minispark import RDD, Broadcast
from wikigraph.columns.arrays import concatenated
from wikigraph.columns.arrow import as_numpy
from wikigraph.compute.adjacency import AdjacencyLists
from wikigraph.compute.suggesting.anchors import REDIRECT, TITLE, AnchorRows
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.compute.suggesting.knowledge import Knowledge, PageFacts
from wikigraph.compute.suggesting.lexicon import Lexicon, LexiconPart, assemble
from wikigraph.compute.suggesting.mention_kernels import Search
from wikigraph.compute.suggesting.mentions import Increments, MentionCounts, count_mentions
from wikigraph.compute.suggesting.names import name_rows, rows_of_dates
from wikigraph.compute.suggesting.nearness_kernels import CATEGORIES_A_PAGE, PageGraph, note_smallest_categories
from wikigraph.engine.protocols import Engine
from wikigraph.index.mentions.passes import with_progress
from wikigraph.index.mentions.reading import CachedArticles
from wikigraph.native.arrays import NO_ROW, Allocator
from wikigraph.store.store import Store

log = logging.getLogger(__name__)

# For a row with its text, and the arrays that sort it.
_BYTES_AN_ANCHOR = 48
_NAMES_AT_A_TIME = 1 << 16


def gather_anchors(engine: Engine, store: Store, articles: CachedArticles) -> RDD:
    """A cached RDD of AnchorRows, with all anchors and names. Each partition has one block, for a range of keys."""
    row_count = articles.anchor_count + len(store.pages) + len(store.redirects)
    ranges = _BYTES_AN_ANCHOR * row_count // engine.block_bytes + 1
    batches = [(TITLE, batch) for batch in range(store.own_pages.batch_count)]
    batches += [(REDIRECT, batch) for batch in range(store.redirects.batch_count)]
    names = engine.read(batches, partial(_names_in_batch, os.path.abspath(store.name)))
    rows = articles.blocks.map(AnchorRows.of).union(names)
    sent = rows.mapPartitions(partial(_merged_in_ranges, ranges, engine.block_bytes // _BYTES_AN_ANCHOR))
    return engine.cache(sent.partitionBy(ranges).mapPartitions(_merge_received))


def _names_in_batch(index: str, batch: tuple[int, int]) -> Iterator[AnchorRows]:
    kind, number = batch
    store = Store(index)
    table = store.own_pages if kind == TITLE else store.redirects
    titles = table.column(number, "title")
    rows = number * table.batch_rows + np.arange(len(titles), dtype=np.int32)
    pages = rows if kind == TITLE else table.numbers("page")[rows]
    for start in range(0, len(titles), _NAMES_AT_A_TIME):
        some = slice(start, start + _NAMES_AT_A_TIME)
        yield from name_rows(titles[some], pages[some], kind)


def _merged_in_ranges(ranges: int, most_rows: int, blocks: Iterable[AnchorRows]) -> Iterator[tuple[int, AnchorRows]]:
    """Blocks are merged before they are sent, since a common anchor is in nearly all of them."""
    held: list[AnchorRows] = []
    for block in blocks:
        held.append(block)
        if sum(len(each.keys) for each in held) >= most_rows:
            yield from AnchorRows.merged(held).in_ranges(ranges)
            held = []
    yield from AnchorRows.merged(held).in_ranges(ranges)


def _merge_received(received: Iterable[tuple[int, AnchorRows]]) -> Iterator[AnchorRows]:
    yield AnchorRows.merged([rows for _, rows in received])


def make_lexicon(engine: Engine, anchors: RDD, allocate: Allocator) -> Lexicon:
    parts = engine.cache(anchors.map(LexiconPart.of))
    each_size = engine.in_order(parts.map(LexiconPart.sizes))
    sizes = list(with_progress(engine, "gathering link texts", each_size, parts.getNumPartitions()))
    texts, senses, prefixes = np.sum(sizes, axis=0).tolist()
    lexicon = assemble(parts.toLocalIterator(), (texts, senses, prefixes), allocate)
    parts.unpersist()
    return lexicon


def gather_knowledge(
    engine: Engine, store: Store, articles: CachedArticles, search: Search, allocate: Allocator
) -> Knowledge:
    graph = _graph_of(store, allocate)
    counts = MentionCounts.zeros(search.lexicon, allocate)
    shared = engine.context.broadcast((search, graph.links_out))
    increments = engine.in_turn(articles.blocks.map(partial(_count_mentions, shared)))
    for pages, linking in with_progress(engine, "counting mentions", increments, articles.block_count):
        counts.add(pages, linking)
    shared.unpersist()
    return Knowledge(search, counts, graph, _facts_of(store))


def _count_mentions(
    shared: Broadcast[tuple[Search, AdjacencyLists]], articles: Articles
) -> tuple[Increments, Increments]:
    return count_mentions(articles, *shared.value)


def prose_of_sample(sample: RDD) -> list[str]:
    """The prose of each article in an RDD of Articles."""
    prose: list[str] = sample.flatMap(_prose_of).collect()
    return prose


def _prose_of(articles: Articles) -> list[str]:
    return articles.prose.unpacked().texts()


def _graph_of(store: Store, allocate: Allocator) -> PageGraph:
    members = AdjacencyLists(*store.members.as_arrays())
    categories = allocate(CATEGORIES_A_PAGE * len(store.pages), np.int32).reshape(-1, CATEGORIES_A_PAGE)
    categories.fill(NO_ROW)
    note_smallest_categories(members, np.argsort(np.diff(members.offsets), kind="stable"), categories)
    links_out = AdjacencyLists(*store.links_out.as_arrays())
    return PageGraph(links_out, AdjacencyLists(*store.links_in.as_arrays()), members, categories)


def _facts_of(store: Store) -> PageFacts:
    pages = store.own_pages
    is_disambiguation = np.zeros(len(pages), np.bool_)
    if store.is_of_format_1 or not pages.has_values("disambiguation"):
        log.warning(
            "the index does not know its disambiguation pages, so links to them may be suggested. Build it again with "
            "the wiki's page_props.sql.gz beside its dump, or with `--disambiguation TEMPLATE`"
        )
    else:
        batches = pages.whole("disambiguation").chunks
        is_disambiguation = concatenated((as_numpy(batch.fill_null(False), np.bool_) for batch in batches), np.bool_)  # noqa: FBT003
    may_be_target = ~is_disambiguation
    may_be_target[rows_of_dates(pages.whole("title").chunks)] = False
    text_bytes = pages.numbers("bytes").all().astype(np.int32)
    return PageFacts(may_be_target, is_disambiguation, text_bytes, pages.numbers("red_links").all())
