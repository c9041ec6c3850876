"""The rows of `linkgraph`, from SQL tables."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns.blocks import Links, PrintedLinks
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import sort_into_lists
from wikigraph.graph.graph import Backlinks
from wikigraph.graph.moving import place_by_page
from wikigraph.graph.partitions import Partitions
from wikigraph.options import LinkOptions
from wikigraph.read.finding import WikiFiles
from wikigraph.read.naming import WITHOUT_ID, Naming
from wikigraph.read.sql.blocks import NODE, Keyed, PageRows, Selection, full_titles
from wikigraph.read.sql.joining import SqlWiki
from wikigraph.read.sql.opening import open_wiki, read_items
from wikigraph.read.sql.tables import required, say_unused
from wikigraph.wiki.site import Site
from wikigraph.wiki.tally import LINKS, RED_LINK


class SqlLinks(NamedTuple):
    """The `blocks` have the links by target and then by source, with any red links last. The `counts` say what became
    of the table's rows, and the `gaps` what is missing."""

    blocks: RDD
    counts: Counter[str]
    site: Site
    date: str | None
    gaps: list[str]


def sql_links(engine: Engine, files: WikiFiles, options: LinkOptions) -> SqlLinks:
    tables, names, site = open_wiki(engine, files, options)
    naming = Naming(options.ids, None)
    if options.ids == "wikidata":
        table = required(tables, "page_props", ", which has the Wikidata items")
        naming = Naming(options.ids, read_items(engine, table, allow_truncated=options.allow_truncated)[0])
    selection = Selection(names.selection(options.namespaces), resolves=options.redirects != "keep")
    wiki = SqlWiki(engine, tables, selection, allow_truncated=options.allow_truncated)
    say_unused(tables, wiki.used + ["page_props"] * bool(naming.items))

    named = wiki.of_kind(PageRows).map(partial(_names, wiki.nodes, names.names, naming))
    every = engine.context.broadcast(Strings.concatenate(place_by_page(named, wiki.partitions).values().collect()))
    lists = engine.cache(sort_into_lists(wiki.edges[0], wiki.partitions, engine.partition_bytes, keep_repeats=False))
    rows = lists.flatMap(partial(_links, every, wiki.partitions))
    distinct = lists.values().map(lambda links: len(links.sources)).sum()
    if options.red_links == "keep" and options.ids == "title":
        red = engine.cache(
            sort_into_lists(wiki.edges[1], wiki.red_partitions, engine.partition_bytes, keep_repeats=False)
        )
        distinct += red.values().map(lambda links: len(links.sources)).sum()
        wiki.counts[LINKS] += wiki.counts.pop(RED_LINK)
        # Missing titles are numbered as they come, so only sorting fixes their order.
        lines = (
            red.join(wiki.missing)
            .values()
            .flatMap(partial(_red_links, every, names.names))
            .map(methodcaller("to_text"))
        )
        rows = rows.union(engine.sort(lines).map(PrintedLinks))
    wiki.count_repeats(distinct)
    if options.ids == "wikidata":
        wiki.counts[LINKS] = rows.map(lambda links: len(links.source.starts)).sum()
        wiki.counts[WITHOUT_ID] = distinct - wiki.counts[LINKS]
    return SqlLinks(rows, +wiki.counts, site, wiki.date, wiki.gaps)


def _names(nodes: Any, prefixes: dict[int, str], naming: Naming, block: PageRows) -> tuple[Any, Strings]:
    pages = block.kept.take(block.kept_roles == NODE)
    names = full_titles(pages, prefixes).packed() if naming.ids == "title" else naming.of(pages.ids)
    return nodes.value[pages.ids].astype(np.uint32), names


def _links(every: Any, partitions: Partitions, keyed: tuple[int, Backlinks]) -> Iterator[Links]:
    names = every.value.spans()
    return _named(names, names.select(partitions.span(keyed[0])), keyed[1])


def _red_links(every: Any, prefixes: dict[int, str], joined: tuple[Backlinks, Strings]) -> Iterator[Links]:
    links, keys = joined
    return _named(every.value.spans(), full_titles(Keyed(keys, np.empty(0, np.int64)), prefixes), links)


def _named(sources: Spans, targets: Spans, links: Backlinks) -> Iterator[Links]:
    """Without those that have an end with no name."""
    for start in range(0, len(links.sources), step := 1 << 18):
        places = np.arange(start, min(start + step, len(links.sources)))
        ends = (
            sources.select(links.sources[places]),
            targets.select(np.searchsorted(links.offsets, places, "right") - 1),
        )
        is_named = (ends[0].ends > ends[0].starts) & (ends[1].ends > ends[1].starts)
        source, target = (each.select(is_named).packed().spans() for each in ends)
        yield Links(source, target)
