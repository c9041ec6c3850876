"""The Contents of SQL tables."""

from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from minispark import RDD
from wikigraph.columns import keys
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import sort_into_lists
from wikigraph.graph.graph import Backlinks
from wikigraph.index.contents import FACTS, MEMBER, OWN_PAGE, SUBCATEGORY, Contents, Memberships, Titled
from wikigraph.index.wiki import wiki_contents, with_items
from wikigraph.native.arrays import Ids
from wikigraph.options import IndexOptions
from wikigraph.read.describing import described
from wikigraph.read.finding import WikiFiles
from wikigraph.read.sql import blocks
from wikigraph.read.sql.blocks import NODE, REDIRECT, Keyed, PageRows, Selection, Targets, full_titles
from wikigraph.read.sql.ids import DANGLING, IdMap
from wikigraph.read.sql.joining import SqlWiki, read_link_targets
from wikigraph.read.sql.opening import open_wiki, read_items
from wikigraph.read.sql.statements import SqlRows
from wikigraph.read.sql.tables import Ending, SqlTable, required, say_unused
from wikigraph.read.sql.tokenizer import NUMBER, TITLE
from wikigraph.wiki.conventions import CATEGORY
from wikigraph.wiki.tally import RED_LINK


def read_tables(engine: Engine, files: WikiFiles, options: IndexOptions) -> Contents:
    tables, names, site = open_wiki(engine, files, options)
    if (filed := tables.get("categorylinks")) and "cl_to" not in filed.columns:  # Before the long work.
        filed.require("cl_target_id")
        required(tables, "linktarget", ", and this categorylinks names its targets by ids in it")
    required(tables, "page").require("page_len")
    selection = Selection(names.selection(options.namespaces), resolves=True)
    wiki = SqlWiki(engine, tables, selection, allow_truncated=options.allow_truncated)
    pages = wiki.of_kind(PageRows)
    red_lists = sort_into_lists(wiki.edges[1], wiki.red_partitions, engine.partition_bytes, keep_repeats=False)
    red_links = red_lists.join(wiki.missing).values().map(partial(_wanted, names.names))
    contents = wiki_contents(
        engine, wiki.partitions, pages.map(partial(_page_rows, wiki.nodes, names.names)), wiki.edges[0], red_links
    )
    wiki.joined.unpersist()
    wiki.count_repeats(contents.graph.link_count)
    del wiki.counts[RED_LINK]
    contents.redirects = pages.map(partial(_redirects, wiki.ends, names.names))
    if filed:
        contents.memberships = _memberships(engine, wiki, tables)
    if table := tables.get("page_props"):
        items, gaps = read_items(engine, table, allow_truncated=options.allow_truncated)
        contents.facts, wiki.gaps = with_items(contents, items), wiki.gaps + gaps
    say_unused(tables, [*wiki.used, "categorylinks", "page_props"])
    contents.about = described(site, files, wiki.counts, wiki.gaps, links="sql", namespaces=options.namespaces)
    contents.about["date"] = contents.about["date"] or wiki.date
    return contents


def _page_rows(nodes: Any, prefixes: dict[int, str], block: PageRows) -> tuple[Ids, Strings]:
    pages = block.kept.take(is_node := block.kept_roles == NODE)
    facts = np.zeros(len(pages.ids), FACTS)
    facts["page_id"], facts["namespace"], facts["bytes"] = pages.ids, pages.split()[0], block.sizes[is_node]
    return nodes.value[pages.ids].astype(np.uint32), keys.joined(full_titles(pages, prefixes), facts)


def _redirects(ends: Any, prefixes: dict[int, str], block: PageRows) -> Titled:
    pages = ends.value[block.kept.ids]
    is_name = (block.kept_roles == REDIRECT) & (pages >= 0)
    return Titled(full_titles(block.kept.take(is_name), prefixes).packed(), pages[is_name].astype(np.uint32))


