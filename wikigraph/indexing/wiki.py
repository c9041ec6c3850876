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
    engine.cache(red_links).count()  # So that what they come from can be dropped.
    counts = count_by_page(red_links.map(itemgetter(1)), partitions)
    facts = placed.mapValues(itemgetter(1)).join(counts).mapValues(lambda both: _with("red_links", *both))
    return Contents(graph, facts=facts, wanted=red_links.map(itemgetter(0)))


def with_items(contents: Contents, items: Any) -> RDD:
    """The facts, with the Wikidata items of a broadcast map from page ids."""
    assert contents.facts
    return contents.facts.mapValues(lambda facts: _with("wikidata", facts, items.value[facts["page_id"]]))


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
    every = np.sort(np.concatenate(pairs))
    distinct = every[np.diff(every, prepend=-1) > 0]
    counts = np.bincount(distinct >> 32, minlength=titles.size).astype(np.uint32)
    yield Titled(titles.strings(), counts), distinct.astype(np.uint32)


def _title_and_facts(rows: Strings) -> tuple[Strings, Any]:
    titles, facts = keys.tail(rows.spans(), FACTS)
    return titles.packed(), facts


def _with(name: str, facts: Any, values: Any) -> Any:
    facts = facts.copy()
    facts[name] = values
    return facts
