"""The Graph of an index. It has all the pages, also those without links, and their rows are their ids."""

from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.graph import Backlinks, Graph
from wikigraph.graph.partitions import Partitions, choose_partition_count
from wikigraph.store.store import Store


def graph_of_index(engine: Engine, path: str) -> Graph:
    store = Store(path)
    store.verify()  # Little beside ranking all of it, and no result then rests on an altered byte.
    count = choose_partition_count([8 * len(store.links_in.items)], engine)
    partitions = Partitions.balanced(store.links_in.counts.all(), count)
    read = engine.read(range(count), partial(_read, path, partitions))
    blocks = engine.cache(read.partitionBy(count))
    titles, links, backlinks, strengths = (blocks.mapValues(itemgetter(k)) for k in range(4))
    is_weighted = store.weights("strengths") is not None
    return Graph(
        partitions,
        titles,
        links,
        backlinks,
        len(store.links_in.items),
        strengths if is_weighted else None,
        partial(_find_page, store),
    )


def _find_page(store: Store, typed: str) -> tuple[int, str]:
    page = store.find(typed)
    return page, store.pages.title(page)


def _read(path: str, partitions: Partitions, partition: int) -> Iterator[tuple[int, Any]]:
    store, span = Store(path), partitions.span(partition)
    with store.reading():
        rows = np.arange(span.start, span.stop)
        titles = store.pages.take(range(span.start, span.stop), ["title"])["title"]
        sources, ends = store.links_in.gather(rows)
        weights, strengths = store.weights("links_in"), store.weights("strengths")
        if weights is not None and strengths is not None:
            first = store.links_in.offsets()[span.start]
            weights, strengths = weights[first : first + len(sources)].copy(), strengths[span].copy()
        yield (
            partition,
            (
                Strings.concatenate(list(map(Strings.from_arrow, titles.chunks))),
                store.links_out.counts[rows].astype(np.uint32),
                Backlinks(offsets_of(np.diff(ends, prepend=0)), sources.copy(), weights),
                strengths,
            ),
        )