def _wanted(prefixes: dict[int, str], joined: tuple[Backlinks, Strings]) -> tuple[Titled, Ids]:
    links, missing = joined
    counts = np.diff(links.offsets)
    linked = Keyed(missing, counts).take(counts > 0)
    return Titled(full_titles(linked, prefixes).packed(), linked.ids.astype(np.uint32)), links.sources


def _memberships(engine: Engine, wiki: SqlWiki, tables: dict[str, SqlTable]) -> RDD:
    """A category's page is known by its id."""
    table, own_pages = tables["categorylinks"], engine.cache(wiki.of_kind(PageRows).map(_own_pages))
    page_ids = np.concatenate([np.empty(0, np.uint32), *own_pages.map(attrgetter("numbers")).collect()])
    is_category = engine.context.broadcast(IdMap.from_arrays(page_ids, np.ones_like(page_ids), absent=0))
    columns, targets = {"cl_from": NUMBER, "cl_to": TITLE}, None
    if "cl_to" not in table.columns:
        columns, targets = (
            {"cl_from": NUMBER, "cl_target_id": NUMBER},
            engine.context.broadcast(_category_targets(engine, wiki, tables)),
        )
    records = engine.cache(table.read(engine, columns, partial(_file_rows, wiki.nodes, is_category, targets)))
    *dangling, ending = records.map(lambda each: each if isinstance(each, Ending) else each[1]).collect()
    wiki.check([ending])
    wiki.count_dangling("categorylinks", sum(dangling), ending.rows)
    return records.flatMap(lambda each: () if isinstance(each, Ending) else each[:1]).union(own_pages)


def _own_pages(block: PageRows) -> Memberships:
    pages = block.kept.take((block.kept.split()[0] == CATEGORY) & (block.kept_roles != REDIRECT))
    return Memberships.of(pages.split()[1], np.full(len(pages.ids), OWN_PAGE, np.uint8), pages.ids.astype(np.uint32))


def _category_targets(engine: Engine, wiki: SqlWiki, tables: dict[str, SqlTable]) -> tuple[IdMap, Strings]:
    """From a target's id to the place of its title."""
    records = wiki.records if "linktarget" in wiki.used else read_link_targets(engine, tables, "categorylinks")
    found = records.flatMap(_categories_among).collect()
    if "linktarget" not in wiki.used:
        wiki.check([found[-1]])
        wiki.used.append("linktarget")
    found = [each for each in found if isinstance(each, Keyed)]
    ids = np.concatenate([np.empty(0, np.int64), *(each.ids for each in found)])
    return IdMap.from_arrays(ids, np.arange(len(ids))), Strings.concatenate([each.keys for each in found])


def _categories_among(record: Any) -> Iterator[Any]:
    if isinstance(record, Targets) and record.table == "linktarget":
        namespaces, titles = record.named.split()
        yield Keyed(titles.select(namespaces == CATEGORY).packed(), record.named.ids[namespaces == CATEGORY])
    elif isinstance(record, Ending):
        yield record


def _file_rows(
    nodes: Any, is_category: Any, targets: Any, rows_in_blocks: Iterator[SqlRows]
) -> Iterator[tuple[Memberships, int]]:
    """Each block's memberships, and how many of its rows have an id that leads nowhere."""
    for rows in rows_in_blocks:
        members = nodes.value[sources := rows["cl_from"]]
        if targets:
            places = targets.value[0][rows["cl_target_id"]]
            titles, is_named = targets.value[1].spans(), places >= 0
        else:
            places, titles = np.arange(len(rows)), rows.text("cl_to")
            is_named = blocks.keyed(rows, "cl_to", np.full(len(rows), CATEGORY))[1]
        pages, children = (np.flatnonzero(is_named & each) for each in (members >= 0, is_category.value[sources] > 0))
        block = Memberships.of(
            titles.select(places[np.append(pages, children)]),
            np.repeat(np.array([MEMBER, SUBCATEGORY], np.uint8), [len(pages), len(children)]),
            np.append(members[pages], sources[children]).astype(np.uint32),
        )
        yield block, int((~is_named | (members == DANGLING)).sum())
