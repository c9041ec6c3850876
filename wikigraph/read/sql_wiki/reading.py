"""The steps from SQL tables to a resolved wiki."""

import logging
from dataclasses import replace
from functools import partial

import numpy as np

from minispark import RDD
from wikigraph.engine.protocols import Engine
from wikigraph.graph.dictionary import TitleDictionary
from wikigraph.graph.partitions import choose_partition_count
from wikigraph.read.finding import WikiFiles
from wikigraph.read.plan import ReadingPlan
from wikigraph.read.sql.tables import Ending, SqlTable, say_unused
from wikigraph.read.sql.tokenizer import NUMBER, TEXT, TITLE
from wikigraph.read.sql_wiki import blocks
from wikigraph.read.sql_wiki.blocks import PageRows, Selection
from wikigraph.read.sql_wiki.categories import check_category_links, open_category_links
from wikigraph.read.sql_wiki.joining import join_page_links
from wikigraph.read.sql_wiki.matching import match_titles
from wikigraph.read.sql_wiki.page_props import with_page_props
from wikigraph.read.sql_wiki.pages import NumberedPageIds, number_page_ids
from wikigraph.read.sql_wiki.redirects import redirect_blocks
from wikigraph.read.sql_wiki.table_set import TableSet, open_tables
from wikigraph.read.sql_wiki.templates import check_template_links, find_template_users
from wikigraph.wiki.blocks import FACTS, PageBlock, Role
from wikigraph.wiki.conventions import MAIN, TEMPLATE, Conventions
from wikigraph.wiki.joining import IdPairs, Joiner
from wikigraph.wiki.resolved import ResolvedWiki
from wikigraph.wiki.tally import PAGES, Tally
from wikigraph.wiki.templates import with_disambiguation_pages
from wikigraph.wiki.titles import Speller, WikiTitles

log = logging.getLogger(__name__)

_STEPS = 3
# A block of joined links holds `engine.block_bytes` divided by this many links.
_BLOCK_BYTES_A_LINK = 64


def read_sql_wiki(engine: Engine, files: WikiFiles, plan: ReadingPlan) -> ResolvedWiki:
    tables = open_tables(engine, files, allow_truncated=plan.allow_truncated)
    conventions = Conventions.of(tables.site)
    selection = Selection(conventions.selection(plan.namespaces), plan.follows_redirects)
    if not tables.site.namespaces and selection.wanted != {MAIN}:
        log.warning(
            "without the run's siteinfo-namespaces.json.gz, namespaces have their English names, or their numbers"
        )
    _check_tables(tables, plan)

    wiki = _resolve(tables, selection, conventions, plan)
    if plan.reads_items and "page_props" in tables.tables:
        tables.used.add("page_props")
        wiki = with_page_props(engine, wiki, tables.required("page_props"), plan)
    say_unused(tables.tables, tables.used)
    return wiki


def _check_tables(tables: TableSet, plan: ReadingPlan) -> None:
    """Refuse a missing table or column now, and not after the long work."""
    if plan.needs_items:
        tables.required("page_props", ", which has the Wikidata items")
    if plan.reads_details:
        check_category_links(tables)
        tables.required("page").require("page_len")
    if plan.disambiguation:
        check_template_links(tables)
    links = tables.required("pagelinks")
    links.require("pl_from", "pl_namespace" if _names_its_targets(links) else "pl_target_id")


def _names_its_targets(page_links: SqlTable) -> bool:
    """The older pagelinks has each target's title. The newer has its id in the table linktarget."""
    return "pl_title" in page_links.columns


