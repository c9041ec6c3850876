"""Puts a wiki's Contents together, once its pages and links have been numbered."""

from operator import itemgetter
from typing import Any

from minispark import RDD
from wikigraph.columns import keys
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import count_by_page, graph_of_edges
from wikigraph.graph.moving import place_by_page
from wikigraph.graph.partitions import Partitions
from wikigraph.index.contents import FACTS, Contents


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


def _title_and_facts(rows: Strings) -> tuple[Strings, Any]:
    titles, facts = keys.tail(rows.spans(), FACTS)
    return titles.packed(), facts


def _with(name: str, facts: Any, values: Any) -> Any:
    facts = facts.copy()
    facts[name] = values
    return facts
