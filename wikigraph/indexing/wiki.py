"""Puts a wiki's Contents together, once its pages and links have been numbered."""

from collections.abc import Iterable, Iterator
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns import keys
from wikigraph.columns.exchange import Dictionary, Request, scatter, slots_and_numbers
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import count_by_page, graph_of_edges
from wikigraph.graph.moving import place_by_page
from wikigraph.graph.partitions import Partitions
from wikigraph.indexing.contents import FACTS, Contents, Titled
from wikigraph.native.arrays import Ids


def wiki_contents(engine: Engine, partitions: Partitions, pages: RDD, edges: RDD, red_links: RDD) -> Contents:
    """`pages` has `(ids, Strings of a title and its FACTS)` blocks. `edges` are as `Partitions.route` gives them.
    `red_links` has, for distinct pairs of a page and a missing title, `(Titled counts, the pages' ids)` blocks."""
    placed = engine.cache(place_by_page(pages, partitions).mapValues(_title_and_facts))
    graph = graph_of_edges(engine, partitions, placed.mapValues(itemgetter(0)), edges)
    red_links = engine.cache(red_links)
    counts = count_by_page(red_links.map(itemgetter(1)), partitions)
    facts = placed.mapValues(itemgetter(1)).join(counts).mapValues(_with_red_links)
    return Contents(graph, facts=facts, wanted=red_links.map(itemgetter(0)))


def count_red_links(links: RDD, shards: int) -> RDD:
    """From Titled blocks of missing titles, each with the id of a page that links to it."""
    return links.flatMap(partial(_send, shards)).partitionBy(shards).mapPartitions(_count)


def _send(shards: int, links: Titled) -> Iterator[tuple[int, tuple[Request, Ids]]]:
    for request in scatter(links.titles.spans(), (0, 0), shards):
        yield request.shard, (request, links.numbers[request.own_slots()])


def _count(received: Iterable[tuple[int, tuple[Request, Ids]]]) -> Iterator[tuple[Titled, Ids]]:
    titles, pairs = Dictionary(), [np.empty(0, np.int64)]
    for _, (request, sources) in received:
        pairs.append(slots_and_numbers(titles.number(request))[1].astype(np.int64) << 32 | sources)
    counts, sources = distinct_pairs(pairs, titles.size)
    yield Titled(titles.strings(), counts), sources


def distinct_pairs(pairs: list[Any], targets: int) -> tuple[Ids, Ids]:
    """Of pairs that have a target above a source: how many distinct ones each target has, and their sources."""
    every = np.sort(np.concatenate(pairs))
    distinct = every[np.append(np.True_, every[1:] != every[:-1])[: len(every)]]
    return np.bincount(distinct >> 32, minlength=targets).astype(np.uint32), distinct.astype(np.uint32)


def _title_and_facts(rows: Strings) -> tuple[Strings, Any]:
    titles, facts = keys.tail(rows.spans(), FACTS)
    return titles.packed(), facts


def _with_red_links(joined: tuple[Any, Ids]) -> Any:
    facts = joined[0].copy()
    facts["red_links"] = joined[1]
    return facts