def _resolve(tables: TableSet, selection: Selection, conventions: Conventions, plan: ReadingPlan) -> ResolvedWiki:
    engine = tables.engine
    templates = _named_templates(plan, conventions)
    spell = partial(blocks.full_titles, conventions.names)
    page_links = tables.required("pagelinks")
    partition_count = choose_partition_count([_bytes_of_links(page_links)], engine)

    engine.report("reading", 0, _STEPS, "step")
    records = _read_tables_with_titles(tables, selection)
    page_rows = _of_kind(records, PageRows)

    engine.report("reading", 1, _STEPS, "step")
    pages = number_page_ids(tables, page_rows, selection, partition_count)
    titles = WikiTitles(TitleDictionary(engine, partition_count), spell)
    matches = match_titles(tables, records, pages, titles, keeps_red_links=plan.keeps_red_links)

    engine.report("reading", 2, _STEPS, "step")
    joiner = Joiner(
        sources=pages.graph_ids,
        targets=engine.context.broadcast(matches.target_ends),
        partitions=pages.partitions,
        missing_partitions=titles.missing_order.partitions(),
        links_in_a_block=engine.block_bytes // _BLOCK_BYTES_A_LINK,
    )
    id_pairs = _of_kind(records, IdPairs) if _names_its_targets(page_links) else None
    categories = None
    if plan.reads_details and "categorylinks" in tables.tables:
        categories = open_category_links(tables, records, pages)
    lists, tally = join_page_links(tables, joiner, id_pairs, beside=categories.filed if categories else None)
    memberships = categories.memberships() if categories else None
    engine.report("reading", _STEPS, _STEPS, "step")

    wiki = ResolvedWiki(
        site=tables.site,
        date=tables.date,
        gaps=tables.gaps,
        tally=tally + Tally({PAGES: pages.row_count}),
        titles=titles,
        partitions=pages.partitions,
        pages=page_rows.map(partial(_pages_of_graph, pages, spell)),
        redirects=redirect_blocks(records, pages, engine.context.broadcast(matches.redirects), spell),
        links=lists.links,
        red_links=lists.red_links,
        memberships=memberships,
        caches=[records, lists.red_links],
    )
    if not templates:
        return wiki
    sought, users = find_template_users(tables, records, pages, templates, f"{conventions.names[TEMPLATE]}:")
    return with_disambiguation_pages(engine, replace(wiki, gaps=tables.gaps), sought, users)


def _named_templates(plan: ReadingPlan, conventions: Conventions) -> list[str]:
    if not plan.disambiguation:
        return []
    from wikigraph.read.wikitext.mediawiki.templates import typed_template  # Wikitext takes a while to import.

    return [typed_template(typed, conventions) for typed in plan.disambiguation]


def _bytes_of_links(page_links: SqlTable) -> int | None:
    """About what the graph's links would take as text, if that is known. Most rows are of other namespaces."""
    source = page_links.source
    if source.size is None:
        return None
    unpacked = 4 * source.size if source.compression else source.size
    return unpacked // 3


def _read_tables_with_titles(tables: TableSet, selection: Selection) -> RDD:
    """The cached blocks of page, of the targets of links, and of redirect. The tables are read side by side."""
    reads = [_read_page(tables, selection), _read_link_targets(tables)]
    if selection.follows_redirects:
        reads.append(_read_redirect(tables))
    records = tables.engine.cache(tables.engine.context.union(reads))
    tables.note_endings(_of_kind(records, Ending).collect())
    return records


def _read_page(tables: TableSet, selection: Selection) -> RDD:
    table = tables.required("page")
    columns = {"page_id": NUMBER, "page_namespace": NUMBER, "page_title": TITLE, "page_is_redirect": NUMBER}
    if "page_len" in table.columns:
        columns["page_len"] = NUMBER
    return tables.read("page", columns, partial(blocks.page_rows, table.source.name, selection))


def _read_link_targets(tables: TableSet) -> RDD:
    if not _names_its_targets(tables.required("pagelinks")):
        return tables.read_link_targets(needed_by="pagelinks")
    columns = {"pl_from": NUMBER, "pl_namespace": NUMBER, "pl_title": TITLE}
    return tables.read("pagelinks", columns, blocks.titled_links)


def _read_redirect(tables: TableSet) -> RDD:
    columns = {"rd_from": NUMBER, "rd_namespace": NUMBER, "rd_title": TITLE}
    if "rd_interwiki" in tables.required("redirect").columns:
        columns["rd_interwiki"] = TEXT
    return tables.read("redirect", columns, blocks.redirect_targets)


def _of_kind(records: RDD, kind: type) -> RDD:
    return records.filter(lambda record: isinstance(record, kind))


def _pages_of_graph(pages: NumberedPageIds, spell: Speller, rows: PageRows) -> PageBlock:
    is_in_graph = rows.kept_roles == Role.IN_GRAPH
    chosen = rows.kept.take(is_in_graph)
    facts = np.zeros(len(chosen.ids), FACTS)
    facts["page_id"] = chosen.ids
    facts["namespace"] = chosen.namespaces()
    facts["bytes"] = rows.kept_sizes[is_in_graph]
    ids = pages.ids_in_graph(rows.kept.ids).pages(is_in_graph)
    return PageBlock(ids, spell(chosen.keys.spans()), facts)
