"""The Graph of an index. It has every page, with links or without, and a page's id is its row in the page table."""

from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from wikigraph.columns.arrays import offsets_of
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.graph.partitions import Partitions, choose_partition_count
from wikigraph.native.arrays import Floats, Ids
from wikigraph.store.store import Store

_BYTES_A_LINK = 8


class _GraphPartition(NamedTuple):
    """One partition's block of each of the Graph's RDDs."""

    titles: Strings
    links: Ids
    backlinks: Backlinks
    strengths: Floats | None


def graph_of_index(engine: Engine, path: str) -> Graph:
    store = Store(path)
    store.verify()  # This costs little beside ranking the whole index, and no result then rests on an altered byte.
    link_count = store.links_in.total
    count = choose_partition_count([_BYTES_A_LINK * link_count], engine)
    partitions = Partitions.balanced(store.links_in.counts.all(), count)
    read = engine.read(range(count), partial(_read_partition, path, partitions))
    blocks = engine.cache(read.partitionBy(count))
    is_weighted = store.weights("strengths") is not None
    return Graph(
        partitions,
        titles=blocks.mapValues(attrgetter("titles")),
        links=blocks.mapValues(attrgetter("links")),
        backlinks=blocks.mapValues(attrgetter("backlinks")),
        link_count=link_count,
        strengths=blocks.mapValues(attrgetter("strengths")) if is_weighted else None,
        page_finder=partial(_find_page, store),
    )


def _find_page(store: Store, typed: str) -> tuple[int, str]:
    page = store.find(typed)
    return page, store.pages.title(page)


def _read_partition(path: str, partitions: Partitions, partition: int) -> Iterator[tuple[int, _GraphPartition]]:
    """Everything is copied out of the mapped files, which give read-only arrays that no kernel is compiled for."""
    store = Store(path)
    span = partitions.span(partition)
    with store.reading():
        strengths = store.weights("strengths")
        block = _GraphPartition(
            titles=_read_titles(store, span),
            links=store.links_out.counts[np.arange(span.start, span.stop)].astype(np.uint32),
            backlinks=_read_backlinks(store, span),
            strengths=None if strengths is None else strengths[span].copy(),
        )
        yield partition, block


def _read_titles(store: Store, span: slice) -> Strings:
    titles = store.pages.take(range(span.start, span.stop), ["title"])["title"]
    return Strings.concatenate([Strings.from_arrow(chunk) for chunk in titles.chunks])


def _read_backlinks(store: Store, span: slice) -> Backlinks:
    sources, ends = store.links_in.gather(np.arange(span.start, span.stop))
    weights = store.weights("links_in")
    if weights is not None:
        first = store.links_in.offsets()[span.start]
        weights = weights[first : first + len(sources)].copy()
    return Backlinks(offsets_of(np.diff(ends, prepend=0)), sources.copy(), weights)
